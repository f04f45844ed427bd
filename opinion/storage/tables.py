"""The model's tables, as Parquet."""

from bisect import bisect, bisect_left
from collections.abc import Sequence
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from opinion.storage.model_folder import Content

PRODUCTS, SUMS = "products.parquet", "sums.parquet"
TALLIES, SHORTLISTS, USES = "tallies.parquet", "shortlists.parquet", "uses.parquet"


def part_name(kind: str, part: int) -> str:
    return f"{kind}-{part:05}.parquet"


def to_parquet(table: pd.DataFrame, group_rows: int | None = None, **options: Any) -> Content:
    """`group_rows` is the least that a reader has to unpack. `options` are Arrow's."""
    sink = pa.BufferOutputStream()
    arrow = pa.Table.from_pandas(table, preserve_index=False, nthreads=1).replace_schema_metadata()
    pq.write_table(
        arrow, sink, group_rows, compression="zstd", **{"use_dictionary": False} | options
    )
    return sink.getvalue()


def open_table(content: Content) -> pq.ParquetFile:
    return pq.ParquetFile(pa.BufferReader(content))


def read_rows_with(
    content: Content, wanted: Sequence[Any], columns: Sequence[str] | None = None
) -> pa.Table:
    """The rows whose first column, by which they are sorted, has one of the sorted values.

    That column then holds the value's position among those wanted.
    """
    file = open_table(content)
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    spans = (group.column(0).statistics for group in groups if group.num_rows)
    holding = [
        at
        for at, span in enumerate(spans)
        if not span.has_min_max or bisect_left(wanted, span.min) < bisect(wanted, span.max)
    ]
    table = file.read_row_groups(holding, columns, use_threads=False)
    position = pc.index_in(table.column(0), pa.array(wanted, table.column(0).type))
    return table.set_column(0, table.column_names[0], position).filter(pc.is_valid(position))


def read_table(content: Content, columns: Sequence[str] | None = None) -> pd.DataFrame:
    return open_table(content).read(columns, use_threads=False).to_pandas(use_threads=False)
