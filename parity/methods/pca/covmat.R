# Inputs: covmat, options (further arguments of princomp).
fit <- do.call(princomp, c(list(covmat = as.matrix(covmat)), options))
list(
  sdev = fit$sdev,
  loadings = unclass(fit$loadings),
  scale = fit$scale,
  center = fit$center, .spread = 1,
  scores = fit$scores,
  proportion = fit$sdev^2 / sum(fit$sdev^2)
)
