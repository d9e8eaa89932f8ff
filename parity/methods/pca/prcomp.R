# Inputs: x, options (arguments of prcomp), shown (names of the rows whose scores are compared).
x <- as.matrix(x)
fit <- do.call(prcomp, c(list(x), options))
loadings <- fit$rotation
scores <- fit$x
own <- list(rotation = loadings)
