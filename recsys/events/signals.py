"""The items that one user might like next, and all that speaks for each."""

from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache
from typing import Self

import numpy as np
import pandas as pd

from corpora.layouts.event_names import Meaning
from opinion.arrays import TINY, Array, positions_in
from recsys.base import best
from recsys.events.content import Resemblance
from recsys.events.snapshot import STRENGTH, Snapshot

CACHED_RANKINGS = 4_096  # one for each choice of categories
CACHED_MASKS = 64  # likewise, but each has a byte for every item
SHORTLIST = 30  # candidates from each source
RELATED_SHORTLISTS = 3  # the item-to-item weights give this many times as many
SAMPLE = 100  # items that stand for those beyond the shortlists
OWN_ITEMS = 20  # the latest, from which the walk starts
OWN_HALF_LIVES = np.array([1 / 4, 1, 4, 16])  # of a user's own events, in horizons
TASTE_HALF_LIFE = 8  # of an item as evidence of its user's taste, in horizons
TASTE_FADES_FOR = 2 * TASTE_HALF_LIFE  # so an old or undated event keeps a quarter of its weight

Categories = tuple[int, ...]  # an item must be of one of them, if there are any


class LeaveOut(IntEnum):
    """The least meaning for which a user's own item is left out. A disliked one always is."""

    TOUCHED = Meaning.GLANCE
    JUDGED = Meaning.LUKEWARM
    DISLIKED = Meaning.LIKE + 1


@dataclass(frozen=True)
class Query:
    user: int
    categories: Categories = ()
    had: LeaveOut = LeaveOut.DISLIKED
    excluded: Array = field(default_factory=lambda: np.zeros(0, int))
    among: Array | None = None  # the only items that may be listed


@dataclass(frozen=True)
class Own:
    """One user's events, oldest first."""

    items: Array
    ages: Array
    meanings: Array
    confidences: Array

    @classmethod
    def of(cls, snapshot: Snapshot, user: int) -> Self:
        _, items, values = snapshot.events.entries(np.array([user]))
        return cls(items, values[:, 0], values[:, 1].astype(int), values[:, 2])

    @classmethod
    def liking(cls, items: Array) -> Self:
        """Of someone who has just liked these."""
        ones = np.ones(len(items), int)
        return cls(items, np.zeros(len(items)), Meaning.LIKE * ones, ones)

    def barred(self, had: LeaveOut) -> Array:
        return self.items[(self.meanings >= had) | (self.meanings == Meaning.DISLIKE)]

    def taste(self) -> tuple[Array, Array]:
        """Each item once, and how much it tells."""
        items, which = np.unique(self.items, return_inverse=True)
        strengths = np.zeros(len(items))
        ages = np.minimum(self.ages, TASTE_FADES_FOR)
        each = STRENGTH[self.meanings] * self.confidences * 0.5 ** (ages / TASTE_HALF_LIFE)
        np.maximum.at(strengths, which, each)
        return items, strengths


@dataclass(frozen=True)
class Candidates:
    """A row for each item. What is recent, trending or newcomers is by half-life too."""

    items: Array
    views: Array
    likes: Array
    last_view: Array  # horizons ago
    recent_views: Array
    recent_likes: Array
    trending: Array
    fans: Array
    loyalty: Array
    age: Array
    newcomers: Array
    confidence: Array  # everyone's, as a mean of logs
    own_confidence: Array  # likewise
    together: Array  # the pull of the walk
    via: Array  # the user's item that leads there most
    related: Array  # the learned weights' score, as a share of the best
    lift: Array  # see `Resemblance.of`
    resembled: Array  # the user's item that it is most like, or -1
    share: Array  # of a new item, see `Resemblance.shares`. Others have 0.
    cold: bool  # the user has no event in the category

    @property
    def known(self) -> Array:
        """Whether anyone has taken to each item. Of the others, the blend can say nothing."""
        return (self.fans > 0) | self.trending.any(axis=1)

    @property
    def personal(self) -> Array:
        """Whether the user's own events speak for each item."""
        return (self.views + self.likes + self.together + self.related > 0) | (self.resembled >= 0)


class Signals:
    def __init__(self, snapshot: Snapshot, items: pd.DataFrame) -> None:
        self.snapshot = snapshot
        self._enabled = items["enabled"].to_numpy(bool)
        self.category, self.categories = items["category"].replace("", None).factorize(sort=True)
        stats = snapshot.item_stats
        popularity = stats.fans + stats.trending[:, -1]  # some logs have no likes
        self.resemblance = Resemblance(snapshot.content, popularity)
        self._leading = lru_cache(CACHED_RANKINGS)(self._ranked)
        self._chosen = lru_cache(CACHED_MASKS)(self._of_categories)

    def candidates(
        self, query: Query, most: int = SHORTLIST, own: Own | None = None, also: Array | None = None
    ) -> Candidates:
        """The `most` promising items from each source, with those `among` and `also`.

        `own` stands for the events of the query's user.
        """
        own = own or Own.of(self.snapshot, query.user)
        had, excluded = np.sort(own.barred(query.had)), np.sort(query.excluded)
        barred = np.union1d(had, excluded)

        def offered(items: Array) -> Array:
            return self.offered(items, query.categories) & ~_among(items, barred)

        reached, pull, via = self._walk(query, own)
        pull = np.where(offered(reached), pull, -np.inf)
        weights = self.snapshot.weights
        taste = own.taste()
        related = weights.scores(*taste)
        # An exclusion only takes items out. It moves no other item's score.
        competing = self.offered(weights.items, query.categories)
        competing &= ~_among(weights.items, had)
        related /= related[competing].max(initial=TINY)
        related[~competing | _among(weights.items, excluded) | (related <= 0)] = -np.inf
        leading = [ranked[: most + len(barred)] for ranked in self._leading(query.categories)]
        new = self.snapshot.content.new
        shares = self._shares(query, taste)
        sources = (
            *(given[offered(given)] for given in (query.among, also) if given is not None),
            new[best(np.where(offered(new) & (shares > 0), shares, -np.inf), most)],
            own.items[offered(own.items)],
            reached[best(pull, most)],
            weights.items[best(related, RELATED_SHORTLISTS * most)],
            *(ranked[~_among(ranked, barred)][:most] for ranked in leading),
        )
        items = np.unique(np.concatenate(sources))
        views, recent_views, last_view = _counted(items, own, own.meanings < Meaning.LIKE)
        likes, recent_likes, _ = _counted(items, own, own.meanings == Meaning.LIKE)
        log_confidences = _summed(items, own.items, np.log(own.confidences))
        lift, resembled = self.resemblance.of(items, taste)
        undisliked = own.items[own.meanings > Meaning.DISLIKE]
        stats = self.snapshot.item_stats
        return Candidates(
            items=items,
            views=views,
            likes=likes,
            last_view=last_view,
            recent_views=recent_views,
            recent_likes=recent_likes,
            trending=stats.trending[items],
            fans=stats.fans[items],
            loyalty=stats.loyalty[items],
            age=stats.age[items],
            newcomers=stats.newcomers[items],
            confidence=stats.confidence[items],
            own_confidence=log_confidences / np.maximum(views + likes, 1),
            together=_looked_up(items, reached, pull, 0),
            via=_looked_up(items, reached, via, -1),
            related=_looked_up(items, weights.items, np.maximum(related, 0), 0),
            lift=lift,
            resembled=resembled,
            share=_looked_up(items, new, shares, 0),
            cold=not self._within(undisliked, query.categories).any(),
        )

    def sampled(self, query: Query, also: Array) -> tuple[Candidates, Array]:
        """With an even sample of all items that have events, and how many each stands for."""
        ranked = self._leading(query.categories)[-1]
        step = len(ranked) // SAMPLE + 1
        certain = np.append(self.candidates(query).items, also)
        found = self.candidates(query, also=np.append(ranked[step // 2 :: step], also))
        return found, np.where(np.isin(found.items, certain), 1, step)

    def offered(self, items: Array, categories: Categories) -> Array:
        return self._enabled[items] & self._within(items, categories)

    def _shares(self, query: Query, taste: tuple[Array, Array]) -> Array:
        if not self.snapshot.content.new.size:
            return np.zeros(0)
        return self.resemblance.shares(taste, self._enabled & self._chosen(query.categories))

    def _within(self, items: Array, categories: Categories) -> Array:
        return self._chosen(categories).take(items)

    def _of_categories(self, categories: Categories) -> Array:
        return np.isin(self.category, categories) | (not categories)

    def _ranked(self, categories: Categories) -> list[Array]:
        """A category's items by their fans, and by their users under each half-life."""
        item_stats = self.snapshot.item_stats
        items = np.flatnonzero(self.offered(np.arange(len(self.category)), categories))
        counts = item_stats.fans[items], *item_stats.trending[items].T
        return [items[np.argsort(-own, kind="stable")[: np.count_nonzero(own)]] for own in counts]

    def _walk(self, query: Query, own: Own) -> tuple[Array, Array, Array]:
        """Items that the other users of these items went to, their pull, and the main way there."""
        start = pd.unique(own.items[(own.meanings > Meaning.DISLIKE) & np.isfinite(own.ages)][::-1])
        start = start[np.argsort(~self._within(start, query.categories), kind="stable")][:OWN_ITEMS]
        source, other, share = self.snapshot.users_of.entries(start)
        others = np.flatnonzero(other != query.user)
        items_of = self.snapshot.items_of
        at, sizes = items_of.positions(other[others])
        # For each path: the item that it ends at, and its first step, from an item to a user.
        item = items_of.columns.take(at)
        step = np.repeat(others, sizes)
        within = np.flatnonzero(self._within(item, query.categories))
        keep = within[item[within] != start[source[step[within]]]]  # not back to where it began
        via = start[source[step[keep]]]
        weight = items_of.values[at[keep]] * share[step[keep]]
        which, items = pd.factorize(item[keep], sort=True)
        strongest, main = np.zeros(len(items), np.float32), np.zeros(len(items), int)
        np.maximum.at(strongest, which, weight)
        is_strongest = weight == strongest[which]
        main[which[is_strongest]] = via[is_strongest]
        return items, np.bincount(which, weight, len(items)), main


def _counted(items: Array, own: Own, chosen: Array) -> tuple[Array, Array, Array]:
    """Some of the user's events, by item: their number, the same decayed, and the latest's age."""
    chosen = chosen & _among(own.items, items)
    at, ages = items.searchsorted(own.items[chosen]), own.ages[chosen]
    decayed = [np.bincount(at, 0.5 ** (ages / life), len(items)) for life in OWN_HALF_LIVES]
    latest = np.full(len(items), np.inf)
    latest[at] = ages
    return np.bincount(at, minlength=len(items)), np.stack(decayed, axis=1), latest


def _summed(items: Array, of: Array, values: Array) -> Array:
    found, at = positions_in(items, of)
    return np.bincount(at[found], values[found], len(items))


def _among(items: Array, ordered: Array) -> Array:
    return positions_in(ordered, items)[0]


def _looked_up(items: Array, known: Array, values: Array, missing: int) -> Array:
    found, at = positions_in(known, items)
    return np.where(found, np.append(values, missing)[at], missing)
