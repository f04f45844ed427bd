"""The model's tables, as Parquet."""

import os
from bisect import bisect, bisect_left
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from opinion.storage.model_folder import Content

NUMBERS_PER_PART = 2**20  # a review's number is its part times this, plus its row there
READING_THREADS = min(os.cpu_count() or 1, 8)  # more would only wait for the interpreter

PRODUCTS = "products.parquet"
LISTED = "listed.parquet"  # what products files have said
PLACEMENT = "placement.parquet"  # which parts hold each product's reviews
REMOVED = "removed.parquet"  # the keys of reviews that were taken out
PASSED_OVER = "passed_over.parquet"  # the keys of rows that were read and not stored
SILENT = "silent.parquet"  # respondents who gave a score and no text

USES = "uses.parquet"  # how often each word is mentioned
TRANSLATIONS = "translations.parquet"
THEMES = "themes.json"
CLASSIFIERS = "classifiers.safetensors"
LABELS = "labels.parquet"
JUDGED = "judged.parquet"  # what the classifiers make of the labelled reviews
JUDGED_INTENTS = "judged_intents.parquet"

# What training adds up, so that most answers read no review.
SUMS = "sums.parquet"  # by product, of its recent scores
TALLIES = "tallies.parquet"  # by product and aspect
VOTES = "votes.parquet"  # the same of all its scores
TOP_THEMES = "leads.parquet"  # each product's top themes
GAINS = "gains.parquet"
REVIEW_TOTALS = "review_totals.parquet"
THEME_TOTALS = "theme_totals.parquet"  # by category, month and theme: what `themes` prints
THEME_COUNTS = "theme_counts.parquet"  # by product and theme, for ranking needs
THEME_QUOTES = "theme_quotes.parquet"
THEME_IMPACTS = "theme_impacts.parquet"

# Each part has a file of each of these kinds.
ASPECTS = "aspects"  # tallies by review and aspect
MEMBERS = "members"  # a row for each review and theme
SHORTLISTS = "shortlists"  # the likeliest quotes, by product and aspect

# Only format 2 has these.
FORMER_THEME_FILES = ("claims.json", "topic_words.parquet", "centres.npy", "theme_sizes.parquet")

Result = TypeVar("Result")


def part_name(kind: str, part: int | np.integer[Any]) -> str:
    return f"{kind}-{part:05}.parquet"


def to_parquet(
    table: pd.DataFrame | pa.Table, group_rows: int | None = None, **options: Any
) -> Content:
    """`group_rows` is the least that a reader has to unpack. `options` are Arrow's."""
    sink = pa.BufferOutputStream()
    if isinstance(table, pd.DataFrame):
        table = pa.Table.from_pandas(table, preserve_index=False, nthreads=1)
    arrow = table.replace_schema_metadata()
    options.setdefault("use_dictionary", False)
    pq.write_table(arrow, sink, group_rows, compression="zstd", **options)
    return sink.getvalue()


def read_in_threads(read: Callable[..., Result], *arguments: Iterable[Any]) -> list[Result]:
    """As `map`, for several files at once."""
    with ThreadPoolExecutor(READING_THREADS) as pool:
        return list(pool.map(read, *arguments))


def open_table(content: Content, coded: Sequence[str] = ()) -> pq.ParquetFile:
    """The `coded` columns of text are read as categories."""
    return pq.ParquetFile(pa.BufferReader(content), read_dictionary=list(coded))


class SortedTable:
    """A table in order of its first column, of which a reader unpacks only what it needs."""

    def __init__(self, content: Content) -> None:
        self._content = content
        self._metadata = open_table(content).metadata
        groups = map(self._metadata.row_group, range(self._metadata.num_row_groups))
        spans = [group.column(0).statistics for group in groups if group.num_rows]
        self._spans = [(span.min, span.max) if span.has_min_max else None for span in spans]

    @property
    def rows(self) -> int:
        return self._metadata.num_rows

    def rows_with(self, wanted: Sequence[Any], columns: Sequence[str] | None = None) -> pa.Table:
        """The rows with one of these sorted values. The first column then holds its position."""
        holding = [
            at
            for at, span in enumerate(self._spans)
            if span is None or bisect_left(wanted, span[0]) < bisect(wanted, span[1])
        ]
        source = pa.BufferReader(self._content)
        first = self._metadata.schema.names[:1]
        file = pq.ParquetFile(
            source, metadata=self._metadata, read_dictionary=first, pre_buffer=False
        )
        table = file.read_row_groups(holding, columns, use_threads=False)
        column = table.column(0)
        value_type = getattr(column.type, "value_type", column.type)  # text comes as a dictionary
        position = pc.index_in(column, pa.array(wanted, value_type))
        return table.set_column(0, table.column_names[0], position).filter(pc.is_valid(position))


def read_table(content: Content, columns: Sequence[str] | None = None) -> pd.DataFrame:
    return open_table(content).read(columns, use_threads=False).to_pandas(use_threads=False)
