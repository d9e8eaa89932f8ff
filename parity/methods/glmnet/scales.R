x <- as.matrix(x)
if (is.data.frame(y)) y <- as.matrix(y)

# The scales on which coefficients are judged. These are not compared.
gaussian <- is.null(options[["family"]]) || options[["family"]] == "gaussian"
scales <- list(.x_mean = colMeans(x), .x_sd = apply(x, 2, sd), .y_sd = if (gaussian) sd(y) else 1)

# The names of columns at a given s vary with glmnet's version, and have a case of their own.
unlabelled_columns <- function(values) `colnames<-`(as.matrix(values), NULL)
