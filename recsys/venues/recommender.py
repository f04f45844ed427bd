"""Venues for a taste: content, popularity, what others liked, and distance."""

import logging
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from corpora.cells.values import as_id
from corpora.errors import InputError, unknown
from corpora.messages import Parameter
from corpora.reading.folders import SAMPLES, Folder, find_table, require_table
from corpora.reading.sources import Reading
from corpora.reading.tables import Source
from corpora.schemas.venues import read_queries, read_venues, read_visits
from opinion.arrays import Array
from opinion.text.names import sanitise, word_list
from recsys.base import Recommender
from recsys.geography import Point, distances, in_space, read_point
from recsys.venues import tuning as venue_tuning
from recsys.venues.ranking import BONUS, MUST, PREFER, Request, Row, cosines
from recsys.venues.refinement import read_steps, refined
from recsys.venues.signals import Signals, Taste
from recsys.venues.wishes import Features, meeting

Texts = str | Sequence[str]

log = logging.getLogger(__name__)


class Venues(Recommender):
    item = "venue_id"
    methods = ("default", "classic", "dot")

    def __init__(self, venues: pd.DataFrame, visits: pd.DataFrame, method: str) -> None:
        super().__init__(method)
        self.venues, self.signals = venues, Signals(venues, visits)
        self.features = Features(self.signals)
        self._name, self._city = venues["name"].to_numpy(), venues["city"].to_numpy()

    @classmethod
    def fit(
        cls, data: Folder | None = None, *, method: str = "default", reading: Reading = Reading()
    ) -> Self:
        """`data` holds the tables `venues` and, optionally, `visits`."""
        folder, reading = (SAMPLES / "venues", Reading()) if data is None else (data, reading)
        venues = read_venues(require_table(folder, "venues"), reading)
        visits = find_table(folder, "visits")
        if visits is None:
            visits = pd.DataFrame(columns=["user_id", "venue_id"])
        return cls(venues, read_visits(visits, venues.index, reading), method)

    @cached_property
    def weights(self) -> Array:
        """The blend, in the order of `SIGNALS`."""
        return venue_tuning.weights_from(
            venue_tuning.choices(self.signals, venue_tuning.trials(self.signals))
        )

    def recommend(
        self,
        like: Texts = (),
        *,
        top: int = 10,
        dislike: Texts = (),
        user: str | None = None,
        must: Texts = (),
        prefer: Texts = (),
        bonus: Texts = (),
        avoid: Texts = (),
        city: str | None = None,
        near: str | Point | None = None,
        start: str | None = None,
        refine: Texts = (),
        queries: Source | None = None,
        reading: Reading = Reading(),
    ) -> pd.DataFrame:
        """With `queries` (`user_id`, `liked`), a list for each row, under the same wishes."""
        musts = self.features.read(must, "must")
        wishes = [(MUST, wish) for wish in musts]
        wishes += [(PREFER, wish) for wish in self.features.read(prefer, "prefer")]
        wishes += [(BONUS, wish) for wish in self.features.read(bonus, "bonus")]
        avoids = self.features.read(avoid, "avoid", avoid=True)
        allowed = meeting(musts, avoids, self._in_city(city))
        km = None if near is None else self._kilometres(near)
        request = Request(self.signals, self.method, lambda: self.weights, wishes, km)
        if queries is not None:
            if like or dislike or user or start or refine:
                raise InputError(
                    "{} brings its own likes. It goes with wishes only.", Parameter("queries")
                )
            table = read_queries(queries, self.venues.index, reading)
            tastes = [self._taste(liked, [], name) for name, liked in table.to_numpy()]
            lists = self._lists(request, tastes, allowed, top)
            result = self._frame([row for rows in lists for row in rows])
            result["rank"] = [rank for rows in lists for rank in range(1, len(rows) + 1)]
            result.insert(0, "user_id", table["user_id"].repeat(list(map(len, lists))).array)
            return result

        user = None if user is None else as_id(user)
        if user is not None and user not in self.signals.users:
            log.warning("User %r has no visits.", user)
        taste = self._taste(like, dislike, user)
        if start is None:
            if refine:
                raise InputError(
                    "{} needs a venue to start from: {}.",
                    Parameter("refine"),
                    Parameter("start", "ID"),
                )
            return self._frame(self._lists(request, [taste], allowed, top)[0])
        origin = self._position(as_id(start))
        allowed[[origin, *taste.liked, *taste.disliked]] = False
        if city is None and near is None:
            allowed &= self.signals.city == self.signals.city[origin]
        steps = read_steps(refine, self.signals, self.features, km)
        rows = refined(request, origin, taste, steps, allowed, top)
        if not rows:
            ways = ", ".join(step.label for step in steps) or "similar"
            tier = self.signals.price[origin]
            name = self._name[origin] + (f" (price tier {tier:g})" if np.isfinite(tier) else "")
            log.warning("From %s, no venue there is: %s.", name, ways)
        return self._frame(rows)

    def evaluate(self) -> pd.DataFrame:
        """Hit@10 for one hidden venue per trial. No user's trials help to fit their own weights."""
        return venue_tuning.evaluate(self.signals, lambda taste: cosines(self.signals, taste, []))

    def _lists(
        self, request: Request, tastes: list[Taste], allowed: Array, top: int
    ) -> list[list[Row]]:
        return [
            request.rows(
                np.where(allowed, request.scores(taste, matrix), -np.inf), taste, matrix, top
            )
            for taste, matrix in zip(tastes, self.signals.of(tastes), strict=True)
        ]

    def _frame(self, rows: list[Row]) -> pd.DataFrame:
        table = pd.DataFrame(rows, columns=Row._fields)
        at = table["venue"].to_numpy(int)
        details = {"name": self._name[at], "city": self._city[at], "price": self.signals.price[at]}
        score, why = table["score"].to_numpy(float), table["why"].tolist()
        return self._result(self.venues.index[at], score, why, table["fallback"].array, details)

    def _taste(self, like: Texts, dislike: Texts, user: str | None) -> Taste:
        liked, disliked = self._positions(like), self._positions(dislike)
        known = user is not None and user in self.signals.users
        past = self.signals.taste_of(self.signals.users.get_loc(user)) if known else Taste()
        likes = [v for v in dict.fromkeys([*past.liked, *liked]) if v not in disliked]
        return Taste(likes, [v for v in {*past.disliked, *disliked} if v not in likes], past.user)

    def _positions(self, ids: Texts) -> list[int]:
        return [
            self._position(name)
            for entry in map(as_id, [ids] if isinstance(ids, str | int) else ids)
            for name in (
                [entry] if entry in self.venues.index else word_list(entry.replace("|", ","))
            )
        ]

    def _position(self, name: str) -> int:
        if name not in self.venues.index:
            raise unknown("venue id", name, self.venues.index)
        return self.venues.index.get_loc(name)

    def _in_city(self, city: str | None) -> Array:
        if city is None:
            return np.full(len(self.venues), True)
        names = self.venues["city"].unique()
        if not (spellings := [name for name in names if sanitise(name) == sanitise(city)]):
            raise unknown("city", city, filter(None, names))
        return self.venues["city"].isin(spellings).to_numpy()

    def _kilometres(self, near: str | Point) -> Array:
        if np.isnan(self.signals.points[:, 0]).all():
            raise InputError(
                "{} needs venues with lat and lon, and these have none.", Parameter("near")
            )
        return distances(in_space(np.array([read_point(near, "near")])), self.signals.points)[0]
