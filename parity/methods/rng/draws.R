# Inputs: seed, sample_kind, count, population, size, replace, prob.
suppressWarnings(set.seed(seed, sample.kind = sample_kind))
list(
  runif = runif(count),
  rnorm = rnorm(count),
  sample = sample.int(population, size, replace, prob),
  # Shows that the calls above used just as many random numbers.
  next_runif = runif(1)
)
