"""The tables of OLX's ad recommendation challenge."""

import json
import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from corpora.cells.dates import DateReader
from corpora.cells.values import flags, refuse, whole
from corpora.errors import InputError
from corpora.reading.folders import Folder, find_table, require_table
from corpora.reading.sources import Reading
from corpora.reading.tables import read_table

TABLES = ("user_data", "ads_data", "user_messages", "user_messages_test")
_ITEM = r"""(?:[\w.:-]+|"[^",]*"|'[^',]*')"""
_LIST = rf"\[\s*(?:{_ITEM}\s*(?:,\s*{_ITEM}\s*)*,?\s*)?\]|"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Log:
    """Users and ads are positions in `users` and `ads`."""

    users: pd.Index
    ads: pd.DataFrame  # by ad id: category_id ("" if unlisted), enabled
    events: pd.DataFrame  # time (in days), user, ad, message; oldest first
    messages: pd.DataFrame  # user, ad: from user_messages.csv, which has no times


def read_log(folder: Folder, reading: Reading) -> Log:
    ads = _ads(folder, reading)
    names = {
        "event_time": ("time", "timestamp"),
        "user_id": (),
        "event": ("event_type",),
        "ad_id": (),
    }
    table = read_table(require_table(folder, "user_data"), names, reading)
    if table.empty:
        raise InputError(f"{table.attrs['source']} has no events.")
    time = DateReader(reading.date_order).read(table, "event_time")
    refuse(table, "event_time", time.isna(), "is not a date or a time.")
    kind = table["event"].str.lower()
    message = kind.str.contains("message")
    if len(others := kind[~message & (kind != "view")]):
        log.warning("Events counted as views: %d, such as %r.", len(others), others.iloc[0])

    sent = _messages(folder, reading)
    user, users = pd.concat([table["user_id"], sent["user_id"]]).factorize(sort=True)
    ad, ids = pd.concat([table["ad_id"], sent["ad_id"], ads.index.to_series()]).factorize(sort=True)
    pairs = pd.DataFrame({"user": user, "ad": ad[: len(user)]}, dtype=np.int32)
    days = (time - time.min()) / pd.Timedelta(days=1)
    events = pairs[: len(table)].assign(time=days.to_numpy(), message=message.to_numpy())
    ads = ads.reindex(ids).fillna({"category_id": "", "enabled": False}).astype({"enabled": bool})
    order = np.lexsort((events["ad"], events["user"], events["time"]))
    return Log(users, ads, events.take(order).reset_index(drop=True), pairs[len(table) :])


def read_pairs(folder: Folder, reading: Reading) -> pd.DataFrame:
    source = require_table(folder, "user_messages_test")
    return read_table(source, {"user_id": (), "category_id": ()}, reading)


def write_list(ids: Iterable[str]) -> str:
    """As in user_messages.csv. An id that isn't a plain number is quoted, so 007 stays 007."""
    return f"[{', '.join(i if re.fullmatch('0|[1-9][0-9]*', i) else json.dumps(i) for i in ids)}]"


def _ads(folder: Folder, reading: Reading) -> pd.DataFrame:
    names = {"ad_id": (), "category_id": (), "enabled": ()}
    source = require_table(folder, "ads_data")
    table = read_table(
        source, names, reading, optional=["enabled", "category_id"], present=["category_id"]
    )
    table["enabled"] = flags(table, "enabled") != 0
    table["enabled"] &= ~table["ad_id"].isin(table["ad_id"][~table["enabled"]])
    table = table.drop_duplicates()
    refuse(table, "ad_id", table["ad_id"].duplicated(), "is listed in two categories.")
    return table.set_index("ad_id")


def _messages(folder: Folder, reading: Reading) -> pd.DataFrame:
    source = find_table(folder, "user_messages")
    if source is None:
        return pd.DataFrame({"user_id": [], "ad_id": []}, dtype="str")
    table = read_table(
        source, {"user_id": (), "ads": ()}, reading, optional=["ads"], present=["ads"]
    )
    refuse(table, "ads", ~table["ads"].str.fullmatch(_LIST), "is not a list such as [12, 34].")
    table = table.assign(ad_id=table["ads"].str.strip("[]").str.split(",")).explode("ad_id")
    table["ad_id"] = whole(table["ad_id"].astype("str").str.strip(" \t\n\"'"))
    return table[table["ad_id"] != ""]
