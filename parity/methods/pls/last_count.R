list(coef = as.vector(coef(fit)), rmsep = RMSEP(fit, "CV")$val[[fit$ncomp + 1]])
