# Model-written, in the manner of the lab: a grid, a mask and subset=.
library(ISLR2)
library(glmnet)
library(pls)
set.seed(9)
train_rows <- sample(c(TRUE, FALSE), nrow(College), replace = TRUE, prob = c(0.7, 0.3))
test_rows <- !train_rows
x <- model.matrix(Apps ~ ., College)[, -1]
y <- College$Apps
fit <- lm(Apps ~ ., data = College, subset = train_rows)
ols_mse <- mean((y - predict(fit, College))[test_rows]^2)
values <- 10^seq(10, -2, length = 100)
ridge_lambda <- cv.glmnet(x[train_rows, ], y[train_rows], alpha = 0)$lambda.min
ridge <- glmnet(x[train_rows, ], y[train_rows], alpha = 0, lambda = values, thresh = 1e-12)
ridge_mse <- mean((predict(ridge, s = ridge_lambda, newx = x[test_rows, ]) - y[test_rows])^2)
lasso_lambda <- cv.glmnet(x[train_rows, ], y[train_rows], alpha = 1)$lambda.min
lasso <- glmnet(x[train_rows, ], y[train_rows], alpha = 1, lambda = values)
lasso_mse <- mean((predict(lasso, s = lasso_lambda, newx = x[test_rows, ]) - y[test_rows])^2)
lasso_nonzero <- sum(predict(lasso, s = lasso_lambda, type = "coefficients")[-1, ] != 0)
pcr_fit <- pcr(Apps ~ ., data = College, subset = train_rows, scale = TRUE, validation = "CV")
pcr_ncomp <- 9
pcr_mse <- mean((predict(pcr_fit, x[test_rows, ], ncomp = pcr_ncomp) - y[test_rows])^2)
pls_fit <- plsr(Apps ~ ., data = College, subset = train_rows, scale = TRUE, validation = "CV")
pls_ncomp <- 5
pls_mse <- mean((predict(pls_fit, x[test_rows, ], ncomp = pls_ncomp) - y[test_rows])^2)
