# The residual degrees of freedom, from a refit of each model in the trace.
for (i in seq_along(answer$step)) {
  if (i > 1) fit <- update(fit, paste("~ .", answer$step[i]))
  answer$resid_df[i] <- df.residual(fit)
}
answer
