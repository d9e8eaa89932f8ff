# Runs before a key in R. `.settings` is the only way in for a student's values, and holds data.
setwd(.settings$folder)
set.seed(.settings$seed)
options(device = function(...) grDevices::pdf(NULL))
compiler::enableJIT(0) # each replay defines its functions anew, and would compile them anew
.failed <- list()

.step <- function(number, code) {
  if (number %in% .settings$steps) {
    tryCatch(code, error = function(e) .failed[[as.character(number)]] <<- conditionMessage(e))
  }
}

# The student's entries, in the key's own container where they fit it.
.put <- function(name, own) {
  cells <- .settings$given[[name]]
  if (is.null(cells)) return(own)
  if (is.logical(own) && is.numeric(cells)) cells <- as.logical(cells)
  if (is.factor(own) && !all(cells %in% levels(own))) return(factor(cells))
  if (length(cells) != length(unlist(own))) {
    if (is.factor(own)) return(factor(cells, levels(own)))
    fits <- is.matrix(own) && length(cells) %% ncol(own) == 0
    return(if (fits) matrix(cells, ncol = ncol(own), dimnames = list(NULL, colnames(own))) else cells)
  }
  own[] <- if (is.data.frame(own)) matrix(cells, nrow(own)) else cells
  own
}

# The rows that `rows` leaves out, all of them, or none, in the form that `rows` has.
.rows <- function(rows, n, which) {
  mask <- if (is.logical(rows)) rows else seq_len(n) %in% seq_len(n)[rows]
  mask[] <- switch(which, other = !mask, all = TRUE, none = FALSE)
  if (is.logical(rows)) mask else if (any(mask)) base::which(mask) else n + 1
}

.note <- function(value) .noted <<- value

.about <- function(x) {
  is_table <- length(dim(x)) == 2 && (is.data.frame(x) || !is.list(x))
  texts <- if (is.data.frame(x)) Filter(function(column) is.factor(column) || is.character(column), x)
  list(
    kind = if (is.numeric(x) && !is_table) "numeric" else class(x)[1], rows = NROW(x)[[1]], is_table = is_table,
    columns = as.list(if (is_table) colnames(x)),
    levels = lapply(texts, function(column) as.list(utils::head(levels(factor(column)), 1000))),
    labels = if (is_table) rownames(x),
    picks = if (is.logical(x) || is.numeric(x) && isTRUE(all(x == round(x)))) as.vector(unclass(x))
  )
}

.result <- function() {
  found <- mget(intersect(unlist(.settings$wanted), ls(globalenv())), globalenv())
  described <- mget(as.character(.settings$described), globalenv(), ifnotfound = list(NULL), inherits = TRUE)
  list(answers = found, failed = .failed, about = lapply(Filter(function(x) !is.null(x) && !is.function(x), described), .about))
}
