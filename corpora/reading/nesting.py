"""Nested records: which level holds the rows, and inner objects as columns with dotted names."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import pandas as pd
from more_itertools import collapse

from corpora.errors import InputError
from corpora.reading.grids import Fit, Judge

Record = dict[Any, Any]
KeyPath = tuple[Any, ...]

OUTER = "outer."  # before the name of a field of an object around the rows
SAMPLE = 200  # records of each level, in the search for the rows
MOST_KEYS = 200  # an object with more is a map of values, and has no fields
_LISTS_NAMED = 10  # in the message that a file has several
_LISTS_OF_TEXTS = ("reviews", "comments", "texts")


class _Merit(NamedTuple):
    """How well a level suits as the rows. The earlier fields decide."""

    text_fit: Fit  # of the names of its fields that hold text
    fit: Fit  # of all its fields' names
    has_several_rows: bool
    shallowness: int  # minus its depth


def find_rows(documents: Sequence[Record], judge: Judge) -> KeyPath:
    """The keys that lead to the level whose fields fit best. Of equals, the outermost list wins."""

    def merit(path: KeyPath) -> _Merit:
        found = (row for document in documents for row in rows_at(document, path))
        rows = list(islice(found, SAMPLE))
        fields = {field for row in rows for field in _leaves(row) if not field[0].startswith(OUTER)}
        texts = [name for name, is_text in fields if is_text]
        return _Merit(judge(texts), judge([name for name, _ in fields]), len(rows) > 1, -len(path))

    paths = (path for document in documents for one in _each(document) for path in _paths(one))
    merits = {path: merit(path) for path in islice(dict.fromkeys([(), *paths]), MOST_KEYS)}
    best = max(merits.values())
    equal = [
        path
        for path, own in merits.items()
        if own.text_fit == best.text_fit and own.shallowness == best.shallowness
    ]
    if len(equal) == 1 or best.text_fit < Fit.FULLY:
        return max(merits, key=merits.__getitem__)
    if len(named := [path for path in equal if judge([str(path[-1])]) == Fit.FULLY]) == 1:
        return named[0]
    lists = ", ".join(".".join(map(str, path)) for path in equal[:_LISTS_NAMED])
    raise InputError(f"it holds several lists of rows: {lists}. Save each as a file of its own.")


def rows_at(document: Record, path: KeyPath) -> Iterator[Record]:
    for record in _each(document):
        yield from _descend(record, path, {})


def flattened(table: pd.DataFrame) -> pd.DataFrame:
    """With a column for each field of the objects in its cells: `author.name`."""
    for name in table.columns[table.dtypes == "object"]:
        cells = table[name]
        if pd.api.types.infer_dtype(cells) not in ("mixed", "mixed-integer"):
            continue
        objects = [cell if isinstance(cell, dict) else {} for cell in cells]
        if not (nested := cells.map(lambda cell: isinstance(cell, dict))).any():
            continue
        table = table.assign(**{name: cells.mask(nested, None)})
        if len({key for one in objects for key in one}) <= MOST_KEYS:
            inner = flattened(
                pd.DataFrame(objects, table.index, dtype=object).add_prefix(f"{name}.")
            )
            table = table.assign(**{key: inner[key] for key in inner if key not in table})
        if table[name].isna().all():
            table = table.drop(columns=name)
    return table


def _each(document: Record) -> list[Record]:
    """The records that a whole document holds by id or by column, or else the document itself."""
    return _items("", document) or [document]


def _items(key: Any, value: Any) -> list[Record]:
    """The records that a value holds as a list, by their ids, or column by column."""
    if isinstance(value, list | tuple):
        if str(key).lower().endswith(_LISTS_OF_TEXTS):
            value = [{"text": item} if isinstance(item, str) else item for item in value]
        return [item for item in collapse(value, dict, levels=1) if isinstance(item, dict)]
    if not isinstance(value, dict) or not isinstance(next(iter(value.values()), 0), dict | list):
        return []
    inner = list(value.values())
    if not all(isinstance(one, type(inner[0])) for one in inner):
        return []
    if all(map(_is_id, value)):
        if isinstance(inner[0], dict):
            return [{"id": number} | one for number, one in value.items()]
        return [{"key": number, "reviews": one} for number, one in value.items()]
    # A DataFrame's `to_json` and `to_dict` write columns.
    columns = [one if isinstance(one, dict) else dict(enumerate(one)) for one in inner]
    same = all(one.keys() == columns[0].keys() for one in columns) and all(map(_is_id, columns[0]))
    if same and any(isinstance(cell, str) for one in columns for cell in one.values()):
        return [dict(zip(value, (one[row] for one in columns), strict=True)) for row in columns[0]]
    return []


def _is_id(key: Any) -> bool:
    return any(map(str.isdigit, str(key)))


def _paths(record: Record) -> Iterator[KeyPath]:
    for key, value in record.items():
        if "repl" in str(key).lower():  # replies have text too, and are never the rows
            continue
        if items := _items(key, value):
            yield (key,)
        for inner in items[:SAMPLE] or [value]:
            if isinstance(inner, dict):
                yield from ((key, *path) for path in _paths(inner))


def _descend(record: Record, path: KeyPath, around: Record) -> Iterator[Record]:
    """The records at the end of the path, each with the fields of the objects `around` it."""
    if not path:
        yield record | around if around else record
        return
    key, value = path[0], record.get(path[0])
    fields = ((name, one) for name, one in record.items() if name != key)
    around = around | {f"{OUTER}{name}": one for name, one in fields if not _items(name, one)}
    for inner in _items(key, value) or ([value] if value and isinstance(value, dict) else []):
        yield from _descend(inner, path[1:], around)


def _leaves(record: Record, prefix: str = "") -> Iterator[tuple[str, bool]]:
    """Each field's dotted name, and whether it holds text."""
    for key, value in islice(record.items(), MOST_KEYS):
        if _items(key, value):
            continue
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", isinstance(value, str)
