"""Tokens to features: the words, negated words and word pairs that a review holds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat, starmap
from typing import Self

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
_KEY_BITS = 31  # of a signed 32-bit number
_NO_PAIR = -1


@dataclass(frozen=True)
class Features:
    """A sparse review × feature matrix. A feature counts once, however often it is repeated."""

    bounds: Array  # where each review's entries start, and where the last one's end
    feature: Array
    value: Array

    @classmethod
    def stacked(cls, blocks: Sequence[Self]) -> Self:
        sizes = np.concatenate([[0], *(np.diff(one.bounds) for one in blocks)])
        return cls(
            sizes.cumsum(),
            np.concatenate([one.feature for one in blocks]),
            np.concatenate([one.value for one in blocks]),
        )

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
        term = np.where(allowed[word_of(term)] | (term < 0), term, NO_WORD)
        pairs, counts = np.unique(self._pair_keys(tokens, term)[1], return_counts=True)
        return Vocabulary(self.words, pairs[(counts >= fewest_uses) & (pairs != _NO_PAIR)])

    def pairs_of(self, tokens: Tokens, term: Array) -> tuple[Array, Array, Array]:
        """Where each known pair starts and ends, and its feature."""
        read, keys = self._pair_keys(tokens, term)
        pair = self.pairs.get_indexer(pd.Index(keys, copy=False))
        found = np.flatnonzero(pair >= 0)
        return read.take(found), read[1:].take(found), pair.take(found) + self.terms

    def features(self, tokens: Tokens, term: Array, tuning: Tuning) -> Features:
        """Each feature at its most emphatic use, with every review scaled to about length 1."""
        # A token's level is its place in this table of emphasis by degree.
        emphases = [tuning.conceded, tuning.conceded * tuning.opening, 1, tuning.opening]
        degrees = [tuning.softened, 1, tuning.intensified]
        by_level = np.outer(emphases, degrees)
        # Degree is no part of the length, or "very good" would be scaled back to "good".
        squares = np.square(np.repeat(emphases, len(degrees)))

        def of_block(block: Tokens, span: slice) -> Features:
            emphasis = 2 * (~block.conceded).view(np.int8) + _in_first_sentence(block)
            level = len(degrees) * emphasis + block.degree
            bounds, feature, level = self._strongest_uses(block, term[span], level)
            length = np.sqrt(run_sums(squares.take(level), bounds) + tuning.imagined_length)
            return Features(bounds, feature, by_level.take(level) / length.repeat(np.diff(bounds)))

        # Keys of 32 bits sort the quickest, and so few reviews also stay in the processor's cache.
        reviews = 1 << (_KEY_BITS - self._review_shift)
        return Features.stacked(list(starmap(of_block, tokens.in_blocks(reviews))))

    @property
    def _review_shift(self) -> int:
        return len(self).bit_length() + _LEVEL_BITS

    def _strongest_uses(
        self, tokens: Tokens, term: Array, level: Array
    ) -> tuple[Array, Array, Array]:
        """The bounds of each review's distinct features, those features, and their top levels.

        Review, feature and level are packed into one key, from the high bits down, and sorted.
        """
        shift = self._review_shift
        first, _, pair = self.pairs_of(tokens, term)
        of_token = tokens.review << shift | level
        term_keys = (of_token | term << _LEVEL_BITS).compress(term >= 0)
        pair_keys = of_token.take(first) | pair << _LEVEL_BITS
        keys = np.concatenate([term_keys, pair_keys], dtype=np.int32)
        keys.sort()
        is_top = np.ones(len(keys), bool)
        is_top[:-1] = keys[1:] >> _LEVEL_BITS != keys[:-1] >> _LEVEL_BITS
        keys = keys.compress(is_top)
        starts = keys.searchsorted(np.arange(tokens.reviews, dtype=np.int32) << shift)
        feature, level = _low_bits(keys, shift) >> _LEVEL_BITS, _low_bits(keys, _LEVEL_BITS)
        return np.append(starts, len(keys)), feature, level

    def _numbers(self, tokens: Tokens) -> Array:
        numbers = map(self.number.get, tokens.vocabulary, repeat(NO_WORD))
        return np.fromiter(numbers, np.int32, len(tokens.vocabulary))

    def _pair_keys(self, tokens: Tokens, term: Array) -> tuple[Array, Array]:
        """The tokens that are read, and a key for each of them together with the next."""
        read = np.flatnonzero(~is_passed_over(term))
        term, clause = term.take(read), tokens.clause.take(read)
        keys = np.multiply(term[:-1], self.terms, dtype=np.int64)
        keys += term[1:]
        keys[(term[:-1] < 0) | (term[1:] < 0) | (clause[:-1] != clause[1:])] = _NO_PAIR
        return read, keys


def _low_bits(keys: Array, count: int) -> Array:
    return keys & ((1 << count) - 1)


def _in_first_sentence(tokens: Tokens) -> Array:
    lengths = np.diff(tokens.bounds)
    firsts, lengths = tokens.bounds[:-1][lengths > 0], lengths[lengths > 0]
    return tokens.sentence == np.repeat(tokens.sentence[firsts], lengths)
