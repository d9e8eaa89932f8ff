# What the functions that some code called say of their arguments, and what its inputs are like.

setNames <- stats::setNames

# A method's entry in R's table becomes a promise, so that dispatching to it leaves a note.
watch_dispatch <- function(generics) {
  dispatched <- new.env()
  for (generic in generics) {
    home <- topenv(if (is.primitive(f <- function_called(generic))) baseenv() else environment(f))
    table <- home[[".__S3MethodsTable__."]]
    name <- sub(".*::", "", generic)
    for (method in names(table)[startsWith(c(names(table), ""), paste0(name, "."))[seq_along(table)]]) {
      local({
        noted <- c(generic, method)
        original <- table[[method]]
        delayedAssign(method, {
          dispatched[[noted[1]]] <- c(dispatched[[noted[1]]], setNames(list(original), noted[2]))
          original
        }, assign.env = table)
      })
    }
  }
  dispatched
}

function_called <- function(name) {
  found <- if (grepl("::", name)) try(eval(str2lang(name)), TRUE) else get0(name, globalenv(), "function")
  if (is.function(found)) return(found)
  for (package in loadedNamespaces()) {  # the code attaches it only as it runs
    if (name %in% getNamespaceExports(package)) return(getExportedValue(package, name))
  }
  identity
}

help_of <- function(topic, f) {
  package <- if (is.primitive(f)) "base" else environmentName(topenv(environment(f)))
  if (!package %in% loadedNamespaces()) return(list())
  folder <- system.file("help", package = package)
  page <- tryCatch(
    tools:::fetchRdDB(file.path(folder, package), readRDS(file.path(folder, "aliases.rds"))[[topic]]),
    error = function(e) list()
  )
  tagged <- function(parts, tag) Filter(function(part) identical(attr(part, "Rd_tag"), tag), parts)
  words <- function(part) {
    quoted <- any(attr(part, "Rd_tag") %in% c("\\dQuote", "\\sQuote"))
    inner <- if (is.list(part)) paste(vapply(part, words, ""), collapse = "") else part[1]
    if (quoted && !grepl('"', inner)) paste0('"', inner, '"') else inner
  }
  said <- list(.details = words(tagged(page, "\\details")))
  for (item in tagged(unlist(tagged(page, "\\arguments"), recursive = FALSE), "\\item")) {
    for (name in trimws(strsplit(words(item[[1]]), ",")[[1]])) said[[name]] <- words(item[[2]])
  }
  said
}

# The strings that the function's own code holds an argument against, as in switch() or match.arg().
strings_beside <- function(f, name) {
  found <- character()
  look <- function(code) {
    if (!is.call(code)) return()
    parts <- as.list(code)[-1]
    if (length(parts) > 1 && identical(parts[[1]], as.name(name))) {
      chooser <- deparse(code[[1]])[1]
      if (chooser == "switch") found <<- c(found, names(parts))
      if (chooser %in% c("match.arg", "pmatch", "match", "%in%", "==")) {
        found <<- c(found, Filter(is.character, as.list(parts[[2]])))
      }
    }
    for (at in seq_along(parts)) if (is.call(parts[[at]])) look(parts[[at]])
  }
  look(body(f))
  setdiff(unlist(found), "")
}

formals_of <- function(f) if (is.function(usage <- args(f))) formals(usage)

describe <- function(topic, f) {
  said <- help_of(topic, f)
  defaults <- formals_of(f)
  sapply(names(defaults), simplify = FALSE, function(name) {
    default <- paste(deparse(defaults[[name]]), collapse = " ")
    about <- paste(said[[name]], collapse = "")
    is_list <- grepl('^(c\\("|[[:alpha:].]*\\.[mM]ethods$)', default)
    listed <- if (is_list) tryCatch(eval(defaults[[name]], environment(f)), error = function(e) NULL)
    takes_text <- is_list || startsWith(default, '"') || grepl("character|string", about)
    list(
      default = if (is.character(listed)) deparse(listed[1]) else default,
      about = about,
      details = if (startsWith(default, '"')) said$.details else "",
      strings = as.list(c(if (is.character(listed)) listed, if (takes_text) strings_beside(f, name)))
    )
  })
}

# The settings of an optimiser, such as the arguments of glm.control().
settings_of <- function(name, f) {
  maker <- Filter(is.call, as.list(formals_of(f))["control"])  # it may have no default
  names <- c(if (length(maker)) deparse(maker[[1]][[1]]), paste0(name, c(".control", "Control")))
  makers <- mget(names, environment(f), "function", list(NULL), inherits = TRUE)
  as.list(unique(unlist(lapply(Filter(Negate(is.null), makers), function(m) names(formals_of(m))))))
}

facts_of <- function(generic, dispatched) {
  name <- sub(".*::", "", generic)
  f <- function_called(generic)
  if (methods::is(f, "standardGeneric")) {
    methods <- lapply(as.list(methods::findMethods(f)), methods::unRematchDefinition)
    dispatched <- c(dispatched, setNames(methods, rep(name, length(methods))))
  }
  all <- c(dispatched, setNames(list(f), name))
  list(
    methods = unname(Map(describe, names(all), all)),
    settings = if (is.primitive(f)) list() else settings_of(name, f)
  )
}

kind_of <- function(x) {
  if (is.factor(x) || is.character(x)) {
    levels <- levels(as.factor(x))
    list(kind = if (is.ordered(x)) "ordered" else class(x)[1], levels = as.list(if (length(levels) <= 8 && (is.factor(x) || anyDuplicated(x))) levels), na = anyNA(x))
  } else {
    few <- is.numeric(x) && length(x) > 3 && length(unique(x)) <= min(12, length(x) / 2)
    list(kind = if (few) "codes" else "other", levels = list(), na = is.atomic(x) && anyNA(x))
  }
}

shape_of <- function(x) {
  list(
    shape = if (is.data.frame(x)) "table" else if (is.matrix(x)) "matrix" else if (is.atomic(x) && length(x) > 1) "vector" else "other",
    own = kind_of(x),
    columns = if (is.data.frame(x)) lapply(x, kind_of) else list()
  )
}

facts <- function(code, called) {
  inputs <- lapply(as.list(globalenv()), shape_of)
  dispatched <- watch_dispatch(called)
  seconds <- system.time(value <- result_of(code), gcFirst = FALSE)[["elapsed"]]
  functions <- lapply(called, function(name) tryCatch(facts_of(name, dispatched[[name]]), error = function(e) NULL))
  about <- list(seconds = seconds, inputs = inputs, functions = setNames(functions, called))
  list(results = node_list(list(value)), about = to_node(about))
}
