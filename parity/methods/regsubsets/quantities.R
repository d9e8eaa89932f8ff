# The input `wanted` names the quantities to compare. coef has a column for each subset.
rownames(found$which) <- NULL
found$terms <- colnames(found$which)
if ("outmat" %in% wanted) rownames(found$outmat) <- NULL
if ("coef" %in% wanted) {
  found$coef <- matrix(0, length(found$terms), nrow(found$which), dimnames = list(found$terms, NULL))
  for (row in seq_len(nrow(found$which))) {
    b <- coef_of(row)
    found$coef[names(b), row] <- b
  }
  first_rows <- cbind("(Intercept)" = 1, head(x, 2))
  found$predicted <- unname(first_rows[, found$terms, drop = FALSE] %*% found$coef)
}
c(found[wanted], scales_of(x, sd(y)), .n = nrow(x))
