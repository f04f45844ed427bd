"""The model's tables, as Parquet."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import pyarrow as pa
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


def read_table(content: Content, columns: Sequence[str] | None = None) -> pd.DataFrame:
    return open_table(content).read(columns, use_threads=False).to_pandas(use_threads=False)
