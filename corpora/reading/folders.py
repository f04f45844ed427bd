"""A set of named tables: the files of a folder, or DataFrames from Python."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from corpora.cells.values import fold
from corpora.errors import InputError
from corpora.reading.locations import TABLE_SUFFIXES, StrPath, split_name
from corpora.reading.tables import Source

Folder = StrPath | Mapping[str, pd.DataFrame]

SAMPLES = Path(__file__).parents[1] / "samples"


def find_table(folder: Folder, stem: str) -> Source | None:
    """The table of this name, in any format, compression or letter case."""
    wanted = fold(stem)
    if isinstance(folder, Mapping):
        return next((table for name, table in folder.items() if fold(name) == wanted), None)
    if not Path(folder).is_dir():
        raise InputError(f"{os.fspath(folder)} is not a folder.")
    names = {path: split_name(path.name) for path in sorted(Path(folder).iterdir())}
    found = [
        p for p, (name, kind) in names.items() if fold(name) == wanted and kind in TABLE_SUFFIXES
    ]
    if len(found) > 1:
        raise InputError(f"{found[0]} and {found[1].name} could both be meant. Keep one of them.")
    return found[0] if found else None


def table_paths(folder: StrPath, stems: Iterable[str]) -> list[Path]:
    """The files of these tables, and the names that would be mistaken for them."""
    found = [path for stem in stems if isinstance(path := find_table(folder, stem), Path)]
    return found + [path.with_name(split_name(path.name)[0] + ".csv") for path in found]


def require_table(folder: Folder, stem: str) -> Source:
    found = find_table(folder, stem)
    if found is None:
        where = "The set of tables" if isinstance(folder, Mapping) else os.fspath(folder)
        raise InputError(f"{where} has no {stem}.csv.")
    return found
