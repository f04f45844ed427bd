"""Scoring: a review's score is a sum of its words' and pairs' weights, squashed to (-1, 1)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from opinion.arrays import Array, run_starts
from opinion.polarity.features import Features, Vocabulary
from opinion.settings import Settings
from opinion.text.language_detection import readable
from opinion.text.tokens import Tokens, contentless, tokenise

BATCH_CHARACTERS = 3_000_000
EVIDENCE = 0.15  # a review needs a word of the lexicon, or one of this weight, to get a score


@dataclass(frozen=True)
class Scorer:
    """All that was learned. Column 0 of a matrix is for any review, the others for `categories`."""

    settings: Settings
    vocabulary: Vocabulary
    categories: list[str]
    foreign: frozenset[str]
    counts: Array  # by term, in the sample
    tags: Array  # term × column: ±1 from KMeans or, without a vector, from the prior
    strengths: Array  # term × column: distance along the axis, 0 unless an opinion word
    opinions: Array  # term × column: tags and prior knowledge together, before refinement
    weights: Array  # feature × column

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
            tokens = tokenise(text.iloc[start:end], self.settings.language)
            yield tokens, self.vocabulary.terms_of(tokens), columns[start:end]

    def score(self, texts: Sequence[str], categories: Iterable[str] | None = None) -> Array:
        """From -1 to 1; NaN for a text that is unreadable or holds no opinion word."""
        return np.concatenate([[], *(self.judge(*b)[0] for b in self.batches(texts, categories))])

    def score_by_tags(self, texts: Sequence[str], categories: Iterable[str] | None = None) -> Array:
        """The sum of tag × strength alone, without prior knowledge or refinement."""
        weights = np.zeros_like(self.weights)
        weights[: self.vocabulary.terms] = self.tags * self.strengths
        batches = self.batches(texts, categories)
        return np.concatenate(
            [[], *(self._features(tokens, term).total(weights, at) for tokens, term, at in batches)]
        )

    def judge(self, tokens: Tokens, term: Array, columns: Array) -> tuple[Array, Array]:
        """Each review's score, and whether it is readable."""
        total = self._features(tokens, term).total(self.weights, columns)
        evident = tokens.per_review(self._evidence.take(term) & (term >= 0)) > 0
        if self.settings.method == "classic":
            return np.where(evident, total, np.nan), np.ones(tokens.reviews, bool)
        legible = readable(tokens, term >= 0, self.foreign)
        return np.where(legible & evident, np.tanh(total).round(6), np.nan), legible

    def explain(
        self, texts: Sequence[str], categories: Iterable[str] | None = None
    ) -> pd.DataFrame:
        """`review`, `word` and `contribution`, largest first. A score is tanh of their sum."""
        found, first = [], 0
        for tokens, term, columns in self.batches(texts, categories):
            features = self._features(tokens, term)
            part = features.parts(self.weights, columns)
            keep = (part != 0) & ~np.isnan(self.judge(tokens, term, columns)[0])[features.review]
            found.append(np.stack([features.review + first, features.feature, part])[:, keep])
            first += tokens.reviews
        review, feature, part = np.concatenate([np.zeros((3, 0)), *found], axis=1)
        distinct, which = np.unique(feature.astype(int), return_inverse=True)
        names = np.array([self.vocabulary.name(one) for one in distinct], object)[which]
        table = pd.DataFrame({"review": review.astype(int), "word": names, "contribution": part})
        return table.iloc[np.lexsort((-np.abs(part), review))].reset_index(drop=True)

    @cached_property
    def _evidence(self) -> Array:
        language, words = self.settings.language, self.vocabulary.words
        known = np.repeat([abs(language.prior.get(word, 0)) > 0.3 for word in words], 2)
        content = np.repeat(~np.isin(words, list(contentless(language))), 2)
        weighty: Any = (np.abs(self.weights[: self.vocabulary.terms]) >= EVIDENCE).any(axis=1)
        return weighty if self.settings.method == "classic" else known | (content & weighty)

    def _features(self, tokens: Tokens, term: Array) -> Features:
        if self.settings.method != "classic":
            return self.vocabulary.features(tokens, term)
        known = term >= 0
        return Features(tokens.where(known).bounds, term[known], np.ones(known.sum()))
