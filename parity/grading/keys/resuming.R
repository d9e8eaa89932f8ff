# Lets an edited run of a key begin at its first edit. resuming.py explains it.
# This is attached once for many runs, so it outlives the global variables of each.
.kept <- new.env()
.kept$helpers <- str2expression(globalenv()$.settings$helpers)
.kept$surroundings <- function() c(grep("^package:", search(), invert = TRUE, value = TRUE), Sys.getlocale())
.kept$at_first <- .kept$surroundings()

.resume <- function(first_edit) {
  request <- globalenv()$.settings$request
  if (!identical(request, .kept$request)) list2env(list(request = request, states = list(), places = NULL), .kept)
  earlier <- .kept$places[.kept$places <= first_edit]
  .kept$first_edit <- first_edit
  .kept$from <- max(0, earlier)
  if (!length(earlier)) return(eval(.kept$helpers, globalenv()))
  state <- .kept$states[[as.character(.kept$from)]]
  list2env(state$variables, globalenv())
  options(state$options)
  setwd(state$folder)
}

.is_due <- function(place) {
  if (place == .kept$first_edit && place > .kept$from) .keep_state(place)
  place >= .kept$from
}

# R copies a value before it changes it, so keeping one costs nothing.
.keep_state <- function(place) {
  variables <- as.list(globalenv(), all.names = TRUE)
  if (!any(vapply(variables, .changes_in_place, NA)) && identical(.kept$surroundings(), .kept$at_first)) {
    .kept$states[[as.character(place)]] <- list(variables = variables, options = as.list(.Options), folder = getwd())
    .kept$places <- c(.kept$places, place)
  }
}

.changes_in_place <- function(x) {
  if (typeof(x) == "closure") return(!identical(environment(x), topenv(environment(x))))
  is_plain_list <- is.list(x) && !is.object(x)
  is.environment(x) || typeof(x) == "externalptr" || inherits(x, "data.table") ||
    is_plain_list && any(vapply(x, .changes_in_place, NA))
}
