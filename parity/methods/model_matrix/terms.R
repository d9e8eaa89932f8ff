# Inputs: formula and change (text), and data. The terms after update(), as step() meets them.
expanded <- formula(terms(as.formula(formula), data = data, simplify = TRUE))
updated <- update(expanded, as.formula(change))
x <- model.matrix(updated, data)
list(
  formula = deparse1(updated),
  columns = paste(colnames(x), collapse = " | "),
  term_of_column = paste(c("1", labels(terms(updated)))[attr(x, "assign") + 1], collapse = " | ")
)
