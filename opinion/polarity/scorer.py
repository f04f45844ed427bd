"""Scoring: a review's score is a sum of its words' and pairs' weights, squashed to (-1, 1)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd

from corpora.language import Language, words
from opinion.arrays import Array, run_starts
from opinion.polarity.features import Features, Vocabulary
from opinion.polarity.terms import NEGATED, PLAIN, is_unknown, per_term
from opinion.text.language_detection import readable
from opinion.text.tokens import Tokeniser, Tokens, contentless
from opinion.tuning import Tuning

BATCH_CHARACTERS = 3_000_000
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

    @cached_property
    def tokeniser(self) -> Tokeniser:
        return Tokeniser(self.language, self.tuning)

    @cached_property
    def _column(self) -> dict[str, int]:
        return {name.casefold(): at for at, name in enumerate(self.categories, 1)}

    def column(self, category: str | None) -> int:
        return self._column.get((category or "").casefold(), 0)

    def columns(self, categories: Iterable[str]) -> Array:
        codes, names = pd.factorize(pd.Series(categories, dtype="str").fillna(""))
        return np.array([self.column(name) for name in names], int)[codes]

    def batches(
        self, texts: Sequence[str], categories: Iterable[str] | None = None
    ) -> Iterator[tuple[Tokens, Array, Array]]:
        """Tokens, their terms and the reviews' columns, a few megabytes at a time."""
        text = pd.Series(texts, dtype="str").fillna("")
        columns = np.zeros(len(text), int) if categories is None else self.columns(categories)
        starts = run_starts(text.str.len().to_numpy(int).cumsum() // BATCH_CHARACTERS)
        for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
            tokens = self.tokeniser.tokenise(text.iloc[start:end])
            yield tokens, self.vocabulary.terms_of(tokens), columns[start:end]

    def score(self, texts: Sequence[str], categories: Iterable[str] | None = None) -> Array:
        """From -1 to 1; NaN for a text that is unreadable or holds no opinion word."""
        return np.concatenate(
            [[], *(self.judge(*b).scores for b in self.batches(texts, categories))]
        )

    def score_by_tags(self, texts: Sequence[str], categories: Iterable[str] | None = None) -> Array:
        """The sum of tag × strength alone, without prior knowledge or refinement."""
        weights = np.zeros_like(self.weights)
        weights[: self.vocabulary.terms] = self.tags * self.strengths
        batches = self.batches(texts, categories)
        return np.concatenate(
            [[], *(self.features(tokens, term).total(weights, at) for tokens, term, at in batches)]
        )

    def judge(self, tokens: Tokens, term: Array, columns: Array) -> Judged:
        total = self.features(tokens, term).total(self.weights, columns)
        evident = tokens.per_review(self._evident.take(term) & (term >= 0)) > 0
        legible = self.readable(tokens, term)
        return Judged(np.where(legible & evident, np.tanh(total).round(DECIMALS), np.nan), legible)

    def readable(self, tokens: Tokens, term: Array) -> Array:
        return readable(tokens, ~is_unknown(term), self.foreign, self.tuning)

    def features(self, tokens: Tokens, term: Array) -> Features:
        return self.vocabulary.features(tokens, term, self.tuning)

    def explain(
        self, texts: Sequence[str], categories: Iterable[str] | None = None
    ) -> pd.DataFrame:
        """`review`, `word` and `contribution`, largest first. A score is tanh of their sum."""
        found, first = [], 0
        for tokens, term, columns in self.batches(texts, categories):
            features = self.features(tokens, term)
            part = features.parts(self.weights, columns)
            keep = (part != 0) & ~np.isnan(self.judge(tokens, term, columns).scores)[
                features.review
            ]
            found.append(np.stack([features.review + first, features.feature, part])[:, keep])
            first += tokens.reviews
        review, feature, part = np.concatenate([np.zeros((3, 0)), *found], axis=1)
        distinct, which = np.unique(feature.astype(int), return_inverse=True)
        names = np.array([self.vocabulary.name(one) for one in distinct], object)[which]
        table = pd.DataFrame({"review": review.astype(int), "word": names, "contribution": part})
        return table.iloc[np.lexsort((-np.abs(part), review))].reset_index(drop=True)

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
