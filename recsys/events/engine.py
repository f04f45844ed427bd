"""The one engine behind `Ads` and `Items`."""

import re
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from corpora.errors import InputError, unknown
from opinion.arrays import Array
from recsys import metrics
from recsys.base import Recommender, best
from recsys.events import tuning
from recsys.events.history import History
from recsys.events.item_lookup import ItemLookup
from recsys.events.migration import upgraded
from recsys.events.signals import SHORTLIST, Candidates, Categories, LeaveOut, Own, Query, Signals
from recsys.events.snapshot import TRENDING_HALF_LIVES, Snapshot, as_matrix
from recsys.events.tuning import Past
from recsys.stored.addresses import as_stored
from recsys.stored.storage import State

Ranker = Callable[[Query, Candidates], Array]  # gives the top items

EVALUATION_WINDOWS = 3  # each needs a fit of its own
EVALUATION_QUERIES = 3_000  # in all; more take longer, and narrow the standard errors
ONE_HORIZON = int(
    TRENDING_HALF_LIVES.searchsorted(1)
)  # the column of `trending` for that half-life


class Events(Recommender):
    by_category: ClassVar[bool]  # whether every query names a category
    relating: ClassVar[bool]  # whether items are related, by learned weights and by their content

    @abstractmethod
    def _leave_out(self, history: History) -> list[LeaveOut]:
        """What its queries leave out of a user's own items: usually, and on request."""

    @abstractmethod
    def _baselines(self) -> dict[str, Callable[[Candidates], Array]]: ...

    def _now(self, notify: bool) -> Past:
        return Past.whole(History.of(self.tables, self.settings.meanings, notify), self.relating)

    def _learn(self) -> State:
        now = self._now(notify=True)
        had = self._leave_out(now.history)
        blends = {one: tuning.tune(now, one, self.by_category) for one in dict.fromkeys(had)}
        now = replace(now)  # without the windows that it has kept, which are as large as itself
        return {
            "users": now.history.users.to_frame(index=False, name="user_id"),
            "items": now.history.items[["name", "category", "enabled"]].reset_index(),
            "had": np.array(had),
            "blends": np.stack([blends[one] for one in had]),
            **now.signals.snapshot.state(),
        }

    @cached_property
    def users(self) -> pd.Index:
        return pd.Index(self.learned["users"]["user_id"])

    @cached_property
    def items(self) -> pd.DataFrame:
        """`name`, `category` and `enabled`, by id."""
        return self.learned["items"].set_index("item_id")

    @cached_property
    def signals(self) -> Signals:
        return Signals(Snapshot.from_state(self._state), self.items)

    @cached_property
    def _state(self) -> State:
        return upgraded(self.learned)

    @cached_property
    def _lookup(self) -> ItemLookup:
        return ItemLookup(self.items, self.users)

    def _user(self, name: str) -> int:
        """A user's position. All unknown users share the one after the last, without events."""
        name = as_stored(name, self.users)
        return self.users.get_loc(name) if name in self.users else len(self.users)

    def _item_id(self, item: int) -> str:
        stored = self.items.index[item]
        return self.spellings.get(stored, stored)

    def _categories(self, name: str) -> Categories:
        """Those that are called so, in any case, or that list it, as "Comedy|Drama" does."""
        if self.by_category and name in self.signals.categories:
            return (self.signals.categories.get_loc(name),)
        if not (found := self._by_label.get(name.casefold())):
            raise unknown("category", name, self._by_label)
        return tuple(found)

    @cached_property
    def _by_label(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for at, name in enumerate(self.signals.categories.str.casefold()):
            for label in {name, *map(str.strip, re.split("[|,;]", name))}:
                found.setdefault(label, []).append(at)
        return found

    def _ranked(self, query: Query, top: int) -> tuple[Candidates, Array, Array]:
        """The candidates, the positions of the best, and their scores."""
        found = self.signals.candidates(query, max(top, SHORTLIST))
        if self.method == "default":
            scores = self._blended(found, query, top)
        else:
            scores = self._baselines()[self.method](found)
        return found, *best_among(found, scores, query, top)

    def _blended(self, found: Candidates, query: Query, top: int) -> Array:
        """A new item has no signals. It scores what would give it its share of the user's choices.

        Under a blend, an item's share is the exponential of its score, over the sum for all.
        """
        weights = self._state["blends"][self._state["had"] == query.had][0]
        given = query.among is not None
        scores = tuning.blend(found, weights, given)
        if (new := found.share > 0).any():
            others, stands_for = self._competing(found, query, top)
            each = (tuning.blend(others, weights, given) + np.log(stands_for))[others.known]
            scores[new] = np.log(found.share[new]) + np.logaddexp.reduce(each if each.size else 0)
        if given:  # an item of which nothing at all is known comes last
            blank = ~(new | found.known)
            scores[blank] = scores[~blank].min(initial=0) - 1
        return scores

    def _competing(self, found: Candidates, query: Query, top: int) -> tuple[Candidates, Array]:
        """The items of that sum, and how many each stands for. No exclusion changes them."""
        plain = Query(query.user, query.categories, query.had)
        if query.among is not None:
            return self.signals.sampled(plain, also=plain.excluded)
        if query.excluded.size or top > SHORTLIST:
            found = self.signals.candidates(plain)
        return found, np.ones(len(found.items))

    def _evaluation(self, new: bool, known_users: bool) -> pd.DataFrame:
        """Over the last windows, each unseen by what predicts it, tuning included."""
        from recsys.baselines import log_missing_baselines

        now = self._now(notify=False)
        had = self._leave_out(now.history)[int(new)]
        windows = now.windows(EVALUATION_WINDOWS)
        rankers: dict[Past, dict[str, Ranker]] = {}
        results: dict[str, list[tuple[list[int], set[int]]]] = {}
        asked = tuning.queries(windows, had, self.by_category, EVALUATION_QUERIES)
        for past, query, liked in asked:
            if (found := past.signals.candidates(query)).cold and known_users:
                continue
            if past not in rankers:
                rankers[past] = self._rankers(past, had)
            for method, ranker in rankers[past].items():
                results.setdefault(method, []).append((ranker(query, found).tolist(), {*liked}))
        if not results:
            raise InputError("The last days of this log hold no likes by its users to predict.")
        offered = (now.signals.category >= 0).sum() if self.by_category else len(now.history.items)
        log_missing_baselines()
        return metrics.list_table(results, max(offered, 1))

    def _rankers(self, past: Past, had: LeaveOut) -> dict[str, Ranker]:
        from recsys.baselines import Scorer, fit_baselines

        weights = tuning.tune(past, had, self.by_category)
        signals = past.signals
        size = len(past.history.users) + 1, len(past.history.items)
        events = past.history.events[past.history.events["meaning"] >= past.history.goal]
        likes = as_matrix(events["user"], events["item"], np.ones(len(events)), size).sign()
        # The list of items runs on into the window, so its untouched ones would be a giveaway.
        seen = np.bincount(past.history.events["item"], minlength=size[1]) > 0

        def among_candidates(scorer: Callable[[Candidates], Array]) -> Ranker:
            return lambda _, found: found.items[best(scorer(found), metrics.K)]

        def among_all(scorer: Scorer) -> Ranker:
            def ranker(query: Query, _: Candidates) -> Array:
                own = Own.of(signals.snapshot, query.user)
                scores = scorer(np.unique(own.items[own.meanings >= past.history.goal]))
                scores[own.barred(had)] = -np.inf
                offered = seen & signals.offered(np.arange(len(scores)), query.categories)
                return best(np.where(offered, scores, -np.inf), metrics.K)

            return ranker

        simple = {"default": lambda found: tuning.blend(found, weights), **self._baselines()}
        rankers = {name: among_candidates(scorer) for name, scorer in simple.items()}
        return rankers | {name: among_all(scorer) for name, scorer in fit_baselines(likes).items()}


def best_among(found: Candidates, scores: Array, query: Query, top: int) -> tuple[Array, Array]:
    """The positions of the best candidates that the query allows, and their scores."""
    allowed = True if query.among is None else np.isin(found.items, query.among)
    chosen = best(np.where(allowed, scores, -np.inf), top)
    return chosen, scores[chosen]


def trending(found: Candidates) -> Array:
    return found.trending[:, ONE_HORIZON]


def is_trending(found: Candidates, at: int) -> bool:
    """It has more than one recent user, and over half as many as the leading item."""
    return bool(trending(found)[at] > max(trending(found).max() / 2, 1))
