"""Ten ads for each user and category, from a log of views and messages."""

import logging
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from corpora.cells.values import as_id
from corpora.errors import check_top
from corpora.layouts.events import ADS, PAIRS, write_list
from corpora.layouts.table_sets import require
from opinion.answers.answer import Answer
from opinion.arrays import Array
from recsys.base import as_table
from recsys.events.engine import Events, is_trending, trending
from recsys.events.history import History
from recsys.events.item_lookup import ItemList
from recsys.events.signals import Candidates, LeaveOut, Query
from recsys.reasons import Reason, reason
from recsys.stored.addresses import as_stored, hash_notices, respelled

log = logging.getLogger(__name__)


class Ads(Events):
    command = "ads"
    item = "ad_id"
    layouts = ADS
    sample = "ads"
    by_category = True
    relating = False  # ads are too short-lived for it, and it measured no better

    def answer(self, user: str, category: str, *, among: ItemList = (), top: int = 10) -> Answer:
        user = as_stored(as_id(user), self.users)
        given = self._lookup.listed(among, "rank")
        query = Query(self._user(user), self._categories(as_id(category)), LeaveOut.JUDGED)
        query = replace(query, among=given.of(user)) if given else query
        found, chosen, scores = self._ranked(query, check_top(top))
        reasons = [self._reasons(found, at) for at in chosen]
        if found.cold:
            reasons = [[reason("cold_start"), *own] for own in reasons]
        ids = self.items.index[found.items[chosen]]
        return Answer(
            self._result(ids, scores, reasons, found.cold), given.notices if given else []
        )

    recommend = as_table(answer)

    def submission(self, top: int = 10) -> pd.DataFrame:
        """`user_id`, `category_id` and `ads` for each row of the table `user_messages_test`."""
        table = require(self.tables, PAIRS).reset_index(drop=True)
        lists = []
        categories = self.signals.categories.get_indexer(table["category_id"])
        for user, category in zip(table["user_id"], categories, strict=True):
            ads = []
            if category >= 0:
                found, chosen, _ = self._ranked(
                    Query(self._user(user), (category,), LeaveOut.JUDGED), top
                )
                ads = self.items.index[found.items[chosen]].tolist()
            lists.append(write_list(ads))
        for notice in hash_notices(table["user_id"], self.spellings):
            notice.log(log)
        return respelled(table.assign(ads=lists), self.spellings)

    def evaluate(self) -> pd.DataFrame:
        """MAP@10, recall@10 and coverage, with cold starts among the queries."""
        return self._evaluation(new=False, known_users=False)

    def _leave_out(self, history: History) -> list[LeaveOut]:
        return [LeaveOut.JUDGED]

    def _baselines(self) -> dict[str, Callable[[Candidates], Array]]:
        return {"classic": _cascade, "trending": trending}

    def _reasons(self, found: Candidates, at: int) -> list[Reason]:
        views, messages = int(found.views[at]), int(found.fans[at])
        reasons = [reason("viewed", views=views)] if views else []
        if self.method == "classic":
            return reasons or [reason("most_messaged", messages=messages)]
        if found.together[at] > 0:
            reasons.append(reason("viewed_together", ad_id=self._item_id(found.via[at])))
        if is_trending(found, at) or (not reasons and trending(found)[at] > 0):
            reasons.append(reason("trending"))
        if reasons:
            return reasons
        if messages:
            return [reason("messaged", messages=messages)]
        return [reason("looked_at" if found.known[at] else "nothing")]


def _cascade(found: Candidates) -> Array:
    """Repeat views by their number, then single views by time, then the most messaged."""
    most_messaged = np.where(found.fans > 0, found.fans / (found.fans + 1), -np.inf)
    return np.where(found.views > 0, found.views + 1 / (2 + found.last_view), most_messaged)
