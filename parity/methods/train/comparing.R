# Inputs: formula, data.
library(caret)
fits <- sapply(c("glm", "glmnet", "pls"), simplify = FALSE, function(method) {
  set.seed(1)
  train(as.formula(formula), data, method = method, trControl = trainControl("boot", 6))
})
compared <- resamples(fits)
gaps <- diff(compared)
tests <- t(sapply(gaps$statistics$Kappa, function(test) c(estimate = test$estimate[[1]], p.value = test$p.value)))
tests[, "p.value"] <- p.adjust(tests[, "p.value"], gaps$adjustment)
tables <- lapply(c("overall", "average", "none"), function(norm) confusionMatrix(fits$pls, norm)$table)
list(summary = summary(compared)$statistics$Kappa, tests = tests, confusion = unname(do.call(rbind, tables)))
