"""The passages that are classified, and the side that each takes by the scorer's weights.

They are those of `text.passages`, but a long one is cut between its clauses. Quotes are not.
"""

from copy import copy
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from opinion.arrays import Array, run_numbers, run_starts, sort_key
from opinion.evidence.mentions import STEPS
from opinion.evidence.tallies import SIDES
from opinion.polarity.scorer import Scorer
from opinion.text.tokens import Tokens

COMPLAINT = SIDES["complaint"]
PRAISE = SIDES["praise"]

MOST_WORDS = 15  # a longer passage often makes several points, and is cut between its clauses
# The weight of the review's score beside a passage's own verdict. "They changed the recipe"
# complains in an angry review, and not in a glad one.
REVIEW_WEIGHT = 0.4
# The leaning that takes a side. Faint praise is mostly narration in a glad review.
LEAST_LEANING = {COMPLAINT: 0.1, PRAISE: 0.45}
# The passage's own verdict toward that side, so that the review's score never decides alone.
LEAST_VERDICT = {COMPLAINT: 0.0, PRAISE: 0.2}
HASH_BUCKETS = 1 << 20  # for hashed words and pairs, so that few of them share one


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
        """Each token's passage. The tokeniser's long ones are cut into pieces of even length."""
        starts = run_starts(self.tokens.clause)  # this and all below are by clause
        lengths = np.diff(starts, append=len(self.term))
        uncut = run_numbers(self.tokens.passage[starts])
        size = np.bincount(uncut, lengths).astype(int)[uncut]
        pieces = np.ceil(size / MOST_WORDS).astype(int)
        # A clause goes to the piece in which its middle word falls.
        middle = starts + lengths // 2 - starts[run_starts(uncut)][uncut]
        piece = middle * pieces // np.maximum(size, 1)
        return np.repeat(run_numbers(sort_key(uncut, piece)).astype(np.int32), lengths)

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
    def review_starts(self) -> Array:
        """The first passage of each review that has any."""
        return run_starts(self.review)

    @cached_property
    def review_run(self) -> Array:
        """By passage, the position of its review in `review_starts`."""
        return run_numbers(self.review)

    def by_review(self, rows: Any) -> Any:
        """The sums of the passages' rows, dense or sparse, for the reviews in `review_starts`."""
        ones, bounds = np.ones(len(self), np.float32), np.append(self.review_starts, len(self))
        shape = len(self.review_starts), len(self)
        return sparse.csr_array((ones, np.arange(len(self)), bounds), shape) @ rows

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
        """For each use of a term or a pair: its passage, and its feature's number."""
        known = np.flatnonzero(self.term >= 0)
        first, _, pair = self.scorer.vocabulary.pairs_of(self.tokens, self.term)
        return self.of_token[np.append(known, first)], np.append(self.term[known], pair)

    @cached_property
    def mention_tokens(self) -> Array:
        """By mention (one use of a content word), its token."""
        return self.tokens.bounds[self.mentions["row"]] + self.mentions["place"].to_numpy()

    @cached_property
    def mention_bounds(self) -> Array:
        """Where each passage's mentions start, and where the last one's end."""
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
        """By passage. It is 0 where it goes against the question, since a glad respondent's answer
        to "What went wrong?" is a complaint all the same."""
        score = np.nan_to_num(self.scores)[self.review]
        return np.where(score * self.tokens.asked[self.bounds[:-1]] < 0, 0, score)

    @cached_property
    def leaning(self) -> Array:
        """The passage's verdict, tilted by the score of its review."""
        return self.verdict + REVIEW_WEIGHT * self.review_score

    @cached_property
    def is_request(self) -> Array:
        """None is, until `with_requests` says so."""
        return np.zeros(len(self), bool)

    def with_requests(self, is_request: Array) -> Self:
        """These complain too, however kindly: they say that something is lacking."""
        known = copy(self)
        vars(known)["is_request"] = is_request & ~self.empty
        return known

    def with_content(self) -> Array:
        """The numbers of those that have something to classify."""
        return np.flatnonzero(~self.empty)

    def on_side(self, side: int) -> Array:
        """The numbers of those that praise, or of those that complain."""
        leans = self.leaning * side > LEAST_LEANING[side]
        agrees = self.verdict * side >= LEAST_VERDICT[side]
        chosen = leans & agrees & ~self.empty
        return np.flatnonzero(chosen | self.is_request if side == COMPLAINT else chosen)


class HashedPassages(Passages):
    """Passages whose features are hashes of all their words and pairs, for the intents.

    The scorer passes over "would be" and "will not", and "never again" has no content word, but an
    intent lies in just those.
    """

    @classmethod
    def of(cls, passages: Passages) -> Self:
        own = cls(*(getattr(passages, one.name) for one in fields(passages)))
        shared = ("of_token", "bounds", "mention_bounds", "verdict")  # not to be computed twice
        vars(own).update({name: getattr(passages, name) for name in shared})
        return own

    @property
    def feature_count(self) -> int:
        return HASH_BUCKETS

    def by_review(self, rows: Any) -> Any:
        """If each passage is a review, as in `as_reviews`, there is nothing to sum."""
        return rows if len(self.review_starts) == len(self) else super().by_review(rows)

    @cached_property
    def _features(self) -> tuple[Array, Array]:
        tokens, passage = self.tokens, self.of_token
        plain = pd.util.hash_array(np.array(list(tokens.vocabulary), object))[tokens.word]
        first = np.flatnonzero(passage[1:] == passage[:-1])
        pairs = pd.util.hash_array(plain[first]) + plain[first + 1]
        hashes = np.append(plain + tokens.negated.astype(np.uint64), pairs)
        return np.append(passage, passage[first]), (hashes % HASH_BUCKETS).astype(np.int32)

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
        alone, each = copy(self), np.arange(len(self))
        vars(alone).update(
            _features=self._features,
            empty=np.zeros(len(self), bool),
            review=each,
            review_starts=each,
            review_run=each,
            review_score=np.zeros(len(self)),
        )
        return alone
