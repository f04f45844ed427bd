"""What a log says up to some moment, as the arrays from which any user's signals are quick."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import pandas as pd

from corpora.layouts.event_names import Meaning
from opinion.arrays import Array, sort_key
from recsys.events.history import History
from recsys.item_weights import ItemWeights
from recsys.storage import State

if TYPE_CHECKING:
    from scipy.sparse import csr_array

TRENDING_LIVES = np.array([1 / 16, 1 / 4, 1, 4])  # half-lives, in horizons
# Bounds on the walk from a user's items, through their other users, to those users' items.
THEIR_USERS, THEIR_ITEMS = 60, 40
WALK_LIFE = 0.25  # half-life of the walk's last step, in horizons
STRENGTH = np.array([0, 1 / 3, 2 / 3, 1])  # by meaning


class Rows(NamedTuple):
    """A sparse matrix, row by row."""

    starts: Array
    columns: Array
    values: Array

    @classmethod
    def of(cls, rows: pd.Series, columns: pd.Series, values: Array, size: int) -> Self:
        order = np.argsort(rows.to_numpy(), kind="stable")
        starts = rows.to_numpy()[order].searchsorted(np.arange(size + 1))
        return cls(starts, columns.to_numpy()[order], np.asarray(values, np.float32)[order])

    def entries(self, rows: Array) -> tuple[Array, Array, Array]:
        """Of some rows: which of `rows` each entry is in, its column and its value."""
        sizes = self.starts[rows + 1] - self.starts[rows]
        at = np.arange(sizes.sum()) + np.repeat(self.starts[rows] - sizes.cumsum() + sizes, sizes)
        return np.repeat(np.arange(len(rows)), sizes), self.columns[at], self.values[at]


class Crowd(NamedTuple):
    """By item."""

    trending: Array  # by half-life too: the decayed number of its users
    fans: Array
    loyalty: Array  # the share of its likes that were repeats
    age: Array  # of its first event, in horizons


@dataclass(frozen=True)
class Snapshot:
    """The user after the last one is the stranger, who has no events."""

    events: Rows  # user → items, each with its age and meaning; oldest first
    crowd: Crowd
    users_of: Rows  # item → its latest users
    items_of: Rows  # user → their latest items
    weights: ItemWeights

    @classmethod
    def of(cls, history: History, relating: bool) -> Self:
        """Unless it is `relating`, no item has weights."""
        users, items = len(history.users) + 1, len(history.items)
        events = _standing(history.events.assign(age=history.ages))
        pairs = _pairs(events)
        dated = pairs[np.isfinite(pairs["age"])]
        recent = dated[dated.groupby("item").cumcount(ascending=False) < THEIR_USERS]
        share = 1 / recent.groupby("item")["item"].transform("size").to_numpy()
        theirs = dated[dated.groupby("user").cumcount(ascending=False) < THEIR_ITEMS]
        pull = theirs["strength"] * 0.5 ** (theirs["age"] / WALK_LIFE)
        pull /= np.sqrt(theirs.groupby("user")["user"].transform("size"))
        weights = ItemWeights.none()
        if relating:
            strengths = pairs["strength"].to_numpy()
            weights = ItemWeights.fit(as_matrix(pairs, strengths, (users, items)))
        return cls(
            Rows.of(events["user"], events["item"], events[["age", "meaning"]].to_numpy(), users),
            _crowd(events, pairs, items),
            Rows.of(recent["item"], recent["user"], share, items),
            Rows.of(theirs["user"], theirs["item"], pull.to_numpy(), users),
            weights,
        )

    def state(self) -> State:
        parts = {name: getattr(self, name) for name in _PARTS}
        return {
            f"{name}-{field}": getattr(part, field)
            for name, part in parts.items()
            for field in _PARTS[name].__annotations__
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(
            *(
                part(*(state[f"{name}-{field}"] for field in part.__annotations__))
                for name, part in _PARTS.items()
            )
        )


_PARTS: dict[str, type] = Snapshot.__annotations__


def as_matrix(rows: pd.DataFrame, values: Array, shape: tuple[int, int]) -> "csr_array":
    from scipy.sparse import csr_array

    return csr_array((values, (rows["user"], rows["item"])), shape)


def _standing(events: pd.DataFrame) -> pd.DataFrame:
    """A dislike undoes the user's other events on the item, unless a better verdict follows it."""
    events = events.assign(pair=sort_key(events["user"].to_numpy(), events["item"].to_numpy()))
    verdicts = events[events["meaning"] != Meaning.GLANCE].drop_duplicates("pair", keep="last")
    dislikes = verdicts[verdicts["meaning"] == Meaning.DISLIKE]
    undone = events["pair"].isin(dislikes["pair"]) | (events["meaning"] == Meaning.DISLIKE)
    return events[~undone | events.index.isin(dislikes.index)]


def _pairs(events: pd.DataFrame) -> pd.DataFrame:
    """Each user's last event on each item that they don't dislike, with their best meaning."""
    events = events[events["meaning"] != Meaning.DISLIKE]
    meaning = events.groupby("pair", sort=False)["meaning"].transform("max")
    return events.assign(meaning=meaning, strength=STRENGTH[meaning]).drop_duplicates(
        "pair", keep="last"
    )


def _crowd(events: pd.DataFrame, pairs: pd.DataFrame, items: int) -> Crowd:
    decayed = (0.5 ** (pairs["age"] / life) for life in TRENDING_LIVES)
    trending = np.stack([np.bincount(pairs["item"], weight, items) for weight in decayed], axis=1)
    dated = events[np.isfinite(events["age"])]
    fans, likes = (
        np.bincount(rows["item"], rows["meaning"] == Meaning.LIKE, items) for rows in (pairs, dated)
    )
    age = np.zeros(items)
    np.maximum.at(age, dated["item"].to_numpy(), dated["age"].to_numpy())
    return Crowd(trending, fans, np.maximum(likes - fans, 0) / (likes + 1), age)
