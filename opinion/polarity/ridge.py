"""Refinement: the reviews that the tags are sure of teach a weight for every word and pair."""

import numpy as np

from opinion.arrays import Array
from opinion.polarity.features import Features

PENALTY = 50.0
SUREST = 1.5


def from_scores(features: Features, scores: Array, columns: Array, shape: tuple[int, int]) -> Array:
    """Weights that reproduce the scores' signs. Praise and complaint weigh the same in total."""
    sureness = np.zeros(len(scores))
    for side in (scores > 0, scores < 0):
        if side.any():
            sure = np.minimum(scores[side] / scores[side].mean(), SUREST) ** 2
            sureness[side] = sure / sure.sum() * np.count_nonzero(scores) / 2
    return _regress(features, np.sign(scores), sureness, columns, shape)


def from_stars(features: Features, stars: Array, columns: Array, shape: tuple[int, int]) -> Array:
    """Weights that reproduce the ratings, with 3 stars at zero. NaN marks an unrated review."""
    target = np.nan_to_num(stars - 3) / 2
    balance = np.where(stars == 3, 1.0, 0.0)
    for side in (target > 0, target < 0):
        balance[side] = len(stars) / 2 / max(side.sum(), 1)
    return _regress(features, target, balance, columns, shape)


def _regress(
    features: Features, target: Array, weight: Array, columns: Array, shape: tuple[int, int]
) -> Array:
    """A feature × column matrix: column 0 is shared, and each other adds a category's own part."""
    from scipy.sparse import csr_array
    from sklearn.linear_model import Ridge

    size, width = shape
    holders = np.bincount(features.feature, minlength=size)
    rarity = np.log((1 + np.count_nonzero(np.diff(features.bounds))) / (1 + holders)) * (
        holders > 1
    )
    value = features.value * rarity[features.feature]
    column = np.repeat(columns.astype(np.int32), np.diff(features.bounds))
    cell, bounds = features.feature.astype(np.int32) * width, features.bounds.astype(np.int32)
    matrix = csr_array((value, cell, bounds), (features.reviews, size * width))
    if width > 1:
        matrix += csr_array((value * (column > 0), cell + column, bounds), matrix.shape)
    ridge = Ridge(PENALTY, fit_intercept=False, solver="sparse_cg", tol=1e-3)
    weights = ridge.fit(matrix, target, weight).coef_.reshape(shape) * rarity[:, None]
    weights[:, 1:] += weights[:, :1]
    return weights
