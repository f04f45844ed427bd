"""Scoring: a review's score is a sum of its words' and pairs' weights, squashed to (-1, 1)."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd

from corpora.language import Language, words
from opinion.arrays import Array
from opinion.polarity.features import Features, Vocabulary
from opinion.polarity.terms import NEGATED, PLAIN, is_unknown, per_term
from opinion.text.readability import readable
from opinion.text.tokens import Tokeniser, Tokens, contentless
from opinion.tuning import Tuning

DECIMALS = 6  # so that the order of a sum's terms doesn't show


class Judged(NamedTuple):
    """By review."""

    scores: Array
    readable: Array


@dataclass(frozen=True)
class Scorer:
    """All that was learned. Column 0 of a matrix is for any review, the others for `categories`."""

    limit: ClassVar[float] = 1.0  # of a score, on either side
    judges_clauses: ClassVar[bool] = True

    language: Language
    tuning: Tuning
    vocabulary: Vocabulary
    categories: list[str]
    foreign: frozenset[str]
    counts: Array  # by term, in the sample
    tags: Array  # term × column: ±1 from KMeans or, without a vector, from the prior
    strengths: Array  # term × column: distance along the axis, 0 unless an opinion word
    opinions: Array  # term × column: tags and prior knowledge together, before refinement
    weights: Array  # feature × column
    tickets: bool = False  # hardly any text praised, so whatever a text names weighs against it

    @cached_property
    def tokeniser(self) -> Tokeniser:
        return Tokeniser(self.language, self.tuning)

    @cached_property
    def trained(self) -> bool:
        return bool(self.counts.any())

    @cached_property
    def _column(self) -> dict[str, int]:
        return {name.casefold(): at for at, name in enumerate(self.categories, 1)}

    def column(self, category: str | None) -> int:
        return self._column.get((category or "").casefold(), 0)

    def columns(self, categories: Iterable[str]) -> Array:
        codes, names = pd.factorize(pd.Series(categories, dtype="str").fillna(""))
        return np.array([self.column(name) for name in names], int)[codes]

    def judge(self, tokens: Tokens, term: Array, columns: Array, certain: Array | bool) -> Judged:
        """A text is readable if it is `certain` to be in the language, or mostly known words."""
        total = self.features(tokens, term).total(self.weights, columns)
        evident = tokens.per_review(self._evident.take(term) & (term >= 0)) > 0
        legible = np.broadcast_to(certain, tokens.reviews).copy()
        if not legible.all():
            legible |= readable(tokens, ~is_unknown(term), self.foreign, self.tuning)
        return Judged(np.where(legible & evident, np.tanh(total).round(DECIMALS), np.nan), legible)

    def features(self, tokens: Tokens, term: Array) -> Features:
        return self.vocabulary.features(tokens, term, self.tuning)

    @cached_property
    def _evident(self) -> Array:
        """By term, whether it is enough for a review to get a score."""
        vocabulary, tuning = self.vocabulary, self.tuning
        prior = vocabulary.by_term(self.language.prior)[PLAIN]
        content = per_term(~vocabulary.among(contentless(self.language)))
        weighty = (np.abs(self.weights[: vocabulary.terms]) >= tuning.evident_weight).any(axis=1)
        evident = per_term(np.abs(prior) > tuning.evident_prior) | (content & weighty)
        evident[NEGATED] |= vocabulary.among(words(self.language.essentials))
        return evident
