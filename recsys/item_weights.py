"""EASE: how much having one item predicts having another, learned by one ridge regression."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from opinion.arrays import TINY, Array, positions_in

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MOST_ITEMS = 5_000  # time grows with the cube, and size with the square
FEWEST_USERS = 3  # of an item; the weights of a rarer one would be noise
PENALTY = 8.0  # the ridge penalty, for each item that the average user has
LEVELS = 127  # of either sign, so that a weight is stored in a byte
_USERS_AT_ONCE = 2_000  # bounds the memory of a dense block
_DENSE = 0.01  # the share of filled cells from which a dense product is the quicker


@dataclass(frozen=True)
class ItemWeights:
    items: Array  # those that have weights, in order
    levels: Array  # from × to
    steps: Array  # the size of a level, for each item that it comes from

    @classmethod
    def fit(cls, had: "csr_array") -> Self:
        """`had` is user × item. Only the items with the most users take part."""
        from scipy.linalg import inv

        users = (had > 0).sum(axis=0)
        items = np.argsort(-users, kind="stable")[:MOST_ITEMS]
        items = np.sort(items[users[items] >= FEWEST_USERS])
        had = had[:, items].astype(np.float32)
        had = had[np.diff(had.indptr) > 0]
        gram = _gram(had)
        np.fill_diagonal(gram, gram.diagonal() + PENALTY * had.sum() / max(had.shape[0], 1))
        weights = inv(gram, overwrite_a=True, check_finite=False, assume_a="pos")
        weights /= -weights.diagonal().copy()
        np.fill_diagonal(weights, 0)
        steps = np.maximum(np.abs(weights).max(axis=1, initial=0), TINY) / LEVELS
        levels = np.ascontiguousarray(np.rint(weights / steps[:, None]), np.int8)
        return cls(items, levels, steps)

    @classmethod
    def none(cls) -> Self:
        return cls(np.zeros(0, int), np.zeros((0, 0), np.int8), np.zeros(0, np.float32))

    def scores(self, items: Array, strengths: Array) -> Array:
        """For each of `self.items`, from some items that a user has had."""
        known, rows = self.positions(items)
        amounts = (strengths[known] * self.steps[rows]).astype(np.float32)
        return np.einsum("i,ij->j", amounts, self.levels[rows])

    def main_causes(self, items: Array, strengths: Array, targets: Array) -> Array:
        """For each target, the one of `items` that adds most to its score, or -1."""
        known, rows = self.positions(items)
        scored, columns = self.positions(targets)
        causes = np.full(len(targets), -1)
        if len(rows):
            amounts = strengths[known] * self.steps[rows]
            parts = self.levels[np.ix_(rows, columns)] * amounts[:, None]
            causes[scored] = np.where(parts.max(axis=0) > 0, items[known][parts.argmax(axis=0)], -1)
        return causes

    def positions(self, items: Array) -> tuple[Array, Array]:
        """Which of these have weights, and where."""
        known, at = positions_in(self.items, items)
        return known, at[known]


def _gram(had: "csr_array") -> Array:
    if had.nnz <= _DENSE * np.prod(had.shape, dtype=float):
        return (had.T @ had).toarray()
    gram = np.zeros((had.shape[1],) * 2, np.float32)
    for start in range(0, had.shape[0], _USERS_AT_ONCE):
        block = had[start : start + _USERS_AT_ONCE].toarray()
        gram += block.T @ block
    return gram
