"""Small NumPy tools that several steps share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def run_starts(numbers: Array) -> Array:
    """Where each run of equal numbers starts."""
    return np.flatnonzero(np.append(np.ones(len(numbers[:1]), bool), numbers[1:] != numbers[:-1]))


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
