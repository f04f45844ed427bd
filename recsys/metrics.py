"""How well a recommender does."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from zlib import crc32

import numpy as np
import pandas as pd

from opinion.arrays import Array

Outcome = tuple[Sequence[Hashable], Collection[Hashable]]  # a ranked list, and the answers

K = 10  # the length of the lists that are judged
NEAR_BEST = (
    0.98  # of the best F1. Its peak is flat and noisy, so thresholds this close are as good.
)


def average_precision(ranked: Sequence[Hashable], answers: Collection[Hashable]) -> float:
    hits = [place for place, item in enumerate(ranked[:K], 1) if item in answers]
    return sum(found / place for found, place in enumerate(hits, 1)) / min(len(answers), K)


def recall(ranked: Sequence[Hashable], answers: Collection[Hashable]) -> float:
    """Out of as many answers as a list can hold."""
    return sum(item in answers for item in ranked[:K]) / min(len(answers), K)


def mean_and_error(values: Sequence[float] | Array) -> tuple[float, float]:
    """The mean over queries, and its standard error."""
    return float(np.mean(values)), float(np.std(values) / np.sqrt(max(len(values) - 1, 1)))


def hit_table(hits: dict[str, list[float]]) -> pd.DataFrame:
    rows = [(method, *mean_and_error(hit), len(hit)) for method, hit in hits.items()]
    return pd.DataFrame(rows, columns=["method", "hit_at_10", "standard_error", "queries"])


def list_table(results: Mapping[str, Sequence[Outcome]], items: int) -> pd.DataFrame:
    """A row for each method. Coverage is the share of all `items` that its lists hold."""
    rows = [
        (
            method,
            *mean_and_error([average_precision(*outcome) for outcome in outcomes]),
            *mean_and_error([recall(*outcome) for outcome in outcomes]),
            len({item for ranked, _ in outcomes for item in ranked}) / items,
            len(outcomes),
        )
        for method, outcomes in results.items()
    ]
    names = "method map_at_10 standard_error recall_at_10 recall_error coverage queries"
    return pd.DataFrame(rows, columns=names.split())


def precision_recall_f1(predicted: Array, truth: Array) -> tuple[float, float, float]:
    hits, said, real = int((predicted & truth).sum()), int(predicted.sum()), int(truth.sum())
    return hits / max(said, 1), hits / max(real, 1), 2 * hits / max(said + real, 1)


def best_threshold(scores: Array, truth: Array, weights: Array | None = None) -> float:
    """The score at and above which predicting "yes" gives the best F1."""
    from sklearn.metrics import precision_recall_curve

    precision, recalled, thresholds = precision_recall_curve(truth, scores, sample_weight=weights)
    f1 = (2 * precision * recalled / np.maximum(precision + recalled, 1e-12))[:-1]
    return float(np.quantile(thresholds[f1 >= NEAR_BEST * f1.max()], 0.5, method="lower"))


def folds(ids: Sequence[str], count: int) -> Array:
    """A fold for each id, the same in any order of rows."""
    return np.array([crc32(name.encode()) % count for name in ids], int)
