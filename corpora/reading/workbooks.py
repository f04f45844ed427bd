"""Excel workbooks."""

import logging
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from corpora.errors import InputError
from corpora.limits import WORKBOOK_BYTES
from corpora.reading.grids import HEADER_SEARCH, Grid, Row, find_header
from corpora.reading.sources import Opened

log = logging.getLogger(__name__)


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
            at, named = find_header([cells for _, cells in top], known)
            sheets.append((named, top[at][1], chain(top[at + 1 :], rows), sheet.title))
    best = max(sheets, key=lambda sheet: sheet[0], default=None)
    for named, header, body, title in sheets:
        if best and named == best[0] and (named or header == best[1]):
            yield Grid(header, _padded(body, len(header)))
        else:
            log.warning("The sheet %r is not read, because its columns differ.", title)


def _padded(rows: Iterable[Row], width: int) -> Iterator[Row]:
    return ((line, [*cells[:width], *[None] * (width - len(cells))]) for line, cells in rows)
