"""Rows of cells under a header: delimited text and workbooks."""

import csv
import logging
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from more_itertools import peekable

from corpora.errors import InputError
from corpora.limits import COLUMNS, LINE_CHARACTERS, WORKBOOK_BYTES
from corpora.reading.sources import Opened, fold

HEADER_SEARCH = 50  # rows in which a header may stand, below titles and export details
_ONE_COLUMN = "\x1f"  # a separator that text doesn't hold
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_UNCLOSED = re.compile(r'"(?:[^"]|"")*+')

log = logging.getLogger(__name__)

Row = tuple[int, Sequence[Any]]


@dataclass(frozen=True)
class Grid:
    """A header, and the rows below it with their line numbers."""

    header: Sequence[Any]
    rows: Iterator[Row]


def read_delimited(opened: Opened, known: frozenset[str]) -> Grid:
    """Separated values or, where a plain text file has no header, one `text` a line."""
    top = [line[:100_000] for line in islice(opened.lines(), HEADER_SEARCH)]
    separators = [_separator(line) for line in top]
    cells = [
        next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        for line, separator in zip(top, separators, strict=True)
    ]
    # Once a header has been followed by a value of several lines, lines are no longer rows.
    unclosed = (n for n, line in enumerate(top) if line.count('"') % 2)
    end = next((n for n in unclosed if _find_header(cells[:n], known)[1]), len(top))
    at, named = _find_header(cells[:end], known)
    lines = opened.lines()
    if opened.suffix not in (".csv", ".tsv") and not (top and _is_table(cells, at, named)):
        return Grid(["text"], ((n, [line.rstrip("\n")]) for n, line in enumerate(lines, 1)))
    if not top:
        return Grid([], iter(()))
    if skipped := sum(map(any, cells[:at])):
        log.info("Lines above the header, skipped: %d.", skipped)
    csv.field_size_limit(max(csv.field_size_limit(), LINE_CHARACTERS))
    body = islice(lines, at + 1, None)
    if separators[at] == "\t":
        rows = _tab_rows(body, at + 2, len(cells[at]))
    else:
        rows = _quoted_rows(body, at + 2, separators[at])
    return Grid(cells[at], rows)


def read_workbook(opened: Opened, known: frozenset[str]) -> Iterator[Grid]:
    """The sheets with the most recognised columns, and any others that have the same columns."""
    from openpyxl import load_workbook

    unpacked = sum(member.file_size for member in zipfile.ZipFile(opened.stream).infolist())
    if unpacked > WORKBOOK_BYTES:
        raise InputError(f"it unpacks to over {WORKBOOK_BYTES:,} bytes. Save it as CSV.")
    sheets = []
    for sheet in load_workbook(opened.stream, read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()  # some writers state a wrong size, which would cut rows off
        rows = enumerate(sheet.iter_rows(values_only=True), 1)
        top = list(islice(rows, HEADER_SEARCH))
        if top:
            at, named = _find_header([cells for _, cells in top], known)
            sheets.append((named, top[at][1], chain(top[at + 1 :], rows), sheet.title))
    best = max(sheets, key=lambda sheet: sheet[0], default=None)
    for named, header, body, title in sheets:
        if best and named == best[0] and (named or header == best[1]):
            yield Grid(header, _padded(body, len(header)))
        else:
            log.warning("The sheet %r is not read, because its columns differ.", title)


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


def _padded(rows: Iterable[Row], width: int) -> Iterator[Row]:
    return ((line, [*cells[:width], *[None] * (width - len(cells))]) for line, cells in rows)


def _separator(line: str) -> str:
    # One line at a time: over a whole sample, the prose in reviews misleads the sniffer.
    try:
        return csv.Sniffer().sniff(re.sub(r'"[^"]*"| ', "x", line[:2_000]), ",;\t|").delimiter
    except csv.Error:
        return _ONE_COLUMN


def _find_header(rows: Sequence[Sequence[Any]], known: frozenset[str]) -> tuple[int, int]:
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


def _is_table(cells: Sequence[Sequence[str]], at: int, named: int) -> bool:
    """Whether a text file's likeliest header is one, and not a review: "Good, recommended"."""
    below = [len(row) for row in cells[at + 1 :] if row]
    aligned = len(cells[at]) > 1 and below.count(len(cells[at])) > len(below) / 2
    titled = any(map(any, cells[:at]))
    return named > titled and (aligned or (named == len(cells[at]) and not titled))


def _quoted_rows(lines: Iterable[str], first: int, separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = first
    try:
        for cells in reader:
            yield line, cells
            line = first + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"line {line} has a quoted value that doesn't end properly ({error}). "
            "Is the file cut short?"
        ) from error


def _tab_rows(source: Iterable[str], first: int, width: int) -> Iterator[Row]:
    """Tab-separated rows. Spreadsheets quote them; Amazon doesn't, and leaves stray quotes."""
    lines = peekable(enumerate(source, first))
    for number, line in lines:
        cells = line.rstrip("\n").split("\t")
        if '"' not in line:
            yield number, cells
            continue
        following = lines.peek((0, ""))[1]
        if following == "\n":
            following = next((text for _, text in lines[:20] if text != "\n"), "")
        row_ends = following.count("\t") == width - 1 or (not following and line.endswith("\n"))
        if len(cells) == width and (row_ends or not _UNCLOSED.fullmatch(cells[-1])):
            yield number, [_unquoted(cell) for cell in cells]
        else:
            yield next(_quoted_rows(chain([line], (text for _, text in lines)), number, "\t"))


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell
