"""Which rows of two exports of a log are the same events."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from corpora.cells.dates import DateReader
from corpora.cells.days import DAY, read_days
from corpora.errors import InputError
from corpora.reexports import LEAST_AGREEING, one_to_one, same_rows

_OPTIONAL = ("time", "order_id", "quantity")  # an export may lack them, and still have the events
USER_ROLES = ("user_id", "customer_id", "user")
LAST_DAY = 3e6  # from 1970, about the year 10000. A greater time is some other count.

Pairing = Callable[[pd.DataFrame, pd.DataFrame], pd.DataFrame]


def same_events(old: pd.DataFrame, new: pd.DataFrame, replacing: bool = False) -> pd.DataFrame:
    """The positions of `old` and `new` rows that are one event, and which has the `finer` time.

    A row that stands twice in one table is two events. A row with neither a time nor an order's id
    may be a repeat, so it is known again only if most are, or if `new` is `replacing` the old rows.
    """
    optional = [role for role in old if replacing or role in _OPTIONAL]
    lacking = [role for role in optional if not _filled(old[role]).any()]
    lacking += [role for role in new.filter(_OPTIONAL) if not _filled(new[role]).any()]
    held, given = _described(old.drop(columns=lacking)), _described(new.drop(columns=lacking))
    undated = _exactly(held[~held["stamped"]], given[~given["stamped"]])
    pairs = _stamped_pairs(held[held["stamped"]], given[given["stamped"]])
    # Without their stamps, a day's repeat purchases would all be among those of a long log.
    stripped = "time" in lacking and any(_filled(table["time"]).any() for table in (old, new))
    size = len(old) if stripped else min(len(old), len(new))
    if replacing or len(pairs) + len(undated) >= LEAST_AGREEING * size:
        pairs = pd.concat([pairs, undated], ignore_index=True)
    before = held["time"].take(pairs["old"]).reset_index(drop=True)
    after = given["time"].take(pairs["new"]).reset_index(drop=True)
    return pairs.assign(finer=_is_a_day(before) & ~_is_a_day(after))


def _stamped_pairs(held: pd.DataFrame, given: pd.DataFrame) -> pd.DataFrame:
    """What is held may come from exports with several clocks, so each step takes what is left."""
    reexported = partial(same_rows, recurring=True)
    steps: list[Pairing] = [
        reexported,
        _exactly,
        _by_order,
        lambda old, new: reexported(old[_is_a_day(old["time"])], new),
        reexported,
    ]
    found = []
    for step in steps:
        found.append(pairs := step(held, given))
        held, given = held.drop(pairs["old"]), given.drop(pairs["new"])
    return pd.concat(found, ignore_index=True).astype(int)


def _exactly(held: pd.DataFrame, given: pd.DataFrame) -> pd.DataFrame:
    return one_to_one(held, given, ["content", "written"])


def _by_order(held: pd.DataFrame, given: pd.DataFrame) -> pd.DataFrame:
    """An order's id needs no other rows to confirm it, though a till may use it again next day."""
    pairs = one_to_one(held[held["ordered"]], given[given["ordered"]], ["content"])
    gap = held["time"][pairs["old"]].to_numpy() - given["time"][pairs["new"]].to_numpy()
    return pairs[np.abs(gap) < DAY]


def _described(table: pd.DataFrame) -> pd.DataFrame:
    """Each row's `content` and `time`, that time as `written`, and whether it is `stamped`."""
    table = table.reset_index(drop=True)
    for role in table.filter(USER_ROLES):  # an e-mail address is the same in any letter case
        table[role] = table[role].mask(table[role].str.contains("@"), table[role].str.lower())
    time, order = (table.get(role, pd.Series("", table.index)) for role in ("time", "order_id"))
    stamped = _filled(time) | _filled(order)
    content = table.drop(columns="time", errors="ignore")
    if "quantity" in content:  # a running total of plays grows from one export to the next
        content["quantity"] = content["quantity"].where(stamped, np.sign(content["quantity"]))
    return pd.DataFrame(
        {
            "content": pd.util.hash_pandas_object(content, index=False),
            "time": _moments(time),
            "written": pd.util.hash_pandas_object(time, index=False),
            "ordered": _filled(order),
            "stamped": stamped,
        }
    )


def _moments(time: pd.Series) -> pd.Series:
    """From days or, as orders keep them, from text. Times that can't be read stay as written."""
    if time.dtype.kind not in "fi":
        try:
            time = read_days(time.to_frame("time"), DateReader())
        except InputError:
            time = pd.Series(np.nan, time.index)
    seconds = (time.where(time.abs() < LAST_DAY) * DAY.total_seconds()).round(3) // 1
    return pd.Series(seconds.to_numpy(float).astype("datetime64[s]"), time.index)


def _is_a_day(time: pd.Series) -> pd.Series:
    return time.isna() | (time == time.dt.normalize())


def _filled(cells: pd.Series) -> pd.Series:
    return cells.notna() & (cells != "")
