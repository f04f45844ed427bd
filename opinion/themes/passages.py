"""The passages that are classified, and the side that each takes by the scorer's weights."""

from copy import copy
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from opinion.arrays import Array, run_numbers, run_starts, sort_key
from opinion.evidence.mentions import STEPS
from opinion.polarity.scorer import Scorer
from opinion.text.tokens import Tokens

LONGEST = 15  # words; a longer passage often makes several points, and is cut between its clauses
REVIEW_SHARE = 0.4  # "they changed the recipe" complains in an angry review, and not in a glad one
# By side, the least leaning that takes it. Faint praise is mostly narration in a glad review.
LEAST_LEANING = {-1: 0.1, 1: 0.45}
LEAST_VERDICT = {-1: 0.0, 1: 0.2}  # of the passage by itself, toward that side
BUCKETS = 1 << 20  # for hashed words and pairs, so that few of them share one


@dataclass(frozen=True, eq=False)
class Passages:
    """Of a batch of reviews in one language. A passage's number is its place in reading order."""

    scorer: Scorer
    tokens: Tokens
    term: Array  # by token
    mentions: pd.DataFrame  # in reading order, as `find_mentions` gives them
    scores: Array  # by review

    @cached_property
    def of_token(self) -> Array:
        starts = run_starts(self.tokens.clause)
        lengths = np.diff(starts, append=len(self.term))
        whole = run_numbers(self.tokens.passage[starts])
        size = np.bincount(whole, lengths).astype(int)[whole]
        # Pieces of even length, each with the clauses whose middle falls in it.
        middle = starts + lengths // 2 - starts[run_starts(whole)][whole]
        piece = middle * -(-size // LONGEST) // np.maximum(size, 1)
        return np.repeat(run_numbers(sort_key(whole, piece)).astype(np.int32), lengths)

    @cached_property
    def bounds(self) -> Array:
        """Where each passage's tokens start, and where the last one's end."""
        return np.append(run_starts(self.of_token), len(self.term))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def review(self) -> Array:
        return self.tokens.review[self.bounds[:-1]]

    @cached_property
    def runs(self) -> tuple[Array, Array]:
        """Of the reviews that have passages: where each starts, and which each passage is in."""
        return run_starts(self.review), run_numbers(self.review)

    def by_review(self, rows: Any) -> Any:
        """The sums of the passages' rows, for the reviews in `runs`."""
        cells = np.ones(len(self), np.float32), np.arange(len(self))
        bounds = np.append(self.runs[0], len(self))
        return sparse.csr_array((*cells, bounds), (len(bounds) - 1, len(self))) @ rows

    @property
    def feature_count(self) -> int:
        return len(self.scorer.vocabulary)

    def counts_of(self, features: Array) -> sparse.csr_array:
        """Passages by these of the scorer's terms and pairs."""
        row, feature = self._features
        column = np.full(self.feature_count, -1, np.int32)
        column[features] = np.arange(len(features))
        kept = np.flatnonzero(column[feature] >= 0)
        cells = np.ones(len(kept), np.float32), (row[kept], column[feature[kept]])
        return sparse.csr_array(cells, (len(self), len(features)))

    @cached_property
    def _features(self) -> tuple[Array, Array]:
        known = np.flatnonzero(self.term >= 0)
        first, _, pair = self.scorer.vocabulary.pairs_of(self.tokens, self.term)
        return self.of_token[np.append(known, first)], np.append(self.term[known], pair)

    @cached_property
    def mention_tokens(self) -> Array:
        return self.tokens.bounds[self.mentions["row"]] + self.mentions["place"].to_numpy()

    @cached_property
    def mention_bounds(self) -> Array:
        return self.mention_tokens.searchsorted(self.bounds)

    def places(self, passages: Array) -> Array:
        """For each of these, how many words of its review come before its first mention."""
        return self.mentions["place"].to_numpy()[self.mention_bounds[passages]]

    @cached_property
    def empty(self) -> Array:
        """Whether it has nothing to classify."""
        return np.diff(self.mention_bounds) == 0

    @cached_property
    def verdict(self) -> Array:
        """From -1 to 1, by the passage's own words."""
        first = run_starts(self.tokens.clause[self.mention_tokens])
        weights = self.mentions["clause"].to_numpy()[first] / STEPS
        total = np.bincount(self.of_token[self.mention_tokens[first]], weights, len(self))
        return np.tanh(total / self.scorer.tuning.verdict_scale)

    @cached_property
    def review_score(self) -> Array:
        """A glad respondent's answer to "What went wrong?" complains no less for the gladness."""
        score = np.nan_to_num(self.scores)[self.review]
        return np.where(score * self.tokens.asked[self.bounds[:-1]] < 0, 0, score)

    @cached_property
    def leaning(self) -> Array:
        return self.verdict + REVIEW_SHARE * self.review_score

    @cached_property
    def is_request(self) -> Array:
        """Whether it is a request, which `with_requests` tells it."""
        return np.zeros(len(self), bool)

    def with_requests(self, is_request: Array) -> Self:
        """These complain too, however kindly: they say that something is lacking."""
        known = copy(self)
        vars(known)["is_request"] = is_request & ~self.empty
        return known

    def on_side(self, side: int) -> Array:
        """The numbers of those that praise, or complain. For side 0, all that have content."""
        chosen = ~self.empty
        if side:
            chosen &= self.leaning * side > LEAST_LEANING[side]
            chosen &= self.verdict * side >= LEAST_VERDICT[side]
        return np.flatnonzero(chosen | self.is_request if side < 0 else chosen)


class HashedPassages(Passages):
    """With hashes of all words and pairs as features. The scorer passes over "would be" and "will
    not", and "never again" has no content word, but an intent lies in just those."""

    @classmethod
    def of(cls, passages: Passages) -> Self:
        own = cls(*(getattr(passages, one.name) for one in fields(passages)))
        shared = ("of_token", "bounds", "mention_bounds", "verdict")
        vars(own).update({name: getattr(passages, name) for name in shared})
        return own

    @property
    def feature_count(self) -> int:
        return BUCKETS

    def by_review(self, rows: Any) -> Any:
        """Once they are `apart`, there is nothing to sum."""
        return rows if len(self.runs[0]) == len(self) else super().by_review(rows)

    @cached_property
    def _features(self) -> tuple[Array, Array]:
        tokens, passage = self.tokens, self.of_token
        plain = pd.util.hash_array(np.array(list(tokens.vocabulary), object))[tokens.word]
        first = np.flatnonzero(passage[1:] == passage[:-1])
        pairs = pd.util.hash_array(plain[first]) + plain[first + 1]
        hashes = np.append(plain + tokens.negated.astype(np.uint64), pairs)
        return np.append(passage, passage[first]), (hashes % BUCKETS).astype(np.int32)

    @cached_property
    def empty(self) -> Array:
        """Only those of a review without any mention, such as an unreadable one."""
        return np.bincount(self.mentions["row"], minlength=len(self.scores))[self.review] == 0

    def places(self, passages: Array) -> Array:
        """Of their middle words, for they may have no mention."""
        middle = (self.bounds[passages] + self.bounds[passages + 1] - 1) // 2
        return (middle - self.tokens.bounds[self.review[passages]]).astype(np.int32)

    @cached_property
    def as_reviews(self) -> Self:
        """As if each were a review of its own, without a score."""
        apart, each = copy(self), np.arange(len(self))
        vars(apart).update(_features=self._features, empty=np.zeros(len(self), bool))
        vars(apart).update(review=each, runs=(each, each), review_score=np.zeros(len(self)))
        return apart
