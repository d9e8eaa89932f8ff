# Inputs: x, y, options of leaps.
by <- function(method) do.call(leaps::leaps, c(list(as.matrix(x), y, method = method), options))
found <- by("Cp")
(quantities <- list(
  which = unname(found$which), size = unname(found$size), label = found$label,
  cp = found$Cp, adjr2 = by("adjr2")$adjr2, r2 = by("r2")$r2
))
