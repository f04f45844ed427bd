"""Delimited text: CSV, TSV, and one review a line."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from more_itertools import peekable

from corpora.errors import InputError
from corpora.limits import LINE_CHARACTERS
from corpora.reading.grids import HEADER_SEARCH, Grid, Row, find_header
from corpora.reading.sources import Opened

_ONE_COLUMN = "\x1f"  # a separator that text doesn't hold
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_UNCLOSED = re.compile(r'"(?:[^"]|"")*+')

log = logging.getLogger(__name__)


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
    end = next((n for n in unclosed if find_header(cells[:n], known)[1]), len(top))
    at, named = find_header(cells[:end], known)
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


def _separator(line: str) -> str:
    # One line at a time: over a whole sample, the prose in reviews misleads the sniffer.
    try:
        return csv.Sniffer().sniff(re.sub(r'"[^"]*"| ', "x", line[:2_000]), ",;\t|").delimiter
    except csv.Error:
        return _ONE_COLUMN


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
