"""A count corrected by a checked sample: prediction-powered inference, stratified by the count.

Of the reviews that are counted, the sample shows what share is right. Of the others, it shows what
share was missed. Each share has Wilson's interval, and the two are joined by recovering their
variances (Zou and Donner's MOVER), which holds for rare themes where a normal interval fails.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from opinion.arrays import Array, Z


class Stratum(NamedTuple):
    """For each entry: the reviews that it counts, or else those that it doesn't."""

    unchecked: Array
    checked: Array
    having: Array  # of the checked

    def share(self, unknown: float) -> Array:
        return np.where(self.checked > 0, self.having / np.maximum(self.checked, 1), unknown)

    def bounds(self) -> tuple[Array, Array]:
        """On the share of the unchecked, which are a sample too, and of a few may be far off."""
        size = self.checked * self.unchecked / np.maximum(self.checked + self.unchecked, 1)
        share = self.share(0)
        middle = size * share + Z**2 / 2
        half = Z * np.sqrt(size * share * (1 - share) + Z**2 / 4)
        return (middle - half) / (size + Z**2), (middle + half) / (size + Z**2)


def estimates(known: Array, counted: Stratum, others: Stratum) -> pd.DataFrame:
    """`known` reviews have the entry by a label, which includes those that were checked."""
    estimate, below, above = known.astype(float), 0.0, 0.0
    for stratum, unknown in ((counted, 1), (others, 0)):  # where none was checked, the count stands
        share, (low, high) = stratum.share(unknown), stratum.bounds()
        estimate += stratum.unchecked * share
        below += (stratum.unchecked * (share - low)) ** 2
        above += (stratum.unchecked * (high - share)) ** 2
    having = counted.having + others.having
    found = {
        "estimate": estimate.round(),
        "low": np.floor(estimate - np.sqrt(below) + 1e-6),
        "high": np.ceil(estimate + np.sqrt(above) - 1e-6),
        "precision": counted.share(np.nan),
        "recall": np.where(having > 0, counted.having / np.maximum(having, 1), np.nan),
        "support": having,
    }
    return pd.DataFrame(found).astype(
        dict.fromkeys(("estimate", "low", "high", "support"), "Int64")
    )
