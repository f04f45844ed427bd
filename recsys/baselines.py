"""Learned rivals for `evaluate`. Each takes user × item likes, and scores all items for a row."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from threadpoolctl import threadpool_limits

from opinion.arrays import Array
from recsys.item_weights import ItemWeights

Scorer = Callable[[Array], Array]  # from a user's items to every item's score

FACTORS, CONFIDENCE, REGULARISATION, ROUNDS = 32, 2.0, 10.0, 15
_BY_POPULARITY = 1e-6  # orders what a rival knows nothing about


def rivals(likes: csr_array) -> dict[str, Scorer]:
    fans = likes.sum(axis=0)
    floor = _BY_POPULARITY * fans / max(fans.max(initial=0), 1)
    with threadpool_limits(1):
        return {"EASE": _ease(likes, floor), "ALS": _als(likes, floor)}


def _ease(likes: csr_array, floor: Array) -> Scorer:
    weights = ItemWeights.fit(likes)

    def scores(items: Array) -> Array:
        learned = weights.scores(items, np.ones(len(items)))
        return floor + np.bincount(weights.items, learned, len(floor))

    return scores


def _als(likes: csr_array, floor: Array) -> Scorer:
    from implicit.cpu.als import AlternatingLeastSquares

    model = AlternatingLeastSquares(
        FACTORS, REGULARISATION, CONFIDENCE, iterations=ROUNDS, num_threads=1, random_state=0
    )
    model.fit(_narrow(likes), show_progress=False)

    def scores(items: Array) -> Array:
        row = csr_array((np.ones(len(items)), items, [0, len(items)]), (1, len(floor)))
        return floor + model.item_factors @ model.recalculate_user(0, _narrow(row))

    return scores


def _narrow(matrix: csr_array) -> csr_matrix:
    """implicit takes only the older class, with 32-bit numbers."""
    cells = matrix.data.astype(np.float32), matrix.indices.astype(np.int32)
    return csr_matrix((*cells, matrix.indptr.astype(np.int32)), matrix.shape)
