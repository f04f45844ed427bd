"""A count corrected by a checked sample: prediction-powered inference, stratified by the count.

Of the reviews that are counted, the sample shows what share is right. Of the others, it shows what
share was missed. Each share has Wilson's interval, and the two are joined by recovering their
variances (Zou and Donner's MOVER), which holds for rare themes where a normal interval fails.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from opinion.arrays import Array, Z

ROUNDING_ERROR = 1e-6  # in reviews, so that an exact count isn't rounded outward by a whole one


class Stratum(NamedTuple):
    """For each entry: the reviews that it counts, or else those that it doesn't."""

    unchecked: Array
    checked: Array
    having: Array  # of the checked

    def share(self, unknown: float) -> Array:
        """Of the checked that have the entry, or `unknown` where none was checked."""
        return np.where(self.checked > 0, self.having / np.maximum(self.checked, 1), unknown)

    def bounds(self) -> tuple[Array, Array]:
        """Wilson's, for the share among the unchecked. Those are a sample too, so the effective
        size is that of a difference between two samples."""
        size = self.checked * self.unchecked / np.maximum(self.checked + self.unchecked, 1)
        share = self.share(0)
        middle = size * share + Z**2 / 2
        half = Z * np.sqrt(size * share * (1 - share) + Z**2 / 4)
        return (middle - half) / (size + Z**2), (middle + half) / (size + Z**2)


def estimates(known: Array, counted: Stratum, others: Stratum) -> pd.DataFrame:
    """`known` reviews have the entry by a label, which includes those that were checked."""
    estimate = known.astype(float)
    below = above = 0.0  # the squares of the distances to the interval's ends
    for stratum, unknown in ((counted, 1), (others, 0)):  # where none was checked, the count stands
        share, (low, high) = stratum.share(unknown), stratum.bounds()
        estimate += stratum.unchecked * share
        below += (stratum.unchecked * (share - low)) ** 2
        above += (stratum.unchecked * (high - share)) ** 2
    having = counted.having + others.having
    found = {
        "estimate": estimate.round(),
        "low": np.floor(estimate - np.sqrt(below) + ROUNDING_ERROR),
        "high": np.ceil(estimate + np.sqrt(above) - ROUNDING_ERROR),
        "precision": counted.share(np.nan),
        "recall": np.where(having > 0, counted.having / np.maximum(having, 1), np.nan),
        "support": having,
    }
    counts = dict.fromkeys(("estimate", "low", "high", "support"), "Int64")
    return pd.DataFrame(found).astype(counts)
