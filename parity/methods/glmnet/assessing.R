# Inputs: x, y, options (further arguments of glmnet). The fit is assessed on other values of x.
fit <- do.call(glmnet::glmnet, c(list(x, y), options))

newx <- (x + x[c(2:nrow(x), 1), ] / 2) * 0.75
weights <- options[["weights"]]
asked <- list(s = c(0.052, 0.37, 0.9) * fit$lambda[2], newoffset = options[["offset"]])
on_new_rows <- function(f, ...) do.call(f, c(list(fit, newx, y, ...), asked))
quantities <- list(assessed = lapply(on_new_rows(glmnet::assess.glmnet, weights), as.vector))

asked$s <- asked$s[2]
if (inherits(fit, c("lognet", "multnet")) && is.null(dim(y))) {
  counts <- on_new_rows(glmnet::confusion.glmnet)
  quantities$confusion <- unname(matrix(counts, nrow(counts)))
  if (inherits(fit, "lognet")) quantities$roc <- unname(as.matrix(on_new_rows(glmnet::roc.glmnet)))
}
if (inherits(fit, "coxnet")) {
  link <- drop(do.call(predict, c(list(fit, newx), asked)))
  ties <- options[["cox.ties"]]
  if (is.null(weights)) weights <- rep(1, nrow(x))
  gradient <- glmnet::coxgrad(link, y, weights, diag.hessian = TRUE, cox.ties = ties)
  quantities$deviance <- glmnet::coxnet.deviance(link, y, weights = weights, cox.ties = ties)
  quantities$concordance <- glmnet::Cindex(link, y, weights)
  quantities$gradient <- as.vector(gradient)
  quantities$curvature <- as.vector(attr(gradient, "diag_hessian"))
}
quantities
