x <- as.matrix(x)
if (is.data.frame(y)) y <- as.matrix(y)

gaussian <- is.null(options[["family"]]) || options[["family"]] == "gaussian"
scales <- scales_of(x, if (gaussian) sd(y) else 1)

# The names of columns at a given s vary with glmnet's version, and have a case of their own.
unlabelled_columns <- function(values) `colnames<-`(as.matrix(values), NULL)
