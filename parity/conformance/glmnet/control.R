# By default glmnet stops short of the optimum. The reading "converged" lets it finish.
control <- if (reading == "converged") list(thresh = 1e-24, maxit = 1e7) else list()
