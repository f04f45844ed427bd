"""Any log of users and items, and the same under the names of OLX's ad challenge."""

import json
import logging
import re
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from corpora.cells.quantities import read_quantities
from corpora.cells.values import fold, is_missing, refuse, whole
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
_QUANTITY = f"""{feedback.ROLES["quantity"]} units plays play_count listens listen_count scrobbles
    count hours hours_played playtime playtime_forever author.playtime_forever minutes_played
    ms_played watch_time amount weight"""
_DESCRIPTION = "product_description item_description summary overview synopsis body_html about"
_LISTED = r"""(?:[\w.:-]+|"[^",]*"|'[^',]*')"""
_LIST = rf"\[\s*(?:{_LISTED}\s*(?:,\s*{_LISTED}\s*)*,?\s*)?\]|"

log = logging.getLogger(__name__)


def _events(table: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    table = with_ids(table, "user_id", "item_id")
    if (table["name"] != "").any() and _names_vary(table):
        log.info("The column %r names no item, and is ignored.", table.attrs["columns"]["name"])
        table = table.assign(name="")
    return feedback.parse(table, reading, _quantities(table))


def _quantities(table: pd.DataFrame) -> pd.Series:
    """Where most are negative, as payments are on a statement, the others are the refunds."""
    quantities = read_quantities(table["quantity"])
    if (unread := quantities.isna() & (table["quantity"] != "")).any():
        unread[unread] = ~is_missing(table["quantity"][unread])
    if unread.any():
        template = "%s: cells of %r that hold no quantity, and count as typical: %s, as in line %d."
        source, column = table.attrs["source"], table.attrs["columns"]["quantity"]
        log.warning(template, source, column, f"{unread.sum():,}", unread.idxmax())
    spent = fold(table.attrs["columns"].get("quantity")) == "amount" and quantities.median() < 0
    return -quantities if spent else quantities


def _names_vary(table: pd.DataFrame) -> bool:
    """Whether the name varies within an item, as a headline or an order's name does."""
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
    | {"quantity": _QUANTITY, "name": f"{_NAME} description", "category": _CATEGORY},
    ("user_id", "item_id"),
    _events,
    details=("name", "category", "outcome"),
    any_id="item_id",
    guess=headerless.roles_in_log,
)
ITEMS = Layout(
    "items",
    {"item_id": f"{_ITEM} id", "name": f"{_NAME} description", "category": _CATEGORY}
    | {"description": _DESCRIPTION, **availability.ROLES},
    ("item_id",),
    _items,
    key=("item_id",),
    any_id="item_id",
    guess=headerless.roles_in_list,
)
ITEM_LIST = Layout(
    "item list",
    {"user_id": feedback.USER, "item_id": f"{_ITEM} id text"},
    ("item_id",),
    any_id="item_id",
)
# These two come from a review model.
REVIEWED = Layout(
    "reviewed_products",
    dict.fromkeys(("item_id", "name", "category"), ""),
    ("item_id",),
    key=("item_id",),
    by_columns=False,
)
PRAISE = Layout(
    "praised_themes",
    dict.fromkeys(("item_id", "theme", "quote", "review_id"), ""),
    ("item_id", "theme"),
    key=("item_id", "theme"),
    by_columns=False,
)
LOG = (EVENTS, ITEMS, REVIEWED, PRAISE)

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


def read_item_list(source: Source, reading: Reading) -> pd.DataFrame:
    """`item_id` and `user_id`, which is empty for everyone. A list of ids may have no header."""
    chunks = list(read_chunks(source, lambda names: ITEM_LIST.fit(names, {}), reading))
    table = pd.concat(chunks)
    if len(table.columns) == 1 and not ITEM_LIST.recognise(table.columns, {}):
        chunks = [pd.DataFrame({"item_id": [*table.columns, *table.iloc[:, 0]]}, dtype=object)]
        chunks[0].attrs = table.attrs
    return ITEM_LIST.read(chunks, {}, reading)


def write_list(ids: Iterable[str]) -> str:
    """As in user_messages.csv. An id that isn't a plain number is quoted, so 007 stays 007."""
    return f"[{', '.join(i if re.fullmatch('0|[1-9][0-9]*', i) else json.dumps(i) for i in ids)}]"
