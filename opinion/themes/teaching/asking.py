"""Active learning: the reviews that would teach most are uncertain, and unlike each other."""

from collections.abc import Collection, Sequence
from math import ceil

import numpy as np
import pandas as pd
from scipy.special import expit

from opinion.arrays import Array, unit
from opinion.themes.correction import SLOPE
from opinion.themes.finding.grouping import kmeans
from opinion.themes.teaching.judging import Classified

UNCERTAIN_ENTRIES = 2  # of a review are summed; a sum over all would only favour long reviews
KMEANS_ROUNDS = 8  # the clusters only spread the choice, so they need not converge
LEAST_UNCERTAINTY = 1e-4  # so that a review of which all is clear can still be drawn


def most_instructive(
    pool: Sequence[Classified], entries: Collection[int], count: int, seed: int
) -> pd.Index:
    """Each language and family gives its share of the `count`. They come mixed, best first."""
    rng = np.random.default_rng(seed)
    total = sum(len(one.reviews) for one in pool)
    ranks = [pd.Series(dtype=float, index=pd.Index([], int))]  # by review, from 0 to 1 in its share
    for judged in pool:
        share = ceil(count * len(judged.reviews) / total)
        own = _spread(_review_vectors(judged), _uncertainty(judged, entries), share, rng)
        ranks.append(pd.Series(np.arange(len(own)) / share, judged.reviews.index[own]))
    return pd.concat(ranks).sort_values(kind="stable").index[:count]


def _uncertainty(judged: Classified, entries: Collection[int]) -> Array:
    probability = expit(SLOPE * judged.best.margin[:, list(entries)])
    variances = np.sort(probability * (1 - probability), axis=1)
    return variances[:, -UNCERTAIN_ENTRIES:].sum(axis=1) + LEAST_UNCERTAINTY


def _review_vectors(judged: Classified) -> Array:
    sums = np.zeros((len(judged.reviews), judged.vectors.shape[1]), np.float32)
    np.add.at(sums, judged.passages.review, judged.vectors)
    return unit(sums)


def _spread(vectors: Array, uncertainty: Array, count: int, rng: np.random.Generator) -> Array:
    """One review from each of `count` clusters, which are densest among the uncertain ones."""
    weight = (uncertainty / uncertainty.mean()) ** 2
    size = min(count, len(uncertainty))
    first = rng.choice(len(uncertainty), size, replace=False, p=weight / weight.sum())
    weighted = vectors * weight[:, None].astype(np.float32)
    centres = kmeans(weighted, vectors[first], -np.inf, KMEANS_ROUNDS)
    cosines = vectors @ centres.T
    merit = pd.Series(cosines.max(axis=1) * uncertainty).sort_values(ascending=False, kind="stable")
    # Repeated texts leave some clusters empty, and then others give a second review.
    turn = merit.groupby(cosines.argmax(axis=1)[merit.index]).cumcount()
    return turn.sort_values(kind="stable").index[:count].to_numpy()
