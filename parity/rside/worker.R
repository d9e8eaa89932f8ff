# The R half of the worker, which follows nodes.R and tracing.R. It prepares R once.
# evaluate() then runs in a forked copy, so whatever it changes is gone with that copy.

# Before 5.0, glmnet silently ignores `control`, so a loose fit would pass for a converged one.
refuse_ignored_control <- function(...) {
  if ("control" %in% names(formals(glmnet::glmnet))) return()
  refusal <- paste(
    "glmnet", getNamespaceVersion("glmnet"), "has no argument `control`, and would ignore it.",
    "Pass thresh and maxit directly, or use glmnet 5.0."
  )
  check <- bquote(if ("control" %in% ...names()) stop(.(refusal), call. = FALSE))
  suppressMessages(trace("glmnet", check, print = FALSE, where = asNamespace("glmnet")))
}
setHook(packageEvent("glmnet", "onLoad"), refuse_ignored_control)

options(device = function(...) grDevices::pdf(NULL), warn = 0, useFancyQuotes = FALSE)
# Compiling our own functions would cost every call more than it saves.
jit_level <- compiler::enableJIT(0)
for (name in c("note_paths", "by_user")) assign(name, compiler::cmpfun(get(name)))
watch_r()

installed <- function() setdiff(.packages(all.available = TRUE), PARTS_OF_R)

# Anything left to load on first use would be loaded again by every call.
preload <- function(packages) {
  for (package in packages) {
    loaded <- suppressWarnings(requireNamespace(package, quietly = TRUE))
    if (loaded) watch_readers(package)
  }
  for (package in intersect(c("base", "stats", "utils", "compiler", packages), loadedNamespaces())) {
    try(as.list(asNamespace(package), all.names = TRUE), silent = TRUE)
  }
  rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
  gc()
}

provenance <- function() {
  list(
    R = paste(R.version$major, R.version$minor, sep = "."),
    platform = R.version$platform,
    BLAS = basename(extSoftVersion()[["BLAS"]]),
    LAPACK = La_version(),
    sampler = paste(RNGkind(), collapse = ", "),
    collation = paste0(
      Sys.getlocale("LC_COLLATE"), if ("a" < "B") " (a before B)" else " (B before a)"
    )
  )
}

# A driver says how far it is, in case R crashes or hangs.
note_reached <- function(number) cat(sprintf("%d", number), file = file.path(tempdir(), "reached"))

driving <- new.env()
drive <- function(inputs, folder, driver, arguments) {
  if (is.null(driving$run)) driving$run <- eval(parse(text = driver, keep.source = FALSE), new.env())
  setwd(folder)
  rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
  list2env(lapply(inputs, from_node), globalenv())
  do.call(driving$run, from_node(arguments))
}

evaluate <- function(inputs, folder, code, strings, started) {
  setwd(folder)
  start_notes(started)
  warnings <- character()
  reply <- tryCatch(
    withCallingHandlers(
      {
        list2env(lapply(inputs, from_node), globalenv())
        value <- NULL
        for (line in parse(text = code, keep.source = FALSE, encoding = "UTF-8")) {
          compiler::enableJIT(jit_level)
          value <- eval(line, globalenv())
          compiler::enableJIT(0)
        }
        list(value = to_node(value))
      },
      warning = function(condition) {
        if (getOption("warn") >= 2) return()
        warnings <<- union(warnings, conditionMessage(condition))
        tryInvokeRestart("muffleWarning")
      }
    ),
    error = function(condition) list(error = to_node(paste(conditionMessage(condition))))
  )
  compiler::enableJIT(0)
  options(warn = -1)
  about <- list(warnings = warnings, notes = finish_notes(strings), provenance = provenance())
  c(reply, lapply(about, to_node))
}
