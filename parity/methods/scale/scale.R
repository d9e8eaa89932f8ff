# Inputs: x, center and scale, and every: only every so-manyth row is kept.
scaled <- base::scale(x, center = center, scale = scale)
Filter(Negate(is.null), list(
  scaled = scaled[seq(1, nrow(x), every), , drop = FALSE],
  center = unname(attr(scaled, "scaled:center")),
  scale = unname(attr(scaled, "scaled:scale"))
))
