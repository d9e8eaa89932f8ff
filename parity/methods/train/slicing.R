# Inputs: group, options of createTimeSlices, k, seed.
set.seed(seed)
splits <- c(
  do.call(caret::createTimeSlices, c(list(group), options)),
  list(caret::groupKFold(group), caret::groupKFold(group, k))
)
parts <- do.call(c, unname(splits))
list(names = names(parts), sizes = unname(lengths(parts)), rows = unlist(parts, use.names = FALSE))
