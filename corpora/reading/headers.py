"""Finding the header below an export's titles, without taking a row of data for it."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from corpora.cells.values import MISSING
from corpora.limits import COLUMNS
from corpora.reading.grids import Fit, Judge, filled, span

HEADER_SEARCH = 50  # rows in which a header may stand, below titles and export details
TITLE_LINES = 5  # as wide as the header, that a blank line may set off from it
SENTENCE_WORDS = 5  # a cell with this many is more likely a review than a column's name

_VALUE = re.compile(r"[\W\dTZ]*\d[\W\dTZ]*(?:[AP]M)?")  # a number, a date or a time
_CODE = re.compile(r"(?=.*\d)[\w-]{10,}")  # a hash or a long id
_QUESTION = re.compile("[?？؟]")

Rows = Sequence[Sequence[Any]]


class HeaderEvidence(NamedTuple):
    """How many of a row's cells speak for its being a header, and for its being data."""

    header: int  # words above a column of numbers or dates
    data: int  # cells like those below them: numbers, dates, sentences, or the very same


def find_header(rows: Rows, judge: Judge) -> tuple[int, Fit]:
    """The first row that fits, unless it is as short as a title beside another that does."""
    names = [[str(cell) for cell in row if filled(cell)] for row in rows]
    fits = [judge(row) for row in names]
    fits = [Fit.NONE if fit and _is_data(rows, at) else fit for at, fit in enumerate(fits)]
    fullest = max((len(row) for row, fit in zip(names, fits, strict=True) if fit), default=0)
    # How many names a header needs. A row that doesn't fit has a chance only if no row does.
    needed = {Fit.FULLY: fullest // 2 + 1, Fit.PARTLY: fullest, Fit.NONE: COLUMNS if fullest else 2}
    found = ((at, fit) for at, fit in enumerate(fits) if len(names[at]) >= needed[fit])
    return next(found, (0, Fit.NONE))


def lacks_header(rows: Rows) -> bool:
    """Whether the first row of a table is like those below it."""
    if len(rows) == 1:
        return any(_VALUE.fullmatch(str(cell).strip()) for cell in rows[0])
    found = evidence(rows, 0)
    first, *below = ([_shape(cell) for cell in row] for row in rows)
    has_ids_like_those_below = any(
        "0" in shape and any(row[at : at + 1] == [shape] for row in below)
        for at, shape in enumerate(first)
    )
    return not found.header and (found.data > 0 or has_ids_like_those_below)


def by_position(position: int) -> str:
    """The name of a column that has none, counting from 1."""
    return f"column_{position}"


def unnamed(width: int) -> list[str]:
    return [by_position(at + 1) for at in range(width)]


def evidence(rows: Rows, at: int) -> HeaderEvidence:
    """Compares a row with those below it, column by column."""
    # Exports that were joined repeat their header.
    below = [row for row in rows[at + 1 :] if row != rows[at]]
    header = data = 0
    for column in zip_longest(rows[at], *below):
        own, *others = ("" if cell is None else str(cell).strip() for cell in column)
        others = [cell for cell in others if cell.lower() not in MISSING]
        if own.lower() in MISSING or not others:
            continue
        values = sum(bool(_VALUE.fullmatch(cell)) for cell in others) > len(others) / 2
        sentences = sum(map(_is_sentence, others)) > len(others) / 2
        if own in others or (values and _VALUE.fullmatch(own)) or (sentences and _is_sentence(own)):
            data += 1
        elif values:
            header += 1
    return HeaderEvidence(header, data)


def _is_data(rows: Rows, at: int) -> bool:
    """An answer can be a column's name, such as "Feedback". Then rows as wide stand above it."""
    above = [row for row in rows[:at] if span(row) >= span(rows[at])]
    if not above:
        return False
    if any(found := evidence(rows, at)):
        return found.data >= found.header
    if any(_QUESTION.search(str(cell)) for cell in above[0]):  # a form's header
        return True
    follows_blank_line = not span(rows[at - 1])
    return len(above) > (TITLE_LINES if follows_blank_line else 1)


def _shape(cell: Any) -> str:
    """The same for "u7" and "u12". A long code, such as a hash, has only its length."""
    text = str(cell).strip()
    return "0" * len(text) if _CODE.fullmatch(text) else re.sub(r"\d+", "0", text)


def _is_sentence(cell: str) -> bool:
    return cell.count(" ") + 1 >= SENTENCE_WORDS and not _QUESTION.search(cell)
