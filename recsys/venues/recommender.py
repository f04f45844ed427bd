"""Venues for a taste: content, popularity, what others liked, and distance."""

import logging
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from corpora.cells.values import as_id
from corpora.errors import InputError, unknown
from corpora.layouts import feedback
from corpora.layouts.table_sets import Data, Found
from corpora.layouts.venues import (
    VENUES,
    VISITS,
    listed_venues,
    read_queries,
    venues_among,
    visits_to,
)
from corpora.messages import Caution, Parameter
from corpora.reading.sources import Reading
from corpora.reading.tables import Source
from corpora.schemas.review_columns import Chosen
from opinion.answers.answer import Answer
from opinion.arrays import Array
from opinion.text.names import sanitise
from recsys.base import Recommender, Texts, as_table, ids_in
from recsys.geography import Point, distances, in_space, read_point
from recsys.review_models import with_models_read
from recsys.stored.addresses import as_stored
from recsys.stored.storage import State
from recsys.venues import tuning
from recsys.venues.incidence import incidence
from recsys.venues.ranking import BONUS, MUST, PREFER, RankedVenue, VenueRequest, cosines
from recsys.venues.refinement import read_steps, refined
from recsys.venues.signals import Taste, VenueSignals
from recsys.venues.wishes import FeatureMatcher, meeting

if TYPE_CHECKING:
    from opinion.model import Model

LEVELS = {"must": MUST, "prefer": PREFER, "bonus": BONUS}
WITHIN = 25.0  # kilometres, unless the user says; about a city and its outskirts

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Wishes:
    """What a venue must have, what counts for it, and where it should be."""

    must: Texts = ()
    prefer: Texts = ()
    bonus: Texts = ()
    avoid: Texts = ()
    city: str | None = None
    near: str | Point | None = None
    within: float | None = None  # kilometres


class Venues(Recommender):
    command = "venues"
    item = "venue_id"
    layouts = (VISITS, VENUES)
    sample = "venues"
    methods = ("default", "classic", "dot")

    def _prepare(self, learned: State | None) -> None:
        if learned is None or "venues" not in learned:  # format 1 stored only the weights
            learned = self._derived(notify=learned is None)
        self._state = learned
        self.venues = learned["venues"].set_index("venue_id")
        self.signals = VenueSignals(self.venues, learned)
        self.features = FeatureMatcher(self.signals)

    def _derived(self, notify: bool) -> State:
        venues = listed_venues(self.tables)
        visits = visits_to(venues, self.tables, notify)
        meaning = feedback.judge(visits, self.settings.meanings, notify and len(visits) > 0)
        return {"venues": venues.reset_index(), **incidence(venues, visits.assign(meaning=meaning))}

    def _learn(self) -> State:
        """What `_prepare` derived, and the blend's `weights` in the order of `SIGNALS`."""
        counts = len(self.venues), (~self.venues["enabled"]).sum(), len(self.signals.names)
        log.info("Venues: %s, of which %s are closed. Features: %s.", *map("{:,}".format, counts))
        tried = tuning.trials(self.signals) if self.method == "default" else []
        return {"weights": tuning.weights_from(tuning.choices(self.signals, tried)), **self._state}

    @classmethod
    def _read(
        cls, data: Data | None, columns: Chosen, reading: Reading, before: Chosen | None = None
    ) -> Found:
        return super()._read(with_models_read(data, _venues_of), columns, reading, before)

    def answer(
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
        within: float | None = None,
        start: str | None = None,
        refine: Texts = (),
        queries: Source | None = None,
        reading: Reading = Reading(),
    ) -> Answer:
        """The question that the arguments ask: `for_queries`, `similar_to` or `for_taste`."""
        wishes = Wishes(must, prefer, bonus, avoid, city, near, within)
        if queries is not None:
            if like or dislike or user or start or refine:
                template = "{} brings its own likes. It goes with wishes only."
                raise InputError(template, Parameter("queries"))
            return self.for_queries(read_queries(queries, self._is_venue, reading), wishes, top)
        if refine and start is None:
            template = "{} needs a venue to start from: {}."
            raise InputError(template, Parameter("refine"), Parameter("start", "ID"))
        user = None if user is None else as_id(user)
        taste = self.taste(like, dislike, user)
        if start is None:
            found = self.for_taste(taste, wishes, top)
        else:
            found = self.similar_to(as_id(start), refine, taste, wishes, top)
        if user is None or as_stored(user, self.signals.users) in self.signals.users:
            return found
        stranger = Caution("unknown_user", "User {user!r} has no visits.", user=user)
        return Answer(found.rows, [*found.notices, stranger])

    recommend = as_table(answer)

    def for_taste(self, taste: Taste, wishes: Wishes, top: int) -> Answer:
        request = self._request(wishes)
        return Answer(self._frame(request.lists([taste], top)[0]), request.notices)

    def for_queries(self, queries: pd.DataFrame, wishes: Wishes, top: int) -> Answer:
        """A list for each row of `user_id` and `liked`, all under the same wishes."""
        request = self._request(wishes)
        lists = request.lists(
            [self.taste(liked, [], user) for user, liked in queries.to_numpy()], top
        )
        table = self._frame([row for rows in lists for row in rows])
        table["rank"] = [rank for rows in lists for rank in range(1, len(rows) + 1)]
        table.insert(0, "user_id", queries["user_id"].repeat(list(map(len, lists))).array)
        return Answer(table, request.notices)

    def similar_to(
        self, start: str, refine: Texts, taste: Taste, wishes: Wishes, top: int
    ) -> Answer:
        """Venues like this one that move the ways of `refine`, in its city unless told another."""
        request = self._request(wishes)
        origin = self._position(start)
        allowed = request.allowed.copy()
        allowed[[origin, *taste.liked, *taste.disliked]] = False
        if wishes.city is None and wishes.near is None:
            allowed &= self.signals.city == self.signals.city[origin]
        steps, notices = read_steps(refine, self.signals, self.features, request.km)
        rows = refined(replace(request, allowed=allowed), origin, taste, steps, top)
        if not rows:
            price = self.signals.prices.price[origin]
            name = self.venues["name"].iloc[origin]
            name += f" (price {price:g})" if np.isfinite(price) else ""
            ways = [step.label for step in steps] or ["similar"]
            notices.append(
                Caution("dead_end", "From {}, no venue there is: {steps}.", name, steps=ways)
            )
        return Answer(self._frame(rows), request.notices + notices)

    def evaluate(self) -> pd.DataFrame:
        """Hit@10 for one hidden venue per trial. No user's trials help to fit their own weights."""
        return tuning.evaluate(self.signals, lambda taste: cosines(self.signals, taste, []))

    def _request(self, wishes: Wishes) -> VenueRequest:
        wanted, notices = {}, []
        for parameter in (*LEVELS, "avoid"):
            wanted[parameter], read = self.features.read(getattr(wishes, parameter), parameter)
            notices += read
        levelled = [(level, wish) for name, level in LEVELS.items() for wish in wanted[name]]
        among = self._in_city(wishes.city) & self.venues["enabled"].to_numpy()
        km = None
        if not among.any():
            raise InputError("Every venue there is closed.")
        if wishes.near is not None:
            km = self._kilometres(wishes.near)
            among &= _within(np.where(among, km, np.nan), wishes.within)
        elif wishes.within is not None:
            raise InputError("{} needs {}.", Parameter("within"), Parameter("near", "LAT,LON"))
        allowed = meeting(wanted["must"], wanted["avoid"], among)
        weights = self.learned["weights"]
        return VenueRequest(self.signals, self.method, weights, levelled, km, allowed, notices)

    def _frame(self, rows: list[RankedVenue]) -> pd.DataFrame:
        table = pd.DataFrame(rows, columns=RankedVenue._fields)
        at = table["venue"].to_numpy(int)
        details = {
            "name": self.venues["name"].array[at],
            "city": self.venues["city"].array[at],
            "price": self.signals.prices.price[at],
        }
        score = table["score"].to_numpy(float)
        reasons = table["reasons"].tolist()
        return self._result(self.venues.index[at], score, reasons, table["fallback"].array, details)

    def taste(self, like: Texts = (), dislike: Texts = (), user: str | None = None) -> Taste:
        """Some venues by their ids, with those of a known user's visits."""
        liked, disliked = self._positions(like), self._positions(dislike)
        user = None if user is None else as_stored(user, self.signals.users)
        known = user is not None and user in self.signals.users
        past = self.signals.taste_of(self.signals.users.get_loc(user)) if known else Taste()
        likes = [v for v in dict.fromkeys([*past.liked, *liked]) if v not in disliked]
        return Taste(likes, [v for v in {*past.disliked, *disliked} if v not in likes], past.user)

    def _positions(self, ids: Texts) -> list[int]:
        return list(map(self._position, ids_in(ids, self._is_venue)))

    def _is_venue(self, name: str) -> bool:
        return as_stored(name, self.venues.index) in self.venues.index

    def _known(self, table: str) -> pd.DataFrame | None:
        if table == VENUES.name and table not in self.tables:
            return venues_among(self.tables[VISITS.name])
        return super()._known(table)

    def _position(self, name: str) -> int:
        if (stored := as_stored(name, self.venues.index)) not in self.venues.index:
            raise unknown("venue id", name, self.venues.index)
        return self.venues.index.get_loc(stored)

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


def _within(km: Array, most: float | None) -> Array:
    most = WITHIN if most is None else most
    if not most > 0:
        raise InputError("{} is a number of kilometres above 0.", Parameter("within"))
    if not (near := km <= most).any():
        nearest = f" The nearest is {np.nanmin(km):,.1f} km away." if np.isfinite(km).any() else ""
        template = "No venue is within {:g} km.{} Check that latitude comes first, or raise {}."
        raise InputError(template, most, nearest, Parameter("within"))
    return near


def _venues_of(model: "Model") -> pd.DataFrame:
    from recsys.venues.from_reviews import venues_of

    return venues_of(model)
