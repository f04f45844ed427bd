"""A worker's task: index one part, and write its files."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Self
from uuid import uuid4

import pandas as pd

from opinion.arrays import Array
from opinion.evidence.indexing import IndexTotals, classify_again, index
from opinion.storage import model_folder, review_store
from opinion.storage.draft import Draft
from opinion.storage.language_store import Languages
from opinion.storage.model_folder import Files, is_part
from opinion.themes.members import part_files, topic_files
from opinion.themes.topics import AllTopics


@dataclass(frozen=True)
class SavedModel:
    """Where a worker finds what was learned. It loads that once, however many parts it reads."""

    draft: Draft = field(compare=False)
    run: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def of(cls, draft: Draft) -> Self:
        """Without the list of the parts, which would travel with every task."""
        return cls(draft.only(*(name for name in draft.manifest.files if not is_part(name))))


@dataclass(frozen=True)
class Indexed:
    files: Files
    counts: Counter[str]
    totals: IndexTotals

    def with_files(self, files: Files) -> Self:
        return replace(self, files=self.files | files)


def index_part(reviews: pd.DataFrame, part: int, saved: SavedModel) -> Indexed:
    """Write all of a part but its text. A `score` that `reviews` already have stays as it is."""
    languages, topics = load(saved)
    made = index(_numbered(reviews, part), languages, topics)
    contents = review_store.scores_file(part, made.reviews)
    contents |= part_files(made, part, topics.themes, topics.aspects)
    return Indexed(model_folder.write(saved.draft.folder, contents), made.counts, made.totals)


def recount_part(
    reviews: pd.DataFrame,
    rows: Array,
    tallied: pd.DataFrame,
    members: pd.DataFrame,
    part: int,
    saved: SavedModel,
) -> Files:
    """Write a part again, with the themes and own aspects that these `rows` have now.

    The other rows keep their `members`, and the other aspects stay as they are `tallied`.
    """
    languages, topics = load(saved)
    numbered = _numbered(reviews, part)
    said, having = (
        one.assign(row=rows[one["row"]].astype(one["row"].dtype))
        for one in classify_again(numbered.iloc[rows], languages, topics.of_codebook())
    )
    own = pd.Index(list(topics.aspects.members), object).isin(topics.themes.own_aspects)
    stale = own[tallied["topic"]] & tallied["row"].isin(rows)
    aspects = pd.concat([tallied[~stale], said]).sort_values(["row", "topic"])
    members = pd.concat([members[~members["row"].isin(rows)], having])
    contents = topic_files(numbered, aspects, members, part, topics.themes, topics.aspects)
    return model_folder.write(saved.draft.folder, contents)


def _numbered(reviews: pd.DataFrame, part: int) -> pd.DataFrame:
    return reviews.set_axis(review_store.review_numbers(part, len(reviews)))


@lru_cache(maxsize=1)
def load(saved: SavedModel) -> tuple[Languages, AllTopics]:
    languages = saved.draft.languages
    return languages, AllTopics.stored(saved.draft, languages)
