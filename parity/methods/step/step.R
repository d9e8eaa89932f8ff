# Inputs: formula, data, weights, and options for step. A scope is a list of formulas as text.
fit <- fit_model(formula, data, weights)
if (!is.null(options$scope)) options$scope <- lapply(options$scope, as.formula)
chosen <- suppressWarnings(do.call(step, c(list(fit, trace = 0), options)))
trace <- chosen$anova
answer <- c(coefficients_of(chosen), list(
  terms = paste(labels(terms(chosen)), collapse = " + "),
  step = as.character(trace$Step),
  df = as.numeric(trace$Df),
  deviance = as.numeric(trace$Deviance),
  resid_df = as.integer(trace$`Resid. Df`),
  resid_dev = trace$`Resid. Dev`,
  criterion = trace[[6]],
  .rss = max(trace$`Resid. Dev`),
  .unit = nobs(fit)
))
answer
