# The lab's call. Inputs: x, y, subset. R puts an "x" before each column's name.
x <- as.matrix(x)
fit <- lm(y ~ x, subset = subset)
answer <- coefficients_of(fit)
for (part in c("coef", ".x_mean", ".x_sd")) {
  names(answer[[part]]) <- sub("^x", "", names(answer[[part]]))
}
c(answer, list(test_mse = mean((y - predict(fit, list(x = x)))[-subset]^2)))
