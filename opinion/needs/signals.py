"""What the reviews tell of each product for one need. Each signal lies between -1 and 1."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from opinion.arrays import Array, Z, run_starts
from opinion.evidence import tallies
from opinion.needs import quality
from opinion.needs.hints import decayed, padded
from opinion.needs.quality import Signal
from opinion.tuning import Tuning

# These were chosen on half of the queries of `benchmarks.needs`.
HINT_SIMILARITY = (0.25, 0.6)  # cosines, from which a hint begins to count, and counts in full
SHARPNESS = 2  # times a verdict: which side a review takes says more than how strongly
PSEUDO_REVIEWS = 20  # at the usual rate, so that a product with few reviews gets no extreme one
DECAY = 15  # passages; a product's next best one adds less, by e for every so many
PADDING = 40  # words; the shortest passages are headings and asides, which say little
ENTHUSIASM = 2  # what the warmest verdict adds to a passage's relevance, in multiples of it
SIZE_POWER = 0.1  # of its reviews, by which a presence is divided: many say more of everything


class Products(NamedTuple):
    """Those that are scored. Every array by product is in this order."""

    numbers: Array
    overall: Signal
    reviews: Array
    family: Array

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        """From a ranking by product number, with each one's `family`."""
        margin = (table["high"] - table["low"]).to_numpy() / 2
        overall = Signal(table["score"].to_numpy(), margin)
        return cls(
            table.index.to_numpy(), overall, table["reviews"].to_numpy(), table["family"].to_numpy()
        )

    def sums(self, product: ArrayLike, values: ArrayLike) -> Array:
        """By product, the sum of the values of its rows. Other products' rows are left out."""
        size = self.numbers.max(initial=0) + 1
        return np.bincount(np.asarray(product, int), np.asarray(values, float), size)[self.numbers]

    def in_family(self, values: Array) -> Array:
        """By product, the sum over its whole family."""
        return np.bincount(self.family, values)[self.family]


def verdict(said: pd.DataFrame, hints: pd.DataFrame, products: Products, tuning: Tuning) -> Signal:
    """How pleased those are who speak of it. A review that is not counted goes by its hints."""
    near = np.flatnonzero(hints["similarity"].to_numpy() > HINT_SIMILARITY[0])
    uncounted = ~hints["review"].take(near).isin(said["review"]).to_numpy()
    hints = hints.take(near[uncounted])
    weights = hint_weights(hints) * tallies.sureness(hints["clause_length"].to_numpy(), tuning)
    starts = run_starts(hints["review"].to_numpy())
    hinted = np.add.reduceat(weights * hints["verdict"].to_numpy(), starts)
    hinted /= np.add.reduceat(weights, starts)

    product = np.append(said["product"], hints["product"].to_numpy()[starts])
    weight = np.append(said["weight"], np.maximum.reduceat(weights, starts))
    own = np.tanh(SHARPNESS * np.append(said["verdicts"] / said["weight"], hinted))
    return quality.estimate(
        weight=products.sums(product, weight),
        verdicts=products.sums(product, weight * own),
        squares=products.sums(product, weight * own**2),
        overall=products.overall.score,
    )


def balance(product: ArrayLike, side: Array, reviews: Array | int, products: Products) -> Signal:
    """Praise less complaints per review, where the most extreme product has 1 or -1.

    Each row stands for so many `reviews` of a `product`. Its `side` is above zero if they praise.
    """
    net = products.sums(product, reviews * side)
    squares = products.sums(product, reviews * side**2)
    usual, size = net.sum() / products.reviews.sum(), products.reviews + PSEUDO_REVIEWS
    rate = (net + PSEUDO_REVIEWS * usual) / size
    if not (scale := np.abs(rate).max()):
        return Signal(rate, np.zeros(len(rate)))
    return Signal(rate / scale, np.minimum(Z * np.sqrt(squares + 1) / size / scale, 1))


def presence(hints: pd.DataFrame, products: Products) -> Signal:
    """How near and how warm its best passages are, where the best product has 1."""
    said, product = hints["verdict"].to_numpy(), hints["product"].to_numpy()
    warmth = 1 + said * np.where(said > 0, ENTHUSIASM, 1)
    merit = decayed(padded(hints, PADDING) * warmth, product, DECAY)
    size = (products.reviews + PSEUDO_REVIEWS) ** SIZE_POWER
    score = products.sums(product, merit) / size
    margin = Z * np.sqrt(products.sums(product, merit**2)) / size
    best = score.max() or 1
    return Signal(np.minimum(score / best, 1), np.minimum(margin / best, 1))


def speaking(hints: pd.DataFrame, weights: Array) -> tuple[Array, Array]:
    """For each review with hints, its product, and the most that one of them weighs."""
    starts = run_starts(hints["review"].to_numpy())
    return hints["product"].to_numpy()[starts], np.maximum.reduceat(weights, starts)


def hint_weights(hints: pd.DataFrame) -> Array:
    """From 0 to 1: how surely each is about the need."""
    return np.interp(hints["similarity"].to_numpy(), HINT_SIMILARITY, (0, 1)) ** 2
