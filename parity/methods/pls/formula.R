# Inputs: method, formula, data, train (positions from 0), seed. The other rows are the test set.
library(pls)
set.seed(seed)
fit <- do.call(method, list(
  as.formula(formula), data = data, subset = train + 1, scale = TRUE, validation = "CV"
))
list(
  coef = coef(fit, 2)[, 1, 1],
  rmsep = as.vector(RMSEP(fit, "CV")$val),
  test_rmsep = as.vector(RMSEP(fit, newdata = data[-(train + 1), ])$val),
  predicted = predict(fit, head(data[-(train + 1), ]), 2)[, 1, 1]
)
