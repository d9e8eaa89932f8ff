library(leaps)
search <- function(method) regsubsets(Salary ~ ., data, nvmax = 19, method = method)
full <- search("exhaustive")
criteria <- summary(full)
list(
  sizes = c(adjr2 = which.max(criteria$adjr2), cp = which.min(criteria$cp), bic = which.min(criteria$bic)),
  bic_model = coef(full, which.min(criteria$bic)),
  exhaustive = coef(full, 7),
  forward = coef(search("forward"), 7),
  backward = coef(search("backward"), 7)
)
