"""Rows of cells under a header, as delimited text, workbooks and JSON all give them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import pandas as pd

from corpora.errors import DamagedRow

CHUNK_ROWS = 10_000  # enough to spread pandas' cost per call, and few enough to bound the memory
CHUNK_CHARACTERS = 16_000_000  # ends a chunk of very long rows sooner


class Fit(IntEnum):
    """How well some names suit as the header of the table that a caller wants."""

    NONE = 0
    PARTLY = 1
    FULLY = 2


Row = tuple[int, Sequence[Any]]  # a line's number, and its cells
Judge = Callable[[Sequence[str]], Fit]
# It takes a line and its problem. If it returns, the row is left out.
OnDamage = Callable[[int, str], None]


@dataclass(frozen=True)
class Grid:
    """A header, and the rows below it with their line numbers."""

    header: Sequence[Any]
    rows: Iterator[Row]
    sheet: str = ""  # its title, where several sheets of a workbook are read
    chunks: Iterable[pd.DataFrame] = ()  # the rows before `rows`, where a library could frame them


def stop(line: int, problem: str) -> None:
    """The `OnDamage` that refuses the file."""
    raise DamagedRow(f"line {line} {problem}")


def checked(grid: Grid, on_damage: OnDamage) -> Iterator[Row]:
    """A grid's rows without the blank ones, each as wide as its header."""
    width = len(grid.header)
    needed = span(grid.header)
    for line, cells in grid.rows:
        if not any(map(filled, cells)):
            continue
        if len(cells) == width:
            yield line, cells
        elif len(cells) >= needed and not any(map(filled, cells[width:])):
            yield line, [*cells, *[""] * width][:width]
        else:
            on_damage(
                line,
                f"has {len(cells)} fields where the header has {width}. "
                "Is the file cut short, or a separator in a value not quoted?",
            )


def span(cells: Sequence[Any]) -> int:
    """A row's width, without the empty cells at its end."""
    return max((at + 1 for at, cell in enumerate(cells) if filled(cell)), default=0)


def filled(cell: Any) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None
