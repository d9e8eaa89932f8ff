# Inputs: x, y, options (further arguments of glmnet).
fit <- do.call(glmnet::glmnet, c(list(x, y), options))

# Five points of the path, and two lambdas between its points.
shown <- unique(1 + ((length(fit$lambda) - 1) * 0:4) %/% 4)
s <- c(0.052, 0.37) * fit$lambda[min(2, length(fit$lambda))]

c(scales, list(
  npasses = fit$npasses,
  lambda = fit$lambda,
  df = fit$df,
  dev_ratio = fit$dev.ratio,
  nulldev = fit$nulldev,
  coef = as.matrix(coef(fit))[, shown, drop = FALSE],
  coef_between = unlabelled_columns(coef(fit, s = s))
))
