# lm scores each of the weighted subsets without an intercept.
reports <- apply(found$which, 1, function(chosen) summary(lm(y ~ 0 + as.matrix(x[chosen]), weights = options$wt)))
field <- function(name) unname(sapply(reports, `[[`, name))
modifyList(quantities, list(adjr2 = field("adj.r.squared"), r2 = field("r.squared")))
