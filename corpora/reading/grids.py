"""Rows of cells under a header, as delimited text, workbooks and JSON all give them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from corpora.cells.values import fold
from corpora.errors import InputError
from corpora.limits import COLUMNS

HEADER_SEARCH = 50  # rows in which a header may stand, below titles and export details

Row = tuple[int, Sequence[Any]]


@dataclass(frozen=True)
class Grid:
    """A header, and the rows below it with their line numbers."""

    header: Sequence[Any]
    rows: Iterator[Row]


def find_header(rows: Sequence[Sequence[Any]], known: frozenset[str]) -> tuple[int, int]:
    """The header's position below any title rows, and how many known columns it names."""
    names = [[fold(cell) for cell in row if _filled(cell)] for row in rows]
    named = [len(known.intersection(row)) for row in names]

    def merit(at: int) -> tuple[int, int]:
        return named[at], len(names[at]) if named[at] else min(len(names[at]), 2)

    if not rows:
        return 0, 0
    best = max(range(len(rows)), key=merit)
    # Values such as "review" and "app" can make a row of data look like a better header.
    for at in range(best):
        as_full = len(rows[at]) == len(rows[best]) and len(names[at]) >= max(
            len(names[best]) - 1, 2
        )
        if as_full and names[at + 1] and (named[at] or named[best] == 1):
            return at, named[at]
    return best, named[best]


def checked(grid: Grid) -> Iterator[Row]:
    """A grid's rows without the blank ones, each as wide as its header."""
    width = len(grid.header)
    if width > COLUMNS:
        raise InputError(f"it has over {COLUMNS:,} columns.")
    needed = max((at + 1 for at, name in enumerate(grid.header) if _filled(name)), default=0)
    for line, cells in grid.rows:
        if not any(map(_filled, cells)):
            continue
        if len(cells) != width:
            if len(cells) < needed or any(map(_filled, cells[width:])):
                raise InputError(
                    f"line {line} has {len(cells)} fields where the header has {width}. "
                    "Is the file cut short, or a separator in a value not quoted?"
                )
            cells = [*cells, *[""] * width][:width]
        yield line, cells


def _filled(cell: Any) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None
