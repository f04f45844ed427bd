"""Tokens to features: the words, negated words and word pairs that a review holds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd

from opinion.arrays import Array, run_sums
from opinion.polarity.terms import (
    NO_WORD,
    PASSED_OVER,
    PLAIN,
    is_negated,
    is_passed_over,
    term_of,
    word_of,
)
from opinion.text.tokens import PASSED, Tokens, membership
from opinion.tuning import Tuning

NEGATED_PREFIX = "not_"
_LEVEL_BITS = 4  # for four levels of emphasis, each in three degrees


@dataclass(frozen=True)
class Features:
    """A sparse review × feature matrix. A feature counts once, however often it is repeated."""

    bounds: Array  # where each review's entries start, and where the last one's end
    feature: Array
    value: Array

    @property
    def reviews(self) -> int:
        return len(self.bounds) - 1

    @property
    def review(self) -> Array:
        return np.repeat(np.arange(self.reviews), np.diff(self.bounds))

    def total(self, weights: Array, columns: Array) -> Array:
        return run_sums(self.parts(weights, columns), self.bounds)

    def parts(self, weights: Array, columns: Array) -> Array:
        """Each entry's contribution. `columns` picks a column of `weights` for each review."""
        cell = self.feature * weights.shape[1]
        if columns.any():
            cell += np.repeat(columns.astype(cell.dtype), np.diff(self.bounds))
        return self.value * weights.take(cell)


class Vocabulary:
    """Numbers the features: first every word's two terms, then the pairs of terms."""

    def __init__(self, words: Sequence[str], pairs: Array | None = None) -> None:
        self.words = list(words)
        self.number = {word: at for at, word in enumerate(self.words)}
        self.terms = term_of(len(self.words))
        self.pairs = pd.Index([] if pairs is None else pairs, "int64")
        self.pairs.get_indexer(pd.Index([0]))  # builds its hash table before threads share it

    def __len__(self) -> int:
        return self.terms + len(self.pairs)

    def name(self, feature: int) -> str:
        if feature >= self.terms:
            return " ".join(map(self.name, divmod(self.pairs[feature - self.terms], self.terms)))
        return NEGATED_PREFIX * bool(is_negated(feature)) + self.words[word_of(feature)]

    def among(self, chosen: Iterable[str]) -> Array:
        """For each word, whether it is one of the chosen."""
        return membership(self.number, chosen)

    def by_term(self, values: Mapping[str, float]) -> Array:
        """Each word's value at its plain term, and zero everywhere else."""
        by_term = np.zeros(self.terms)
        by_term[PLAIN] = [values.get(word, 0) for word in self.words]
        return by_term

    def words_of(self, tokens: Tokens) -> Array:
        """Each token's word number, or `NO_WORD`."""
        return self._numbers(tokens).take(tokens.word)

    def terms_of(self, tokens: Tokens) -> Array:
        """Each token's term; negative if the word is unknown or is not to count."""
        numbers = self._numbers(tokens)
        numbers[tokens.vocabulary[PASSED]] = PASSED_OVER
        word = numbers.take(tokens.sense)
        # Negators mostly stand in complaints, and their weight would drown "no problems".
        word[tokens.excusing] = NO_WORD
        return term_of(word, tokens.negated)

    def with_pairs(self, tokens: Tokens, allowed: Array, fewest_uses: int) -> "Vocabulary":
        """Add the pairs of allowed words that are common in these tokens."""
        term = self.terms_of(tokens)
        keys = self._pair_keys(
            tokens, np.where(allowed[word_of(term)] | (term < 0), term, NO_WORD)
        )[2]
        pairs, counts = np.unique(keys, return_counts=True)
        return Vocabulary(self.words, pairs[counts >= fewest_uses])

    def pairs_of(self, tokens: Tokens, term: Array) -> tuple[Array, Array, Array]:
        """Where each known pair starts and ends, and its feature."""
        first, second, keys = self._pair_keys(tokens, term)
        pair = self.pairs.get_indexer(pd.Index(keys, copy=False))
        found = np.flatnonzero(pair >= 0)
        return first.take(found), second.take(found), pair.take(found) + self.terms

    def features(self, tokens: Tokens, term: Array, tuning: Tuning) -> Features:
        """Each feature at its most emphatic use, with every review scaled to about length 1."""
        emphases = [tuning.conceded, tuning.conceded * tuning.opening, 1, tuning.opening]
        degrees = [tuning.softened, 1, tuning.intensified]
        emphasis = 2 * (~tokens.conceded).view(np.int8) + _in_first_sentence(tokens)
        uses = _Uses(
            tokens.review, len(degrees) * emphasis + tokens.degree, tokens.reviews, len(self)
        )
        first, _, pair = self.pairs_of(tokens, term)
        bounds, feature, level = uses.strongest(term, first, pair)
        # Degree is no part of the length, or "very good" would be scaled back to "good".
        squares = run_sums(np.repeat(emphases, len(degrees)).take(level) ** 2, bounds)
        value = np.outer(emphases, degrees).take(level)
        value /= np.repeat(np.sqrt(squares + tuning.imagined_length), np.diff(bounds))
        return Features(bounds, feature, value)

    def _numbers(self, tokens: Tokens) -> Array:
        numbers = map(self.number.get, tokens.vocabulary, repeat(NO_WORD))
        return np.fromiter(numbers, np.int32, len(tokens.vocabulary))

    def _pair_keys(self, tokens: Tokens, term: Array) -> tuple[Array, Array, Array]:
        read = np.flatnonzero(~is_passed_over(term))
        term, clause = term.take(read), tokens.clause.take(read)
        known = term >= 0
        at = np.flatnonzero(known[:-1] & known[1:] & (clause[:-1] == clause[1:]))
        keys = term.take(at).astype(np.int64) * self.terms + term[1:].take(at)
        return read.take(at), read[1:].take(at), keys


class _Uses:
    """Review, feature and level of emphasis, packed into one integer from the high bits down.

    Scoring spends much of its time here, and one sort of small integers is the quickest way.
    """

    def __init__(self, review: Array, level: Array, reviews: int, features: int) -> None:
        self._reviews = reviews
        self._review_shift = features.bit_length() + _LEVEL_BITS
        self._type: Any = np.int32 if reviews << self._review_shift < 2**31 else np.int64
        review = review.astype(self._type)
        self._tokens = review << self._review_shift | level

    def strongest(self, term: Array, pair_at: Array, pair: Array) -> tuple[Array, Array, Array]:
        """The bounds of each review's distinct features, those features, and their top levels."""
        terms = (self._tokens | term << _LEVEL_BITS)[term >= 0]
        pairs = self._tokens.take(pair_at) | pair.astype(self._type) << _LEVEL_BITS
        keys = np.concatenate([terms, pairs])
        keys.sort()
        last = np.ones(len(keys), bool)
        last[:-1] = keys[1:] ^ keys[:-1] >= 1 << _LEVEL_BITS  # the next differs above the level
        keys = keys.compress(last)
        reviews: Array = np.arange(self._reviews + 1, dtype=self._type)
        firsts = reviews << self._review_shift
        feature = _low_bits(keys, self._review_shift) >> _LEVEL_BITS
        return keys.searchsorted(firsts), feature, _low_bits(keys, _LEVEL_BITS)


def _low_bits(keys: Array, count: int) -> Array:
    return keys & (1 << count) - 1


def _in_first_sentence(tokens: Tokens) -> Array:
    lengths = np.diff(tokens.bounds)
    firsts, lengths = tokens.bounds[:-1][lengths > 0], lengths[lengths > 0]
    return tokens.sentence == np.repeat(tokens.sentence[firsts], lengths)
