# Inputs: x, y, lambda_, alpha. R's glmnet at its own penalty, and the lecture's penalty that has
# the same solution, read from the conditions for a minimum of
#   RSS + L sum((1 - A) b^2 + A |b|),   namely   2 z'r = 2 L (1 - A) b + L A sign(b).
x <- as.matrix(x)
z <- scale(x, scale = apply(x, 2, function(column) sqrt(mean((column - mean(column))^2))))
fit <- glmnet::glmnet(z, y, alpha = alpha, lambda = lambda_, control = list(thresh = 1e-30))
b <- as.numeric(fit$beta)
slope <- 2 * drop(crossprod(z, y - mean(y) - z %*% b))
parts <- qr.solve(cbind(sign(b), 2 * b)[b != 0, ], slope[b != 0])
list(
  lecture_lambda = sum(parts),
  lecture_alpha = parts[1] / sum(parts),
  glmnet_lambda = lambda_,
  glmnet_alpha = alpha
)
