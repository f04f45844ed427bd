"""Self-training: the first weights label reviews and passages, and ridge regression fits those.

Weights are feature × column matrices, where column 0 is for all reviews.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from opinion.arrays import Array
from opinion.polarity.corpus import Corpus
from opinion.polarity.features import Features
from opinion.polarity.terms import NEGATED, PLAIN
from opinion.tuning import Tuning

MIDDLE_STARS = 3  # of five, which takes no side
FEWEST_RATINGS = 3  # on each side, to learn from stars; each side weighs half, however few it has
TOLERANCE = 1e-3  # of the solver's residual; it trades precision for time


def refine(corpus: Corpus, opinions: Array, generality: Array, tuning: Tuning) -> Array:
    """The weights that scores use, from the terms' first `opinions`.

    `generality` is by feature, the share of its fitted weight that it keeps.
    """
    vocabulary = corpus.vocabulary
    first = np.zeros((len(vocabulary), opinions.shape[1]))
    first[: vocabulary.terms] = opinions
    reviews = _Regression(corpus.features, corpus.columns, generality, first.shape, tuning)

    weights = _self_trained(reviews.scaled(first), reviews, corpus)
    if corpus.stars is not None and can_teach_stars(corpus.stars):
        weights = reviews.scaled(weights + reviews.scaled(reviews.from_stars(corpus.stars)))
    terms = slice(vocabulary.terms)
    weights[terms] = _with_own_signs(weights[terms], corpus.prior.own, tuning)
    return weights


def _self_trained(first: Array, reviews: "_Regression", corpus: Corpus) -> Array:
    """The first weights, mixed with those that their verdicts on reviews and passages teach."""
    tuning = reviews.tuning
    scores = reviews.totals(first)
    if not reviews.can_teach(scores):
        return first
    by_reviews = reviews.scaled(reviews.from_scores(scores))
    weights = reviews.mixed(first, by_reviews)

    tokens, review = corpus.tokens.by_passage()
    features = corpus.vocabulary.features(tokens, corpus.term, tuning)
    passages = replace(reviews, features=features, columns=corpus.columns[review])
    scores = _in_context(
        passages.totals(weights), review, tokens.sentence[tokens.bounds[:-1]], tuning
    )
    if not passages.can_teach(scores):
        return weights
    by_passages = reviews.scaled(passages.from_scores(scores))
    return reviews.mixed(first, by_reviews + tuning.from_passages * (by_passages - by_reviews))


def _in_context(totals: Array, review: Array, sentence: Array, tuning: Tuning) -> Array:
    """Each passage's label, from its review's other sentences.

    Its own words would only confirm themselves, and the other side of its "but" would belie them.
    """

    def in_other_sentences(values: Array) -> Array:
        return np.bincount(review, values)[review] - np.bincount(sentence, values)[sentence]

    own = np.tanh(totals / np.sqrt(np.mean(totals**2)))
    others = in_other_sentences(np.ones(len(own)))
    around = in_other_sentences(own) / np.maximum(others, 1)
    return np.where(others > 0, around + tuning.passage_own_say * own, own)


@dataclass(frozen=True)
class _Regression:
    """Fits weights to the sample's reviews, or to its passages."""

    features: Features
    columns: Array  # by text
    generality: Array  # by feature
    shape: tuple[int, ...]
    tuning: Tuning

    def totals(self, weights: Array) -> Array:
        return self.features.total(weights, self.columns)

    def scaled(self, weights: Array) -> Array:
        """So that the root mean square of the totals is 1."""
        totals = self.totals(weights)
        return weights / (np.sqrt(np.mean(totals[totals != 0] ** 2)) if totals.any() else 1)

    def can_teach(self, scores: Array) -> bool:
        return min((scores > 0).sum(), (scores < 0).sum()) >= self.tuning.fewest_teachers

    def mixed(self, first: Array, taught: Array) -> Array:
        """The regression knows little of a rare word, which keeps more of its first weight."""
        share, rare = self.tuning.unrefined_share, self.tuning.rare_reviews
        kept = share + (1 - share) * rare / (rare + self._document_frequency[:, None])
        return self.scaled(kept * first + (1 - share) * taught)

    def from_scores(self, scores: Array) -> Array:
        """Weights that reproduce the scores' signs. Both sides weigh the same in total."""
        confidence = np.zeros(len(scores))
        for side in (scores > 0, scores < 0):
            sure = np.minimum(scores[side] / scores[side].mean(), self.tuning.surest) ** 2
            confidence[side] = sure / sure.sum() * np.count_nonzero(scores) / 2
        return self._regress(np.sign(scores), confidence)

    def from_stars(self, stars: Array) -> Array:
        """Weights that reproduce the ratings, from -1 to 1. NaN marks an unrated review."""
        target = np.nan_to_num(stars_as_score(stars))
        balance = np.where(stars == MIDDLE_STARS, 1.0, 0.0)
        for side in (target > 0, target < 0):
            balance[side] = len(stars) / 2 / max(side.sum(), 1)
        return self._regress(target, balance)

    @cached_property
    def _document_frequency(self) -> Array:
        """By feature, how many texts hold it."""
        return np.bincount(self.features.feature, minlength=self.shape[0])

    def _regress(self, target: Array, sample_weight: Array) -> Array:
        """Column 0 is fitted on every review, and each other adds a category's own part to it."""
        from sklearn.linear_model import Ridge

        filled = np.count_nonzero(np.diff(self.features.bounds))
        frequency = self._document_frequency
        idf = np.log((1 + filled) / (1 + frequency)) * (frequency > 1)
        # The matrix is the largest thing in all of training, so it is not copied.
        ridge = Ridge(
            self.tuning.penalty,
            fit_intercept=False,
            copy_X=False,
            solver="sparse_cg",
            tol=TOLERANCE,
        )
        ridge.fit(self._matrix(idf), target, sample_weight)
        weights = ridge.coef_.reshape(self.shape) * idf[:, None]
        weights[:, 1:] += weights[:, :1]
        return weights * self.generality[:, None]

    def _matrix(self, idf: Array) -> Any:
        """Texts by each feature in each column."""
        from scipy.sparse import csr_array

        features = self.features
        size, width = self.shape
        value = features.value * idf[features.feature]
        column = np.repeat(self.columns.astype(np.int32), np.diff(features.bounds))
        cell = features.feature.astype(np.int32) * width
        bounds = features.bounds.astype(np.int32)
        matrix = csr_array((value, cell, bounds), (features.reviews, size * width))
        if width > 1:
            matrix += csr_array((value * (column > 0), cell + column, bounds), matrix.shape)
        return matrix


def can_teach_stars(stars: Array) -> bool:
    return min((stars < MIDDLE_STARS).sum(), (stars > MIDDLE_STARS).sum()) >= FEWEST_RATINGS


def stars_as_score(stars: Array) -> Array:
    """One star is -1, and five are 1."""
    return (stars - MIDDLE_STARS) / 2


def _with_own_signs(weights: Array, own: Array, tuning: Tuning) -> Array:
    """Give each own word its sign, as firmly as a strong opinion word has its own."""
    firm = np.quantile(np.abs(weights[weights != 0]), tuning.own_quantile)
    sign = own[:, None].copy()
    sign[NEGATED] = -sign[PLAIN]
    return np.where(sign != 0, sign * np.maximum(sign * weights, firm), weights)
