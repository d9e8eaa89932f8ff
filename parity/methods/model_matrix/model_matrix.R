# Inputs: formula (text), data, subset (positions from 0, or NULL), newdata (or NULL), and every:
# of a long matrix only every so-manyth row is kept, beside totals over all of them.
library(splines)

# pandas has only NaN for a missing number, and factor() would make a level of that.
with_na <- function(d) replace(d, is.na(d), NA)

frame <- do.call(model.frame, list(
  as.formula(formula), with_na(data),
  subset = if (!is.null(subset)) subset + 1
))
terms <- terms(frame)
x <- model.matrix(terms, frame)

if (!is.null(newdata)) { # as predict.lm codes it
  terms <- delete.response(terms)
  levels <- .getXlevels(terms(frame), frame)
  new_frame <- model.frame(terms, with_na(newdata), na.action = na.pass, xlev = levels)
  x <- model.matrix(terms, new_frame, contrasts.arg = attr(x, "contrasts"))
}

rownames(x) <- NULL
list(
  columns = paste(colnames(x), collapse = " | "),
  n_rows = nrow(x),
  matrix = x[seq(1, nrow(x), every), , drop = FALSE],
  totals = colSums(abs(x) * seq_len(nrow(x)), na.rm = TRUE)
)
