# CPU seconds for one call, and the call's value: see clock.py.
.best_seconds <- function(call, batches, batch_seconds, enough_seconds) {
  now <- function() sum(proc.time()[1:2])
  times <- NULL
  spent <- 0
  while (length(times) < batches && spent < enough_seconds) {
    packages <- length(loadedNamespaces())
    start <- now()
    calls <- 0
    while (calls == 0 || now() - start < batch_seconds) {
      value <- call()
      calls <- calls + 1
    }
    elapsed <- now() - start
    if (length(loadedNamespaces()) == packages) {
      times <- c(times, elapsed / calls)
      spent <- spent + elapsed
    }
  }
  list(seconds = min(times), value = value)
}
