"""Time one peer's call. The arguments are its modules, its name, and two .npz files."""

import importlib
import sys
import warnings

import numpy as np

from scripts.benchmark.clock import best_seconds
from scripts.benchmark.peers import calls


def main(modules: str, name: str, source: str, target: str) -> None:
    warnings.simplefilter("ignore")
    for module in modules.split():  # or the first call would not count, and slow ones run twice
        importlib.import_module(module)
    inputs = {key: value if value.ndim else value.item() for key, value in np.load(source).items()}
    seconds, answer = best_seconds(lambda: getattr(calls, name)(**inputs))
    np.savez(target, seconds=seconds, answer=answer)


if __name__ == "__main__":
    main(*sys.argv[1:])
