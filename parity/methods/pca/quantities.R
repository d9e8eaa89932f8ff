shares <- fit$sdev^2 / sum(fit$sdev^2)
leading <- seq_len(min(2, ncol(loadings)))
centred <- is.null(options$center)
c(own, list(
  sdev = fit$sdev,
  center = fit$center, .spread = max(min(apply(x, 2, sd)), 1e-3),
  scale = fit$scale,
  scores = if (!is.null(scores)) scores[shown, , drop = FALSE],
  predicted = predict(fit, x[shown, , drop = FALSE] * 1.25)[, leading, drop = FALSE],
  proportion = shares,
  first_share = shares[[1]],
  share_of_six = sum(head(shares, 6)),
  n_components = unname(which(cumsum(shares) > 0.85)[1]),
  # Measured on the scores themselves, so this checks the theorem too.
  correlations = if (centred) suppressWarnings(cor(x, predict(fit, x)[, leading, drop = FALSE]))
))
