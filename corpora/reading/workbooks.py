"""Excel workbooks."""

import io
import logging
import re
import shutil
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any

from corpora.errors import InputError
from corpora.limits import WORKBOOK_BYTES
from corpora.reading.grids import Grid, Judge, Row
from corpora.reading.headers import HEADER_SEARCH, find_header, lacks_header, unnamed
from corpora.reading.sources import Opened

_BESIDE_THE_DATA = re.compile(r"(?i)\breplies\b|^(?:summary|overview|notes|readme)$")

log = logging.getLogger(__name__)


def read_workbook(opened: Opened, judge: Judge, needs_header: bool = True) -> list[Grid]:
    """The sheets whose headers fit best or, if none does, those that are like the first."""
    unpacked = sum(member.file_size for member in zipfile.ZipFile(opened.stream).infolist())
    if unpacked > WORKBOOK_BYTES:
        raise InputError(f"it unpacks to over {WORKBOOK_BYTES:,} bytes. Save it as CSV.")
    sheets = []
    for sheet in _load(opened.stream).worksheets:
        sheet.reset_dimensions()  # some writers state a wrong size, which would cut rows off
        rows = _rows(sheet)
        if top := list(islice(rows, HEADER_SEARCH)):
            at, fit = find_header([cells for _, cells in top], judge)
            header, below = top[at][1], top[at + 1 :]
            if not (needs_header or fit) and lacks_header([cells for _, cells in top[at:]]):
                header, below = unnamed(len(header)), top[at:]
            body = _padded(chain(below, rows), len(header))
            sheets.append((fit, Grid(header, body, sheet.title)))
    if not sheets:
        return []
    best_fit, best = max(sheets, key=lambda sheet: (sheet[0], not _is_aside(sheet[1])))
    grids = []
    for fit, grid in sheets:
        alike = fit == best_fit and (fit or grid.header == best.header)
        if grid is best or (alike and not _is_aside(grid)):
            grids.append(grid)
        else:
            log.warning("The sheet %r is not read, because of its columns or name.", grid.sheet)
    return grids if len(grids) > 1 else [Grid(best.header, best.rows)]  # one sheet needs no title


def _is_aside(grid: Grid) -> bool:
    return bool(_BESIDE_THE_DATA.search(grid.sheet))


def _load(stream: IO[bytes]) -> Any:
    from openpyxl import load_workbook

    # openpyxl refuses styles that Excel accepts. Without them, dates come as a spreadsheet's days.
    for prepare in (lambda same: same, _without_styles):
        try:
            with warnings.catch_warnings(action="ignore"):
                return load_workbook(prepare(stream), read_only=True, data_only=True)
        except (TypeError, ValueError, LookupError, AttributeError):
            continue
    raise InputError("it is not an Excel workbook, or is damaged. Save it again, or as CSV.")


def _without_styles(stream: IO[bytes]) -> IO[bytes]:
    old, content = zipfile.ZipFile(stream), io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in set(old.namelist()) - {"xl/styles.xml"}:
            with old.open(name) as source, new.open(name, "w") as target:
                shutil.copyfileobj(source, target)
    return content


def _rows(sheet: Any) -> Iterator[Row]:
    try:
        yield from enumerate(sheet.iter_rows(values_only=True), 1)
    except (TypeError, ValueError, LookupError) as error:
        raise InputError(f"the sheet {sheet.title!r} is damaged ({error}).") from error


def _padded(rows: Iterable[Row], width: int) -> Iterator[Row]:
    return ((line, [*cells[:width], *[None] * (width - len(cells))]) for line, cells in rows)
