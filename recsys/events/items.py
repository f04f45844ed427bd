"""Items for each user of any log, and items like a given one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from corpora.cells.values import as_id
from corpora.errors import InputError, check_top, unknown
from corpora.layouts.event_names import Meaning
from corpora.layouts.events import LOG, read_exclusions
from corpora.messages import Caution, Notice, Parameter
from corpora.reading.sources import Reading
from corpora.reading.tables import Source
from opinion.answers.answer import Answer
from opinion.arrays import Array
from recsys.addresses import as_stored, hash_notices, stored_ids
from recsys.base import Texts, as_table, best, ids_in
from recsys.events.engine import Events, is_trending, trending
from recsys.events.history import History
from recsys.events.signals import OWN_LIVES, SHORTLIST, Candidates, LeaveOut, Own, Query
from recsys.events.snapshot import STRENGTH
from recsys.reasons import Reason, reason

Exclusions: TypeAlias = Source | Sequence[Source]

LASTING = int(OWN_LIVES.searchsorted(4))
# In a list of similar items, beside the learned weights, whose best is 1.
WALKED, SAME_CATEGORY, POPULAR = 0.1, 0.05, 0.01
TELLING = 0.1  # of the best related item's score, from which a reason names the cause


class Row(NamedTuple):
    user_id: str | None
    rank: int
    item: int
    score: float
    reasons: list[Reason]
    fallback: bool


class Items(Events):
    command, item, layouts, sample = "recommend", "item_id", LOG, "log"
    methods = ("default",)
    by_category, relating = False, True

    def answer(
        self,
        user: str | None = None,
        *,
        like: Texts = (),
        all_users: bool = False,
        new: bool = False,
        exclude: Exclusions = (),
        category: str | None = None,
        top: int = 10,
    ) -> Answer:
        """For one `user`, for `all_users`, for whoever would `like` some items, or for anyone.

        `exclude` has ids, or `Path`s or tables of `item_id` and perhaps `user_id`.
        """
        check_top(top)
        user = None if user is None else as_id(user)
        liked = [self._item(name) for name in self._ids(like)]
        if (user is not None) + bool(liked) + all_users > 1:
            choices = map(Parameter, ("user", "like", "all_users"))
            raise InputError("Choose one of {}, {} and {}.", *choices)
        barred, notices = self._excluded(exclude)
        where = () if category is None else self._categories(as_id(category))
        query = Query(
            len(self.users), where, LeaveOut(self.learned["had"][int(new)]), barred.pop("")
        )
        stored = None if user is None else as_stored(user, self.users)
        users: Sequence[str | None] = [stored]
        if all_users:
            users = sorted(self.users, key=lambda name: self.spellings.get(name, name))
            notices += hash_notices(self.users.to_series(), self.spellings)
        elif user is not None and stored not in self.users:
            template = "User {user!r} is not in the log, so this is the list for anyone."
            notices.append(Caution("unknown_user", template, user=user))
        rows = self._similar(liked, query, top) if liked else []
        for name in [] if liked else users:
            excluded = np.append(query.excluded, barred.get(name or "", query.excluded[:0]))
            theirs = replace(query, user=self._user(name or ""), excluded=excluded)
            shown = self.spellings.get(name or "", name) if all_users else user
            rows += self._for_user(shown, theirs, top)
        if not rows:
            notices.append(Caution("nothing_left", "No item is left to recommend."))
        return Answer(self._frame(rows), notices)

    recommend = as_table(answer)

    def evaluate(self, new: bool = False) -> pd.DataFrame:
        """Recall@10, MAP@10 and coverage, for users who have a history."""
        table = self._evaluation(new, known_users=True)
        first = ["method", "recall_at_10", "recall_error"]
        return table[first + [name for name in table if name not in first]]

    def _had(self, history: History) -> list[LeaveOut]:
        once = LeaveOut.JUDGED if history.goal is Meaning.LIKE else LeaveOut.TOUCHED
        return [LeaveOut.DISLIKED if history.repeats else once, LeaveOut.TOUCHED]

    def _baselines(self) -> dict[str, Callable[[Candidates], Array]]:
        def own_history(found: Candidates) -> Array:
            own = (found.recent_likes + STRENGTH[Meaning.GLANCE] * found.recent_views)[:, LASTING]
            return np.where(own > 0, own, -1 / (1 + trending(found)))

        return {
            "own history": own_history,
            "trending": trending,
            "popular": lambda found: found.fans,
        }

    def _for_user(self, name: str | None, query: Query, top: int) -> list[Row]:
        found, chosen, scores = self._ranked(query, top)
        own = Own.of(self.signals.snapshot, query.user)
        return self._rows(name, found, chosen, scores, own)

    def _similar(self, liked: list[int], query: Query, top: int) -> list[Row]:
        own = Own(np.array(liked), np.zeros(len(liked)), np.full(len(liked), Meaning.LIKE))
        query, most = replace(query, had=LeaveOut.TOUCHED), max(top, SHORTLIST)
        found, kinds = self.signals.candidates(query, most, own), self.signals.category
        if not found.personal.any() and not query.categories and kinds[liked[0]] >= 0:
            found = self.signals.candidates(
                replace(query, categories=(kinds[liked[0]],)), most, own
            )
        scores = (
            found.related
            + WALKED * found.together / found.together.max(initial=1e-9)
            + SAME_CATEGORY * np.isin(kinds[found.items], kinds[liked][kinds[liked] >= 0])
            + POPULAR * trending(found) / trending(found).max(initial=1e-9)
        )
        chosen = best(scores, top)
        return self._rows(None, found, chosen, scores[chosen], own)

    def _rows(
        self, user: str | None, found: Candidates, chosen: Array, scores: Array, own: Own
    ) -> list[Row]:
        items, personal = found.items[chosen], found.personal[chosen]
        causes = self.signals.snapshot.weights.main_causes(*own.taste(), items)
        walked = (found.together[chosen] > 0) & (found.related[chosen] < TELLING)
        causes = np.where(walked, found.via[chosen], np.where(found.related[chosen], causes, -1))
        return [
            Row(user, n + 1, items[n], scores[n], self._reasons(found, at, causes[n]), ~personal[n])
            for n, at in enumerate(chosen)
        ]

    def _reasons(self, found: Candidates, at: int, cause: int) -> list[Reason]:
        likes, views, fans = (int(count[at]) for count in (found.likes, found.views, found.fans))
        if likes:
            return [reason("chosen", times=likes)]
        reasons = [reason("viewed", views=views)] * bool(views)
        if cause >= 0:
            id_, name = self._item_id(cause), self.items["name"].iloc[cause]
            reasons.append(reason("goes_with", item_id=id_, name=name or id_))
        if is_trending(found, at):
            reasons.append(reason("trending"))
        if fans:
            reasons.append(reason("fans", people=fans))
        return reasons or [reason("looked_at")]

    def _frame(self, rows: list[Row]) -> pd.DataFrame:
        user, rank, item, score, reasons, fallback = zip(*rows, strict=True) if rows else [()] * 6
        items = self.items.iloc[list(item)]
        details = {"name": items["name"].array, "category": items["category"].array}
        table = self._result(items.index, np.array(score), reasons, np.array(fallback), details)
        table.insert(0, "user_id", pd.array(user, "str"))
        return table.assign(rank=np.array(rank, int))

    def _ids(self, given: Texts) -> list[str]:
        return ids_in(given, lambda name: self._called(name).size)

    def _called(self, name: str) -> Array:
        """The item with this id, or those with this name."""
        if (stored := as_stored(name, self.items.index)) in self.items.index:
            return np.array([self.items.index.get_loc(stored)])
        return self._by_name.get(name.lower(), np.zeros(0, int))

    @cached_property
    def _by_name(self) -> dict[str, Array]:
        return self.items.groupby(self.items["name"].replace("", None).str.lower()).indices

    def _item(self, name: str) -> int:
        if not (found := self._called(name)).size:
            raise unknown("item", name, [*self.items.index, *filter(None, self.items["name"])])
        if len(found) > 1:
            ids = self.items.index[found[:10]].tolist()
            raise InputError("Several items are called {!r}. Give an id: {}.", name, ids)
        return int(found[0])

    def _excluded(self, given: Exclusions) -> tuple[dict[str, Array], list[Notice]]:
        """The items to leave out, by user. Those under "" are for everyone."""
        entries = (
            given
            if isinstance(given, list | tuple | set | np.ndarray | pd.Series | pd.Index)
            else [given]
        )
        pairs: list[tuple[str, str]] = []
        for entry in entries:
            if isinstance(entry, PathLike | pd.DataFrame):
                table = read_exclusions(entry, Reading())
                users = table["user_id"].where(
                    table["user_id"].isin(self.users), stored_ids(table["user_id"])
                )
                pairs += zip(users, table["item_id"], strict=True)
            else:
                pairs += [("", name) for name in self._ids(as_id(entry))]
        called = {name: self._called(name) for name in {name: 0 for _, name in pairs}}
        barred: dict[str, list[int]] = {"": []}
        for user, name in pairs:
            barred.setdefault(user, []).extend(called[name])
        strange = [name for name, items in called.items() if not items.size]
        template = "Items to exclude that the log doesn't have: {count:,}, such as {example!r}."
        facts = {"count": len(strange), "example": next(iter(strange), "")}
        notices: list[Notice] = [Caution("unknown_items", template, **facts)] if strange else []
        return {user: np.array(items, int) for user, items in barred.items()}, notices
