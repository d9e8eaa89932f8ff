"""R's random numbers, bit for bit."""

from pyimpl.rng.stream import RNG, Seed, as_rng

__all__ = ["RNG", "Seed", "as_rng"]
