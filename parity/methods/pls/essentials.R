list(
  slopes = as.vector(coef(fit)) * if (is.null(fit$scale)) apply(x, 2, sd) else 1,
  rmsep = as.vector(RMSEP(fit, "CV")$val),
  adjusted = as.vector(RMSEP(fit, "adjCV")$val)
)
