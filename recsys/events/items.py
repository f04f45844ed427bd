"""Items for each user of any log, and items like a given one."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpora.cells.values import as_id
from corpora.errors import InputError, check_top
from corpora.layouts.event_names import Meaning
from corpora.layouts.events import LOG, PRAISE
from corpora.layouts.table_sets import Data, Found
from corpora.messages import Caution, Notice, Parameter
from corpora.reading.sources import Reading
from corpora.schemas.review_columns import Chosen
from opinion.answers.answer import Answer
from opinion.arrays import TINY, Array
from recsys.base import Texts, as_table, best
from recsys.events.content import RESEMBLING
from recsys.events.engine import Events, best_among, is_trending, trending
from recsys.events.history import History
from recsys.events.item_lookup import ItemList, Listed
from recsys.events.praise import Praise, tables_of
from recsys.events.signals import OWN_HALF_LIVES, SHORTLIST, Candidates, LeaveOut, Own, Query
from recsys.events.snapshot import STRENGTH
from recsys.reasons import Reason, reason
from recsys.review_models import with_models_read
from recsys.stored.addresses import as_stored, hash_notices

FOUR_HORIZONS = int(OWN_HALF_LIVES.searchsorted(4))  # the half-life of the "own history" baseline
# In a list of similar items the learned weights decide, whose best is 1. These order the rest.
WALK_WEIGHT = 0.1
CONTENT_WEIGHT = 0.1
CATEGORY_WEIGHT = 0.05
POPULARITY_WEIGHT = 0.01
NAMED_FROM = 0.1  # of the best related item's score, from which a reason names the cause


class RankedItem(NamedTuple):
    user_id: str | None
    rank: int
    item: int
    score: float
    reasons: list[Reason]
    fallback: bool


class Items(Events):
    command = "recommend"
    item = "item_id"
    layouts = LOG
    sample = "log"
    methods = ("default",)
    by_category = False
    relating = True

    def answer(
        self,
        user: str | None = None,
        *,
        like: Texts = (),
        all_users: bool = False,
        new: bool = False,
        exclude: ItemList = (),
        among: ItemList = (),
        new_items: bool = False,
        category: str | None = None,
        top: int = 10,
    ) -> Answer:
        """For one `user`, for `all_users`, for whoever would `like` some items, or for anyone.

        `exclude` and `among` have ids, or `Path`s or tables of `item_id` and perhaps `user_id`.
        With `new_items`, only items that have no events are ranked.
        """
        check_top(top)
        user = None if user is None else as_id(user)
        liked = self._lookup.positions(like)
        if (user is not None) + bool(liked) + all_users > 1:
            choices = map(Parameter, ("user", "like", "all_users"))
            raise InputError("Choose one of {}, {} and {}.", *choices)
        barred = self._lookup.listed(exclude, "exclude") or Listed({}, [])
        given = self._lookup.listed(among, "rank")
        notices = [*barred.notices, *(given.notices if given else ())]
        where = () if category is None else self._categories(as_id(category))
        had = LeaveOut(self.learned["had"][int(new)])

        def query(name: str | None) -> Query:
            candidates = given.of(name) if given else None
            if new_items:
                unused = self.signals.snapshot.content.new
                candidates = unused if candidates is None else np.intersect1d(candidates, unused)
            return Query(self._user(name or ""), where, had, barred.of(name), candidates)

        if liked:
            rows = self._similar(np.array(liked), query(None), top)
        elif all_users:
            rows = []
            for name in sorted(self.users, key=lambda name: self.spellings.get(name, name)):
                rows += self._for_user(self.spellings.get(name, name), query(name), top)
            notices += hash_notices(self.users.to_series(), self.spellings)
        else:
            stored = None if user is None else as_stored(user, self.users)
            rows = self._for_user(user, query(stored), top)
            notices += _left_out(query(stored), len(rows), top) if given else []
            if user is not None and stored not in self.users:
                template = "User {user!r} is not in the log, so this is the list for anyone."
                notices.append(Caution("unknown_user", template, user=user))
        if not rows:
            notices.append(Caution("nothing_left", "No item is left to recommend."))
        return Answer(self._frame(rows), notices)

    recommend = as_table(answer)

    def evaluate(self, new: bool = False) -> pd.DataFrame:
        """Recall@10, MAP@10 and coverage, for users who have a history."""
        table = self._evaluation(new, known_users=True)
        first = ["method", "recall_at_10", "recall_error"]
        return table[first + [name for name in table if name not in first]]

    @classmethod
    def _read(
        cls, data: Data | None, columns: Chosen, reading: Reading, before: Chosen | None = None
    ) -> Found:
        return super()._read(with_models_read(data, tables_of), columns, reading, before)

    def _known(self, table: str) -> pd.DataFrame | None:
        """A review model's praise replaces the earlier, whose reviews may have been removed."""
        known = super()._known(table)
        return known[:0] if table == PRAISE.name and known is not None else known

    def _leave_out(self, history: History) -> list[LeaveOut]:
        once = LeaveOut.JUDGED if history.goal is Meaning.LIKE else LeaveOut.TOUCHED
        return [LeaveOut.DISLIKED if history.repeats else once, LeaveOut.TOUCHED]

    def _baselines(self) -> dict[str, Callable[[Candidates], Array]]:
        def own_history(found: Candidates) -> Array:
            own = (found.recent_likes + STRENGTH[Meaning.GLANCE] * found.recent_views)[
                :, FOUR_HORIZONS
            ]
            return np.where(own > 0, own, -1 / (1 + trending(found)))

        return {
            "own history": own_history,
            "trending": trending,
            "popular": lambda found: found.fans,
        }

    def _for_user(self, name: str | None, query: Query, top: int) -> list[RankedItem]:
        found, chosen, scores = self._ranked(query, top)
        own = Own.of(self.signals.snapshot, query.user)
        return self._rows(name, found, chosen, scores, own)

    def _similar(self, liked: Array, query: Query, top: int) -> list[RankedItem]:
        signals = self.signals
        own = Own.liking(liked)
        query = replace(query, had=LeaveOut.TOUCHED)
        most = max(top, SHORTLIST)
        close = signals.resemblance.similarity(liked)
        popular = signals.snapshot.item_stats.fans
        merit = close + POPULARITY_WEIGHT * popular / popular.max(initial=1)
        allowed = (close > 0) & signals.offered(np.arange(len(close)), query.categories)
        closest = best(np.where(allowed, merit, -np.inf), most + len(liked) + len(query.excluded))
        found = signals.candidates(query, most, own, closest)
        category = signals.category
        # If nothing is related to these items, the first one's category stands in.
        alone = not (found.personal.any() or (close[found.items] >= RESEMBLING).any())
        if alone and not query.categories and query.among is None and category[liked[0]] >= 0:
            found = signals.candidates(replace(query, categories=(category[liked[0]],)), most, own)
        scores = (
            found.related * np.exp(found.confidence)
            + WALK_WEIGHT * found.together / found.together.max(initial=TINY)
            + CONTENT_WEIGHT * close[found.items]
            + CATEGORY_WEIGHT
            * np.isin(category[found.items], category[liked][category[liked] >= 0])
            + POPULARITY_WEIGHT * trending(found) / trending(found).max(initial=TINY)
        )
        each = np.stack(
            [signals.resemblance.similarity(one)[found.items] for one in liked[:, None]]
        )
        resembled = np.where(each.max(axis=0) >= RESEMBLING, liked[each.argmax(axis=0)], -1)
        found = replace(found, resembled=resembled)
        return self._rows(None, found, *best_among(found, scores, query, top), own)

    def _rows(
        self, user: str | None, found: Candidates, chosen: Array, scores: Array, own: Own
    ) -> list[RankedItem]:
        items, personal = found.items[chosen], found.personal[chosen]
        had, strengths = own.taste()
        causes = self.signals.snapshot.weights.main_causes(had, strengths, items)
        walked = (found.together[chosen] > 0) & (found.related[chosen] < NAMED_FROM)
        causes = np.select([walked, found.related[chosen] > 0], [found.via[chosen], causes], -1)
        reasons = [
            self._reasons(found, at, cause) for at, cause in zip(chosen, causes, strict=True)
        ]
        if self._praise is not None:
            praised = self._praise.reasons(items, had[strengths > 0])
            reasons = [first + more for first, more in zip(reasons, praised, strict=True)]
        return [
            RankedItem(user, n + 1, items[n], scores[n], reasons[n], ~personal[n])
            for n in range(len(items))
        ]

    def _reasons(self, found: Candidates, at: int, cause: int) -> list[Reason]:
        likes, views, fans = (int(count[at]) for count in (found.likes, found.views, found.fans))
        if likes:
            return [reason("chosen", times=likes)]
        reasons = [reason("viewed", views=views)] if views else []
        if found.share[at] > 0:
            reasons.append(reason("new_item"))
        if cause >= 0:
            reasons.append(self._naming("goes_with", cause))
        elif found.resembled[at] not in (-1, found.items[at]):
            reasons.append(self._naming("resembles", found.resembled[at]))
        if is_trending(found, at):
            reasons.append(reason("trending"))
        if fans:
            reasons.append(reason("fans", people=fans))
        return reasons or [reason("looked_at" if found.trending[at].any() else "nothing")]

    def _naming(self, kind: str, item: int) -> Reason:
        id_ = self._item_id(item)
        return reason(kind, item_id=id_, name=self.items["name"].iloc[item] or id_)

    @cached_property
    def _praise(self) -> Praise | None:
        given = PRAISE.name in self.tables
        return Praise(self.tables[PRAISE.name], self.items.index) if given else None

    def _frame(self, rows: list[RankedItem]) -> pd.DataFrame:
        columns = zip(*rows, strict=True) if rows else [()] * len(RankedItem._fields)
        user, rank, item, score, reasons, fallback = columns
        items = self.items.iloc[list(item)]
        details = {"name": items["name"].array, "category": items["category"].array}
        table = self._result(items.index, np.array(score), reasons, np.array(fallback), details)
        table.insert(0, "user_id", pd.array(user, "str"))
        return table.assign(rank=np.array(rank, int))


def _left_out(query: Query, listed: int, top: int) -> list[Notice]:
    """A notice, if the list lacks some of the items that were given to be ranked."""
    if query.among is None or listed >= min(top, len(query.among)):
        return []
    template = (
        "Items to rank that are left out: {count:,}. The user has had or dislikes them, "
        "or they are disabled, excluded or of another category."
    )
    return [Notice("left_out", template, count=len(query.among) - listed)]
