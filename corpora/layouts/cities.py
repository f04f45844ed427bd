"""Tables of passions: city counts, lists of names, and aliases."""

import pandas as pd

from corpora.cells.values import as_text, fold, numbers, refuse
from corpora.errors import InputError
from corpora.layouts.feedback import USER
from corpora.layouts.layout import Layout, filled_in
from corpora.layouts.table_sets import read_tables, require
from corpora.reading.sources import Reading
from corpora.reading.tables import Source

PLACES = ("country", "region", "continent")


def _counts(table: pd.DataFrame, _: Reading) -> pd.DataFrame:
    if table.empty:
        raise InputError(f"{table.attrs['source']} has no rows. It needs city, passion and count.")
    for role in ("city", "passion"):
        refuse(table, role, table[role] == "", "is empty.")
    counts = numbers(table, "count", counts=True)
    refuse(table, "count", counts.isna(), "is not a number.")
    return table.assign(count=counts)


def _split(chunk: pd.DataFrame) -> pd.DataFrame:
    """Lines such as `Paris Wine 12` as a table."""
    if list(chunk.columns) != ["text"]:
        return chunk
    text = as_text(chunk["text"])
    chunk, text = (part[text.map(fold) != "citypassioncount"] for part in (chunk, text))
    tabbed = text.str.extract(r"^([^\t]+)\t+([^\t]+)\t+(\S+)$")
    parts = tabbed.fillna(text.str.extract(r"^(.*\S)\s+(\S+)\s+(\S+)$"))
    refuse(chunk, "text", parts[0].isna(), "is not a city, a passion and a count.")
    parts.attrs = chunk.attrs
    return parts.set_axis(["city", "passion", "count"], axis=1)


COUNTS = Layout(
    "cities",
    {
        "city": "destination place city_name town location",
        "passion": "interest activity tag category theme",
        "count": "counts endorsements mentions votes visits total n",
        "user": USER,
        "country": "country_name nation",
        "region": "state province area",
        "continent": "",
    },
    ("city", "passion", "count"),
    _counts,
    amount="count",
    reshape=_split,
)
_PASSIONS = Layout("passions", {"passion": "passions text"}, ("passion",), by_names_only=True)
_ALIASES = Layout(
    "aliases", {"alias": "word query", "passion": ""}, ("alias", "passion"), by_names_only=True
)


def read_counts(source: Source, reading: Reading) -> pd.DataFrame:
    return require(read_tables(source, [COUNTS], reading).tables, COUNTS)


def read_passions(source: Source, reading: Reading) -> list[str]:
    """One name a line, or a table's `passion` column."""
    table = filled_in(_PASSIONS.load(source, reading), "passion")
    if table.empty:
        raise InputError(f"{table.attrs['source']} lists no passions.")
    return list(table["passion"].unique())


def read_aliases(source: Source, reading: Reading) -> pd.DataFrame:
    return filled_in(_ALIASES.load(source, reading), "alias", "passion")
