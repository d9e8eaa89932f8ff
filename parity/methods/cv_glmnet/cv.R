# Inputs: x, y, options (further arguments of cv.glmnet), and a seed unless they include foldid.
if (is.null(options[["foldid"]])) set.seed(seed)
cv <- do.call(glmnet::cv.glmnet, c(list(x, y), options))

quantities <- list(
  lambda = cv$lambda,
  cvm = unname(cv$cvm),
  cvsd = unname(cv$cvsd),
  nzero = unname(cv$nzero),
  lambda_min = cv$lambda.min,
  lambda_1se = cv$lambda.1se,
  name = unname(cv$name),
  coef_min = coef(cv, s = "lambda.min")[, 1],
  coef_1se = coef(cv)[, 1]
)
if (isTRUE(options[["keep"]])) {
  quantities$foldid <- as.integer(cv$foldid)
  quantities$cvup <- unname(cv$cvup)
  quantities$cvlo <- unname(cv$cvlo)
  quantities$fit_preval <- cv$fit.preval[, c(1, ncol(cv$fit.preval))]
}
c(scales, quantities)
