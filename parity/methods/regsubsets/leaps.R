fit <- search()
found <- unclass(summary(fit))
coef_of <- function(row) coef(fit, row)
