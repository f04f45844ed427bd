"""Scores for texts in any language: each text goes to the scorer of its own."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from corpora.language import BUNDLED, bundled
from opinion.arrays import Array, run_starts
from opinion.polarity.scorer import Scorer
from opinion.polarity.terms import is_unknown
from opinion.polarity.untrained import untrained
from opinion.settings import Settings
from opinion.text.language_detection import Detector, plainly_in
from opinion.text.readability import plainly_native
from opinion.text.tokens import Tokens

BATCH_CHARACTERS = 16_000_000  # take some 400 MB; smaller batches clean more pieces twice
QUESTION = "(question)"  # in an explanation, for what a survey's questions add

Notes: TypeAlias = pd.Series | None  # by text, which of its lines answer which question


class Batch(NamedTuple):
    """Some texts as one language reads them. One that it can't read may come again in another."""

    scorer: Scorer
    rows: Array  # their positions among all the texts
    tokens: Tokens
    term: Array
    columns: Array
    scores: Array
    readable: Array


@dataclass(frozen=True)
class Polyglot:
    """A bundled language without a scorer gets one from its lexicon, unless one was chosen."""

    scorers: Sequence[Scorer]  # the main language's first
    settings: Settings
    shares: Mapping[str, float] = field(default_factory=dict)  # of the sample, by code
    _untrained: dict[str, Scorer] = field(default_factory=dict)

    def batches(
        self, texts: Sequence[str], categories: Iterable[str] | None = None, answers: Notes = None
    ) -> Iterator[Batch]:
        """A few megabytes at a time."""
        table = pd.DataFrame({"text": pd.Series(texts, dtype="str").array})
        table["category"] = "" if categories is None else pd.Series(categories, dtype="str").array
        table["answers"] = "" if answers is None else answers.array
        table = table.fillna("")
        starts = run_starts(table["text"].str.len().to_numpy(int).cumsum() // BATCH_CHARACTERS)
        for start, end in zip(starts, [*starts[1:], len(table)], strict=False):
            yield from self._by_language(table.iloc[start:end])

    def score(
        self, texts: Sequence[str], categories: Iterable[str] | None = None, answers: Notes = None
    ) -> Array:
        """From -1 to 1; NaN for a text that is unreadable or holds no opinion word."""
        scores = np.full(len(texts), np.nan)
        for batch in self.batches(texts, categories, answers):
            scores[batch.rows] = batch.scores
        return scores

    def score_by_tags(self, texts: Sequence[str], categories: Iterable[str] | None = None) -> Array:
        """The sum of tag × strength alone, without prior knowledge or refinement."""
        totals = np.zeros(len(texts))
        for scorer, rows, tokens, term, columns, _, _ in self.batches(texts, categories):
            weights = np.zeros_like(scorer.weights)
            weights[: scorer.vocabulary.terms] = scorer.tags * scorer.strengths
            totals[rows] = scorer.features(tokens, term).total(weights, columns)
        return totals

    def explain(
        self, texts: Sequence[str], categories: Iterable[str] | None = None, answers: Notes = None
    ) -> pd.DataFrame:
        """`review`, `word` and `contribution`, largest first. A score is tanh of their sum."""
        found = [pd.DataFrame({"review": 0, "word": "", "contribution": np.zeros(0)})]
        for scorer, rows, tokens, term, columns, scores, _ in self.batches(
            texts, categories, answers
        ):
            if tokens.asked.any() and scorer.judges_clauses:
                added = scorer.from_questions(tokens, term, columns).by_review
                asked = pd.DataFrame({"review": rows, "word": QUESTION, "contribution": added})
                found.append(asked[(added != 0) & ~np.isnan(scores)])
            features = scorer.features(tokens, term)
            part = features.parts(scorer.weights, columns)
            keep = (part != 0) & ~np.isnan(scores)[features.review]
            distinct, which = np.unique(features.feature[keep], return_inverse=True)
            names = np.array([scorer.vocabulary.name(one) for one in distinct], object)[which]
            review = rows[features.review[keep]]
            found.append(
                pd.DataFrame({"review": review, "word": names, "contribution": part[keep]})
            )
        table = pd.concat(found).astype({"word": "str"})
        order = np.lexsort((-table["contribution"].abs(), table["review"]))
        return table.iloc[order].reset_index(drop=True)

    def scorer_for(self, code: str) -> Scorer | None:
        for scorer in self.scorers:
            if scorer.language.code == code:
                return scorer
        if self.settings.language_chosen or code not in BUNDLED:
            return None
        if code not in self._untrained:
            self._untrained[code] = untrained(bundled(code), self.settings)
        return self._untrained[code]

    def _by_language(self, table: pd.DataFrame) -> Iterator[Batch]:
        """All are tokenised in the main language, since that shows most of them to be in it."""
        main = self.scorers[0]
        language, tokens = main.language, main.tokeniser.tokenise(table["text"], table["answers"])
        term = main.vocabulary.terms_of(tokens)
        if not language.code:  # a user's own file, or classic: no other language is read
            certain = plainly_native(tokens, language) & (not language.verbatim)
            yield _judged(main, table, tokens, term, certain)
            return
        certain = plainly_in(language, tokens, table["text"], is_unknown(term))
        codes, others = np.full(len(table), language.code, object), np.flatnonzero(~certain)
        if len(others):
            codes[others], certain[others] = self._detector.detect(
                table["text"].iloc[others].tolist()
            )
        batch = _judged(main, table, tokens, term, certain)
        own = codes == language.code
        yield batch._replace(
            scores=np.where(own, batch.scores, np.nan), readable=batch.readable & own
        )
        for code in sorted({*codes[~own]}):
            if scorer := self.scorer_for(code):
                theirs = table[codes == code]
                tokens = scorer.tokeniser.tokenise(theirs["text"], theirs["answers"])
                term = scorer.vocabulary.terms_of(tokens)
                yield _judged(scorer, theirs, tokens, term, certain[codes == code])

    @cached_property
    def _detector(self) -> Detector:
        known = {s.language.code: (s.language, s.vocabulary.number) for s in self.scorers}
        return Detector(self.shares or {self.scorers[0].language.code: 1}, known)


def _judged(
    scorer: Scorer, table: pd.DataFrame, tokens: Tokens, term: Array, certain: Array
) -> Batch:
    columns = scorer.columns(table["category"])
    judged = scorer.judge(tokens, term, columns, certain)
    return Batch(scorer, table.index.to_numpy(), tokens, term, columns, *judged)
