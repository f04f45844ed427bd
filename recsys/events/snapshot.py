"""What a log says up to some moment, as the arrays from which any user's signals are quick."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from corpora.layouts.event_names import Meaning
from opinion.arrays import Array, stable_order
from recsys.events.content import Content
from recsys.events.history import History
from recsys.item_weights import ItemWeights
from recsys.stored.storage import State

if TYPE_CHECKING:
    from scipy.sparse import csr_array

TRENDING_HALF_LIVES = np.array([1 / 16, 1 / 4, 1, 4])  # in horizons
NEWCOMER_HALF_LIVES = np.array([1, 16])  # the ratio of the two counts shows an item on the rise
# The walk goes from a user's items, through their other users, to those users' items. Its bounds
# keep a query's time the same in a log of any size.
WALK_USERS = 60  # the latest of each item
WALK_ITEMS = 40  # the latest of each of those users
WALK_HALF_LIFE = 0.25  # of the last step, in horizons
STRENGTH = np.array([0, 1 / 3, 2 / 3, 1])  # how much an event counts, by its `Meaning`


class Rows(NamedTuple):
    """A sparse matrix in CSR form, which a query can read without importing SciPy."""

    starts: Array
    columns: Array
    values: Array

    @classmethod
    def of(cls, rows: Array, columns: Array, values: Array, size: int) -> Self:
        """A row's entries keep their order."""
        order = stable_order(rows)
        starts = np.append(0, np.bincount(rows, minlength=size).cumsum())
        return cls(starts, columns[order], np.asarray(values, np.float32)[order])

    @property
    def sizes(self) -> Array:
        return np.diff(self.starts)

    def last(self, most: int) -> Self:
        """With only the last entries of each row."""
        kept = np.arange(len(self.columns)) >= np.repeat(self.starts[1:] - most, self.sizes)
        starts = np.append(0, np.minimum(self.sizes, most).cumsum())
        return type(self)(starts, self.columns[kept], self.values[kept])

    def divided(self, by_row: Array) -> Self:
        return self._replace(
            values=(self.values / np.repeat(by_row, self.sizes)).astype(np.float32)
        )

    def positions(self, rows: Array) -> tuple[Array, Array]:
        """Of some rows' entries: where they are, and how many each row has."""
        starts = self.starts[rows]
        sizes = self.starts[rows + 1] - starts
        return np.arange(sizes.sum()) + np.repeat(starts - sizes.cumsum() + sizes, sizes), sizes

    def entries(self, rows: Array) -> tuple[Array, Array, Array]:
        """Of some rows: which of `rows` each entry is in, its column and its value."""
        at, sizes = self.positions(rows)
        return np.repeat(np.arange(len(rows)), sizes), self.columns[at], self.values[at]


class ItemStats(NamedTuple):
    """What all users' events say of each item."""

    trending: Array  # by half-life too: the decayed number of its users
    fans: Array
    loyalty: Array  # the share of its likes that were repeats
    age: Array  # of its first event, in horizons
    newcomers: Array  # as `trending`, but each user counts from their first event
    confidence: Array  # the mean of the log of its users' confidence


@dataclass(frozen=True)
class Snapshot:
    """It has one more user than the log, without events, who stands for any unknown user."""

    events: Rows  # user → items, each with its age, meaning and confidence; oldest first
    item_stats: ItemStats
    users_of: Rows  # item → its latest users
    items_of: Rows  # user → their latest items
    weights: ItemWeights
    content: Content

    @classmethod
    def of(cls, history: History, relating: bool, content: Content) -> Self:
        """Unless it is `relating`, no item has weights."""
        users, items = len(history.users) + 1, len(history.items)
        events = _Events.of(history).without_undone()
        own = events.by_user(users)
        pairs = events.pairs()
        weights = ItemWeights.none()
        if relating:
            had = as_matrix(pairs.user, pairs.item, STRENGTH[pairs.meaning], (users, items))
            weights = ItemWeights.fit(had)
        item_stats = _item_stats(events, pairs, items)
        pairs = pairs.where(np.isfinite(pairs.age))
        return cls(
            own,
            item_stats,
            _latest_users(pairs, items),
            _latest_items(pairs, users),
            weights,
            content,
        )

    def state(self) -> State:
        return {
            _stored_name(name, field): getattr(getattr(self, name), field)
            for name, part in Snapshot.__annotations__.items()
            for field in part.__annotations__
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        parts = {
            name: part(*(state[_stored_name(name, field)] for field in part.__annotations__))
            for name, part in Snapshot.__annotations__.items()
        }
        return cls(**parts)


def _stored_name(part: str, field: str) -> str:
    """Saved recommenders have the items' statistics under `crowd`."""
    return f"{'crowd' if part == 'item_stats' else part}-{field}"


def as_matrix(users: Array, items: Array, values: Array, shape: tuple[int, int]) -> "csr_array":
    from scipy.sparse import csr_array

    return csr_array((values, (users, items)), shape)


class _Events(NamedTuple):
    """Oldest first."""

    user: Array
    item: Array
    meaning: Array
    confidence: Array
    age: Array
    pair: Array  # a number for each user and item that have events together

    @classmethod
    def of(cls, history: History) -> Self:
        events = history.events.assign(age=history.ages)
        return cls(*(events[name].to_numpy() for name in cls._fields))

    def where(self, chosen: Array) -> Self:
        return self if chosen.all() else type(self)(*(column[chosen] for column in self))

    def without_undone(self) -> Self:
        """A dislike undoes its user's other events on the item, unless a better verdict follows."""
        dislike = self.meaning == Meaning.DISLIKE
        final = dislike & self._last_of_pair(self.meaning != Meaning.GLANCE)
        undone = dislike | np.isin(self.pair, self.pair[final], kind="table")
        return self.where(final | ~undone)

    def by_user(self, users: int) -> Rows:
        facts = np.stack([self.age, self.meaning, self.confidence], axis=1, dtype=np.float32)
        return Rows.of(self.user, self.item, facts, users)

    def pairs(self) -> Self:
        """Each user's last event on each item that they don't dislike, at its strongest."""
        last = self.where(self._last_of_pair(self.meaning != Meaning.DISLIKE))
        meaning, confidence = (self.most(own)[last.pair] for own in (self.meaning, self.confidence))
        return last._replace(meaning=meaning, confidence=confidence)

    def most(self, values: Array) -> Array:
        """By pair, the greatest of its events' values, which aren't negative."""
        found = np.zeros(self.pair.max(initial=0) + 1, values.dtype)
        np.maximum.at(found, self.pair, values)
        return found

    def _last_of_pair(self, among: Array) -> Array:
        position = np.arange(len(among), dtype=np.int32)
        last = np.full(self.pair.max(initial=0) + 1, -1, np.int32)
        np.maximum.at(last, self.pair[among], position[among])
        return last[self.pair] == position


def _latest_users(pairs: _Events, items: int) -> Rows:
    """Each item's latest users, with equal weights that sum to 1."""
    rows = Rows.of(pairs.item, pairs.user, np.ones(len(pairs.item), np.float32), items)
    rows = rows.last(WALK_USERS)
    return rows.divided(rows.sizes)


def _latest_items(pairs: _Events, users: int) -> Rows:
    """A user who goes to many items pulls less toward each."""
    pull = STRENGTH[pairs.meaning] * 0.5 ** (pairs.age / WALK_HALF_LIFE)
    rows = Rows.of(pairs.user, pairs.item, pull, users).last(WALK_ITEMS)
    return rows.divided(np.sqrt(rows.sizes))


def _item_stats(events: _Events, pairs: _Events, items: int) -> ItemStats:
    def decayed(ages: Array, half_lives: Array) -> Array:
        each = (0.5 ** (ages / life) for life in half_lives)
        return np.stack([np.bincount(pairs.item, own, items) for own in each], axis=1)

    trending = decayed(pairs.age, TRENDING_HALF_LIVES)
    newcomers = decayed(events.most(events.age)[pairs.pair], NEWCOMER_HALF_LIVES)
    dated = events.where(np.isfinite(events.age))
    fans, likes = (
        np.bincount(rows.item, rows.meaning == Meaning.LIKE, items) for rows in (pairs, dated)
    )
    age = np.zeros(items)
    np.maximum.at(age, dated.item, dated.age)
    users = np.bincount(pairs.item, minlength=items)
    confidence = np.bincount(pairs.item, np.log(pairs.confidence), items) / (users + 1)
    loyalty = np.maximum(likes - fans, 0) / (likes + 1)
    return ItemStats(trending, fans, loyalty, age, newcomers, confidence)
