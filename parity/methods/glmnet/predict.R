# Inputs: x, y, options (further arguments of glmnet), s, exact.
data <- c(list(x = x, y = y), options[names(options) %in% c("weights", "offset", "penalty.factor")])
fit <- do.call(glmnet::glmnet, c(list(x = x, y = y), options))
predicted <- function(type) {
  arguments <- list(fit, x[1:6, ], s = s, type = type, newoffset = options[["offset"]][1:6])
  do.call(predict, c(arguments, exact = exact, if (exact) data))
}

quantities <- list(
  coef = unlabelled_columns(predicted("coefficients")),
  link = unlabelled_columns(predicted("link")),
  response = unlabelled_columns(predicted("response")),
  nonzero = unlist(predicted("nonzero"), use.names = FALSE)
)
if (inherits(fit, "lognet")) quantities$class <- unlabelled_columns(predicted("class"))
c(scales, quantities)
