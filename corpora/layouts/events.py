"""Any log of users and items, and the same under the names of OLX's ad challenge."""

import json
import logging
import re
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from corpora.cells.values import refuse, whole
from corpora.layouts import availability, feedback, headerless
from corpora.layouts.layout import Layout, ids_of, names_of, with_ids
from corpora.reading.sources import Reading
from corpora.reading.tables import Source, read_chunks

_ITEMS = """item product movie film book ad article listing content track song artist game video
    business venue place restaurant hotel course recipe app stock offer post lineitem"""
_ITEM = f"parent_asin asin sku isbn {ids_of(_ITEMS)} iid"
_NAME = f"{names_of(_ITEMS)} title"
_CATEGORY = """category_id category_name item_category product_category main_category category_code
    genre genres categories department"""
_LISTED = r"""(?:[\w.:-]+|"[^",]*"|'[^',]*')"""
_LIST = rf"\[\s*(?:{_LISTED}\s*(?:,\s*{_LISTED}\s*)*,?\s*)?\]|"

log = logging.getLogger(__name__)


def _events(table: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    table = with_ids(table, "user_id", "item_id")
    if (table["name"] != "").any() and _names_vary(table):
        log.info("The column %r names no item, and is ignored.", table.attrs["columns"]["name"])
        table = table.assign(name="")
    return feedback.parse(table, reading)


def _names_vary(table: pd.DataFrame) -> bool:
    """Within an item, as a headline or an order's name does."""
    named = table[(table["name"] != "") & table["item_id"].duplicated(keep=False)]
    return bool(named.groupby("item_id")["name"].nunique().median() > 1)


def _items(table: pd.DataFrame, _: Reading) -> pd.DataFrame:
    table = availability.parse(with_ids(table, "item_id"))
    table["enabled"] = table.groupby("item_id")["enabled"].transform("min")
    table = table.drop_duplicates(["item_id", "category"])
    refuse(table, "item_id", table["item_id"].duplicated(), "is listed in two categories.")
    return table


def _messages(table: pd.DataFrame, _: Reading) -> pd.DataFrame:
    refuse(table, "ads", ~table["ads"].str.fullmatch(_LIST), "is not a list such as [12, 34].")
    table = table.assign(item_id=table["ads"].str.strip("[]").str.split(",")).explode("item_id")
    table["item_id"] = whole(table["item_id"].astype("str").str.strip(" \t\n\"'"))
    return table.loc[table["item_id"] != "", ["user_id", "item_id"]].astype("str")


EVENTS = Layout(
    "events",
    {"user_id": feedback.USER, "item_id": f"{_ITEM} {_NAME}", **feedback.ROLES}
    | {"name": f"{_NAME} description", "category": _CATEGORY},
    ("user_id", "item_id"),
    _events,
    details=("name", "category", "outcome"),
    any_id="item_id",
    guess=headerless.roles_in_log,
)
ITEMS = Layout(
    "items",
    {"item_id": f"{_ITEM} id", "name": f"{_NAME} description", "category": _CATEGORY}
    | availability.ROLES,
    ("item_id",),
    _items,
    key=("item_id",),
    any_id="item_id",
    guess=headerless.roles_in_list,
)
EXCLUSIONS = Layout(
    "exclusions",
    {"user_id": feedback.USER, "item_id": f"{_ITEM} id text"},
    ("item_id",),
    any_id="item_id",
)
LOG = (EVENTS, ITEMS)

MESSAGES = Layout(
    "user_messages", {"user_id": "", "ads": ""}, ("user_id", "ads"), _messages, by_columns=False
)
PAIRS = Layout(
    "user_messages_test",
    {"user_id": "", "category_id": ""},
    ("user_id", "category_id"),
    by_columns=False,
)
ADS = (
    replace(EVENTS, stems="user_data"),
    replace(ITEMS, stems="ads_data", required=("item_id", "category")),
    MESSAGES,
    PAIRS,
)


def read_exclusions(source: Source, reading: Reading) -> pd.DataFrame:
    """`item_id` and `user_id`, which is empty for everyone. A list of ids may have no header."""
    chunks = list(read_chunks(source, lambda names: EXCLUSIONS.fit(names, {}), reading))
    table = pd.concat(chunks)
    if len(table.columns) == 1 and not EXCLUSIONS.recognise(table.columns, {}):
        chunks = [pd.DataFrame({"item_id": [*table.columns, *table.iloc[:, 0]]}, dtype=object)]
        chunks[0].attrs = table.attrs
    return EXCLUSIONS.read(chunks, {}, reading)


def write_list(ids: Iterable[str]) -> str:
    """As in user_messages.csv. An id that isn't a plain number is quoted, so 007 stays 007."""
    return f"[{', '.join(i if re.fullmatch('0|[1-9][0-9]*', i) else json.dumps(i) for i in ids)}]"
