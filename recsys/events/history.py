"""A log in numbers: who did what to which item and when, and its last windows to learn from."""

import logging
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from corpora.cells.days import spell_day, today
from corpora.errors import InputError
from corpora.layouts import feedback
from corpora.layouts.event_names import Meaning
from corpora.layouts.events import EVENTS, ITEMS, MESSAGES, PRAISE, REVIEWED
from corpora.layouts.feedback import Meanings
from corpora.layouts.table_sets import Tables, require
from opinion.arrays import Array, sort_key

UNDATED = -np.inf  # the time of an event that has none, in a log that has times
WINDOW = 0.1  # of the log's span: the usual horizon
FEWEST_WINDOWS = 4  # in a log too short for windows of a day
LONGEST_HORIZON = 14  # days
THINNEST_WINDOW = 0.02  # of the events. A horizon grows until the last window holds as many.
OWN_WINDOW = 0.15  # of each user's events, where time gives no window or too few
REPEATS = 0.01  # of the likes, below which a repeat is an accident
OUTLIER_SHARE = 0.01  # of the events may lie apart from the rest
OUTLIER_GAP = 3  # times the longest pause among the rest
TEXTS = ["name", "category", "description", "praise"]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class History:
    """Users and items are positions in `users` and `items`."""

    users: pd.Index
    items: pd.DataFrame  # by id: the `TEXTS`, and `enabled`
    events: pd.DataFrame  # time (in days), user, item, their pair, meaning, confidence
    dated: bool  # if not, the times are drawn by chance, and serve only to cut windows
    horizon: float  # the length of a window, and the unit of all half-lives
    goal: Meaning  # to predict: likes or, in a log that has none, whatever is no dislike

    @classmethod
    def of(cls, tables: Tables, meanings: Meanings, notify: bool) -> Self:
        table = require(tables, EVENTS)
        if table.empty:
            raise InputError("{} has no events.", table.attrs.get("source", "The log"))
        table = _without_late_outliers(table, notify)
        rows = table[["user_id", "item_id", "time"]].assign(
            meaning=feedback.judge(table, meanings, notify),
            confidence=_confidence(table["quantity"]),
        )
        if MESSAGES.name in tables:
            liked = {"meaning": np.int8(Meaning.LIKE), "confidence": np.float32(1)}
            rows = pd.concat([rows, tables[MESSAGES.name].assign(**liked)])
        user, users = rows["user_id"].factorize(sort=True)
        item, ids = rows["item_id"].factorize()
        items = _catalogue(table, tables, ids)
        numbers = {"user": user, "item": items.index.get_indexer(ids)[item]}
        events = pd.DataFrame(numbers, dtype=np.int32)
        events = events.assign(
            **{name: rows[name].to_numpy() for name in ("meaning", "confidence")}
        )
        dated = rows["time"].nunique() > 1
        time = rows["time"].fillna(UNDATED).to_numpy() if dated else _random_times(events)
        events = _in_order(events.assign(time=time))
        horizon = _horizon(events["time"].to_numpy()) if dated else OWN_WINDOW
        goal = Meaning.LIKE if (events["meaning"] == Meaning.LIKE).any() else Meaning.GLANCE
        return cls(users, items, events, dated, horizon, goal)

    @property
    def repeats(self) -> bool:
        """Whether people come back to an item, as they do to milk and don't to a film's rating."""
        events = self.events[
            (self.events["meaning"] >= self.goal) & (self.events["time"] > UNDATED)
        ]
        return bool(events.duplicated("pair").mean() > REPEATS)

    @property
    def ages(self) -> Array:
        """Of the events, in horizons."""
        time = self.events["time"].to_numpy()
        return (time[-1] - time) / self.horizon if self.dated else np.zeros(len(time))

    def before_window(self) -> tuple[Self, pd.DataFrame] | None:
        """The log without its last horizon, if any of it is left, and the likes in that horizon."""
        events = self._dated()  # others may be among the answers
        time = events["time"].to_numpy()
        start = int(time.searchsorted(time[-1] - self.horizon, "right"))
        return self._before(events[:start], events[start:]) if start else None

    def before_last_events(self) -> tuple[Self, pd.DataFrame]:
        """The same for each user's own last events, whenever they were."""
        events = self._dated()
        held = events.groupby("user")["time"].rank(method="first", pct=True) > 1 - OWN_WINDOW
        held &= events.duplicated("user")
        return self._before(events[~held], events[held])

    def _dated(self) -> pd.DataFrame:
        return self.events[self.events["time"].searchsorted(UNDATED, "right") :]

    def _before(self, past: pd.DataFrame, window: pd.DataFrame) -> tuple[Self, pd.DataFrame]:
        """The earlier log and the window's likes. What is disabled today was on offer then."""
        earlier = replace(self, events=past, items=self.items.assign(enabled=True))
        return earlier, window[window["meaning"] >= self.goal]


def _in_order(events: pd.DataFrame) -> pd.DataFrame:
    """Oldest first, whatever the order of the rows. Of one moment, the worst meaning is last."""
    pair = _ranks(sort_key(events["user"].to_numpy(), events["item"].to_numpy()))
    worst_last = Meaning.LIKE - events["meaning"].to_numpy()
    order = np.argsort(sort_key(_ranks(events["time"].to_numpy()), pair, worst_last))
    return events.assign(pair=pair).take(order).reset_index(drop=True)


def _ranks(values: Array) -> Array:
    return np.unique(values, return_inverse=True)[1].astype(np.int32)


def _confidence(quantity: pd.Series) -> pd.Series:
    """1 for the median quantity or none, a half at the least, and half more for each doubling.

    This is the logarithmic confidence of Hu, Koren and Volinsky (2008), free of any unit.
    """
    typical = quantity[quantity > 0].median()
    return ((1 + np.log2(1 + quantity.abs() / typical)) / 2).fillna(1).astype(np.float32)


def _catalogue(log_rows: pd.DataFrame, tables: Tables, ids: pd.Index) -> pd.DataFrame:
    """Every item, with what the list says of it, or else the log's latest row, or its reviews."""
    said = log_rows[(log_rows["name"] != "") | (log_rows["category"] != "")]
    said = said.sort_values(["time", "name", "category"])[["item_id", "name", "category"]]
    sources = [tables.get(REVIEWED.name), said, tables.get(ITEMS.name)]
    if PRAISE.name in tables:
        praise = tables[PRAISE.name].groupby("item_id")["theme"].agg(" ".join)
        sources.append(praise.reset_index(name="praise"))
    described = pd.concat([*sources, pd.DataFrame({"item_id": ids})])
    items = described.replace("", None).groupby("item_id").last()
    enabled = items["enabled"].ne(0) if "enabled" in items else True
    return items.reindex(columns=TEXTS).astype("str").fillna("").assign(enabled=enabled)


def _without_late_outliers(table: pd.DataFrame, notify: bool) -> pd.DataFrame:
    """A few events long after all others would make the rest look old.

    Those in the future are set aside. The others may be true, and count as of the rest's last day.
    """
    time = np.sort(table["time"].dropna().to_numpy())
    few = int(np.ceil(OUTLIER_SHARE * len(time)))
    rest = time[few:-few]
    if len(np.unique(rest)) < 3:
        return table
    pause = max(OUTLIER_GAP * np.diff(rest).max(), WINDOW * (rest[-1] - rest[0]))
    tail = time[-few - 1 :]
    if not (gaps := np.flatnonzero(np.diff(tail) > pause)).size:
        return table
    last = tail[gaps[0]]
    late = table["time"] > last
    future = late & (table["time"] > today() + 1)
    fates = {"set aside": future, "counted as of that day": late & ~future}
    for fate, chosen in fates.items():
        if notify and chosen.any():
            template = (
                "Events long after the rest, which end on %s, are %s: %d, such as %s by %s on %s."
            )
            item, user, day = table[chosen].iloc[0][["item_id", "user_id", "time"]]
            log.warning(template, spell_day(last), fate, chosen.sum(), item, user, spell_day(day))
    return table.assign(time=table["time"].clip(upper=last))[~future]


def _horizon(time: Array) -> float:
    """The length of a window, in days."""
    time = time[time > UNDATED]
    first, start_of_thinnest = np.quantile(time, [OUTLIER_SHARE, 1 - THINNEST_WINDOW])
    span = max(time[-1] - first, 1e-6)
    shortest = min(1, span / FEWEST_WINDOWS)
    usual = np.clip(WINDOW * span, shortest, LONGEST_HORIZON)
    return float(max(usual, time[-1] - start_of_thinnest))


def _random_times(events: pd.DataFrame) -> Array:
    """From 0 to 1, whatever the order of the rows. A dislike stays the last word on its item."""
    event = ["user", "item", "meaning"]
    repeat = events.sort_values("confidence", kind="stable").groupby(event).cumcount()
    drawn = pd.util.hash_pandas_object(events[event].assign(repeat=repeat), index=False) / 2.0**64
    latest = drawn.groupby([events["user"], events["item"]]).transform("max")
    return drawn.mask(events["meaning"] == Meaning.DISLIKE, latest).to_numpy()
