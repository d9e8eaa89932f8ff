# Further input: shown (names of the rows whose results are compared).
counts <- unique(pmin(c(1, 2, 5, fit$ncomp), fit$ncomp))
leading <- seq_len(min(3, fit$ncomp))
new <- list(x = x[shown, , drop = FALSE] * 1.25, y = y[shown])
by_count <- function(values) matrix(values, nrow(values), dimnames = list(rownames(values), counts))
by_estimate <- function(errors) matrix(errors$val, nrow(errors$val), dimnames = list(rownames(errors$val), NULL))
coefs <- by_count(coef(fit, counts, intercept = TRUE))
rownames(coefs) <- c("(Intercept)", colnames(x))
divisors <- if (is.null(fit$scale)) 1 else fit$scale

quantities <- list(
  ncomp = as.integer(fit$ncomp),
  coef = coefs,
  fitted = by_count(fitted(fit)[shown, , counts, drop = FALSE]),
  predicted = by_count(predict(fit, new$x, counts)),
  loadings = matrix(loadings(fit)[, leading], ncol(x), dimnames = list(colnames(x), NULL)),
  scores = scores(fit)[shown, leading, drop = FALSE],
  explvar = explvar(fit)[leading],
  msep = by_estimate(MSEP(fit, "all", newdata = new)),
  r2 = by_estimate(R2(fit, "all", newdata = new)),
  .y_var = var(y)
)
if (!is.null(fit$validation)) {
  quantities$rmsep <- as.vector(RMSEP(fit, "CV")$val)
  quantities$best_ncomp <- which.min(quantities$rmsep) - 1L
  quantities$held_out <- by_count(fit$validation$pred[shown, , counts, drop = FALSE])
  quantities$onesigma <- as.integer(selectNcomp(fit, "onesigma"))
}
if (exists("seed")) {
  quantities$segment_lengths <- unname(lengths(fit$validation$segments))
  quantities$first_segment <- fit$validation$segments[[1]] - 1L
  quantities$randomization <- as.integer(selectNcomp(fit))
  quantities$next_runif <- runif(1)
}
c(quantities, scales_of(sweep(x, 2, divisors, "/"), sd(y)))
