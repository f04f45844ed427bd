"""Reading the stored reviews. A review's number is its part in the high bits, and its row."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from opinion.arrays import Array
from opinion.storage import lexicon_files as files

TEXT_GROUP, MENTION_GROUP = 500, 8_192
_ROW_BITS = 20


def review_numbers(part: int, rows: int) -> pd.Index:
    return pd.Index((part << _ROW_BITS) + np.arange(rows), name="review")


class Parts:
    RANKED = ("key", "product", "date", "stars", "weight", "score")

    def __init__(self, read: files.Read, count: int) -> None:
        self._read, self._count = read, count

    @cached_property
    def reviews(self) -> pd.DataFrame:
        """What ranking needs to know of every review, by review number."""
        return self.scores(self.RANKED)

    def scores(
        self, columns: Sequence[str], keep: Callable[[pd.DataFrame], Array] | None = None
    ) -> pd.DataFrame:
        """`keep` filters each part as it is read."""
        tables = []
        for part in range(self._count):
            table = files.read_table(self._read(files.part_name("scores", part)), columns)
            table.index = review_numbers(part, len(table))
            tables.append(table[keep(table)] if keep else table)
        return pd.concat(tables)

    def texts(self, reviews: Iterable[int]) -> pd.DataFrame:
        """`review_id` and `text` of these reviews, in their order."""
        numbers = np.fromiter(reviews, np.int64)
        distinct = np.unique(numbers)
        part, row = np.divmod(distinct, 1 << _ROW_BITS)
        found = [
            pa.table({name: pa.array([], pa.large_string()) for name in ("review_id", "text")})
        ]
        for number in np.unique(part):
            file = files.open_table(self._read(files.part_name("texts", number)))
            group, at = np.divmod(row[part == number], TEXT_GROUP)
            found += [
                file.read_row_group(g, use_threads=False).take(at[group == g])
                for g in np.unique(group)
            ]
        return pa.concat_tables(found).to_pandas().set_axis(distinct).loc[numbers]

    def mentions(self, words: Iterable[int]) -> pd.DataFrame:
        """The mentions of these words. Here `row` is a position in `reviews`."""
        wanted = np.unique(np.fromiter(words, np.int32))
        firsts = self.reviews.index.searchsorted(np.arange(self._count) << _ROW_BITS)

        def read(part: int) -> pa.Table:
            file = files.open_table(self._read(files.part_name("mentions", part)))
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            spans = [(s.min, s.max) for group in groups if (s := group.column(0).statistics)]
            low, high = np.reshape(spans, (-1, 2)).T
            holding = np.flatnonzero(wanted.searchsorted(low) < wanted.searchsorted(high, "right"))
            table = file.read_row_groups(holding.tolist(), use_threads=False)
            table = table.filter(pc.is_in(table["word"], pa.array(wanted)))
            return table.set_column(1, "row", pa.array(table["row"].to_numpy() + firsts[part]))

        with ThreadPoolExecutor(4) as pool:
            return pa.concat_tables(pool.map(read, range(self._count))).to_pandas()
