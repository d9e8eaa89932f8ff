library(leaps)
names(options) <- chartr("_", ".", names(options))
x <- as.matrix(x)
weights <- if (is.null(options$weights)) rep(1, nrow(x)) else options$weights
intercept <- !isFALSE(options$intercept)
search <- function() do.call(regsubsets, c(list(x, y), options))
