"""The stored reviews, in parts. A review's number is given by its part and its row there."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from more_itertools import flatten

from corpora.schemas.reviews import KEPT
from corpora.schemas.surveys.answers import asked_in, bit_of
from opinion.arrays import Array
from opinion.storage.keys import IDENTITY
from opinion.storage.manifest import Manifest
from opinion.storage.model_folder import Content, Read
from opinion.storage.tables import (
    NUMBERS_PER_PART,
    PLACEMENT,
    open_table,
    part_name,
    read_in_threads,
    read_table,
    to_parquet,
)
from opinion.storage.word_index import WordIndex

SCORES = "scores"
TEXTS = "texts"
SCORE_COLUMNS = ["key", *IDENTITY, "own_id", "held_out", "language", "weight", "score"]
TEXT_COLUMNS = ["review_id", "text", "answers"]  # earlier formats have no notes of answers
RANKED = ("key", "product", "date", "stars", "weight", "score")

TEXT_GROUP = 500  # rows that are unpacked for one quote; smaller groups would compress less well


def review_numbers(part: int, rows: int) -> pd.Index:
    return pd.Index(part * NUMBERS_PER_PART + np.arange(rows), name="review")


def key_of(window: pd.DataFrame | None) -> bytes | None:
    """Some of the ranked reviews, or None for all, in a form that a cache can go by."""
    return None if window is None else window.index.to_numpy(np.int64).tobytes()


def placement_of(reviews: pd.DataFrame) -> pd.DataFrame:
    """By `product` and `part`, how many `reviews` it has there, and how many are `unreadable`."""
    counts = reviews[["product"]].assign(
        part=reviews.index // NUMBERS_PER_PART, reviews=1, unreadable=reviews["language"] == ""
    )
    return counts.groupby(["product", "part"], as_index=False).sum()


def scores_file(part: int, reviews: pd.DataFrame) -> dict[str, Content]:
    kept = [name for name in reviews.columns if name.startswith(KEPT)]
    return {part_name(SCORES, part): to_parquet(reviews[SCORE_COLUMNS + kept])}


def texts_file(part: int, reviews: pd.DataFrame) -> dict[str, Content]:
    texts = reviews.reindex(columns=TEXT_COLUMNS, fill_value="")
    return {part_name(TEXTS, part): to_parquet(texts, TEXT_GROUP)}


class ReviewStore:
    """All of a model's reviews, or those of some of its `parts`."""

    def __init__(self, read: Read, manifest: Manifest, parts: Array | None = None) -> None:
        self._read, self._manifest = read, manifest
        self.kept_columns = manifest.kept
        self.parts = np.arange(manifest.parts) if parts is None else parts
        self.mixed = len(manifest.languages) > 1  # it has several languages
        self.unreadable = any(own.get("unreadable") for own in (manifest.trained, manifest.added))
        self._unpacked: dict[int, pa.Table] = {}  # texts by part
        self.kept = cache(self._kept)

    @cached_property
    def word_index(self) -> WordIndex:
        return WordIndex(self._read, self._manifest.files, self.parts)

    @cached_property
    def placement(self) -> pd.DataFrame:
        """As `placement_of` gives it, for the whole model."""
        if PLACEMENT in self._manifest.files:
            return read_table(self._read(PLACEMENT))
        return placement_of(self.of_parts(None).scores(["product", "language"]))

    @cached_property
    def size(self) -> int:
        """How many reviews the whole model has."""
        return int(self.placement["reviews"].sum())

    def parts_of(self, products: Iterable[int]) -> Array:
        """Those that hold their reviews or, if none does, the first, which gives the columns."""
        found = self.placement["part"][self.placement["product"].isin(products)]
        return np.unique(found) if len(found) else np.zeros(1, int)

    def of_parts(self, parts: Array | None) -> "ReviewStore":
        return ReviewStore(self._read, self._manifest, parts)

    def holding(self, products: Iterable[int]) -> "ReviewStore":
        """The parts that have these products' reviews."""
        return self.of_parts(self.parts_of(products))

    def languages_of(self, reviews: pd.Series) -> pd.Series:
        """As `languages` has them, from just the parts that hold these."""
        if "languages" in vars(self):  # they are read already
            return self.languages.loc[reviews]
        return self.of_parts(np.union1d(reviews // NUMBERS_PER_PART, [0])).languages.loc[reviews]

    @cached_property
    def ranked(self) -> pd.DataFrame:
        """What ranking needs to know of every review, by review number."""
        return self.scores(RANKED)

    @cached_property
    def products(self) -> Array:
        """The numbers of those that have reviews here."""
        return self.placement["product"][self.placement["part"].isin(self.parts)].unique()

    @cached_property
    def firsts(self) -> Array:
        """Where each part starts in `ranked`."""
        return self.ranked.index.searchsorted(self.parts * NUMBERS_PER_PART)

    @cached_property
    def ids(self) -> pd.Series:
        """By review number."""
        parts = (self._read(part_name(TEXTS, number)) for number in self.parts)
        ids = pd.concat(read_table(part, ["review_id"])["review_id"] for part in parts)
        return ids.set_axis(self.ranked.index)

    @cached_property
    def answers(self) -> pd.DataFrame:
        """A row for each `review` and `question` that it answers, with that answer's `bit`."""
        table, _ = self.stacked(TEXTS, ["answers"])
        notes = table.get("answers", pd.Series(dtype="str")).fillna("")
        code, distinct = notes.factorize()  # few notes differ, so each is parsed once
        rows = [
            (at, one.question, bit_of(number))
            for at, note in enumerate(distinct)
            for number, one in enumerate(asked_in(note), 1)
        ]
        asked = pd.DataFrame(rows, columns=["code", "question", "bit"])
        reviews = pd.DataFrame({"review": self.ranked.index[: len(code)], "code": code})
        return reviews.merge(asked.astype({"code": int, "bit": np.int64})).drop(columns="code")

    @cached_property
    def languages(self) -> pd.Series:
        """By review number, its language's name, or "" if it could not be read."""
        return self._whole_columns(["language"], coded=["language"])["language"]

    def in_languages(self, reviews: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
        if not self.mixed:
            return reviews
        return reviews[self.are_in_languages(reviews, names)]

    def are_in_languages(self, reviews: pd.DataFrame, names: Iterable[str]) -> Array:
        if not self.mixed:
            return np.ones(len(reviews), bool)
        spoken = self.languages.array
        codes = spoken.codes[self.positions(reviews.index.to_numpy())]
        return spoken.categories.isin(list(names))[codes]

    def audiences(
        self, reach: pd.Series, reviews: pd.DataFrame
    ) -> Iterator[tuple[pd.Index, pd.DataFrame]]:
        """Topics that `reach` the same languages, with those of the reviews that could have them.

        Only shares of those can be compared, or more Spanish guests would look like more dirt.
        """
        for names in dict.fromkeys(reach):
            yield reach.index[[own == names for own in reach]], self.in_languages(reviews, names)

    def by_key(self, key: bytes | None) -> pd.DataFrame:
        """The reverse of `key_of`."""
        return self.ranked if key is None else self.ranked.loc[np.frombuffer(key, np.int64)]

    def scores(
        self, columns: Sequence[str], keep: Callable[[pd.DataFrame], Array] | None = None
    ) -> pd.DataFrame:
        """By review number. `keep` filters each part as it is read."""
        if keep is None and not any(name.startswith(KEPT) for name in columns):
            return self._whole_columns(columns)
        tables = (self.part(number, columns) for number in self.parts)
        return pd.concat(table[keep(table)] if keep else table for table in tables)

    def _whole_columns(self, columns: Sequence[str], coded: Sequence[str] = ()) -> pd.DataFrame:
        table, sizes = self.stacked(SCORES, columns, coded)
        shifts = self.parts * NUMBERS_PER_PART - (sizes.cumsum() - sizes)  # from row to number
        return table.set_axis(pd.Index(np.arange(len(table)) + shifts.repeat(sizes), name="review"))

    def stacked(
        self, kind: str, columns: Sequence[str] | None = None, coded: Sequence[str] = ()
    ) -> tuple[pd.DataFrame, Array]:
        """The parts' files of one kind as one table, and each part's number of rows."""

        def read(part: int) -> pa.Table:
            file = open_table(self._read(part_name(kind, part)), coded)
            return file.read(columns, use_threads=False)

        tables = read_in_threads(read, self.parts)
        whole = pa.concat_tables(tables, promote_options="permissive")
        return whole.to_pandas(split_blocks=True), np.array(list(map(len, tables)))

    def part(self, number: Any, columns: Sequence[str] | None = None) -> pd.DataFrame:
        table = read_table(self._read(part_name(SCORES, number)), columns)
        table.index = review_numbers(number, len(table))
        return table

    def _kept(self, name: str) -> pd.Series:
        """One of the exports' own columns, by review number. It is empty where a part lacks it."""
        cells = self._whole_columns(["product", KEPT + name]).get(KEPT + name)
        if cells is None:
            return pd.Series("", self.ranked.index, "str", name=KEPT + name)
        return cells.astype("str").fillna("")

    def texts(self, reviews: Iterable[int]) -> pd.DataFrame:
        """`review_id`, `text` and the `answers` note of these reviews, in their order."""
        numbers = np.fromiter(reviews, np.int64)
        distinct, position = np.unique(numbers, return_inverse=True)
        part, row = np.divmod(distinct, NUMBERS_PER_PART)
        parts = np.unique(part).tolist()
        found = [pa.table({name: pa.array([], pa.large_string()) for name in TEXT_COLUMNS})]
        rows = (row[part == one] for one in parts)
        found += flatten(read_in_threads(self._texts_of, parts, rows))
        table = pa.concat_tables(found, promote_options="permissive")
        if not np.array_equal(numbers, distinct):  # reordering copies every text
            table = table.take(position)
        return table.to_pandas().fillna({"answers": ""}).set_axis(numbers)

    def _texts_of(self, part: int, rows: Array) -> list[pa.Table]:
        if part in self._unpacked:
            return [self._unpacked[part].take(rows)]
        file = open_table(self._read(part_name(TEXTS, part)))
        group, at = np.divmod(rows, TEXT_GROUP)
        return [
            file.read_row_group(one, use_threads=False).take(at[group == one])
            for one in np.unique(group)
        ]

    def keep_ready(self) -> bool:
        """Hold the mentions and texts unpacked, unless they are too many. Says whether it does."""
        if not self.word_index.keep_ready():
            return False
        for part in self.parts.tolist():
            file = open_table(self._read(part_name(TEXTS, part)))
            self._unpacked[part] = file.read(use_threads=False).combine_chunks()
        return True

    def mentions(
        self, words: Iterable[str], prefix: str = "", columns: Sequence[str] | None = None
    ) -> pd.DataFrame:
        """The mentions of words of the language with this prefix.

        They have `word`, the chosen `columns` or all, and `row`, which is a position in `ranked`.
        """
        wanted = sorted(set(words))
        found = self.word_index.find([prefix + word for word in wanted], columns)
        table = {name: found[name].to_numpy() for name in found.column_names}
        table["word"] = pd.Categorical.from_codes(table["word"], wanted, validate=False)
        table["row"] = self.positions(table["row"])
        return pd.DataFrame(table, copy=False)

    def positions(self, numbers: Array) -> Array:
        """Where the reviews with these numbers are in `ranked`."""
        shifts = np.zeros(self.parts.max(initial=0) + 1, np.int64)
        shifts[self.parts] = self.firsts - self.parts * NUMBERS_PER_PART
        return numbers + shifts.take(numbers // NUMBERS_PER_PART)
