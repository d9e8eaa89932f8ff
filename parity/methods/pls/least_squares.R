# Inputs: x, y, folds. With every component that exists, both methods give the least-squares fit
# of least length. Here that comes from the pseudo-inverse, refitted in each fold.
x <- as.matrix(x)
slopes <- function(rows) drop(MASS::ginv(scale(x[rows, ], scale = FALSE)) %*% y[rows])
errors <- lapply(split(seq_along(y), folds), function(held) {
  centred <- sweep(x[held, , drop = FALSE], 2, colMeans(x[-held, ]))
  y[held] - mean(y[-held]) - centred %*% slopes(-held)
})
list(coef = setNames(slopes(TRUE), NULL), rmsep = sqrt(mean(unlist(errors)^2)))
