"""Scoring: a review's score is a sum of its words' and pairs' weights, squashed to (-1, 1)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd

from corpora.language import Language, words
from opinion.arrays import Array, run_numbers, run_starts, sort_key
from opinion.polarity.features import Features, Vocabulary
from opinion.polarity.terms import NEGATED, PLAIN, is_unknown, per_term
from opinion.text.context import find_supposed
from opinion.text.readability import readable
from opinion.text.tokens import Tokeniser, Tokens, contentless
from opinion.tuning import Tuning

DECIMALS = 6  # so that the order of a sum's terms doesn't show
# Both are sums of a passage's weights, of which its score would be the tanh.
ASKED = 0.5  # the least toward its question's side: that of a plain complaint or plain praise
CONTRARY = 0.5  # the most toward the other side, beyond which the answer's own words stand
SENTENCE = 3  # words; "It was fine" is a verdict, and "The comfort" is a topic


class Judged(NamedTuple):
    """By review."""

    scores: Array
    readable: Array


class Leaning(NamedTuple):
    """The weight that questions add to their answers."""

    by_token: Array
    by_review: Array  # scaled by the review's length, as its features are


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
        if tokens.asked.any():
            leaning = self.from_questions(tokens, term, columns)
            total, evident = total + leaning.by_review, evident | (leaning.by_review != 0)
        legible = np.broadcast_to(certain, tokens.reviews).copy()
        if not legible.all():
            legible |= readable(tokens, ~is_unknown(term), self.foreign, self.tuning)
        scores = np.tanh(total).round(DECIMALS)
        return Judged(np.where(legible & evident, scores, np.nan), legible)

    def from_questions(self, tokens: Tokens, term: Array, columns: Array) -> Leaning:
        """The weight that takes each passage to the side that its question asks for."""
        passages, review = tokens.by_passage()
        side = tokens.asked[run_starts(passages.review)]
        toward = side * self.features(passages, term).total(self.weights, columns[review])
        content = ~tokens.among(contentless(self.language))
        sizes = passages.per_review(content)
        contrary = self._contradict(passages, toward, content)
        denials = words(self.language.negators, self.language.trailing_negators)
        denies = passages.per_review(tokens.meaning(denials)) > 0  # as "No complaints" does
        # In an answer that mostly goes against its question, the rest is narration.
        answer = run_numbers(sort_key(review, tokens.answer[run_starts(passages.review)]))
        against, of_all = np.bincount(answer, contrary), np.bincount(answer)
        ignored = ((against > 1) & (against >= of_all / 2))[answer]
        taken = (sizes > 0) & ~(contrary | denies | ignored)
        length = np.sqrt(passages.per_review() + self.tuning.imagined_length)
        added = side * np.maximum(ASKED - toward, 0) * taken * length
        whole = np.sqrt(tokens.per_review() + self.tuning.imagined_length)
        return Leaning(
            (added / np.maximum(sizes, 1))[passages.review] * content,
            np.bincount(review, added, tokens.reviews) / whole,
        )

    def _contradict(self, passages: Tokens, toward: Array, content: Array) -> Array:
        """By passage, whether it clearly takes the other side, as "Everything was great" does."""
        language = self.language

        def against(sides: Mapping[str, float]) -> Array:
            by_word = np.array([sides.get(word, 0) for word in passages.vocabulary])
            return passages.per_review(content & (by_word[passages.sense] * passages.asked < 0))

        sizes, known = passages.per_review(content), against(language.prior)
        # One word, such as "Friendliness", names a topic whatever its weight is.
        weighs_against = (toward < -CONTRARY) & (known > 0) & (sizes > 1)
        judges = weighs_against | (against(language.seeds) > 0)
        only_judges = (known == sizes) & (known > 0) & (passages.per_review() >= SENTENCE)
        # "Friendlier staff" and "a pool would be nice" ask for a thing that is lacking.
        supposed = find_supposed(passages, language) & (known < sizes)[passages.review]
        lacking = self.tokeniser.comparing(passages) | supposed
        wishes = passages.per_review(lacking & (passages.asked < 0)) > 0
        return (judges | only_judges) & ~wishes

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
