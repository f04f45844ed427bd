"""Learned baselines for `evaluate`: EASE, and ALS if its extra is installed."""

import logging
from collections.abc import Callable
from importlib.util import find_spec

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from threadpoolctl import threadpool_limits

from corpora.messages import Notice
from opinion.arrays import Array
from recsys.item_weights import ItemWeights

Scorer = Callable[[Array], Array]  # from a user's items to every item's score

# ALS has this one setting for all logs.
FACTORS = 32
CONFIDENCE = 2.0  # in a like, beside 1 in its absence
REGULARISATION = 10.0
ITERATIONS = 15
_BY_POPULARITY = 1e-6  # so small that it orders only the items that a baseline knows nothing about

log = logging.getLogger(__name__)


def fit_baselines(likes: csr_array) -> dict[str, Scorer]:
    """`likes` is user × item."""
    fans = likes.sum(axis=0)
    floor = _BY_POPULARITY * fans / max(fans.max(initial=0), 1)
    with threadpool_limits(1):
        baselines = {"EASE": _ease(likes, floor)}
        if find_spec("implicit"):
            baselines["ALS"] = _als(likes, floor)
    return baselines


def log_missing_baselines() -> None:
    """Once for an evaluation, which may fit the baselines many times."""
    if not find_spec("implicit"):
        template = (
            "The ALS baseline is left out, because it needs the {extra} extra. "
            'In the project\'s folder, run: pip install ".[{extra}]"'
        )
        Notice("baseline_left_out", template, extra="als").log(log)


def _ease(likes: csr_array, floor: Array) -> Scorer:
    weights = ItemWeights.fit(likes)

    def scores(items: Array) -> Array:
        learned = weights.scores(items, np.ones(len(items)))
        return floor + np.bincount(weights.items, learned, len(floor))

    return scores


def _als(likes: csr_array, floor: Array) -> Scorer:
    from implicit.cpu.als import AlternatingLeastSquares

    model = AlternatingLeastSquares(
        FACTORS, REGULARISATION, CONFIDENCE, iterations=ITERATIONS, num_threads=1, random_state=0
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
