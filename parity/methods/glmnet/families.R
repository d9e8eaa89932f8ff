# Inputs: x, y, options (further arguments of glmnet).
set.seed(1) # a relaxed fit draws random numbers, which leave its answer as it is
fit <- do.call(glmnet::glmnet, c(list(x, y), options))

s <- c(0.052, 0.37) * fit$lambda[min(2, length(fit$lambda))]
asked <- list(s = s, newoffset = options[["offset"]])
blends <- !is.null(fit$relaxed) && length(fit$relaxed$lambda) != 1 # R garbles a single refit
if (blends) asked$gamma <- 0.25
assessed <- do.call(glmnet::assess.glmnet, c(list(fit, x, y, options[["weights"]]), asked))
predicted <- function(type) tables(do.call(predict, c(list(fit, x, type = type), asked)))
smallest <- function(values) if (is.list(values)) lapply(values, smallest) else values[, 1]

quantities <- list(
  npasses = fit$npasses,
  lambda = fit$lambda,
  df = if (is.function(fit$df)) integer(length(fit$lambda)) else fit$df, # stats::df, if all are 0
  dev_ratio = fit$dev.ratio,
  nulldev = fit$nulldev,
  coef = tables(coef(fit, s = c(s, 0))),
  response = smallest(predicted("response")),
  assessed = lapply(assessed, as.vector)
)
if (inherits(fit, "multnet")) quantities$class <- setNames(smallest(predicted("class")), rownames(x))
if (!is.null(fit$dfmat)) quantities$dfmat <- unname(fit$dfmat)
quantities$dev_ratio_relaxed <- fit$relaxed$dev.ratio
if (blends) quantities$coef_relaxed <- tables(coef(fit, s = c(s, 0), gamma = 0))
c(scales, quantities)
