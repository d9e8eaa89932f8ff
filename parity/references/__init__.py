"""Where R's answers come from: live R, or the fixtures that it wrote."""
