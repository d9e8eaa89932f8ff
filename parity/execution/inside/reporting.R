# Reports as raw bytes, in the format that parity/execution/reports.py gives. It needs nodes.R.

quoted <- function(text) {
  escaped <- gsub('(["\\\\])', "\\\\\\1", iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "?"))
  for (code in if (any(grepl("[\001-\037]", escaped))) 1:31) {
    escaped <- gsub(intToUtf8(code), sprintf("\\u%04x", code), escaped, fixed = TRUE)
  }
  replace(sprintf('"%s"', escaped), is.na(text), "null")
}

json_array <- function(items) {
  if (is.null(items)) return("null")
  if (is.list(items)) items <- vapply(items, json_array, "")
  else items <- if (is.character(items)) quoted(items) else sprintf("%.17g", items)
  paste0("[", paste(items, collapse = ","), "]")
}

report_bytes <- function(...) charToRaw(paste0("\n{", ..., "}\n"))

# `field` is JSON that says whose value it is.
value_report <- function(field, value, most_entries) {
  numbers <- list()
  entries <- 0
  too_large <- function(amount) stop(errorCondition(paste("too large, with", amount, "entries"), class = "too_large"))
  unreadable <- function(reason, ...) report_bytes(field, ',"bytes":0,"unreadable":', quoted(reason), ...)
  count <- function(size) {
    entries <<- entries + size
    if (entries > most_entries) too_large(sprintf("over %.0f", most_entries))
  }
  node_json <- function(node) {
    data <- node[["data"]]
    if (node$type != "list") count(length(data))
    if (is.numeric(data)) numbers[[length(numbers) + 1]] <<- writeBin(data, raw())
    data <- if (is.list(data)) {
      paste0("[", paste(vapply(data, node_json, ""), collapse = ","), "]")
    } else if (is.numeric(data)) sprintf("%.0f", length(data)) else json_array(data)
    others <- node[setdiff(names(node), c("type", "data"))]
    others <- sprintf(',"%s":%s', names(others), vapply(others, json_array, ""))
    paste0('{"type":"', node$type, '","data":', data, paste(others, collapse = ""), "}")
  }
  tryCatch(
    {
      size <- max(length(unclass(if (!is.environment(value)) value)), prod(as.numeric(dim(value))))
      if (size > most_entries) too_large(sprintf("%.0f", size))
      json <- node_json(to_node(value, whole = FALSE))
      bytes <- sprintf("%.0f", sum(lengths(numbers)))
      c(report_bytes(field, ',"value":', json, ',"bytes":', bytes), unlist(numbers))
    },
    too_large = function(error) unreadable(conditionMessage(error), ',"too_large":true'),
    error = function(error) unreadable(paste("an object of class", class(value)[[1]]))
  )
}
