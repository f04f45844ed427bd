"""Which venues are cheap, dear, or within an amount of money."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from corpora.cells.prices import Span, midpoints, read_prices, span_of
from opinion.arrays import Array

CHEAP_SHARE = 1 / 3  # of the venues are cheap, and as many dear, where prices are amounts


@dataclass(frozen=True)
class Prices:
    """By venue, and NaN where unknown."""

    price: Array  # a tier or an amount
    low: Array
    high: Array
    tiered: bool

    @classmethod
    def of(cls, cells: pd.Series, features: csr_array, names: Sequence[str]) -> Self:
        """Where the price is a tier or missing, a feature such as "$15-$30" gives the amounts."""
        table = read_prices(cells)
        price, low, high = (
            table[name].to_numpy(float, copy=True) for name in ("price", "low", "high")
        )
        tiered = bool(np.isfinite(price).any() and not (high > 0).any())
        for feature, span in enumerate(map(span_of, names)):
            if span is not None:
                labelled = (features[:, [feature]].sum(axis=1) > 0) & np.isnan(low)
                low[labelled], high[labelled] = span.low, span.high
        if not tiered:
            price = np.where(np.isnan(price), midpoints(low, high), price)
        return cls(price, low, high, tiered)

    def cheap(self) -> Array:
        return self.price <= np.nanquantile(self.price, 0 if self.tiered else CHEAP_SHARE)

    def dear(self) -> Array:
        if self.tiered:
            return self.price > (np.nanmin(self.price) + np.nanmax(self.price)) / 2
        return (self.price >= np.nanquantile(self.price, 1 - CHEAP_SHARE)) & ~self.cheap()

    def within(self, wanted: Span) -> Array:
        """The venues whose whole range lies within a span. An amount alone is a budget."""
        low = 0 if wanted.low == wanted.high else wanted.low
        inside = (self.low >= low) & (self.high <= wanted.high)
        on_the_bound = (self.low == wanted.high) | ((self.high == low) & (low > 0))
        return inside & ~(on_the_bound & wanted.strict)
