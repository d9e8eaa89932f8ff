"""Time one peer's call: python -m scripts.benchmark.peers.worker CALL INPUTS.npz OUTCOME.npz"""

import sys
import warnings

import numpy as np

from scripts.benchmark.clock import best_seconds
from scripts.benchmark.peers import calls


def main(name: str, source: str, target: str) -> None:
    warnings.simplefilter("ignore")
    inputs = {key: value if value.ndim else value.item() for key, value in np.load(source).items()}
    seconds, answer = best_seconds(lambda: getattr(calls, name)(**inputs))
    np.savez(target, seconds=seconds, answer=answer)


if __name__ == "__main__":
    main(*sys.argv[1:])
