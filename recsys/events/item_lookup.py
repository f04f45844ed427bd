"""The items that a query names: by id or by name, one by one or in a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import TypeAlias

import numpy as np
import pandas as pd

from corpora.cells.values import as_id
from corpora.errors import InputError, unknown
from corpora.layouts.events import read_item_list
from corpora.messages import Caution, Notice
from corpora.reading.sources import Reading
from corpora.reading.tables import Source
from opinion.arrays import Array
from recsys.base import Texts, ids_in
from recsys.stored.addresses import as_stored, stored_ids

ItemList: TypeAlias = Source | Sequence[Source]  # ids, or files or tables of them

EVERYONE = ""  # in place of a user's id
IDS_SHOWN = 10  # in a message
_NONE = np.zeros(0, int)


@dataclass(frozen=True)
class Listed:
    by_user: dict[str, Array]
    notices: list[Notice]

    def of(self, user: str | None) -> Array:
        """Those that are listed for this user or for everyone."""
        return np.union1d(*(self.by_user.get(one or EVERYONE, _NONE) for one in (user, EVERYONE)))


class ItemLookup:
    def __init__(self, items: pd.DataFrame, users: pd.Index) -> None:
        self._items, self._users = items, users

    def positions(self, given: Texts) -> list[int]:
        """Each must be one item."""
        return [self._position(name) for name in self._names(given)]

    def listed(self, given: ItemList, purpose: str) -> Listed | None:
        """None if nothing is given. What is no item is named in a notice, with its `purpose`."""
        several = isinstance(given, list | tuple | set | np.ndarray | pd.Series | pd.Index)
        if not (entries := list(given) if several else [given]):  # type: ignore[arg-type]
            return None
        pairs = [pair for entry in entries for pair in self._pairs(entry)]
        called = {name: self._called(name) for name in dict.fromkeys(name for _, name in pairs)}
        by_user: dict[str, list[int]] = {}
        for user, name in pairs:
            by_user.setdefault(user, []).extend(called[name])
        notices: list[Notice] = []
        if strange := [name for name, items in called.items() if not items.size]:
            template = "Items to {} that the log doesn't have: {count:,}, such as {example!r}."
            facts = {"count": len(strange), "example": strange[0]}
            notices.append(Caution("unknown_items", template, purpose, **facts))
        return Listed({user: np.array(items, int) for user, items in by_user.items()}, notices)

    def _pairs(self, entry: object) -> list[tuple[str, str]]:
        """A user and an item's id or name, for each item that an entry lists."""
        if not isinstance(entry, PathLike | pd.DataFrame):
            return [(EVERYONE, name) for name in self._names(as_id(entry))]
        table = read_item_list(entry, Reading())
        users = table["user_id"]
        users = users.where(users.isin(self._users), stored_ids(users))
        return list(zip(users, table["item_id"], strict=True))

    def _names(self, given: Texts) -> list[str]:
        return ids_in(given, lambda name: self._called(name).size)

    def _called(self, name: str) -> Array:
        """The item with this id, or those with this name."""
        if (stored := as_stored(name, self._items.index)) in self._items.index:
            return np.array([self._items.index.get_loc(stored)])
        return self._by_name.get(name.lower(), _NONE)

    @cached_property
    def _by_name(self) -> dict[str, Array]:
        return self._items.groupby(self._items["name"].replace("", None).str.lower()).indices

    def _position(self, name: str) -> int:
        if not (found := self._called(name)).size:
            raise unknown("item", name, [*self._items.index, *filter(None, self._items["name"])])
        if len(found) > 1:
            ids = self._items.index[found[:IDS_SHOWN]].tolist()
            raise InputError("Several items are called {!r}. Give an id: {}.", name, ids)
        return int(found[0])
