"""The one table reader. A frame's index holds the line numbers that error messages quote."""

import json
import logging
import lzma
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeAlias
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from backports.zstd import ZstdError

from corpora.cells.values import as_text, fold, whole
from corpora.errors import InputError
from corpora.limits import COLUMNS
from corpora.messages import Parameter
from corpora.progress import Report, reading_report, split
from corpora.reading.delimited import read_delimited
from corpora.reading.grids import (
    CHUNK_CHARACTERS,
    CHUNK_ROWS,
    Grid,
    Judge,
    OnDamage,
    Row,
    checked,
    stop,
)
from corpora.reading.headers import by_position
from corpora.reading.json_records import holds_records, read_records
from corpora.reading.locations import STDIN, StrPath, partitions, public_name
from corpora.reading.sources import UNDECODABLE, Opened, Reading, open_file, share_read, unpack
from corpora.reading.workbooks import read_workbook

Source: TypeAlias = StrPath | pd.DataFrame

_PARQUET_MAGIC = b"PAR1"
_ZIP_MAGIC = b"PK\3\4"  # a workbook is a zip archive
_PARQUET_BUFFER = 1 << 20  # bytes; without a buffer, Arrow reads a row group's whole column
_NAMES_LISTED = 40  # columns in a message, so that a wide table doesn't flood it
_NAME_CHARACTERS = 40  # of each, since a survey's are whole questions
_EMPTY = "it is empty. Export it again, with a header and some rows."
_JSON_EFFORT = (1, 3)  # of the scan for keys and of reading the rows, roughly, for progress
_DAMAGE = (
    EOFError,
    BadZipFile,
    ParseError,
    ZstdError,
    lzma.LZMAError,
    zlib.error,
    pa.ArrowException,
)

log = logging.getLogger(__name__)


def read_chunks(
    source: Source,
    judge: Judge,
    reading: Reading,
    on_damage: OnDamage = stop,
    *,
    needs_header: bool = True,
) -> Iterator[pd.DataFrame]:
    """A table in bounded chunks, with its own columns. `attrs` name its `source` and `sheet`.

    Unless it `needs_header`, its first row may be data. Then its columns are named by position.
    """
    name = source_name(source)
    try:
        for sheet, chunk in _chunks(source, judge, reading, on_damage, needs_header):
            chunk.columns = pd.Index(_distinct(chunk.columns))
            folders = {k: v for k, v in partitions(name).items() if not find_columns(chunk, [k])}
            chunk = chunk.assign(**folders)
            chunk.attrs = {"source": f"{name}[{sheet}]" if sheet else name, "sheet": sheet}
            yield chunk
    except InputError as error:
        raise type(error)("{}: {}", name, error.message) from error
    except UnicodeError as error:
        raise InputError(
            "{} is damaged, or is neither Unicode nor {} text. Name its encoding with {}.",
            name,
            reading.encoding or "cp1252",
            Parameter("encoding"),
        ) from error
    except FileNotFoundError as error:
        raise InputError(f"{name} does not exist.") from error
    except (OSError, *_DAMAGE) as error:
        cause = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise InputError(f"{name} cannot be read: {cause}.") from error


def text_for(role: str, cells: pd.Series) -> pd.Series:
    """A column as text. An id such as 7.0 becomes 7, so that it joins with other tables' ids."""
    is_id = role != "product_id" and role.endswith(("id", "_number"))
    return whole(as_text(cells)) if is_id else as_text(cells)


def find_columns(columns: Iterable[str], names: Sequence[str]) -> list[str]:
    """The columns that go by any of these names, in the order of the names."""
    folded = [fold(name) for name in names]
    return sorted((c for c in columns if fold(c) in folded), key=lambda c: folded.index(fold(c)))


def source_name(source: Source) -> str:
    if isinstance(source, pd.DataFrame):
        return "table"
    return "standard input" if os.fspath(source) == STDIN else public_name(os.fspath(source))


def listed(columns: Iterable[str]) -> str:
    return ", ".join(name[:_NAME_CHARACTERS] for name in list(columns)[:_NAMES_LISTED])


def _chunks(
    source: Source, judge: Judge, reading: Reading, on_damage: OnDamage, needs_header: bool
) -> Iterator[tuple[str, pd.DataFrame]]:
    """At least one chunk, though it may have no rows. Each comes with its sheet."""
    report = reading_report.get()
    if isinstance(source, pd.DataFrame):
        yield from (("", chunk) for chunk in _sliced(source, report))
        return
    with open_file(source) as file, unpack(file, source, reading.encoding) as opened:
        if not (magic := opened.stream.read(len(_PARQUET_MAGIC))):
            raise InputError(_EMPTY)
        if opened.suffix in (".xls", ".ods", ".numbers"):
            raise InputError("this kind of workbook is not supported. Save it as .xlsx or CSV.")
        if magic == _PARQUET_MAGIC or opened.suffix == ".parquet":
            yield from (("", chunk) for chunk in _parquet(opened, report))
            return
        if magic == _ZIP_MAGIC or opened.suffix == ".xlsx":
            grids = read_workbook(opened, judge, needs_header)
        else:
            if holds_records(opened):
                scanning, report = split(report, _JSON_EFFORT)
                grid = read_records(opened, judge, on_damage, lambda: scanning(share_read(file)))
                scanning(1)
            else:
                grid = read_delimited(opened, judge, on_damage, needs_header)
            grids = [_decodable(grid, opened, on_damage)]
            if not opened.encoding.lower().startswith(("utf", "ascii")):
                log.info("%s is read as %s text.", source_name(source), opened.encoding)
        if not any(grid.header for grid in grids):
            raise InputError(_EMPTY)
        for grid in grids:
            for chunk in _framed(grid, on_damage):
                yield grid.sheet, chunk
                report(share_read(file))


def _sliced(table: pd.DataFrame, report: Report) -> Iterator[pd.DataFrame]:
    numbered = table.set_axis(pd.RangeIndex(1, len(table) + 1))
    starts = range(0, max(len(table), 1), CHUNK_ROWS)
    for done, start in enumerate(starts, 1):
        yield numbered.iloc[start : start + CHUNK_ROWS]
        report(done / len(starts))


def _decodable(grid: Grid, opened: Opened, on_damage: OnDamage) -> Grid:
    """Without the rows that hold bytes which aren't text."""
    problem = f"has bytes that aren't {opened.encoding.upper().removesuffix('-SIG')} text."
    if damaged := [name for name in map(str, grid.header) if UNDECODABLE in name]:
        shown = damaged[0].replace(UNDECODABLE, "?")[:60]
        raise InputError("the column name {!r} {}", shown, problem)

    def rows() -> Iterator[Row]:
        for line, cells in grid.rows:
            if opened.damaged and UNDECODABLE in json.dumps(cells, ensure_ascii=False, default=str):
                on_damage(line, problem)
            else:
                yield line, cells

    return replace(grid, rows=rows())


def _parquet(opened: Opened, report: Report) -> Iterator[pd.DataFrame]:
    file = pq.ParquetFile(opened.stream, buffer_size=_PARQUET_BUFFER, pre_buffer=False)
    batches = file.iter_batches(CHUNK_ROWS, use_threads=False)
    done, total = 0, file.metadata.num_rows
    for batch in batches if total else [file.schema_arrow.empty_table()]:
        chunk = batch.to_pandas(ignore_metadata=True, integer_object_nulls=True)
        yield chunk.set_axis(pd.RangeIndex(done + 1, done + 1 + len(chunk)))
        done += len(chunk)
        report(done / max(total, 1))


def _framed(grid: Grid, on_damage: OnDamage) -> Iterator[pd.DataFrame]:
    def frame(rows: list[Row]) -> pd.DataFrame:
        lines = pd.Index([line for line, _ in rows], dtype="int64")
        return pd.DataFrame([cells for _, cells in rows], lines, list(grid.header), dtype=object)

    if len(grid.header) > COLUMNS:
        raise InputError(f"it has over {COLUMNS:,} columns.")
    framed = False
    for chunk in grid.chunks:
        framed = True
        yield chunk.set_axis(list(grid.header), axis=1)
    rows: list[Row] = []
    size = 0
    for row in checked(grid, on_damage):
        if len(rows) == CHUNK_ROWS or size > CHUNK_CHARACTERS:
            yield frame(rows)
            rows, size = [], 0
        rows.append(row)
        size += sum([len(cell) for cell in row[1] if isinstance(cell, str)])
    if rows or not framed:
        yield frame(rows)


def _distinct(header: Iterable[Any]) -> list[str]:
    """Column names as text. A repeated one gains an underscore, and so still folds the same."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = ("" if pd.isna(cell) else str(cell).strip()) or by_position(position)
        while name in names:
            name += "_"
        names[name] = None
    return list(names)
