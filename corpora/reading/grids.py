"""Rows of cells under a header, as delimited text, workbooks and JSON all give them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from corpora.errors import DamagedRow, InputError
from corpora.limits import COLUMNS

HEADER_SEARCH = 50  # rows in which a header may stand, below titles and export details


class Fit(IntEnum):
    """How well some names suit as the header of the table that a caller wants."""

    NONE = 0
    PARTLY = 1
    FULLY = 2


Row = tuple[int, Sequence[Any]]
Judge = Callable[[Sequence[str]], Fit]
# It takes a line and its problem. If it returns, the row is left out.
OnDamage = Callable[[int, str], None]


@dataclass(frozen=True)
class Grid:
    """A header, and the rows below it with their line numbers."""

    header: Sequence[Any]
    rows: Iterator[Row]
    sheet: str = ""  # its title, where several sheets of a workbook are read


def stop(line: int, problem: str) -> None:
    raise DamagedRow(f"line {line} {problem}")


def find_header(rows: Sequence[Sequence[Any]], judge: Judge) -> tuple[int, Fit]:
    """The first row that fits, unless it is as short as a title beside another that does."""
    names = [[str(cell) for cell in row if _filled(cell)] for row in rows]
    fits = list(map(judge, names))
    fullest = max((len(row) for row, fit in zip(names, fits, strict=True) if fit), default=0)
    needed = {Fit.FULLY: fullest // 2 + 1, Fit.PARTLY: fullest, Fit.NONE: COLUMNS if fullest else 2}
    found = ((at, fit) for at, fit in enumerate(fits) if len(names[at]) >= needed[fit])
    return next(found, (0, Fit.NONE))


def checked(grid: Grid, on_damage: OnDamage) -> Iterator[Row]:
    """A grid's rows without the blank ones, each as wide as its header."""
    width = len(grid.header)
    if width > COLUMNS:
        raise InputError(f"it has over {COLUMNS:,} columns.")
    needed = max((at + 1 for at, name in enumerate(grid.header) if _filled(name)), default=0)
    for line, cells in grid.rows:
        if not any(map(_filled, cells)):
            continue
        if len(cells) == width:
            yield line, cells
        elif len(cells) >= needed and not any(map(_filled, cells[width:])):
            yield line, [*cells, *[""] * width][:width]
        else:
            on_damage(
                line,
                f"has {len(cells)} fields where the header has {width}. "
                "Is the file cut short, or a separator in a value not quoted?",
            )


def _filled(cell: Any) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None
