# Runs variants of some code, one after another, in one copy of R whose effects are blocked.

result_of <- function(code, seconds = Inf) {
  tryCatch(
    {
      setTimeLimit(elapsed = seconds, transient = TRUE)
      on.exit(setTimeLimit())
      value <- NULL
      for (line in parse(text = code, keep.source = FALSE, encoding = "UTF-8")) {
        value <- suppressMessages(suppressWarnings(eval(line, globalenv())))
      }
      to_node(value, whole = FALSE)
    },
    error = function(condition) c(to_node(conditionMessage(condition)), outcome = "error")
  )
}

node_list <- function(nodes) list(type = "list", data = nodes)

# A result that came before is given as its place in the list. It stops when time or room is used.
results_of <- function(codes, seconds_each, seconds, most_bytes) {
  start <- list(
    variables = as.list(globalenv(), all.names = TRUE), options = options(),
    collation = Sys.getlocale("LC_COLLATE"), time = proc.time()[[3]]
  )
  results <- list()
  bytes <- 0
  for (code in codes) {
    note_reached(length(results) + 1)
    result <- result_of(code, seconds_each)
    earlier <- Position(function(other) identical(other, result), results)
    results[[length(results) + 1]] <- if (is.na(earlier)) result else c(to_node(earlier), outcome = "as before")
    bytes <- bytes + if (is.na(earlier)) utils::object.size(result) else 0
    if (grepl("options|setlocale|RNG|seed", code)) {
      options(start$options)
      Sys.setlocale("LC_COLLATE", start$collation)
      RNGkind("default", "default", "default")
    }
    rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
    list2env(start$variables, globalenv())
    if (bytes > most_bytes || proc.time()[[3]] - start$time > seconds) break
  }
  list(results = node_list(results))
}

block_effects <- function(acting) {
  refuse <- function() stop("a replay may not write files, start programs or connect", call. = FALSE)
  outside <- function(paths) {
    paths <- paths[!paths %in% c("", "/dev/null", "stdin")]
    if (!all(startsWith(normalizePath(dirname(paths), mustWork = FALSE), normalizePath(tempdir())))) refuse()
  }
  opening <- bquote(if (grepl("[wa+]", open)) .(outside)(description))
  for (name in c("file", "gzfile", "bzfile", "xzfile", "zstdfile")) prepend(name, opening)
  targets <- list(
    unlink = quote(x), file.remove = quote(c(...)), file.create = quote(c(...)), dir.create = quote(path),
    file.rename = quote(c(from, to)), file.copy = quote(to), file.append = quote(file1)
  )
  for (name in names(targets)) prepend(name, as.call(list(outside, targets[[name]])))
  for (name in c("system", "system2", "pipe", "url", "socketConnection")) prepend(name, as.call(list(refuse)))
  prepend("download.file", as.call(list(refuse)), "utils")
  for (package in setdiff(loadedNamespaces(), PARTS_OF_R)) {
    for (name in grep(acting, getNamespaceExports(package), value = TRUE, perl = TRUE)) {
      prepend(name, as.call(list(refuse)), package)
    }
  }
}

is_blocked <- FALSE

# The variants see their inputs as global variables, and nothing of this file.
function(task, acting, arguments) {
  if (!is_blocked) block_effects(acting)
  is_blocked <<- TRUE
  do.call(task, arguments)
}
