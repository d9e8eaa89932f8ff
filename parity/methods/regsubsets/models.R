# The lm of the best subset of each size on some rows, beginning with the null model.
best_models <- function(rows) {
  options$weights <- weights[rows]
  chosen <- summary(do.call(regsubsets, c(list(x[rows, ], y[rows]), options)))$which
  subsets <- lapply(seq_len(nrow(chosen)), function(row) colnames(chosen)[chosen[row, ]])
  lapply(c(list(options$force.in), subsets), function(columns) {
    columns <- setdiff(columns, "(Intercept)")
    terms <- c(if (intercept) "1" else "0", sprintf("`%s`", columns))
    lm(reformulate(terms, "y"), data.frame(x, y, check.names = FALSE)[rows, ], weights = weights[rows])
  })
}
models <- best_models(rep(TRUE, nrow(x)))
sizes <- length(options$force.in) + seq_along(models) - 1L
scales <- c(scales_of(x, sd(y)), .n = nrow(x))
