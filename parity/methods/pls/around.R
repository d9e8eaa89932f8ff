# Inputs: x, y, ncomp, seed; and options of crossval (folding), stdize (scaling), cvsegments (dealing).
library(pls)
x <- as.matrix(x)
d <- data.frame(y = y, X = I(x))
errors <- function(fit) unname(MSEP(fit)$val[, 1, ])
bare <- function(values) matrix(values, nrow(values))
set.seed(seed)
relearnt <- crossval(pcr(y ~ msc(X), ncomp = ncomp, data = d), 5)
plain <- do.call(crossval, c(list(plsr(y ~ X, ncomp = ncomp, data = d, scale = TRUE)), folding))
segments <- do.call(cvsegments, c(list(2 * nrow(x)), dealing))
list(
  relearnt = errors(relearnt),
  plain = errors(plain),
  vcov = bare(vcov(pcr(y ~ X, ncomp = ncomp, data = d), 2)),
  msc = bare(predict(msc(x[-(1:3), ]), x[1:3, ])),
  stdize = bare(predict(do.call(stdize, c(list(x[-(1:3), ]), scaling)), x[1:3, ])),
  sizes = unname(lengths(segments)),
  segments = as.integer(unlist(segments))
)
