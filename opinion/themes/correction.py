"""What labels add to a classifier's own scores: a logistic model of whole reviews.

A review's logit for an entry is that of its best passage, plus terms for the review as a whole.
With all weights at zero, the classifier counts as it would without labels.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from opinion.arrays import Array, run_sums
from opinion.themes.passages import Passages

SLOPE = 9.0  # logits for each unit of similarity, as a logistic fit to answer keys gives
LOGIT_AT_THRESHOLD = -0.9  # from which a review counts; at an even chance, counts would fall short
BAG_DAMPING = 30.0  # added to a bag's squared length, so that a review of two words stays short
USUAL_WORDS = 4.5  # content words in a passage, at which the input for its length is 0
LARGEST_LOGIT = 30  # whose exponential is still exact enough to subtract


class Inputs(NamedTuple):
    """Some passages, and the reviews that they make up."""

    passages: Array  # their vectors
    tone: Array  # by passage: its verdict, its review's score, its length and a constant
    reviews: Array  # the mean of each one's vectors, which is short if it rambles
    bags: sparse.csr_array  # reviews by the scorer's words and pairs
    starts: Array  # each review's first passage
    review_of: Array  # by passage

    @classmethod
    def of(cls, passages: Passages, vectors: Array, features: Array, idf: Array) -> Self:
        verdict, score = passages.verdict, passages.review_score
        length = np.log(np.maximum(np.diff(passages.mention_bounds), 1) / USUAL_WORDS) / 2
        praise = np.maximum(verdict, 0), np.maximum(score, 0)
        tone = np.array([verdict, score, *praise, length, np.ones(len(passages))], np.float32).T
        starts, review_of = passages.review_starts, passages.review_run
        sizes = np.diff(starts, append=len(passages)).astype(np.float32)
        means = passages.by_review(vectors) / sizes[:, None]
        bags = passages.by_review(passages.counts_of(features))
        weights = idf[bags.indices]  # a word counts once, however often it is repeated
        lengths = np.sqrt(run_sums(weights**2, bags.indptr) + BAG_DAMPING)
        bags.data = (weights / lengths.repeat(np.diff(bags.indptr))).astype(np.float32)
        return cls(vectors, tone, means, bags, starts, review_of)


class Weights(NamedTuple):
    """The first four have a row for each entry. All entries share the others."""

    passages: Array
    reviews: Array
    bags: Array
    bias: Array
    tone: Array
    exclusion: Array  # one number: 0 if entries come in any mix, and 1 if a review has only one


class Logits(NamedTuple):
    """Each has a row for each entry."""

    passage_terms: Array
    review_terms: Array
    best: Array  # by review, its best passage's logit
    odds: Array  # by review, before any entry excludes another
    others: Array  # by review, one plus the odds of all the other entries

    @classmethod
    def of(cls, weights: Weights, prior: Array, inputs: Inputs) -> Self:
        """`prior` has the classifier's own logits, by passage."""
        by_passage = weights.passages @ inputs.passages.T + weights.bias[:, None]
        by_passage += inputs.tone @ weights.tone
        by_review = weights.reviews @ inputs.reviews.T + (inputs.bags @ weights.bags.T).T
        best = np.maximum.reduceat(prior + by_passage, inputs.starts, axis=1)
        odds = np.exp(np.minimum(best + by_review, LARGEST_LOGIT), dtype=float)
        # With full exclusion, taking off the log of this turns the logits into a softmax's.
        others = 1 + np.maximum(odds.sum(axis=0) - odds, 0)
        return cls(by_passage, by_review - weights.exclusion * np.log(others), best, odds, others)


@dataclass(frozen=True, eq=False)
class Correction:
    classes: Array  # those of the classifier that labels speak of
    entries: Array  # for each of those, its row in the weights; merged themes share one
    features: Array  # the scorer's, which make up the bags
    idf: Array
    weights: Weights

    def shifts(self, margins: Array, passages: Passages, vectors: Array) -> Array:
        """What to add to its classes' rows of the classifier's `margins`."""
        inputs = Inputs.of(passages, vectors, self.features, self.idf)
        logits = Logits.of(self.weights, prior_of(margins[self.classes], self.entries), inputs)
        shifts = logits.passage_terms + logits.review_terms.astype(np.float32)[:, inputs.review_of]
        return shifts[self.entries] / SLOPE


def prior_of(margins: Array, entries: Array) -> Array:
    """Logits by entry, from the margins of the classes that count as each."""
    best = [margins[entries == entry].max(axis=0) for entry in range(entries.max() + 1)]
    return SLOPE * np.array(best) + np.float32(LOGIT_AT_THRESHOLD)
