"""One part's text to its scores, passages, mentions and tallies. It runs on a worker."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Self
from uuid import uuid4

import numpy as np
import pandas as pd

from opinion.arrays import sort_key
from opinion.polarity.scorer import Scorer
from opinion.reasons import tallies
from opinion.reasons.aspects import Aspects
from opinion.reasons.mentions import find_mentions, find_passages, token_weights
from opinion.storage import model_folder, review_store
from opinion.storage.draft import Draft
from opinion.storage.language_store import LanguageStore
from opinion.storage.model_folder import Files


@dataclass(frozen=True)
class SavedLexicon:
    """Where a worker finds what was learned. It loads that once, however many parts it reads."""

    draft: Draft = field(compare=False)
    run: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def of(cls, draft: Draft) -> Self:
        """Without the list of the parts, which would travel with every task."""
        learned = {n: file for n, file in draft.manifest.files.items() if not n.endswith("parquet")}
        return cls(draft.noting(files=learned))


@dataclass(frozen=True)
class Indexed:
    files: Files
    counts: Counter[str]
    tallies: pd.DataFrame

    def with_files(self, files: Files) -> Self:
        return replace(self, files=self.files | files)


@dataclass(frozen=True)
class _Read:
    reviews: pd.DataFrame  # `score` and `language`
    passages: pd.DataFrame
    mentions: pd.DataFrame
    counts: Counter[str]


def index_part(reviews: pd.DataFrame, part: int, saved: SavedLexicon) -> Indexed:
    """Write all of a part but its text. A `score` that `reviews` already have stays as it is."""
    stored = _load(saved)
    scorer = stored.lexicon.scorer
    read = _read(scorer, reviews["text"], reviews["category"])
    reviews = reviews.reset_index(drop=True)
    reviews = reviews.assign(
        score=reviews.get("score", read.reviews["score"]), language=read.reviews["language"]
    )
    contents = review_store.scores_file(part, reviews)
    contents |= review_store.index_files(part, read.passages, read.mentions, stored.entry.prefix)
    numbered = reviews.set_axis(review_store.review_numbers(part, len(reviews)))
    tally = Aspects(**stored.entry.aspects).tally(scorer, read.mentions, numbered)
    files = model_folder.write(saved.draft.folder, contents)
    return Indexed(files, read.counts, tallies.merge(tally))


def _read(scorer: Scorer, texts: pd.Series, categories: pd.Series) -> _Read:
    judged, passages, mentions, counts = [], [], [], Counter(reviews=len(texts))
    first = 0
    for tokens, term, columns in scorer.batches(texts, categories):
        scores, readable = scorer.judge(tokens, term, columns)
        language = np.where(readable, scorer.language.name, "")
        judged.append(pd.DataFrame({"score": scores, "language": language}))
        weights = token_weights(scorer, tokens, term, columns)
        indexed = readable & scorer.judges_clauses
        passages.append(find_passages(tokens, weights, indexed, scorer.tuning))
        mentions.append(find_mentions(scorer, tokens, term, weights, indexed & ~np.isnan(scores)))
        for table in (passages[-1], mentions[-1]):
            table["row"] += first
        first += tokens.reviews
        counts.update(
            unreadable=int((~readable).sum()),
            without_opinion=int((readable & np.isnan(scores)).sum()),
            passages=len(passages[-1]),
            words=len(tokens.word),
            unknown_words=int((term < 0).sum()),
        )
    by_review, by_passage, by_use = (
        pd.concat(tables, ignore_index=True) for tables in (judged, passages, mentions)
    )
    return _Read(by_review, by_passage, _in_order_of_word(by_use), counts)


def _in_order_of_word(mentions: pd.DataFrame) -> pd.DataFrame:
    """A stable order, by sorting numbers that end in the position: quicker than `argsort`."""
    keys = np.sort(sort_key(mentions["word"].to_numpy(), np.arange(len(mentions))))
    return mentions.take(keys % max(len(mentions), 1))


@lru_cache(maxsize=1)
def _load(saved: SavedLexicon) -> LanguageStore:
    manifest = saved.draft.manifest
    return LanguageStore(saved.draft.read, manifest.languages[0], manifest.settings)
