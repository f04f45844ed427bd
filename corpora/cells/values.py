"""Cells as text and as numbers. What cannot be read is refused by its line."""

import json
import re
from typing import Any
from urllib.parse import unquote

import numpy as np
import pandas as pd

from corpora.errors import InputError
from corpora.messages import Message

MISSING = ("", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "-", "?", "\\n")
# Play Console's links hold `reviewId=...`. Some old ones end in `#ReviewPlace:id=...` instead.
LINKED_ID = r"(?i)https?://.*(?:[?&#]review_?id=([^&#]+).*|#ReviewPlace:id=([^&]+))$"
SHOWN_CHARACTERS = 60  # of a bad cell, in a message
YES = ("true", "t", "yes", "y")
NO = ("false", "f", "no", "n")
_BINARY = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffd]")
_GROUPED = r"[-+]?[1-9]\d{0,2}(?:%s\d{3})+"


def as_text(cells: pd.Series, trim: bool = True) -> pd.Series:
    """Trimmed text, "" for an empty cell. A whole number is written without its ".0"."""
    if pd.api.types.infer_dtype(cells) != "string" and cells.dtype.kind not in "iu":
        cells = cells.astype(object).map(_spell, na_action="ignore")
    try:
        text = cells.astype("str")
    except UnicodeError:  # JSON can hold half of an emoji, which is not Unicode
        text = cells.str.encode("utf-8", "replace").str.decode("utf-8").astype("str")
    text = text.fillna("")
    return text.str.strip(" \t\r\n\0\xa0\ufeff\u200b") if trim else text


def refuse(
    table: pd.DataFrame,
    column: str,
    bad: pd.Series,
    problem: Message | str,
    error: type[InputError] = InputError,
) -> None:
    """Raise an error that names the first bad cell, if there is one."""
    if bad.any():
        at = int(np.argmax(bad.to_numpy()))
        value = str(table[column].iloc[at])[:SHOWN_CHARACTERS]
        source = table.attrs.get("source", "table")
        name = table.attrs.get("columns", {}).get(column, column)  # as the file calls it
        raise error("{}, line {}: {} {!r} {}", source, table.index[at], name, value, problem)


def numbers(table: pd.DataFrame, column: str, *, counts: bool = False) -> pd.Series:
    """A column as floats, NaN where empty. `counts` are whole, so 1,234 and 1.234 are thousands."""
    text = as_text(table[column])
    values = parse_numbers(text, counts=counts)
    refuse(table, column, values.isna() & ~is_missing(text), "is not a number.")
    if counts:
        refuse(table, column, values < 0, "is negative.")
    return values


def parse_numbers(text: pd.Series, *, counts: bool = False) -> pd.Series:
    codes, distinct = text.factorize()
    spelled = pd.Series(distinct, dtype="str").str.normalize("NFKC").str.replace("−", "-")
    spelled = spelled.str.replace(r"(\d)[ '’](\d{3})", r"\1\2", regex=True)
    by_commas = spelled.str.fullmatch(_GROUPED % "," + r"\.\d+")
    by_points = spelled.str.fullmatch(_GROUPED % r"\." + r",\d+")
    if counts:
        by_commas |= spelled.str.fullmatch(_GROUPED % ",")
        by_points |= spelled.str.fullmatch(_GROUPED % r"\.")
    spelled = spelled.mask(by_commas, spelled.str.replace(",", ""))
    spelled = spelled.mask(by_points, spelled.str.replace(".", ""))
    values = pd.to_numeric(spelled.str.replace(",", "."), errors="coerce").to_numpy(float)
    return pd.Series(np.where(np.isfinite(values), values, np.nan)[codes], text.index)


def flags(table: pd.DataFrame, column: str) -> pd.Series:
    """A yes-or-no column as 1.0, 0.0 or NaN."""
    text = as_text(table[column]).str.lower()
    words = dict.fromkeys(YES, 1) | dict.fromkeys(NO, 0)
    values = parse_numbers(text).fillna(text.map(words).astype(float))
    refuse(table, column, ~values.isin([0, 1]) & ~is_missing(text), "is neither 1 nor 0.")
    return values


def whole(ids: pd.Series) -> pd.Series:
    """Numbered ids that pandas or a spreadsheet has written as 12.0, so that they still join."""
    return ids.str.replace(r"^(\d+)[.,]00?$", r"\1", regex=True)


def linked_ids(cells: pd.Series) -> pd.Series:
    """The review's id in place of a link that holds it, since the rest of a link can change."""
    if not (linked := cells.str.match(LINKED_ID)).any():
        return cells
    ids = cells[linked].str.replace(LINKED_ID, r"\1\2", regex=True)
    escaped = ids.str.contains("%", regex=False)
    return cells.mask(linked, ids.mask(escaped, ids[escaped].map(unquote)))


def as_id(given: object) -> str:
    """An id in a query, as the readers spell it."""
    return re.sub(r"^(\d+)\.00?$", r"\1", str(given).strip())


def fold(name: object) -> str:
    """A column or file name without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, str(name).casefold()))


def is_missing(text: pd.Series) -> pd.Series:
    return text.str.lower().isin(MISSING)


def _spell(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, list | tuple | dict | np.ndarray):
        return json.dumps(cell, ensure_ascii=False, default=plain)
    return _from_bytes(cell) if isinstance(cell, bytes) else str(cell)


def _from_bytes(cell: bytes) -> str:
    """Text if it is, and otherwise hexadecimal, so that two binary ids stay two."""
    text = cell.decode(errors="replace")
    return cell.hex() if _BINARY.search(text) else text


def plain(value: Any) -> Any:
    """What JSON can hold of a value that it has no type for."""
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else _spell(value)
