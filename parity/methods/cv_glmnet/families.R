# Inputs: x, y, options (further arguments of cv.glmnet, with foldid).
set.seed(1) # a relaxed fit draws random numbers, which leave its answer as it is
cv <- do.call(glmnet::cv.glmnet, c(list(x, y), options))

quantities <- list(
  lambda = cv$lambda,
  cvm = as.vector(cv$cvm),
  cvsd = as.vector(cv$cvsd),
  nzero = as.integer(cv$nzero),
  lambda_min = cv$lambda.min,
  lambda_1se = cv$lambda.1se,
  name = unname(cv$name),
  coef_min = tables(coef(cv, s = "lambda.min")),
  coef_1se = tables(coef(cv))
)
if (!is.null(cv$relaxed)) {
  quantities$cvm_relaxed <- unname(do.call(rbind, lapply(cv$relaxed$statlist, `[[`, "cvm")))
  quantities$choices <- unname(unlist(cv$relaxed[c("lambda.min", "lambda.1se", "gamma.min", "gamma.1se")]))
}
c(scales, quantities)
