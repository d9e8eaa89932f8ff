# Every subset is fitted by QR, without leaps. One with dependent columns is no model of its size.
n <- nrow(x)
centre <- if (intercept) colMeans(x) else rep(0, ncol(x))
refit <- function(columns) {
  design <- cbind(if (intercept) 1, sweep(x, 2, centre)[, columns, drop = FALSE])
  lm.wfit(design, y, weights, tol = 1e-11)
}
rss_of <- function(columns) sum(weights * refit(columns)$residuals^2)
best_of_size <- function(size) {
  subsets <- combn(setdiff(colnames(x), options$force.out), size, simplify = FALSE)
  subsets <- Filter(function(columns) refit(columns)$rank == size + intercept, subsets)
  head(subsets[order(vapply(subsets, rss_of, 0))], max(options$nbest, 1))
}
allowed <- ncol(x) - length(options$force.out)
largest <- min(allowed, if (is.null(options$nvmax)) 8 else options$nvmax)
subsets <- do.call(c, lapply(seq_len(largest), best_of_size))

rss <- vapply(subsets, rss_of, 0)
k <- lengths(subsets) + intercept
total <- sum(weights * (y - intercept * weighted.mean(y, weights))^2)
sigma2 <- rss_of(colnames(x)) / (n - intercept - allowed)
chosen <- do.call(rbind, lapply(subsets, function(columns) colnames(x) %in% columns))
colnames(chosen) <- colnames(x)
found <- list(
  which = if (intercept) cbind("(Intercept)" = TRUE, chosen) else chosen,
  rss = rss,
  rsq = 1 - rss / total,
  adjr2 = 1 - rss / total * (n - intercept) / (n - k),
  cp = rss / sigma2 - n + 2 * k,
  bic = n * log(rss / total) + k * log(n)
)
coef_of <- function(row) {
  columns <- subsets[[row]]
  b <- setNames(refit(columns)$coefficients, c(if (intercept) "(Intercept)", columns))
  if (intercept) b[1] <- b[1] - sum(b[-1] * centre[columns])
  b
}
