# Inputs: x, y. The lecture's formulas and R's functions, on the first 1, 2, ... columns of x.
x <- as.matrix(x)
n <- nrow(x)
k <- seq_len(ncol(x)) + 1
fits <- lapply(k - 1, function(size) lm(y ~ x[, seq_len(size)]))
rss <- sapply(fits, deviance)
log_lik <- sapply(fits, function(fit) as.numeric(logLik(fit)))
sigma2 <- sigma(fits[[ncol(x)]])^2
extracted <- function(...) sapply(fits, function(fit) extractAIC(fit, ...)[2])
lecture <- list(
  cp = (rss + 2 * k * sigma2) / n,
  aic = 2 * k - 2 * log_lik,
  aicc = 2 * k - 2 * log_lik + (2 * k^2 + 2 * k) / (n - k - 1),
  bic = k * log(n) - 2 * log_lik,
  bic_rss = (rss + k * sigma2 * log(n)) / n
)
# Its last model has every column.
leaps <- summary(leaps::regsubsets(x, y, nvmax = ncol(x), method = "forward"))
c(lecture, list(
  r_cp = extracted(scale = sigma2),
  r_bic_rss = extracted(scale = sigma2, k = log(n)),
  r_aic = sapply(fits, AIC),
  r_extract_aic = extracted(),
  r_bic = sapply(fits, BIC),
  leaps_cp = leaps$cp[ncol(x)],
  leaps_bic = leaps$bic[ncol(x)],
  cp_from_r = lecture$cp,
  aic_from_r = lecture$aic,
  bic_from_r = lecture$bic
))
