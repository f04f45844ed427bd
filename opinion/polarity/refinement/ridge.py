"""Refinement: the reviews that the tags are sure of teach a weight for every word and pair.

Weights are feature × column matrices, where column 0 is for all reviews.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from opinion.arrays import Array
from opinion.polarity.corpus import Corpus
from opinion.polarity.features import Features
from opinion.polarity.terms import NEGATED, PLAIN
from opinion.tuning import Tuning

MIDDLE_STARS = 3


def refine(corpus: Corpus, opinions: Array, tuning: Tuning) -> Array:
    """The weights that scores use, from the terms' first `opinions`."""
    vocabulary = corpus.vocabulary
    first = np.zeros((len(vocabulary), opinions.shape[1]))
    first[: vocabulary.terms] = opinions
    features = vocabulary.features(corpus.tokens, corpus.term, tuning)
    teacher = Teacher(features, corpus.columns, first.shape, tuning)

    weights = teacher.self_taught(teacher.scaled(first))
    if corpus.stars is not None:
        weights = teacher.scaled(weights + teacher.scaled(teacher.from_stars(corpus.stars)))
    terms = slice(vocabulary.terms)
    weights[terms] = _with_own_signs(weights[terms], corpus.prior.own, tuning)
    return weights


@dataclass(frozen=True)
class Teacher:
    """Fits weights to the sample's reviews."""

    features: Features
    columns: Array  # by review
    shape: tuple[int, ...]
    tuning: Tuning

    def scaled(self, weights: Array) -> Array:
        """So that the root mean square of the reviews' totals is 1."""
        totals = self.features.total(weights, self.columns)
        return weights / (np.sqrt(np.mean(totals[totals != 0] ** 2)) if totals.any() else 1)

    def self_taught(self, first: Array) -> Array:
        """The first weights, mixed with those that their own verdicts on the reviews teach."""
        tuning, scores = self.tuning, self.features.total(first, self.columns)
        if min((scores > 0).sum(), (scores < 0).sum()) < tuning.fewest_teachers:
            return first
        taught = (1 - tuning.unrefined_share) * self.scaled(self.from_scores(scores))
        # The regression knows little of a rare word, so the word keeps more of its first weight.
        spared = (1 - tuning.unrefined_share) * tuning.rare_reviews
        kept = tuning.unrefined_share + spared / (tuning.rare_reviews + self._holders[:, None])
        return self.scaled(kept * first + taught)

    def from_scores(self, scores: Array) -> Array:
        """Weights that reproduce the scores' signs. Both sides weigh the same in total."""
        sureness = np.zeros(len(scores))
        for side in (scores > 0, scores < 0):
            sure = np.minimum(scores[side] / scores[side].mean(), self.tuning.surest) ** 2
            sureness[side] = sure / sure.sum() * np.count_nonzero(scores) / 2
        return self._regress(np.sign(scores), sureness)

    def from_stars(self, stars: Array) -> Array:
        """Weights that reproduce the ratings, from -1 to 1. NaN marks an unrated review."""
        target = np.nan_to_num(stars_as_score(stars))
        balance = np.where(stars == MIDDLE_STARS, 1.0, 0.0)
        for side in (target > 0, target < 0):
            balance[side] = len(stars) / 2 / max(side.sum(), 1)
        return self._regress(target, balance)

    @cached_property
    def _holders(self) -> Array:
        """By feature, how many reviews hold it."""
        return np.bincount(self.features.feature, minlength=self.shape[0])

    def _regress(self, target: Array, importance: Array) -> Array:
        """Column 0 is fitted on every review, and each other adds a category's own part to it."""
        from scipy.sparse import csr_array
        from sklearn.linear_model import Ridge

        features, (size, width) = self.features, self.shape
        filled = np.count_nonzero(np.diff(features.bounds))
        rarity = np.log((1 + filled) / (1 + self._holders)) * (self._holders > 1)
        value = features.value * rarity[features.feature]
        column = np.repeat(self.columns.astype(np.int32), np.diff(features.bounds))
        cell, bounds = features.feature.astype(np.int32) * width, features.bounds.astype(np.int32)
        matrix = csr_array((value, cell, bounds), (features.reviews, size * width))
        if width > 1:
            matrix += csr_array((value * (column > 0), cell + column, bounds), matrix.shape)
        ridge = Ridge(self.tuning.penalty, fit_intercept=False, solver="sparse_cg", tol=1e-3)
        weights = ridge.fit(matrix, target, importance).coef_.reshape(self.shape) * rarity[:, None]
        weights[:, 1:] += weights[:, :1]
        return weights


def stars_as_score(stars: Array) -> Array:
    """One star is -1, and five are 1."""
    return (stars - MIDDLE_STARS) / 2


def _with_own_signs(weights: Array, own: Array, tuning: Tuning) -> Array:
    """Give each own word its sign, as firmly as a strong opinion word has its own."""
    firm = np.quantile(np.abs(weights[weights != 0]), tuning.own_quantile)
    sign = own[:, None].copy()
    sign[NEGATED] = -sign[PLAIN]
    return np.where(sign != 0, sign * np.maximum(sign * weights, firm), weights)
