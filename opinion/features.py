"""Tokens to features: the words, negated words and word pairs that a review holds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from opinion.tokens import Array, Tokens, run_starts

# What follows a "but" overrules what precedes it, and a review's opening sums it up.
CONCEDED = 0.4
OPENING = 2.0
PAIR_COUNT = 5
NEGATED = "not_"


@dataclass(frozen=True)
class Features:
    """A sparse review × feature matrix. A feature counts once, however often it is repeated."""

    reviews: int
    review: Array
    feature: Array
    value: Array

    def total(self, weights: Array, columns: Array | None = None) -> Array:
        return np.bincount(self.review, self.parts(weights, columns), minlength=self.reviews)

    def parts(self, weights: Array, columns: Array | None = None) -> Array:
        """Each entry's contribution. `columns` picks a column of `weights` for each review."""
        if columns is None:
            return self.value * weights[self.feature]
        return self.value * weights.ravel()[self.feature * weights.shape[1] + columns[self.review]]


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
        """Each token's term; negative if the word is unknown."""
        known = np.array([2 * self.number.get(word, -1) for word in tokens.vocabulary], np.int32)
        return known[tokens.word] + tokens.negated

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
        return at[found], pair[found] + self.terms

    def features(self, tokens: Tokens, term: Array | None = None) -> Features:
        term = self.terms_of(tokens) if term is None else term
        starts = run_starts(tokens.review)
        opening = np.zeros(tokens.reviews, np.int32)
        opening[tokens.review[starts]] = tokens.sentence[starts]
        level = 2 * ~tokens.conceded + (tokens.sentence == opening[tokens.review])
        emphasis = np.array([CONCEDED, CONCEDED * OPENING, 1, OPENING])

        # One sort groups each review's features, with the most emphatic use of each one last.
        bits = len(self).bit_length() + 2
        place = tokens.review.astype(np.int64) << bits | level
        at, pair = self.pairs_of(tokens, term)
        keys = np.concatenate([(place | term << 2)[term >= 0], place[at] | pair << 2])
        keys.sort()
        keys = keys[np.diff(keys >> 2, append=-1) != 0]
        review, value = keys >> bits, emphasis[keys & 3]
        length = np.sqrt(np.bincount(review, value**2, minlength=tokens.reviews))
        return Features(
            tokens.reviews, review, (keys & (1 << bits) - 1) >> 2, value / length[review]
        )

    def _pair_keys(self, tokens: Tokens, term: Array) -> tuple[Array, Array]:
        known = term >= 0
        at = np.flatnonzero(known[:-1] & known[1:] & (tokens.clause[:-1] == tokens.clause[1:]))
        return at, term[at].astype(np.int64) * self.terms + term[at + 1]
