"""Data out: text that stays text in a terminal or a spreadsheet, and files written whole."""

import csv
import io
import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.csv import WriteOptions, write_csv

from corpora.cells.values import as_text, plain
from corpora.errors import InputError
from corpora.messages import Parameter
from corpora.reading.locations import StrPath

# Control characters, and those that reorder the text around them.
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")
_FORMULA = r"^(?:[\s\pZ\v\x1c-\x1f\x85]*[=+\-@＝＋－＠]|[\t\r])"  # for Arrow's engine
_NUMBER = r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?"


def printable(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def to_csv(table: pd.DataFrame, header: bool = True) -> str:
    """A cell that a spreadsheet would run as a formula gains a leading apostrophe."""
    columns = [
        pa.array(
            _inert(as_text(cells, trim=False)) if cells.dtype.kind in "Om" else cells,
            from_pandas=True,
        )
        for _, cells in table.items()
    ]
    rows = _rows(pa.table(columns, list(map(str, table.columns))))
    if not header:
        return rows
    csv.writer(names := io.StringIO()).writerow(
        _inert(pd.Series(table.columns, dtype="str")).fillna("")
    )
    return f"{names.getvalue()[:-2]}\n{rows}"


def to_json(table: pd.DataFrame) -> str:
    """An array of objects, with null for what is missing."""
    table = table.copy()
    for name in table.columns[table.dtypes == "object"]:
        table[name] = pd.Series(list(map(_encodable, table[name])), table.index, object)
    return table.to_json(
        orient="records", date_format="iso", double_precision=12, default_handler=plain
    )


def check_output(path: StrPath, inputs: Iterable[Path]) -> None:
    """Refuse, before any work is done, a path that can't be written or is one of the inputs."""
    target = Path(path).resolve()
    if target.is_dir() or not target.parent.is_dir():
        raise InputError(f"Cannot write {os.fspath(path)}: give a file in a folder that exists.")
    for source in inputs:
        if target == source.resolve() or (
            target.exists() and source.exists() and target.samefile(source)
        ):
            raise InputError(
                "{} is one of the inputs. Give {} another name.", path, Parameter("out")
            )


def write_whole(path: StrPath, text: str) -> None:
    """Whatever happens, the file holds its old content or the new."""
    given = Path(path)
    if given.exists() and not given.is_file():  # a pipe or /dev/null must not be replaced
        given.write_text(text, "utf-8")
        return
    target = given.resolve()
    draft = target.with_name(f".{target.name}.{uuid4().hex}")
    try:
        if target.exists():  # before the text is in it, for the file may be private
            draft.touch(0o600)
        write_synced(draft, text.encode())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_sheet(path: StrPath, table: pd.DataFrame) -> None:
    """As CSV, with the byte-order mark without which Excel misreads UTF-8."""
    if (suffix := Path(path).suffix.lower()) in (".xlsx", ".xls", ".parquet", ".json", ".jsonl"):
        raise InputError("{} writes CSV, so its name can't end in {}.", Parameter("out"), suffix)
    text = to_csv(table)
    write_whole(path, "\ufeff" * (not text.isascii()) + text)


def write_synced(path: Path, content: bytes | pa.Buffer) -> None:
    """On disk when this returns, so that a rename after it never publishes half a file."""
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def sync_folder(path: Path) -> None:
    """Its renames are on disk when this returns, where the system can promise that."""
    with suppress(OSError):  # Windows can't open a folder, and some mounts can't sync one
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _encodable(cell: Any) -> Any:
    """pandas would fail on bytes and on half an emoji, at any depth."""
    if isinstance(cell, dict):
        return {_encodable(key): _encodable(value) for key, value in cell.items()}
    if isinstance(cell, list | tuple | np.ndarray):
        return list(map(_encodable, cell))
    if isinstance(cell, str):
        return cell.encode(errors="replace").decode()
    return plain(cell) if isinstance(cell, bytes) else cell


def _rows(table: pa.Table) -> str:
    """Arrow quotes all text or none, and refuses none if any cell needs it."""
    try:
        return _written(table, quoting="none")
    except pa.ArrowInvalid:
        return _written(table, quoting="needed")


def _written(table: pa.Table, quoting: str) -> str:
    sink = pa.BufferOutputStream()
    write_csv(table, sink, WriteOptions(include_header=False, quoting_style=quoting))
    return str(sink.getvalue(), "utf-8")


def _inert(text: pd.Series) -> pd.Series:
    opens_formula = pc.match_substring_regex(pa.array(text, pa.large_string()), _FORMULA)
    live = np.array(opens_formula.fill_null(False), bool)
    if live.any():
        live[live] = ~text[live].str.fullmatch(f"{_NUMBER}|-")
        text = text.copy()
        text[live] = "'" + text[live]
    return text.mask(text == "")
