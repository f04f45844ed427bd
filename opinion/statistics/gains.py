"""What a mean rating would gain without each theme.

One logistic regression of the rating has all of a side's themes, so a harmless complaint that
travels with a harmful one gets no credit. The curve flattens at the ends of the scale, where one
more complaint costs little. A gain is the mean of what its members would then be expected to give.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from opinion.arrays import Array

MOST_CATEGORIES = 30  # that get a level of their own; the smaller ones share one
PENALTY = 0.05  # ridge's, which only keeps two themes with the same members from cancelling
MOST_STEPS = 25  # of Newton's method, in case it never settles
TOLERANCE = 1e-4  # a step in logits, below which it has settled
LONGEST_STEP = 2.0  # in logits, since Newton's method overshoots where the curve is flat


@dataclass(frozen=True, eq=False)
class Regression:
    ratings: pd.Series  # by review, from 0 for the worst to 1 for the best
    categories: pd.Series  # by review
    members: pd.DataFrame  # `review` and `theme`, of one side

    def gains(self, among: pd.Index | None = None) -> pd.DataFrame:
        """By theme: the `gain` in the mean of all reviews, or some, and its standard `error`."""
        patterns, of_review = self._patterns
        weights, covariance = self._fit
        own = of_review if among is None else of_review[self.ratings.index.isin(among)]
        counts = np.bincount(own, minlength=len(patterns))
        found = []
        for column in range(len(self._themes)):
            rows = np.flatnonzero((patterns[:, column] > 0) & (counts > 0))
            having, size = patterns[rows], counts[rows] / max(len(own), 1)
            without = having.copy()
            without[:, column] = 0
            now, then = _logistic(having @ weights), _logistic(without @ weights)
            # The gain's gradient in the weights gives its variance, by the delta method.
            slope = (size * then * (1 - then)) @ without - (size * now * (1 - now)) @ having
            gain = size @ (then - now)
            # How many reviews have the theme is a matter of chance too.
            of_share = (size @ (then - now) ** 2 - gain**2) / max(len(own), 1)
            found.append((gain, np.sqrt(max(slope @ covariance @ slope + of_share, 0))))
        return pd.DataFrame(found, self._themes, ["gain", "error"], float)

    @cached_property
    def _themes(self) -> pd.Index:
        rated = self.members["review"].isin(self.ratings.index)
        return pd.Index(np.unique(self.members["theme"][rated]), name="theme")

    @cached_property
    def _patterns(self) -> tuple[Array, Array]:
        """The distinct rows of the design matrix, which are few, and each review's.

        Its columns are the themes, then all small categories together, and then each large one.
        """
        largest = self.categories.value_counts().index[:MOST_CATEGORIES]
        design = np.zeros((len(self.ratings), len(self._themes) + len(largest) + 1), bool)
        row = self.ratings.index.get_indexer(self.members["review"])
        design[row[row >= 0], self._themes.get_indexer(self.members["theme"][row >= 0])] = True
        level = 1 + largest.get_indexer(self.categories)
        design[np.arange(len(design)), len(self._themes) + level] = True
        # Rows are compared as packed bytes, which is quicker than `unique` along an axis.
        packed = np.packbits(design, axis=1)
        keys = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}").ravel()
        _, first, of_review = np.unique(keys, return_index=True, return_inverse=True)
        return design[first].astype(float), of_review

    @cached_property
    def _fit(self) -> tuple[Array, Array]:
        """The weights, and their covariance by quasi-likelihood."""
        patterns, of_review = self._patterns
        ratings = self.ratings.to_numpy(float)
        counts, sums = np.bincount(of_review), np.bincount(of_review, ratings)
        weights = np.zeros(patterns.shape[1])
        ridge = PENALTY * np.eye(patterns.shape[1])
        for _ in range(MOST_STEPS):
            mean = _logistic(patterns @ weights)
            information = (patterns.T * (counts * mean * (1 - mean))) @ patterns + ridge
            gradient = patterns.T @ (sums - counts * mean) - PENALTY * weights
            step = np.linalg.solve(information, gradient)
            weights += step / max(np.abs(step).max() / LONGEST_STEP, 1)
            if np.abs(step).max() < TOLERANCE:
                break
        expected = mean[of_review]
        freedom = max(len(ratings) - len(self._themes) - 1, 1) / len(ratings)
        squared_error = np.square(ratings - expected).sum()
        dispersion = squared_error / (expected * (1 - expected)).sum() / freedom
        return weights, dispersion * np.linalg.inv(information)


def _logistic(logits: Array) -> Array:
    return (1 + np.tanh(logits / 2)) / 2
