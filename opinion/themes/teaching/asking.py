"""Which reviews would teach most: those in doubt, and unlike each other."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
from scipy.special import expit

from opinion.arrays import Array, unit
from opinion.themes.correction import SLOPE
from opinion.themes.finding.grouping import kmeans
from opinion.themes.teaching.judging import Judged

DOUBTED_ENTRIES = 2  # of a review; a sum over all would only favour long reviews
ROUNDS = 8  # of KMeans
LEAST_DOUBT = 1e-4  # so that a review of which all is clear can still be drawn


def most_instructive(
    pool: Sequence[Judged], entries: Collection[int], count: int, seed: int
) -> pd.Index:
    """Each language and family gives its share of the `count`. They come mixed, best first."""
    rng, chosen = np.random.default_rng(seed), [pd.Series(dtype=float, index=pd.Index([], int))]
    total = sum(len(one.reviews) for one in pool)
    for judged in pool:
        share = -(-count * len(judged.reviews) // total)
        own = _spread(_meanings(judged), _doubt(judged, entries), share, rng)
        chosen.append(pd.Series(np.arange(len(own)) / share, judged.reviews.index[own]))
    return pd.concat(chosen).sort_values(kind="stable").index[:count]


def _doubt(judged: Judged, entries: Collection[int]) -> Array:
    chance = expit(SLOPE * judged.best[0][:, list(entries)])
    variances = np.sort(chance * (1 - chance), axis=1)
    return variances[:, -DOUBTED_ENTRIES:].sum(axis=1) + LEAST_DOUBT


def _meanings(judged: Judged) -> Array:
    sums = np.zeros((len(judged.reviews), judged.vectors.shape[1]), np.float32)
    np.add.at(sums, judged.passages.review, judged.vectors)
    return unit(sums)


def _spread(meanings: Array, doubt: Array, count: int, rng: np.random.Generator) -> Array:
    """One review from each of `count` clusters, which lie closest where the doubt is."""
    weight = (doubt / doubt.mean()) ** 2
    first = rng.choice(len(doubt), min(count, len(doubt)), replace=False, p=weight / weight.sum())
    centres = kmeans(
        meanings * weight[:, None].astype(np.float32), meanings[first], -np.inf, ROUNDS
    )
    cosines = meanings @ centres.T
    merit = pd.Series(cosines.max(axis=1) * doubt).sort_values(ascending=False, kind="stable")
    # Repeated texts leave some clusters empty, and then others give a second review.
    turn = merit.groupby(cosines.argmax(axis=1)[merit.index]).cumcount()
    return turn.sort_values(kind="stable").index[:count].to_numpy()
