# What the edits of a key in R call, where R has it in no one call.

# The logistic fit with scikit-learn's default penalty: half the squared length of the slopes.
.penalised <- function(fit) {
  x <- stats::model.matrix(fit)
  penalty <- diag(as.numeric(colnames(x) != "(Intercept)"), ncol(x))
  b <- 0 * fit$coefficients
  for (round in 1:25) {
    p <- stats::plogis(drop(x %*% b))
    b <- b + drop(solve(crossprod(x * sqrt(p * (1 - p))) + penalty, crossprod(x, fit$y - p) - penalty %*% b, tol = 0))
  }
  fit[c("coefficients", "linear.predictors", "fitted.values")] <- list(b, drop(x %*% b), p)
  fit
}

# The same model by least squares, as glm() fits it without a family.
.linear <- function(fit) {
  linear <- stats::lm.fit(stats::model.matrix(fit), fit$y)
  fit[c("coefficients", "linear.predictors", "fitted.values")] <- linear[c("coefficients", "fitted.values", "fitted.values")]
  fit$family <- stats::gaussian()
  fit
}

.holm_sidak <- function(p) replace(p, order(p), cummax(-expm1(rev(seq_along(p)) * log1p(-sort(p)))))

# The p-values and intervals of pairwise t tests, in the place of those of TukeyHSD().
.pairwise_t <- function(tukey, fit, ...) {
  frame <- stats::model.frame(fit)
  for (term in intersect(names(tukey), names(frame))) {
    p <- stats::pairwise.t.test(frame[[1]], frame[[term]], ...)$p.value
    tukey[[term]][, "p adj"] <- p[lower.tri(p, diag = TRUE)]
    level <- attr(tukey, "conf.level")
    tail <- (1 - level) / 2 / if ("bonferroni" %in% c(...)) nrow(tukey[[term]]) else 1
    narrowing <- stats::qt(1 - tail, fit$df.residual) * sqrt(2) / stats::qtukey(level, nrow(p) + 1, fit$df.residual)
    tukey[[term]][, 2:3] <- tukey[[term]][, 1] + narrowing * (tukey[[term]][, 2:3] - tukey[[term]][, 1])
  }
  tukey
}

# A test of one or two proportions, with Wald's interval.
.wald <- function(test, n) {
  p <- unname(test$estimate)
  half <- stats::qnorm((1 + attr(test$conf.int, "conf.level")) / 2) * sqrt(sum(p * (1 - p) / n))
  test$conf.int[] <- p[1] - sum(p[-1]) + c(-half, half)
  test
}

# A t test, with a normal quantile in its interval.
.with_z <- function(test, z = stats::qnorm((1 + attr(test$conf.int, "conf.level")) / 2)) {
  test$conf.int[] <- mean(test$conf.int) + c(-z, z) * test$stderr
  test
}

# The interval of one sample, as if it had n values.
.with_size <- function(test, n, in_df) {
  stopifnot(length(test$estimate) == 1)
  t <- stats::qt((1 + attr(test$conf.int, "conf.level")) / 2, if (in_df) n - 1 else test$parameter)
  .with_z(test, t * sqrt((test$parameter + 1) / n))
}

.one_way_tukey <- function(tukey, fit) {
  frame <- stats::model.frame(fit)
  for (term in intersect(names(tukey), names(frame))) {
    alone <- stats::aov(frame[[1]] ~ factor(frame[[term]]))
    tukey[[term]][] <- stats::TukeyHSD(alone, conf.level = attr(tukey, "conf.level"))[[1]]
  }
  tukey
}

.sd_over_n <- function(x) sqrt(mean((x - mean(x))^2))

# The F of a one-way table, and its p-value, as oneway.test() has them.
.welch <- function(table, fit) {
  frame <- stats::model.frame(fit)
  stopifnot(ncol(frame) == 2)
  test <- stats::oneway.test(frame[[1]] ~ frame[[2]])
  table[1, c("F value", "Pr(>F)")] <- c(test$statistic, test$p.value)
  table
}

# A table of sequential sums of squares, with those of type II in their place.
.type_two <- function(table, fit) {
  terms <- attr(stats::terms(fit), "factors") > 0
  x <- stats::model.matrix(fit)
  rss <- function(left_out) sum(stats::lm.fit(x[, !attr(x, "assign") %in% left_out, drop = FALSE], fit$model[[1]])$residuals^2)
  for (at in seq_len(ncol(terms))) {
    holding <- which(colSums(terms[terms[, at], , drop = FALSE]) == sum(terms[, at]))
    ss <- rss(holding) - rss(setdiff(holding, at))
    f <- ss / table$Df[at] / stats::sigma(fit)^2
    table[at, -1] <- c(ss, ss / table$Df[at], f, stats::pf(f, table$Df[at], fit$df.residual, lower.tail = FALSE))
  }
  table
}

.zscore <- function(x) scale(x) / sqrt(1 - 1 / NROW(x))
.above <- function(x, least) x[x > least]
.known <- function(d, column) d[!is.na(d[[column]]), ]
.group <- function(d, column, level, kept) d[(d[[column]] %in% level) == kept, ]

# The gaps get a value that equals no other, and is below or above all.
.counted <- function(d, column, sign) {
  x <- if (is.factor(d[[column]])) as.character(d[[column]]) else d[[column]]
  d[[column]] <- replace(x, is.na(x), if (is.numeric(x)) sign * Inf else "?")
  d
}

.filled <- function(d, filling) {
  fill <- switch(filling, zero = function(...) 0, mean = mean, median = stats::median)
  d[] <- lapply(d, function(x) if (is.numeric(x)) replace(x, is.na(x), fill(x, na.rm = TRUE)) else x)
  d
}

# The same fit with its column of ones left out, and its factors coded as they were.
.no_constant <- function(fit) {
  x <- stats::model.matrix(fit)
  x[, "(Intercept)"] <- 0
  refit <- if (inherits(fit, "glm")) stats::glm.fit(x, fit$y, offset = fit$offset, family = fit$family, intercept = FALSE) else stats::lm.fit(x, fit$model[[1]])
  fit[names(refit)] <- refit
  fit$coefficients["(Intercept)"] <- 0
  fit
}

.scaled_like <- function(x, all, ddof) scale(x, colMeans(all), apply(all, 2, stats::sd) * sqrt((nrow(all) - 1) / (nrow(all) - ddof)))

# Rank tests as if there were no ties.
.plain_rank_sum <- function(test, x, y) {
  sizes <- c(length(x), length(y))
  z <- (test$statistic - prod(sizes) / 2) / sqrt(prod(sizes) * (sum(sizes) + 1) / 12)
  replace(test, "p.value", stats::pnorm(-abs(z)) * if (test$alternative == "two.sided") 2 else 1)
}

.plain_kruskal <- function(test, y) {
  ties <- table(y)
  test$statistic <- test$statistic * (1 - sum(ties^3 - ties) / (sum(ties)^3 - sum(ties)))
  replace(test, "p.value", stats::pchisq(test$statistic, test$parameter, lower.tail = FALSE))
}

.with_raw_scores <- function(pca, x) replace(pca, "x", list(as.matrix(x) %*% pca$rotation))

.derived <- function(fit) {
  errors <- stats::residuals(fit, "response")
  list(
    `sequential (type I) anova` = stats::anova(fit, test = if (inherits(fit, "glm")) "Chisq"),
    drop1 = stats::drop1(fit, test = if (inherits(fit, "glm")) "Chisq" else "F"),
    interval = stats::confint.lm(fit),
    AIC = stats::AIC(fit), BIC = stats::BIC(fit), extractAIC = stats::extractAIC(fit), logLik = c(stats::logLik(fit)),
    training = c(RSS = sum(errors^2), MSE = mean(errors^2), RMSE = sqrt(mean(errors^2)), MAE = mean(abs(errors))),
    `exp of coefficients` = exp(stats::coef(fit))
  )
}

# Every figure of these models and tests, each labelled with its place in the list and its name.
.parts <- function(scope, ...) {
  entries <- function(x, label, depth = 0) {
    if (is.data.frame(x)) x <- if (nrow(x) <= 30) as.matrix(Filter(is.numeric, as.data.frame(x)))
    if (is.list(x) && depth < 3) {
      x <- unclass(x)
      labels <- if (is.null(names(x))) character(length(x)) else names(x)
      return(unlist(unname(Map(entries, x, paste(label, labels), depth + 1))))
    }
    if (!is.numeric(x) || !length(x) || length(x) > 200) return(NULL)
    x <- unclass(x)
    if (!is.matrix(x)) return(stats::setNames(as.vector(x), rep_len(paste(label, names(x)), length(x))))
    labels <- matrix(paste(label, rownames(x)[row(x)], colnames(x)[col(x)]), nrow(x), ncol(x))
    stats::setNames(c(x, t(x)), c(labels, t(labels)))
  }
  found <- unlist(lapply(unname(mget(as.character(c(...)), scope, ifnotfound = list(NULL))), function(x) {
    more <- if (is.object(x) && is.list(x) && !is.data.frame(x)) try(entries(summary(x), ""), silent = TRUE)
    derived <- if (inherits(x, "lm")) try(entries(.derived(x), ""), silent = TRUE)
    c(if (is.list(x) || is.matrix(x)) entries(x, ""), if (is.numeric(more)) more, if (is.numeric(derived)) derived)
  }))
  stats::setNames(found, paste(seq_along(found), gsub(",", "", names(found))))
}

.partial <- function(found) {
  found$acf[-1] <- diag(stats::acf2AR(drop(found$acf)))
  found
}

.plain_mean_odds_ratio <- function(test, t) replace(test, "estimate", mean(t[1, 1, ] * t[2, 2, ] / t[1, 2, ] / t[2, 1, ]))

.no_offset <- function(fit) {
  stopifnot(!is.null(fit$offset))
  attr(fit$terms, "offset") <- fit$call$offset <- NULL
  fit
}
