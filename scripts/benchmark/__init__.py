"""pyimpl's speed beside R and other Python packages: see ``python -m scripts.benchmark --help``."""

THREAD_VARIABLES = (
    "PYIMPL_THREADS",
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "RAYON_NUM_THREADS",
)
