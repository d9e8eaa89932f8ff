held_out_errors <- function(held) {
  newdata <- data.frame(x, check.names = FALSE)[held, , drop = FALSE]
  sapply(best_models(!held), function(model) {
    weighted.mean((y[held] - predict(model, newdata))^2, weights[held])
  })
}
if (!is.null(split$rng)) {
  set.seed(split$rng)
  split$foldid <- sample(rep(seq_len(if (is.null(split$nfolds)) 10 else split$nfolds), length = nrow(x)))
}
scores <- if (is.null(split$train)) {
  rowMeans(sapply(seq_len(max(split$foldid)), function(fold) held_out_errors(split$foldid == fold)))
} else {
  held_out_errors(!split$train)
}
chosen <- models[[which.min(scores)]]
c(list(scores = scores, size = sizes[which.min(scores)], predicted = head(fitted(chosen), 3)), scales)
