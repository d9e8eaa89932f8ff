# The fit of the inputs formula, data, weights and subset (row numbers).
fit_model <- function(formula, data, weights = NULL, subset = NULL) {
  do.call(lm, list(as.formula(formula), data, weights = unname(weights), subset = subset))
}

# The coefficients, and the units in which they are compared.
coefficients_of <- function(fit) {
  x <- model.matrix(fit)
  x <- x[, colnames(x) != "(Intercept)", drop = FALSE]
  c(list(coef = coef(fit)), scales_of(x, sd(model.response(model.frame(fit)))))
}

# The weighted sum of squared leave-one-out errors. A row of leverage 1 cannot be left out.
press_of <- function(fit) {
  leverage <- hatvalues(fit)
  if (max(leverage) > 1 - 1e-10) Inf else sum((weighted.residuals(fit) / (1 - leverage))^2)
}

# As in AIC(), the error variance counts as a parameter.
aicc_of <- function(fit) {
  k <- fit$rank + 1
  AIC(fit) + 2 * k * (k + 1) / max(nobs(fit) - k - 1, 0)
}
