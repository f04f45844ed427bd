"""The inverted index: every mention of a word, in files that are sorted by word.

A new part has a file of its own. As in a search engine, the files of neighbouring parts are then
merged into one segment, since a reader unpacks a whole row group of every file for each word.
A part that is written again has its own file once more, which overrides the segment until the two
are merged.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from opinion.arrays import Array, stable_order
from opinion.storage.model_folder import Content, Read
from opinion.storage.tables import (
    NUMBERS_PER_PART,
    SortedTable,
    open_table,
    part_name,
    read_in_threads,
    to_parquet,
)

MENTIONS, SEGMENTS = "mentions", "segments"
SEGMENT_PARTS = 16  # about 7 million mentions, which a worker merges in some 600 MB
GROUP_ROWS = 8_192  # a reader unpacks no fewer; smaller groups make the files slow to open
MOST_IN_MEMORY = 10_000_000  # mentions, which take about 40 bytes each
# The smallest for each, by trial. The other columns take a dictionary.
_ENCODINGS = {"row": "DELTA_BINARY_PACKED"} | dict.fromkeys(
    ("place", "into_clause", "into_passage", "clause_length", "passage_length"), "BYTE_STREAM_SPLIT"
)


class _File(NamedTuple):
    name: str
    first: int  # its `row` counts review numbers from the start of this part
    parts: list[int]  # those for which it is to be read


def mentions_file(part: int, mentions: pd.DataFrame) -> dict[str, Content]:
    """`mentions` are in order of word."""
    spelled = mentions.astype({"word": "str"})
    spelled.insert(0, "word", spelled.pop("word"))
    return {part_name(MENTIONS, part): _to_parquet(spelled)}


def file_with(part: int, stored: Collection[str]) -> str:
    """Which of the `stored` files has a part's mentions."""
    own, segment = part_name(MENTIONS, part), part_name(SEGMENTS, part // SEGMENT_PARTS)
    return segment if segment in stored and own not in stored else own


def unmerged(parts: int, stored: Collection[str]) -> dict[int, set[str]]:
    """The full segments in which some part has a file of its own, each with all its files."""
    files = {
        segment: {file_with(part, stored) for part in _parts_of(segment)}
        for segment in range(parts // SEGMENT_PARTS)
    }
    return {segment: names for segment, names in files.items() if len(names) > 1}


def segment_file(segment: int, read: Read, stored: Collection[str]) -> dict[str, Content]:
    whole = WordIndex(read, stored, _parts_of(segment)).whole()
    return {part_name(SEGMENTS, segment): _to_parquet(whole)}


class WordIndex:
    """The mentions in some parts, which are given in order. Threads may share it."""

    def __init__(self, read: Read, stored: Collection[str], parts: Iterable[int]) -> None:
        self._read, self._open = read, cache(lambda name: SortedTable(read(name)))
        self._in_memory: _InMemory | None = None
        files: dict[str, _File] = {}
        for part in map(int, parts):
            name = file_with(part, stored)
            first = part if name.startswith(MENTIONS) else part - part % SEGMENT_PARTS
            files.setdefault(name, _File(name, first, [])).parts.append(part)
        self._files = list(files.values())
        self._first_part = self._files[0].parts[0]

    def keep_ready(self) -> bool:
        """Hold the mentions unpacked, unless they are too many. Says whether it does."""
        if sum(self._open(file.name).rows for file in self._files) > MOST_IN_MEMORY:
            return False
        self._in_memory = self._in_memory or _InMemory(self._merged())
        return True

    def find(self, words: Sequence[str], columns: Sequence[str] | None = None) -> pa.Table:
        """The mentions of these sorted words, with the chosen columns or all.

        `word` is a position among the words, and `row` a review's number.
        """
        names = None if columns is None else ["word", "row", *columns]
        if self._in_memory is not None:
            return self._in_memory.rows_with(words, names)

        def read(file: _File) -> pa.Table:
            return _numbered(self._open(file.name).rows_with(words, names), file)

        return pa.concat_tables(read_in_threads(read, self._files))

    def whole(self) -> pa.Table:
        """All the mentions as one file holds them."""
        table = self._merged()
        row = table["row"].to_numpy() - self._first_part * NUMBERS_PER_PART
        table = table.set_column(0, "word", table["word"].cast(pa.large_string()))
        return table.set_column(1, "row", pa.array(row.astype(np.int32)))

    def _merged(self) -> pa.Table:
        """In order of word and review."""
        tables = (
            _numbered(open_table(self._read(file.name), ["word"]).read(use_threads=False), file)
            for file in self._files
        )
        table = pa.concat_tables(tables).unify_dictionaries().combine_chunks()
        if not len(table):
            return table
        word, part = table["word"].chunk(0), table["row"].to_numpy() // NUMBERS_PER_PART
        rank = pc.rank(word.dictionary).to_numpy().astype(np.int64)[word.indices.to_numpy()]
        part -= self._first_part
        return table.take(stable_order(rank * (part.max() + 1) + part))


class _InMemory:
    """The same answers from one unpacked table."""

    def __init__(self, merged: pa.Table) -> None:
        counts = pc.value_counts(merged["word"])  # in the order in which the words come
        sizes = counts.field("counts").to_numpy()
        spans = zip((sizes.cumsum() - sizes).tolist(), sizes.tolist(), strict=True)
        self._table, self._spans = (
            merged,
            dict(zip(counts.field("values").to_pylist(), spans, strict=True)),
        )

    def rows_with(self, words: Sequence[str], columns: Sequence[str] | None) -> pa.Table:
        table = self._table.select((columns or self._table.column_names)[1:])
        spans = [self._spans.get(word, (0, 0)) for word in words]
        found = pa.concat_tables([table[:0], *(table.slice(*span) for span in spans)])
        position = np.repeat(np.arange(len(words), dtype=np.int32), [size for _, size in spans])
        return found.combine_chunks().add_column(0, "word", pa.array(position))


def _parts_of(segment: int) -> range:
    return range(segment * SEGMENT_PARTS, (segment + 1) * SEGMENT_PARTS)


def _numbered(table: pa.Table, file: _File) -> pa.Table:
    """With review numbers as `row`, and with only the parts for which the file is read."""
    number: Array = table["row"].to_numpy() + np.int64(file.first * NUMBERS_PER_PART)
    table = table.set_column(1, "row", pa.array(number))
    if file.name.startswith(MENTIONS) or len(file.parts) == SEGMENT_PARTS:
        return table
    return table.filter(np.isin(number // NUMBERS_PER_PART, file.parts))


def _to_parquet(mentions: pd.DataFrame | pa.Table) -> Content:
    names = mentions.column_names if isinstance(mentions, pa.Table) else mentions.columns
    return to_parquet(
        mentions,
        GROUP_ROWS,
        use_dictionary=[name for name in names if name not in _ENCODINGS],
        column_encoding=_ENCODINGS,
        write_statistics=["word"],
    )
