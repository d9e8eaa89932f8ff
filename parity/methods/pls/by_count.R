# Ask for the number of segments that their length implies.
folding <- list(segments = ceiling(nrow(x) / folding$length.seg), segment.type = "consecutive")
