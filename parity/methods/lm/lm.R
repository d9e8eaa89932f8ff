fit <- fit_model(formula, data, weights, subset)
report <- summary(fit)
table <- report$coefficients
column <- function(name) setNames(table[, name], rownames(table))
some <- function(by_row) by_row[head(sort(names(by_row), method = "radix"), 8)]
c(coefficients_of(fit), list(
  std_error = column("Std. Error"),
  t_value = column("t value"),
  p_value = column("Pr(>|t|)"),
  sigma = report$sigma,
  r_squared = report$r.squared,
  adj_r_squared = report$adj.r.squared,
  fstatistic = if (is.null(report$fstatistic)) NA_real_ else report$fstatistic[["value"]],
  df = report$df,
  fitted = some(fitted(fit)),
  residuals = some(residuals(fit)),
  hatvalues = some(hatvalues(fit)),
  predicted = predict(fit, data[sort(rownames(data), method = "radix")[1:3], ]),
  log_lik = as.numeric(logLik(fit)),
  aic = AIC(fit),
  bic = BIC(fit),
  aicc = aicc_of(fit),
  edf = as.integer(extractAIC(fit)[1]),
  extract_aic = extractAIC(fit)[2],
  mallows_cp = extractAIC(fit, scale = var(model.response(model.frame(fit))), k = 3)[2],
  press = press_of(fit),
  .n = nobs(fit)
))
