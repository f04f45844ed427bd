"""The two tables that teach a model: a codebook, and labels for reviews."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from corpora.cells.values import fold, refuse
from corpora.errors import InputError
from corpora.layouts.layout import Layout
from corpora.limits import ENTRIES, ENTRY_CHARACTERS, NAME_CHARACTERS
from corpora.output import printable
from corpora.reading.sources import Reading
from corpora.reading.tables import Source, find_columns

SEPARATOR = "|"
NONE = "-"  # a label that says that its review has none of the entries

_CODEBOOK = {
    "name": "theme category label topic aspect",
    "description": "definition",
    "examples": "example",
    "parent": "group",
    "side": "",
    "theme_id": "",
}
_LABELS = {
    "review_id": "id response_id respondent_id ticket_id",
    "themes": "theme labels label codes categories",
    "suggested": "",
    "text": "",
    "product_id": "",
}
_SIDES = dict.fromkeys(("complaint", "complaints", "negative"), "complaint")
_SIDES |= dict.fromkeys(("praise", "praises", "positive"), "praise")
_SIDES |= dict.fromkeys(("", "both", "aspect"), "")
_ID = r"[\w.-]{1,30}"
_GUARD = r"^'(?=\s*[=+\-@])"  # which keeps a spreadsheet from running a cell
_DASHES = r"^[–—−]$"  # what a spreadsheet may make of `NONE`


@dataclass(frozen=True)
class CodebookRow:
    """One entry of a codebook. A field is None if the table lacks its column."""

    where: str
    name: str
    side: str | None = None  # "" for an aspect
    description: str | None = None
    examples: tuple[str, ...] | None = None
    parent: str | None = None
    ids: tuple[str, ...] = ()


def read_codebook(source: Source, reading: Reading) -> list[CodebookRow]:
    table = _read(source, _CODEBOOK, ["name"], reading)
    name = table.attrs["source"]
    if not 0 < len(table) <= ENTRIES:
        raise InputError("{} has {:,} entries. A codebook has 1 to {}.", name, len(table), ENTRIES)
    for column in ("name", "parent", "description"):
        table[column] = table[column].map(one_line)
    refuse(table, "name", table["name"].isin(["", NONE]), "is no name.")
    for column in ("name", "parent"):
        refuse(table, column, table[column].str.contains(SEPARATOR, regex=False), "holds a |.")
        too_long = table[column].str.len() > NAME_CHARACTERS
        refuse(table, column, too_long, f"has over {NAME_CHARACTERS} characters.")
    for column in ("description", "examples"):
        too_long = table[column].str.len() > ENTRY_CHARACTERS
        refuse(table, column, too_long, f"has over {ENTRY_CHARACTERS:,} characters.")
    sides = table["side"].map(fold).map(_SIDES)
    refuse(table, "side", sides.isna(), "is not complaint, praise or empty.")
    ids = table["theme_id"].map(lambda cell: parts_of(cell.replace(",", SEPARATOR)))
    malformed = ids.map(lambda own: not all(re.fullmatch(_ID, one) for one in own))
    refuse(table, "theme_id", malformed, "is no id. Leave it empty for a new entry.")
    table = table.assign(side=sides, examples=table["examples"].map(parts_of))
    optional = table.attrs["columns"].keys() & {"side", "description", "examples", "parent"}
    return [
        CodebookRow(
            f"{name}, line {line}", row["name"], ids=own, **{one: row[one] for one in optional}
        )
        for (line, row), own in zip(table.iterrows(), ids, strict=True)
    ]


def read_labels(source: Source, reading: Reading) -> pd.DataFrame:
    """The rows that have an answer, as text, by line. `attrs` has their `source`."""
    table = _read(source, _LABELS, ["review_id", "themes"], reading)
    table["themes"] = table["themes"].str.replace(_DASHES, NONE, regex=True)
    table = table[table["themes"] != ""]
    refuse(table, "themes", table["review_id"] == "", "has no review_id.")
    if table.empty:
        template = "{} has no label. Fill in its column `themes`, with {} where a review has none."
        raise InputError(template, table.attrs["source"], NONE)
    return table


def parts_of(cell: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(one_line, cell.split(SEPARATOR)))))


def _read(
    source: Source, roles: Mapping[str, str], required: Sequence[str], reading: Reading
) -> pd.DataFrame:
    layout = Layout(
        "labels", roles, required, _as_typed, reshape=_without_lists, by_names_only=True
    )
    return layout.load(source, reading)


def _as_typed(table: pd.DataFrame, _: Reading) -> pd.DataFrame:
    """Without empty rows, and without what an export for a spreadsheet put in."""
    table = table[(table != "").any(axis=1)]
    return table.assign(**{name: table[name].str.replace(_GUARD, "", regex=True) for name in table})


def _without_lists(chunk: pd.DataFrame) -> pd.DataFrame:
    """JSON and DataFrames may hold lists. An empty one says that there is nothing."""

    def joined(cell: object, empty: str) -> object:
        if isinstance(cell, str) or not pd.api.types.is_list_like(cell):
            return cell
        return SEPARATOR.join(map(str, cell)) or empty  # type: ignore[call-overload]

    labels = find_columns(chunk.columns, ("themes", *_LABELS["themes"].split()))
    own = chunk.copy()
    for name in chunk.columns[chunk.dtypes == "object"]:
        own[name] = chunk[name].map(partial(joined, empty=NONE if name in labels else ""))
    return own


def one_line(text: str) -> str:
    return " ".join(printable(text).split())
