"""Delimited text: CSV, TSV, and one review a line."""

import csv
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from operator import methodcaller
from typing import Any, Self, TypeAlias

import pandas as pd
from more_itertools import consume, peekable

from corpora.errors import InputError
from corpora.limits import LINE_CHARACTERS, REVIEW_CHARACTERS
from corpora.reading.grids import (
    CHUNK_CHARACTERS,
    CHUNK_ROWS,
    Fit,
    Grid,
    Judge,
    OnDamage,
    Row,
    span,
)
from corpora.reading.headers import HEADER_SEARCH, evidence, find_header, lacks_header, unnamed
from corpora.reading.regular_lines import split_regular
from corpora.reading.sources import Opened

Lines: TypeAlias = "peekable[tuple[int, str]]"

_PROBED = 100_000  # characters of a line, in the search for the header, which is never so long
_MOST_REREAD = 4 * LINE_CHARACTERS  # or a file of broken rows would take quadratic time
_MARKUP = re.compile(r"(?i)\s*<(!doctype|html|\?xml)")
_SEPARATORS = "\t;|,"  # of two that serve equally well, the earlier is the rarer in text
_ONE_COLUMN = "\x1f"  # a separator that text doesn't hold
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_UNCLOSED = re.compile(r'"(?:[^"]|"")*+')

log = logging.getLogger(__name__)


def read_delimited(
    opened: Opened, judge: Judge, on_damage: OnDamage, needs_header: bool = True
) -> Grid:
    """Separated values. A plain text file that `needs_header` and has none is one `text` a line."""
    csv.field_size_limit(max(csv.field_size_limit(), LINE_CHARACTERS))
    probe = [line[:_PROBED] for line in islice(opened.lines(), HEADER_SEARCH)]
    if not probe:
        return Grid([], iter(()))
    if _MARKUP.match(probe[0]):
        raise InputError("it is a web page or XML, not a table. Export it as CSV or JSON.")
    lines = opened.lines()
    if not needs_header and (gap := _other_gap(probe)):
        with_tabs = partial(gap.sub, "\t")
        probe, lines = list(map(with_tabs, probe)), map(with_tabs, lines)
    present = [one for one in _SEPARATORS if any(one in line for line in probe)]
    top = max((_split(probe, one, judge) for one in (_ONE_COLUMN, *present)), key=_Top.merit)
    if not needs_header and not top.fit and len(top.header) > 1:
        top = top.without_header() if lacks_header(top.rows[top.at :]) else top
    elif opened.suffix not in (".csv", ".tsv") and not top.is_table():
        return Grid(
            ["text"], ((number, [line.rstrip("\n")]) for number, line in enumerate(lines, 1))
        )
    if skipped := sum(map(any, top.rows[: top.at])):
        log.info("Lines above the header, skipped: %d.", skipped)
    consume(lines, top.end)
    body = _Body(lines, top.end + 1, top.separator, len(top.header))
    return Grid(top.header, body.other_rows(on_damage), chunks=body.regular_chunks())


def _other_gap(probe: Sequence[str]) -> re.Pattern[str] | None:
    """Public logs also put "::" or spaces between their values."""
    filled = [line for line in probe if line.strip()]
    if all("::" in line for line in filled):
        return re.compile("::")
    separated = any(one in line for one in _SEPARATORS for line in probe)
    even = len({len(line.split()) for line in filled}) == 1
    return re.compile(r"(?<=\S) +(?=\S)") if even and not separated else None


@dataclass
class _Body:
    """The lines below the header: in chunks for as long as they are regular, then row by row."""

    lines: Iterator[str]
    number: int  # of the next line
    separator: str
    width: int

    def regular_chunks(self) -> Iterator[pd.DataFrame]:
        while batch := self._next_batch():
            if (chunk := split_regular(batch, self.separator, self.width)) is None:
                self.lines = chain(batch, self.lines)
                return
            yield chunk.set_axis(chunk.index + self.number)
            self.number += len(batch)

    def _next_batch(self) -> list[str]:
        """A chunk's lines, and then any that its last quoted cell goes on over."""
        batch, size = [], 0
        for line in islice(self.lines, CHUNK_ROWS):
            batch.append(line)
            if (size := size + len(line)) > CHUNK_CHARACTERS:
                break
        quotes, limit = sum(map(methodcaller("count", '"'), batch)), size + REVIEW_CHARACTERS
        while quotes % 2 and size < limit and (line := next(self.lines, "")):
            batch.append(line)
            quotes, size = quotes + line.count('"'), size + len(line)
        return batch

    def other_rows(self, on_damage: OnDamage) -> Iterator[Row]:
        lines = peekable(enumerate(self.lines, self.number))
        if self.separator == "\t":
            yield from _tab_rows(lines, self.width, on_damage)
        else:
            yield from _QuotedRows(lines, self.separator, on_damage)


@dataclass(frozen=True)
class _Top:
    """A file's first rows as one separator splits them."""

    separator: str
    rows: Sequence[Sequence[str]]
    at: int  # the header's row
    end: int  # the header's last line
    fit: Fit
    start: int  # the last line above the header

    @property
    def header(self) -> Sequence[str]:
        return self.rows[self.at]

    def without_header(self) -> Self:
        """With the header as a row of data, below names by position."""
        rows = [*self.rows[: self.at], unnamed(len(self.header)), *self.rows[self.at :]]
        return replace(self, rows=rows, end=self.start)

    def merit(self) -> tuple[bool, Fit, bool, int, float]:
        """The right separator makes the rows as wide as the header. Commas in prose don't."""
        splits, even = len(self.header) > 1, self._evenness(self.rows)
        return splits and even > 0.5, self.fit, splits, -self.at, even

    def is_table(self) -> bool:
        """In a text file, a review can read like a header: "Nice, comment, thanks"."""
        if span(self.header) <= 1:
            return bool(self.fit) and not any(map(any, self.rows[: self.at]))
        below = self.rows[self.at + 1 :]
        if self.fit:
            return not any(below) or self._evenness(below) >= 0.5
        # Under names that are unknown, it takes tabs or a column of numbers to show a table.
        found = evidence(self.rows, self.at)
        headed = found.header > found.data or (self.separator == "\t" and not found.data)
        return headed and self._evenness(below) > 0.5

    def _evenness(self, rows: Sequence[Sequence[str]]) -> float:
        """The share of rows that are as wide as the header."""
        least, most = span(self.header), len(self.header)
        even = [len(row) >= least and span(row) <= most for row in rows if row]
        return sum(even) / max(len(even), 1)


def _split(lines: Sequence[str], separator: str, judge: Judge) -> _Top:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, ends = zip(*((cells, reader.line_num) for cells in reader), strict=True)
    at, fit = find_header(rows, judge)
    return _Top(separator, rows, at, ends[at], fit, (0, *ends)[at])


class _QuotedRows:
    """Rows as a spreadsheet quotes them. After a broken one, reading goes on at its second line."""

    def __init__(self, lines: Lines, separator: str, on_damage: OnDamage) -> None:
        self._lines, self._separator, self._on_damage = lines, separator, on_damage
        self._row: list[tuple[int, str]] = []  # the lines of the row that is being read
        self._size = self._reread = 0  # in characters

    def __iter__(self) -> Iterator[Row]:
        while self._lines:
            yield from self.until_broken()

    def until_broken(self) -> Iterator[Row]:
        self._row, self._size = [], 0
        dialect: Any = {"delimiter": self._separator, "skipinitialspace": True, "strict": True}
        try:
            for cells in csv.reader(self._feed(), **dialect):
                yield self._row[0][0], cells
                self._row, self._size = [], 0
        except csv.Error as error:
            problem = f"has a quoted value that doesn't end properly ({error})."
            self._on_damage(self._row[0][0], f"{problem} Is the file cut short?")
            self._reread += self._size
            if self._reread > _MOST_REREAD:
                raise InputError("too many of its quotes are broken. Export it again.") from None
            self._lines.prepend(*self._row[1:])

    def _feed(self) -> Iterator[str]:
        for number, line in self._lines:
            self._row.append((number, line))
            self._size += len(line)
            if self._size > LINE_CHARACTERS:
                raise csv.Error(f"the row passes {LINE_CHARACTERS:,} characters")
            yield line


def _tab_rows(lines: Lines, width: int, on_damage: OnDamage) -> Iterator[Row]:
    """Tab-separated rows. Spreadsheets quote them; Amazon doesn't, and leaves stray quotes."""
    quoted = _QuotedRows(lines, "\t", on_damage)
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
            lines.prepend((number, line))
            yield from islice(quoted.until_broken(), 1)


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell
