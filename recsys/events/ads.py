"""Ten ads for each user and category, from a log of views and messages."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Self

import numpy as np
import pandas as pd

from corpora.cells.values import as_id
from corpora.errors import InputError, check_top, unknown
from corpora.layouts.events import Log, read_log, read_pairs, write_list
from corpora.reading.folders import SAMPLES, Folder
from corpora.reading.sources import Reading
from opinion.answers.answer import Answer
from opinion.arrays import Array
from recsys import metrics
from recsys.base import Recommender, as_table, best
from recsys.events.signals import SHORTLIST, Candidates, Snapshot
from recsys.events.tuning import Blend, tune
from recsys.reasons import Reason, reason

Answers = dict[tuple[int, int], set[int]]  # by user and category

TUNING_CUTS, TUNING_QUERIES = 6, 4_000
EVALUATION_CUTS, EVALUATION_QUERIES = 3, 3_000


class Ads(Recommender):
    item = "ad_id"

    def __init__(
        self, events: Log, method: str, pairs: Callable[[], pd.DataFrame] = pd.DataFrame
    ) -> None:
        super().__init__(method)
        self._log, self._pairs = events, pairs
        self._category, self._categories = (
            events.ads["category_id"].replace("", None).factorize(sort=True)
        )
        self._ids = events.ads.index.to_numpy()
        # The unit of all half-lives, and the length of each window that is held out.
        span = max(events.events["time"].max(), 1e-6)
        self.horizon = float(np.clip(span / 10, min(1, span / 4), 14))

    @classmethod
    def fit(
        cls, data: Folder | None = None, *, method: str = "default", reading: Reading = Reading()
    ) -> Self:
        """`data` holds the tables `user_data`, `ads_data` and, optionally, `user_messages`."""
        folder, reading = (SAMPLES / "ads", Reading()) if data is None else (data, reading)
        return cls(read_log(folder, reading), method, partial(read_pairs, folder, reading))

    def answer(self, user: str, category: str, *, top: int = 10) -> Answer:
        check_top(top)
        user, category = as_id(user), as_id(category)
        if category not in self._categories:
            raise unknown("category", category, self._categories)
        who, where = self._user(user), self._categories.get_loc(category)
        found = self._snapshot.candidates(who, where, max(top, SHORTLIST))
        scores = self._scores(found)
        chosen = best(scores, top)
        reasons = [[reason("cold_start")] * found.cold + self._reasons(found, at) for at in chosen]
        return Answer(
            self._result(self._ids[found.ads[chosen]], scores[chosen], reasons, found.cold)
        )

    recommend = as_table(answer)

    def submission(self, top: int = 10) -> pd.DataFrame:
        """`user_id`, `category_id` and `ads` for each row of the table `user_messages_test`."""
        table, lists = self._pairs().reset_index(drop=True), []
        categories = self._categories.get_indexer(table["category_id"])
        for user, category in zip(table["user_id"], categories, strict=True):
            ads = []
            if category >= 0:
                found = self._snapshot.candidates(self._user(user), category, max(top, SHORTLIST))
                ads = self._ids[found.ads[best(self._scores(found), top)]].tolist()
            lists.append(write_list(ads))
        return table.assign(ads=lists)

    def evaluate(self) -> pd.DataFrame:
        """MAP@10, recall@10 and coverage over the last windows, each unseen by what predicts it."""
        results: dict[str, list[tuple[list[int], set[int]]]] = {}
        for earlier, answers in self._cuts(EVALUATION_CUTS, EVALUATION_QUERIES):
            scorers: dict[str, Callable[[Candidates], Array]] = {
                "default": earlier.blend.scores,
                "classic": _cascade,
                "trending": lambda found: found.trending[:, earlier.blend.trending_life],  # noqa: B023
            }
            for query, messaged in answers.items():
                found = earlier._snapshot.candidates(*query)
                for method, scorer in scorers.items():
                    ranked = found.ads[best(scorer(found), metrics.K)].tolist()
                    results.setdefault(method, []).append((ranked, messaged))
        if not results:
            raise InputError("The last days of this log hold no first_message events to predict.")
        offered = max((self._category >= 0).sum(), 1)
        rows = [
            (
                method,
                *metrics.mean_and_error([metrics.average_precision(*pair) for pair in pairs]),
                np.mean([metrics.recall(*pair) for pair in pairs]),
                len({ad for ranked, _ in pairs for ad in ranked}) / offered,
                len(pairs),
            )
            for method, pairs in results.items()
        ]
        return pd.DataFrame(
            rows,
            columns=[
                "method",
                "map_at_10",
                "standard_error",
                "recall_at_10",
                "coverage",
                "queries",
            ],
        )

    @cached_property
    def blend(self) -> Blend:
        return tune(
            (earlier._snapshot.candidates(*query), messaged)
            for earlier, answers in self._cuts(TUNING_CUTS, TUNING_QUERIES)
            for query, messaged in answers.items()
        )

    @cached_property
    def _snapshot(self) -> Snapshot:
        events, enabled = self._log, self._log.ads["enabled"].to_numpy()
        return Snapshot(
            events.events, events.messages, self._category, enabled, len(events.users), self.horizon
        )

    def _cuts(self, most: int, enough: int) -> Iterator[tuple["Ads", Answers]]:
        """Going back a window at a time: the log before the window, and the messages within it."""
        events = self._log.events
        end, time = len(events), events["time"].to_numpy()
        for back in range(1, most + 1):
            start = int(time.searchsorted(time[-1] - back * self.horizon, "right"))
            if not start or enough <= 0:
                return
            sent = events[start:end].query("message")
            sent = sent.assign(category=self._category[sent["ad"]]).query("category >= 0")
            answers = sent.groupby(["user", "category"])["ad"].agg(set)
            answers = answers.sample(min(enough, len(answers)), random_state=0)
            # user_messages.csv has no times, so it would give the answers away. Ads that are
            # disabled today were not then.
            past = replace(
                self._log,
                events=events[:start],
                messages=self._log.messages[:0],
                ads=self._log.ads.assign(enabled=True),
            )
            earlier = Ads(past, "default")
            earlier.horizon = self.horizon
            yield earlier, answers.to_dict()
            end, enough = start, enough - len(answers)

    def _scores(self, found: Candidates) -> Array:
        return _cascade(found) if self.method == "classic" else self.blend.scores(found)

    def _user(self, name: str) -> int:
        """Strangers share the one number that has no events."""
        users = self._log.users
        return users.get_loc(name) if name in users else len(users)

    def _reasons(self, found: Candidates, at: int) -> list[Reason]:
        views, messages = int(found.views[at]), int(found.messaged[at])
        reasons = [reason("viewed", views=views)] * bool(views)
        if self.method == "classic":
            return reasons or [reason("most_messaged", messages=messages)]
        if found.together[at] > 0:
            reasons.append(reason("viewed_together", ad_id=self._ids[found.via[at]]))
        heat = found.trending[:, self.blend.trending_life]
        if not reasons or (heat[at] > max(heat.max() / 2, 1)):
            reasons.append(
                reason("trending") if heat[at] else reason("messaged", messages=messages)
            )
        return reasons


def _cascade(found: Candidates) -> Array:
    """Repeat views by their number, then single views by time, then the most messaged."""
    most_messaged = np.where(found.messaged > 0, found.messaged / (found.messaged + 1), -np.inf)
    return np.where(found.views > 0, found.views + 1 / (2 + found.last_view), most_messaged)
