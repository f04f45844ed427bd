"""What a log says, up to some moment, about the ads that a user might message next."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from opinion.arrays import Array

HALF_LIVES = np.array([1 / 16, 1 / 4, 1, 4, 16])  # in horizons
SHORTLIST = 30  # candidates from each source
# Bounds on the walk from a user's ads, through their viewers, to those viewers' ads.
OWN_ADS, VIEWERS, THEIR_ADS = 20, 60, 40
WALK_LIFE = 0.25  # half-life of the walk's last step, in horizons
MESSAGE = 3.0  # in the walk, a message counts for this many views


@dataclass(frozen=True)
class Candidates:
    """Ads of one category. `own` and `trending` have a column for each half-life."""

    ads: Array
    views: Array
    last_view: Array  # horizons ago
    own: Array
    trending: Array
    messaged: Array
    together: Array
    via: Array  # the user's ad that leads there most
    age: Array  # since the ad's first event, in horizons
    cold: bool  # the user has no event in the category


class Snapshot:
    """`events` and `messages` as in `Log`. `category` has a number for each ad, or -1."""

    def __init__(
        self,
        events: pd.DataFrame,
        messages: pd.DataFrame,
        category: Array,
        enabled: Array,
        users: int,
        horizon: float,
    ) -> None:
        self._category, self._offered = category, np.where(enabled, category, -1)
        self._shape = shape = (users, len(category))
        user, ad, sent = (events[name].to_numpy() for name in ("user", "ad", "message"))
        age = (events["time"].max() - events["time"].to_numpy()) / horizon
        self._ad, self._sent, self._age, self._user = ad, sent, age, user
        order = np.argsort(user, kind="stable")
        self._rows, self._starts = order, np.searchsorted(user[order], np.arange(users + 2))
        pairs = pd.concat([events.loc[sent, ["user", "ad"]], messages])
        self._messaged = csr_array(
            (np.ones(len(pairs)), (pairs["user"], pairs["ad"])), (users + 1, shape[1])
        ).sign()
        self.messages = self._messaged.sum(axis=0)
        self._born = np.zeros(shape[1])
        np.maximum.at(self._born, ad, age)

    def history(self, user: int) -> tuple[Array, Array, Array]:
        """A user's viewed ads with their ages, oldest first, and the ads that they messaged."""
        rows = self._rows[self._starts[user] : self._starts[user + 1]]
        rows = rows[~self._sent[rows]]
        start, end = self._messaged.indptr[user : user + 2]
        return self._ad[rows], self._age[rows], self._messaged.indices[start:end]

    def in_category(self, ads: Array, category: int) -> Array:
        return self._category[ads] == category

    def offered(self, ads: Array, category: int, messaged: Array) -> Array:
        return (self._offered[ads] == category) & ~np.isin(ads, messaged)

    def leading(self, by: str, category: int, most: int, messaged: Array) -> Array:
        """The category's most messaged ads, or its top ones under each half-life."""
        start, end = self._bounds[category : category + 2]
        ranked = self._orders[by][:, start : min(end, start + most + len(messaged))]
        ads = ranked[~np.isin(ranked, messaged)]
        return ads[self.messages[ads] > 0] if by == "messages" else ads[self.trending[ads, -1] > 0]

    def candidates(self, user: int, category: int, most: int = SHORTLIST) -> Candidates:
        viewed, ages, messaged = self.history(user)
        cold = not self.in_category(np.concatenate([viewed, messaged]), category).any()
        reached, pull, via = self._walk(user, category, messaged)
        here = self.offered(viewed, category, messaged)
        viewed, ages = viewed[here], ages[here]
        trending = self.leading("trending", category, most, messaged)
        most_messaged = self.leading("messages", category, most, messaged)
        ads = np.unique(
            np.concatenate(
                [viewed, trending, most_messaged, reached[np.argsort(-pull, kind="stable")[:most]]]
            )
        )

        at = ads.searchsorted(viewed)
        own = np.zeros((len(ads), len(HALF_LIVES)))
        np.add.at(own, at, 0.5 ** (ages[:, None] / HALF_LIVES))
        together, source = np.zeros(len(ads)), np.full(len(ads), -1)
        _, listed, walked = np.intersect1d(ads, reached, True, return_indices=True)
        together[listed], source[listed] = pull[walked], via[walked]
        views = np.bincount(at, minlength=len(ads))
        last_view = np.full(len(ads), np.inf)
        np.minimum.at(last_view, at, ages)
        return Candidates(
            ads,
            views,
            last_view,
            own,
            self.trending[ads],
            self.messages[ads],
            together,
            source,
            self._born[ads],
            cold,
        )

    @cached_property
    def trending(self) -> Array:
        """Ad × half-life: the decayed number of people who touched it."""
        ad, age = self._latest["ad"].to_numpy(), self._latest["age"].to_numpy()
        return np.stack(
            [np.bincount(ad, 0.5 ** (age / life), self._shape[1]) for life in HALF_LIVES], 1
        )

    @cached_property
    def _latest(self) -> pd.DataFrame:
        """Each user's last event on each ad, oldest first."""
        repeated = pd.Series(self._user.astype(np.int64) * self._shape[1] + self._ad).duplicated(
            keep="last"
        )
        return pd.DataFrame({"user": self._user, "ad": self._ad, "age": self._age})[~repeated]

    @cached_property
    def _bounds(self) -> Array:
        return np.sort(self._offered).searchsorted(np.arange(self._category.max(initial=0) + 3))

    @cached_property
    def _orders(self) -> dict[str, Array]:
        scores = {"messages": self.messages[None], "trending": self.trending.T}
        return {
            by: np.stack([np.lexsort((-s, self._offered)) for s in own])
            for by, own in scores.items()
        }

    @cached_property
    def _graph(self) -> tuple[csr_array, csr_array]:
        """Ad → its latest viewers, and user → their latest ads."""
        latest, (users, ads) = self._latest, self._shape
        viewers = latest[latest.groupby("ad").cumcount(ascending=False) < VIEWERS]
        theirs = latest[latest.groupby("user").cumcount(ascending=False) < THEIR_ADS]
        share = 1 / np.bincount(viewers["ad"])[viewers["ad"]]
        sent = self._messaged[theirs["user"].to_numpy(), theirs["ad"].to_numpy()]
        weight = (
            np.where(sent, MESSAGE, 1)
            * 0.5 ** (theirs["age"] / WALK_LIFE)
            / np.sqrt(np.bincount(theirs["user"]))[theirs["user"]]
        )
        return (
            csr_array((share, (viewers["ad"], viewers["user"])), (ads, users + 1)),
            csr_array((weight, (theirs["user"], theirs["ad"])), (users + 1, ads)),
        )

    def _walk(self, user: int, category: int, messaged: Array) -> tuple[Array, Array, Array]:
        """Ads that the viewers of this user's ads went to, their pull, and the main way there."""
        rows = self._rows[self._starts[user] : self._starts[user + 1]][::-1]
        own = pd.unique(self._ad[rows])
        own = own[np.argsort(~self.in_category(own, category), kind="stable")][:OWN_ADS]
        viewers, theirs = self._graph
        source, other, share = _spread(viewers, own)
        others = np.flatnonzero(other != user)
        step, ad, weight = _spread(theirs, other[others])
        via = own[source[others][step]]
        keep = (self._offered[ad] == category) & (ad != via)
        ad, via, weight = ad[keep], via[keep], (weight * share[others][step])[keep]
        order = np.argsort(-weight, kind="stable")
        ads, first, which = np.unique(ad[order], return_index=True, return_inverse=True)
        fresh = ~np.isin(ads, messaged)
        return (
            ads[fresh],
            np.bincount(which, weight[order], len(ads))[fresh],
            via[order][first][fresh],
        )


def _spread(matrix: csr_array, rows: Array) -> tuple[Array, Array, Array]:
    """The entries of some rows: which of `rows` each is in, its column and its value."""
    picked = matrix[rows]
    return np.repeat(np.arange(len(rows)), np.diff(picked.indptr)), picked.indices, picked.data
