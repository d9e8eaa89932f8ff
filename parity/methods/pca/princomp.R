# Inputs: x, options (arguments of princomp), shown (names of the rows whose scores are compared).
x <- as.matrix(x)
fit <- do.call(princomp, c(list(x), options))
loadings <- unclass(fit$loadings)
scores <- fit$scores
own <- list(loadings = loadings, n_obs = fit$n.obs)
