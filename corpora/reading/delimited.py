"""Delimited text: CSV, TSV, and one review a line."""

import csv
import logging
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from more_itertools import consume, peekable

from corpora.errors import InputError
from corpora.limits import LINE_CHARACTERS
from corpora.reading.grids import HEADER_SEARCH, Grid, Judge, OnDamage, Row, find_header
from corpora.reading.sources import Opened

Lines: TypeAlias = "peekable[tuple[int, str]]"

_PROBED, _SNIFFED = 100_000, 2_000  # characters of a line, in the search for the header
_MOST_REREAD = 4 * LINE_CHARACTERS  # or a file of broken rows would take quadratic time
_MARKUP = re.compile(r"(?i)\s*<(!doctype|html|\?xml)")
_ONE_COLUMN = "\x1f"  # a separator that text doesn't hold
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_UNCLOSED = re.compile(r'"(?:[^"]|"")*+')

log = logging.getLogger(__name__)


def read_delimited(opened: Opened, judge: Judge, on_damage: OnDamage) -> Grid:
    """Separated values or, where a plain text file has no header, one `text` a line."""
    csv.field_size_limit(max(csv.field_size_limit(), LINE_CHARACTERS))
    top = list(_top_rows([line[:_PROBED] for line in islice(opened.lines(), HEADER_SEARCH)]))
    cells = [row.cells for row in top]
    if top and _MARKUP.match("".join(cells[0])):
        raise InputError("it is a web page or XML, not a table. Export it as CSV or JSON.")
    at, fit = find_header(cells, judge)
    lines = peekable(enumerate(opened.lines(), 1))
    if opened.suffix not in (".csv", ".tsv") and not (fit and _heads_a_table(cells, at)):
        return Grid(["text"], ((number, [line.rstrip("\n")]) for number, line in lines))
    if not top:
        return Grid([], iter(()))
    if skipped := sum(map(any, cells[:at])):
        log.info("Lines above the header, skipped: %d.", skipped)
    header = top[at]
    consume(lines, header.end)
    if header.separator == "\t":
        return Grid(header.cells, _tab_rows(lines, len(header.cells), on_damage))
    return Grid(header.cells, iter(_QuotedRows(lines, header.separator, on_damage)))


class _TopRow(NamedTuple):
    cells: list[str]
    separator: str
    end: int  # its last line


def _top_rows(lines: Sequence[str]) -> Iterator[_TopRow]:
    """Each with its own separator: over a whole sample, the prose in reviews misleads a sniffer."""
    at = 0
    while at < len(lines):
        try:
            shape = re.sub(r'"[^"]*"?| ', "x", lines[at][:_SNIFFED])
            separator = csv.Sniffer().sniff(shape, ",;\t|").delimiter
        except csv.Error:
            separator = _ONE_COLUMN
        reader = csv.reader(lines[at:], delimiter=separator, skipinitialspace=True)
        cells = next(reader)
        at += reader.line_num
        yield _TopRow(cells, separator, at)


def _heads_a_table(rows: Sequence[Sequence[str]], at: int) -> bool:
    """In a text file, a review can read like a header: "Nice, comment, thanks"."""
    if len(rows[at]) == 1:
        return not any(map(any, rows[:at]))
    widths = [len(row) for row in rows[at + 1 :] if row]
    return widths.count(len(rows[at])) >= len(widths) / 2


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
