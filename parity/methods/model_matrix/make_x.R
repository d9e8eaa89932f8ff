# Inputs: train, test.
both <- glmnet::makeX(train, test, na.impute = TRUE)
alone <- glmnet::makeX(train)
replaced <- glmnet::na.replace(alone, seq_len(ncol(alone)))
# R respells an unusual name in one way if some column is text, and in another way if none is.
c(lapply(c(both, list(replaced = replaced)), unname), list(names = gsub("[` .]", "", colnames(alone))))
