"""The roles of columns that have no names, told by what they hold."""

from collections.abc import Collection

import pandas as pd

from corpora.cells.dates import UNIX_UNITS, could_be_dates
from corpora.cells.values import as_text, is_missing, parse_numbers
from corpora.layouts.event_names import meaning_of

MOST = 0.8  # of a column's filled cells, for it to be of their kind
UNIX_TIMES = 7e8, 2.2e9  # seconds, from 1992 to 2039. Few ids lie only in that range.
HIGHEST_RATING = 10  # larger numbers are counts or ids
SKEWED = 4  # times the median, which the largest count passes. The largest id is about twice it.


def roles_in_log(table: pd.DataFrame, taken: Collection[str]) -> dict[str, str]:
    """The time may stand anywhere. Of the rest, the user comes first and then the item.

    The roles that are `taken` already have their columns, which `table` lacks.
    """
    columns = _filled(table)
    found = {}
    ids = [role for role in ("user_id", "item_id") if role not in taken]
    times = [name for name, cells in columns.items() if _are_times(cells)]
    if times and len(columns) > len(ids):
        found["time"] = times[-1]
    rest = [name for name in columns if name not in found.values()]
    if len(rest) < len(ids) or (not taken and _is_a_list(columns[rest[0]], columns[rest[1]])):
        return {}
    found |= dict(zip(ids, rest, strict=False))
    for name in rest[len(ids) :]:
        if role := _feedback_role(columns[name]):
            found.setdefault(role, name)
    return {role: name for role, name in found.items() if role not in taken}


def roles_in_list(table: pd.DataFrame, taken: Collection[str]) -> dict[str, str]:
    """An id, then a name, and a category if a later column of words repeats itself."""
    columns = _filled(table)
    found = dict(zip(["item_id"], columns, strict=False))
    for name, cells in list(columns.items())[1:]:
        if _are_words(cells) and ("name" not in found or not cells.is_unique):
            found.setdefault("category" if "name" in found else "name", name)
    return {role: name for role, name in found.items() if role not in taken}


def _filled(table: pd.DataFrame) -> dict[str, pd.Series]:
    """The filled cells of each column that has some."""
    texts = {name: as_text(table[name]) for name in table}
    return {name: own for name, text in texts.items() if len(own := text[~is_missing(text)])}


def _is_a_list(first: pd.Series, second: pd.Series) -> bool:
    """Ids that never repeat, beside titles."""
    return first.is_unique and second.str.contains(" ").mean() > MOST


def _are_times(cells: pd.Series) -> bool:
    numbers = parse_numbers(cells, counts=True)
    if numbers.isna().all():
        return bool(could_be_dates(cells).mean() > MOST)
    return any((numbers / unit).between(*UNIX_TIMES).mean() > MOST for unit in UNIX_UNITS)


def _are_words(cells: pd.Series) -> bool:
    worded = cells.str.contains(r"\pL") & ~cells.str.contains("://")
    return bool(worded.mean() > MOST) and not _are_times(cells)


def _feedback_role(cells: pd.Series) -> str | None:
    numbers = parse_numbers(cells)
    if numbers.isna().any():
        known = {name: meaning_of(name) is not None for name in cells.unique()}
        return "event" if cells.map(known).mean() > MOST else None
    low, middle, high = numbers.quantile([0, 0.5, 1])
    if low == middle == 1 < high:  # most counts are 1, and most ratings aren't
        return "quantity"
    if numbers.abs().max() <= HIGHEST_RATING:
        return "rating" if high > 0 else None
    return "quantity" if high > SKEWED * middle else None
