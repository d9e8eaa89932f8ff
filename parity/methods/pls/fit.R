# Inputs: method ("pcr" or "plsr"), x, y, options (arguments of the method), and perhaps
# seed, and folds (the segment of each row).
library(pls)
x <- as.matrix(x)
arguments <- setNames(options, chartr("_", ".", names(options)))
if (exists("folds")) arguments$segments <- split(seq_along(y), folds)
if (exists("seed")) set.seed(seed)
fit <- do.call(method, c(list(y ~ x), arguments))
