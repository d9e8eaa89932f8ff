# The units in which the rule `coefficients` judges slopes. Names with a dot are not compared.
scales_of <- function(x, y_sd) list(.x_mean = colMeans(x), .x_sd = apply(x, 2, sd), .y_sd = y_sd)
