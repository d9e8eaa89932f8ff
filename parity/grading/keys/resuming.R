# Lets an edited run of a key begin at its first edit. resuming.py explains it.
# This is attached once for a batch of runs, so it outlives the global variables of each.
.batch <- new.env()
.batch$helpers <- str2expression(globalenv()$.settings$helpers)
.batch$surroundings <- function() c(grep("^package:", search(), invert = TRUE, value = TRUE), Sys.getlocale())
.batch$at_first <- .batch$surroundings()

.resume <- function(first_edit) {
  kept <- .batch$places[.batch$places <= first_edit]
  .batch$first_edit <- first_edit
  .batch$from <- max(0, kept)
  if (!length(kept)) return(eval(.batch$helpers, globalenv()))
  state <- .batch[[as.character(.batch$from)]]
  list2env(state$variables, globalenv())
  options(state$options)
}

.is_due <- function(place) {
  if (place == .batch$first_edit && place > .batch$from) .keep_state(place)
  place >= .batch$from
}

# R copies a value before it changes it, so keeping one costs nothing.
.keep_state <- function(place) {
  variables <- as.list(globalenv(), all.names = TRUE)
  if (!any(vapply(variables, .changes_in_place, NA)) && identical(.batch$surroundings(), .batch$at_first)) {
    .batch[[as.character(place)]] <- list(variables = variables, options = as.list(.Options))
    .batch$places <- c(.batch$places, place)
  }
}

.changes_in_place <- function(x) {
  if (typeof(x) == "closure") return(!identical(environment(x), topenv(environment(x))))
  is_plain_list <- is.list(x) && !is.object(x)
  is.environment(x) || typeof(x) == "externalptr" || inherits(x, "data.table") ||
    is_plain_list && any(vapply(x, .changes_in_place, NA))
}
