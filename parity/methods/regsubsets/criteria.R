n <- nrow(x)
rss <- sapply(models, deviance)
k <- sizes + intercept
full <- lm.wfit(cbind(if (intercept) 1, x), y, weights)
sigma2 <- sum(weights * full$residuals^2) / (n - intercept - ncol(x) + length(options$force.out))
scores <- list(
  adjr2 = sapply(models, function(model) summary(model)$adj.r.squared),
  cp = rss / sigma2 - n + 2 * k,
  aic = sapply(models, AIC),
  aicc = sapply(models, AIC) + 2 * (k + 1) * (k + 2) / pmax(n - k - 2, 0),
  bic = sapply(models, BIC)
)
best <- c(adjr2 = which.max(scores$adjr2), sapply(scores[-1], which.min))
c(scores, list(sizes = setNames(sizes[best], names(best))), scales)
