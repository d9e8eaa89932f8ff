library(leaps)
names(options) <- chartr("_", ".", names(options))
formula <- as.formula(formula)
frame <- do.call(model.frame, c(list(formula, data), options[names(options) %in% c("subset", "weights")]))
intercept <- attr(terms(frame), "intercept") == 1
x <- model.matrix(terms(frame), frame)
x <- x[, colnames(x) != "(Intercept)", drop = FALSE]
y <- model.response(frame)
weights <- if (is.null(model.weights(frame))) rep(1, nrow(x)) else model.weights(frame)
search <- function() do.call(regsubsets, c(list(formula, data = data), options))
