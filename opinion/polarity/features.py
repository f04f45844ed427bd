"""Tokens to features: the words, negated words and word pairs that a review holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.text.tokens import Tokens

# What follows a "but" overrules what precedes it, and a review's opening sums it up.
CONCEDED = 0.3
OPENING = 2.0
PAIR_COUNT = 5
NEGATED = "not_"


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
        return _sums(self.parts(weights, columns), self.bounds)

    def parts(self, weights: Array, columns: Array) -> Array:
        """Each entry's contribution. `columns` picks a column of `weights` for each review."""
        cell = self.feature * weights.shape[1]
        if columns.any():
            cell += np.repeat(columns.astype(cell.dtype), np.diff(self.bounds))
        return self.value * weights.take(cell)


class Vocabulary:
    """Word number w gives two *terms*: 2w as it stands, and 2w + 1 negated. Pairs follow them."""

    def __init__(self, words: Sequence[str], pairs: Array | None = None) -> None:
        self.words = list(words)
        self.number = {word: at for at, word in enumerate(self.words)}
        self.terms = 2 * len(self.words)
        self.pairs = pd.Index([] if pairs is None else pairs, "int64")
        self.pairs.get_indexer(pd.Index([0]))  # builds its hash table before threads share it

    def __len__(self) -> int:
        return self.terms + len(self.pairs)

    def name(self, feature: int) -> str:
        if feature >= self.terms:
            return " ".join(map(self.name, divmod(self.pairs[feature - self.terms], self.terms)))
        return NEGATED * int(feature % 2) + self.words[feature // 2]

    def terms_of(self, tokens: Tokens) -> Array:
        """Each token's term; negative if the word is unknown or is not to count."""
        numbers = map(self.number.get, tokens.vocabulary, repeat(-1))
        term = (2 * np.fromiter(numbers, np.int32, len(tokens.vocabulary))).take(tokens.word)
        # Negators mostly stand in complaints, and their weight would drown "no problems".
        term[tokens.excusing] = -2
        return term + tokens.negated

    def with_pairs(self, tokens: Tokens, allowed: Array) -> "Vocabulary":
        """Add the pairs of allowed words that are common in these tokens."""
        term = self.terms_of(tokens)
        keys = self._pair_keys(tokens, np.where(allowed[term // 2], term, -1))[1]
        pairs, counts = np.unique(keys, return_counts=True)
        return Vocabulary(self.words, pairs[counts >= PAIR_COUNT])

    def pairs_of(self, tokens: Tokens, term: Array) -> tuple[Array, Array]:
        """Where each known pair starts, and its feature."""
        at, keys = self._pair_keys(tokens, term)
        pair = self.pairs.get_indexer(pd.Index(keys, copy=False))
        found = np.flatnonzero(pair >= 0)
        return at.take(found), pair.take(found) + self.terms

    def features(self, tokens: Tokens, term: Array) -> Features:
        lengths = np.diff(tokens.bounds)
        firsts, lengths = tokens.bounds[:-1][lengths > 0], lengths[lengths > 0]
        opening = tokens.sentence == np.repeat(tokens.sentence[firsts], lengths)
        level = (~tokens.conceded).view(np.int8) * np.int8(2) + opening
        emphasis = np.array([CONCEDED, CONCEDED * OPENING, 1, OPENING])

        # One sort groups each review's features, with the most emphatic use of each one last.
        bits = len(self).bit_length() + 2
        kind: Any = np.int32 if tokens.reviews << bits < 2**31 else np.int64
        place = tokens.review.astype(kind) << bits | level
        at, pair = self.pairs_of(tokens, term)
        keys = np.concatenate(
            [(place | term << 2)[term >= 0], place.take(at) | pair.astype(kind) << 2]
        )
        keys.sort()
        last = np.ones(len(keys), bool)
        last[:-1] = keys[1:] ^ keys[:-1] > 3
        keys = keys.compress(last)
        bounds = keys.searchsorted(np.arange(tokens.reviews + 1, dtype=kind) << bits)
        value = emphasis.take(keys & 3)
        value /= np.repeat(np.sqrt(_sums(value * value, bounds)), np.diff(bounds))
        return Features(bounds, (keys & (1 << bits) - 1) >> 2, value)

    def _pair_keys(self, tokens: Tokens, term: Array) -> tuple[Array, Array]:
        known = term >= 0
        at = np.flatnonzero(known[:-1] & known[1:] & (tokens.clause[:-1] == tokens.clause[1:]))
        return at, term.take(at).astype(np.int64) * self.terms + term[1:].take(at)


def _sums(values: Array, bounds: Array) -> Array:
    sums, filled = np.zeros(len(bounds) - 1), np.diff(bounds) > 0
    sums[filled] = np.add.reduceat(values, bounds[:-1][filled])
    return sums
