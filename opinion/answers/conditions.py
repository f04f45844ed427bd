"""What `where` asks of a column, such as "stars<=2", and how numbers and versions are ordered."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from corpora.cells.values import parse_numbers
from corpora.errors import InputError, check_query
from corpora.messages import Parameter

Value: TypeAlias = str | int | float

ORDERS: Mapping[str, Callable[[Any, Any], Any]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
MOST_DIGITS = 20  # of a number in a text, which is padded to this width so that 10 follows 9
_ENTRY = re.compile(r"(.*?)(<=|>=|!=|<|>|=)(.*)", re.DOTALL)
_WITH_THOUSANDS = r"[-+]?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)"
_NUMBER = re.compile(rf"{_WITH_THOUSANDS}(?:\.\d+)?|[-+]?\.\d+")
_ONE_VERSION = re.compile(r"(?i)v?\d+(?:\.\d+)*(?:[-. ]?(?:alpha|beta|rc|pre|dev)[-.\d]*)?")
_VERSION = re.compile(r"v?(\d{1,20}(?:\.\d{1,20})*)(.*)")
_VERSION_COLUMN = re.compile(r"version|release|build|firmware|(?:^|_)ver$", re.IGNORECASE)
_NEVER_A_NUMBER = r"(?i)v\d|\d{1,2}\.\d{1,2}\.\d"  # as "v2" and "1.4.2" start
_PRERELEASE = re.compile(r"alpha|beta|rc|pre|dev|^[ab]\d")


@dataclass(frozen=True)
class Condition:
    column: str
    relation: str  # "=", "!=" or one of `ORDERS`
    value: str

    def __str__(self) -> str:
        return f"{self.column}{self.relation}{self.value}"

    @property
    def number(self) -> float | None:
        """The value, if it is one number. "1,2" may well mean two."""
        return float(self.value.replace(",", "")) if _NUMBER.fullmatch(self.value) else None


Where: TypeAlias = Mapping[str, Value | Sequence[Value]] | str | Sequence[str | Condition]


def conditions(where: Where | None) -> tuple[Condition, ...]:
    """From entries such as "stars<=2", or from a mapping of columns to the values they equal."""
    if isinstance(where, Mapping):
        return tuple(one for column in where for one in _equalities(column, where[column]))
    entries = [where] if isinstance(where, str) else where or ()
    return tuple(one if isinstance(one, Condition) else _parsed(str(one)) for one in entries)


def malformed(entry: str | Condition) -> InputError:
    template = "{} takes COLUMN=VALUE, or one of !=, <, <=, > and >=, as in stars<=2, not {!r}."
    return InputError(template, Parameter("where"), str(entry))


def holds_versions(column: str, values: pd.Series) -> bool:
    """Only the column's name, or its other values, can tell version 1.10 from the number."""
    return bool(_VERSION_COLUMN.search(column) or values.str.match(_NEVER_A_NUMBER).any())


def as_numbers(values: pd.Series) -> pd.Series:
    """Among whole numbers, 1,200 has a comma for its thousands."""
    numeric = values[values.str.contains(r"\d")]
    return parse_numbers(values, counts=bool(numeric.str.fullmatch(_WITH_THOUSANDS).all()))


def in_order(condition: Condition, values: pd.Series) -> pd.Series:
    """Those of a column's values that are within a bound. An empty one, or a word, never is."""
    limit: object
    if holds_versions(condition.column, values):
        kind = "version"
        keys = values.map(_version_key)
        readable = _ONE_VERSION.fullmatch(condition.value) or (values == condition.value).any()
        limit = _version_key(condition.value) if readable else None
    else:
        kind = "number"
        keys = as_numbers(values)
        limit = condition.number
    unread = values[keys.isna() & values.str.contains(r"\d")]
    if keys.isna().all() or len(unread):
        example = next(filter(None, [*unread, *values]))
        template = "{} needs numbers or versions, and {} has {!r}. Use = or != for it."
        raise InputError(template, Parameter("where", str(condition)), condition.column, example)
    if limit is None:
        raise InputError("{} needs a {} to compare with.", Parameter("where", str(condition)), kind)
    keys = keys.dropna()
    return values[keys.index[[ORDERS[condition.relation](key, limit) for key in keys]]]


def natural_key(value: str) -> tuple[object, ...]:
    """Sorts any text by its words, and then by the number or version that follows them."""
    folded = re.sub(r"^v(?=\d)", "", value.casefold())
    words = re.split(r"\d", folded, maxsplit=1)[0]
    version = _version_key(folded.removeprefix(words)) or ()
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(MOST_DIGITS), folded)
    return words, version, padded, value


def _equalities(column: str, given: Value | Sequence[Value]) -> list[Condition]:
    if not (values := np.atleast_1d(np.array(given, object))).size:
        raise InputError("{} has no value for {!r}.", Parameter("where"), column)
    return [Condition(column, "=", check_query(str(value).strip())) for value in values]


def _parsed(entry: str) -> Condition:
    """Split at the first sign. A value may have signs of its own, as in "age=<18"."""
    if (parts := _ENTRY.fullmatch(check_query(entry))) is None:
        raise malformed(entry)
    column, relation, value = map(str.strip, parts.groups())
    if not column or (relation != "=" and not value):
        raise malformed(entry)
    return Condition(column, relation, value)


def _version_key(version: str) -> tuple[list[int], bool, list[str]] | None:
    """1.10 follows 1.9. 2.0 is 2.0.0 and "2.0 (build 7)", and follows 2.0-beta and 2.0-rc1."""
    if (parts := _VERSION.fullmatch(version.casefold())) is None:
        return None
    numbers = [int(part) for part in re.sub(r"(?:\.0+)+$", "", parts[1]).split(".")]
    stage = re.findall(r"[a-z]+|\d+", parts[2]) if _PRERELEASE.search(parts[2]) else []
    is_final = not stage
    return (
        numbers,
        is_final,
        [part.zfill(MOST_DIGITS) if part.isdigit() else part for part in stage],
    )
