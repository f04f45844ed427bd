"""Venues for a taste: content, popularity, what others liked, and distance."""

import logging
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from corpora.errors import InputError, unknown
from corpora.folders import SAMPLES, Folder, find_table, require_table
from corpora.sources import Reading
from corpora.tables import Source
from corpora.venues import read_queries, read_venues, read_visits
from opinion.kinship import sanitise
from opinion.settings import word_list
from opinion.tokens import Array
from recsys import metrics, venue_tuning
from recsys.base import Recommender, best
from recsys.geography import Point, distances, in_space, read_point
from recsys.venue_signals import COLUMN, Signals, Taste
from recsys.venue_steps import read_steps, walk
from recsys.venue_wishes import Features, Wanted

Texts = str | Sequence[str]

MUST, PREFER, BONUS = 3.0, 2.0, 0.75
NEAR = 0.5  # the cost of each e-fold of kilometres
_LOGITS = 10  # about the blend's range, so that stated wishes outweigh it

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
        """With `queries` (`user_id`, `liked`), one list for each of its rows, under the same wishes."""
        musts = self.features.read(must, "--must")
        wishes = [(MUST, wish) for wish in musts]
        wishes += [(PREFER, wish) for wish in self.features.read(prefer, "--prefer")]
        wishes += [(BONUS, wish) for wish in self.features.read(bonus, "--bonus")]
        allowed = self._allowed(musts, self.features.read(avoid, "--avoid", avoid=True), city)
        km = None if near is None else self._kilometres(near)
        if queries is not None:
            if like or dislike or user or start or refine:
                raise InputError(
                    "--queries brings its own users and likes. It goes with wishes only."
                )
            return self._batch(
                read_queries(queries, self.venues.index, reading), wishes, allowed, km, top
            )
        if refine and start is None:
            raise InputError("--refine needs a venue to start from: --from ID.")
        if user is not None and user not in self.signals.users:
            log.warning("User %r has no visits.", user)
        taste = self._taste(self._positions(like), self._positions(dislike), user)
        if start is not None:
            return self._refined(start, refine, taste, wishes, allowed, km, top, city is None)
        matrix = next(self.signals.of([taste]))
        scores = np.where(allowed, self._scores(taste, matrix, wishes, km), -np.inf)
        return self._frame(self._rows(scores, taste, matrix, wishes, km, top))

    def evaluate(self) -> pd.DataFrame:
        """Hit@10 for one hidden venue per trial. No user's trials help to fit their own weights."""
        tried = venue_tuning.trials(self.signals)
        if not tried:
            raise InputError(
                "--evaluate needs a visits.csv with users who like two venues or more."
            )
        past = venue_tuning.choices(self.signals, tried)
        fold = metrics.folds([self.signals.users[taste.user] for taste, _ in tried], 5)
        weights = [
            venue_tuning.weights_from([past[at] for at in np.flatnonzero(fold != f)])
            for f in range(5)
        ]
        hits: dict[str, list[float]] = {}
        for (taste, hidden), matrix, own in zip(
            tried, self.signals.of([t for t, _ in tried]), fold, strict=True
        ):
            cosine = self._cosine(taste, [])
            ranked = {
                "default": matrix @ weights[own],
                "classic": cosine,
                "dot": cosine * (1 + matrix[:, COLUMN["visited"]]),
                "popularity": matrix[:, COLUMN["liked"]].copy(),
            }
            for method, scores in ranked.items():
                scores[[*taste.liked, *taste.disliked]] = -np.inf
                hits.setdefault(method, []).append(hidden in best(scores, metrics.K))
        rows = [(method, *metrics.mean_and_error(hit), len(hit)) for method, hit in hits.items()]
        return pd.DataFrame(rows, columns=["method", "hit_at_10", "standard_error", "queries"])

    def _batch(
        self,
        table: pd.DataFrame,
        wishes: list[tuple[float, Wanted]],
        allowed: Array,
        km: Array | None,
        top: int,
    ) -> pd.DataFrame:
        tastes = [self._taste(self._positions(liked), [], user) for user, liked in table.to_numpy()]
        lists = [
            self._rows(
                np.where(allowed, self._scores(t, m, wishes, km), -np.inf), t, m, wishes, km, top
            )
            for t, m in zip(tastes, self.signals.of(tastes), strict=True)
        ]
        result = self._frame([row for rows in lists for row in rows])
        result["rank"] = [rank for rows in lists for rank in range(1, len(rows) + 1)]
        result.insert(0, "user_id", np.repeat(table["user_id"].to_numpy(), list(map(len, lists))))
        return result

    def _refined(
        self,
        start: str,
        refine: Texts,
        taste: Taste,
        wishes: list[tuple[float, Wanted]],
        allowed: Array,
        km: Array | None,
        top: int,
        stay: bool,
    ) -> pd.DataFrame:
        (origin,) = self._positions([start], split=False)
        ways = [
            way
            for entry in ([refine] if isinstance(refine, str) else refine)
            for way in word_list(entry)
        ]
        steps = read_steps(ways, self.signals, self.features, km)
        allowed = allowed.copy()
        allowed[[origin, *taste.liked, *taste.disliked]] = False
        if stay and km is None:
            allowed &= self.signals.city == self.signals.city[origin]

        def likeness(venue: int) -> Array:
            like_it = Taste([venue], taste.disliked)
            matrix = next(self.signals.of([like_it]))
            scores = self._scores(like_it, matrix, wishes, km)
            return scores + 2 * matrix[:, COLUMN["content"]] if self.method == "default" else scores

        last, scores = walk(origin, steps, allowed, likeness)
        moved = ", ".join(dict.fromkeys(step.label for step in steps))
        if not (scores > -np.inf).any():
            log.warning(
                "No other venue is %s than %s.", moved or "more like it", self._name[origin]
            )
        like_it = Taste([last])
        rows = self._rows(scores, like_it, next(self.signals.of([like_it])), wishes, km, top)
        return self._frame(
            [(v, s, f"{moved}; {why}" if moved else why, False) for v, s, why, _ in rows]
        )

    def _scores(
        self, taste: Taste, matrix: Array, wishes: list[tuple[float, Wanted]], km: Array | None
    ) -> Array:
        if self.method == "default":
            # With no liked venue there is only popularity to weigh, and nothing to fit.
            scores = matrix @ (self.weights if taste.liked else venue_tuning.DEFAULT) / _LOGITS
            scores = scores + sum(level * wish.met for level, wish in wishes if level != MUST)
        elif taste.liked or wishes:
            scores = self._cosine(taste, wishes)
            scores = (
                scores * (1 + np.log1p(self.signals.visitors)) if self.method == "dot" else scores
            )
        else:
            scores = np.log1p(self.signals.fans) / _LOGITS
        return scores if km is None else scores - NEAR * np.log1p(np.nan_to_num(km, nan=20_000))

    def _cosine(self, taste: Taste, wishes: list[tuple[float, Wanted]]) -> Array:
        features = self.signals.features
        profile = features[list(taste.liked)].sum(axis=0).astype(float)
        for level, wish in wishes:
            profile[wish.features] += -level if wish.against else level
        lengths = np.sqrt(np.diff(features.indptr)) * np.linalg.norm(profile)
        return (features @ profile / np.maximum(lengths, 1e-9)).round(12)

    def _rows(
        self,
        scores: Array,
        taste: Taste,
        matrix: Array,
        wishes: list[tuple[float, Wanted]],
        km: Array | None,
        top: int,
    ) -> list[tuple[int, float, str, bool]]:
        """Position, score, reasons and fallback flag of the best venues."""
        scores[[*taste.liked, *taste.disliked]] = -np.inf
        signals, rows = self.signals, []
        liked = {f for venue in taste.liked for f in self._features_of(venue)}
        together = np.expm1(matrix[:, COLUMN["liked next"]]).round()
        for venue in best(scores, top):
            reasons = [wish.label for _, wish in wishes if wish.met[venue]]
            if shared := sorted(
                liked.intersection(self._features_of(venue)), key=lambda f: -signals.rarity[f]
            ):
                reasons.append("shares " + ", ".join(signals.names[f] for f in shared[:3]))
            if together[venue] and self.method == "default":
                reasons.append(f"liked by those with this taste ({together[venue]:.0f})")
            if km is not None and np.isfinite(km[venue]):
                reasons.append(f"{km[venue]:.1f} km away")
            fallback = not reasons
            if signals.fans[venue] and (fallback or self.method != "classic"):
                reasons.append(f"{signals.fans[venue]:,.0f} like it")
            rows.append((venue, scores[venue], "; ".join(reasons) or "nothing to go by", fallback))
        return rows

    def _frame(self, rows: list[tuple[int, float, str, bool]]) -> pd.DataFrame:
        venue, score, why, fallback = ([row[at] for row in rows] for at in range(4))
        details = {
            "name": self._name[venue],
            "city": self._city[venue],
            "price": self.signals.price[venue],
        }
        return self._result(
            self.venues.index[venue], np.array(score, float), why, fallback, details
        )

    def _features_of(self, venue: int) -> list[int]:
        features = self.signals.features
        return features.indices[features.indptr[venue] : features.indptr[venue + 1]].tolist()

    def _taste(self, liked: list[int], disliked: list[int], user: str | None) -> Taste:
        known = user is not None and user in self.signals.users
        past = self.signals.taste_of(self.signals.users.get_loc(user)) if known else Taste()
        likes = [v for v in dict.fromkeys([*past.liked, *liked]) if v not in disliked]
        return Taste(likes, [v for v in {*past.disliked, *disliked} if v not in likes], past.user)

    def _positions(self, ids: Texts, split: bool = True) -> list[int]:
        index, found = self.venues.index, []
        for entry in [ids] if isinstance(ids, str) else ids:
            for name in (
                word_list(entry.replace("|", ",")) if split and entry not in index else [entry]
            ):
                if name not in index:
                    raise unknown("venue id", name, index)
                found.append(index.get_loc(name))
        return found

    def _allowed(self, musts: list[Wanted], avoids: list[Wanted], city: str | None) -> Array:
        filters = {f"--must {wish.label!r}": wish.met for wish in musts}
        filters |= {f"--avoid {wish.label.removeprefix('not ')!r}": wish.met for wish in avoids}
        place = np.ones(len(self.venues), bool)
        if city is not None:
            names = self.venues["city"].unique()
            place = (
                self.venues["city"]
                .isin([n for n in names if sanitise(n) == sanitise(city)])
                .to_numpy()
            )
            if not place.any():
                raise unknown("city", city, filter(None, names))

        def passing(but: str = "") -> Array:
            return np.logical_and.reduce([place, *(met for n, met in filters.items() if n != but)])

        if not passing().any():
            drop = max(
                filters, key=lambda name: (passing(name).sum(), -(filters[name] & place).sum())
            )
            left = passing(drop).sum()
            outcome = (
                f"Drop {drop}, and {left:,} do." if left else f"Drop {drop} and at least one more."
            )
            raise InputError(
                f"No venue{f' in {city}' if city else ''} meets all of these wishes. {outcome}"
            )
        return passing()

    def _kilometres(self, near: str | Point) -> Array:
        if np.isnan(self.signals.points[:, 0]).all():
            raise InputError("--near needs venues with lat and lon, and these have none.")
        return distances(in_space(np.array([read_point(near, "--near")])), self.signals.points)[0]
