"""Cities for passions: each scores the sum of the logs of its share of each passion."""

import logging
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from corpora.cells.values import as_id
from corpora.errors import InputError, check_top
from corpora.layouts.cities import COUNTS, PLACES, read_aliases
from corpora.layouts.table_sets import Data, require
from corpora.messages import Caution, Notice, Parameter
from corpora.reading.locations import StrPath
from corpora.reading.sources import Reading
from corpora.reading.tables import Source
from corpora.schemas.review_columns import Chosen
from opinion.answers.answer import Answer
from opinion.arrays import Array
from opinion.requests.matching.matcher import Match
from opinion.requests.notices import words_left_out
from opinion.requests.parser import Sign
from opinion.text.names import sanitise
from recsys import metrics
from recsys.base import Recommender, RecommenderSettings, as_table, best
from recsys.cities.mapper.mapping import Mapped
from recsys.cities.passions import Passions
from recsys.cities.places import CityPlaces
from recsys.cities.tiers import ENOUGH, in_tiers, is_thin
from recsys.reasons import Reason, reason
from recsys.stored.addresses import as_stored
from recsys.stored.storage import State

if TYPE_CHECKING:
    from recsys.cities.similar_travellers import Travellers

PSEUDO_COUNT = 100  # endorsements that a city borrows from the overall shares
CLASSIC_MIN_COUNT = 10  # endorsements, below which the classic method drops a row
SHARED_PASSION_WEIGHT = 0.1  # similar travellers' passions only tip the balance; stated ones decide
EVALUATED_USERS = 3_000  # each takes a query
KNOWN_FOR = 2  # further passions that a reason names
ALIASES = "aliases"

log = logging.getLogger(__name__)


class Cities(Recommender):
    command = "cities"
    item = "city"
    layouts = (COUNTS,)
    sample = "cities.csv"

    def _prepare(self, learned: State | None) -> None:
        table = require(self.tables, COUNTS)
        min_count = self.settings.min_count
        aliases = dict(self.tables[ALIASES].to_numpy()) if ALIASES in self.tables else {}
        city, self.cities = _numbered(table["city"])
        passion, self.names = _numbered(table["passion"])
        within = table.filter(PLACES).set_axis(city).fillna("")
        self._places = CityPlaces(self.cities, within)
        self.passions = Passions(self.names, aliases, self.settings.semantic)
        rows = table.assign(city=city, passion=passion)
        self._users = rows[(rows["user"] != "") & (rows["count"] > 0)]
        if self.method == "classic":
            rows = rows[rows["count"] >= min_count].drop_duplicates(
                ["user", "city", "passion"], keep="last"
            )
        counts = rows.groupby(["passion", "city"], as_index=False)["count"].sum()
        counts = counts[(counts["count"] >= min_count) & (counts["count"] > 0)]
        if counts.empty:
            raise InputError(
                "No count reaches {:g}. Lower {}.", max(min_count, 1), Parameter("min_count")
            )
        self._passion, self._city, self._count = (counts[name].to_numpy() for name in counts)
        self.totals = np.bincount(self._city, self._count, len(self.cities))
        self._whole = bool((self._count % 1 == 0).all())

    def _learn(self) -> State:
        """The counts are all that it needs."""
        counts = f"{len(self.cities):,}", f"{len(self.names):,}", f"{self.totals.sum():,.0f}"
        log.info("Cities: %s. Passions: %s. Endorsements: %s.", *counts)
        return {}

    @classmethod
    def fit(  # type: ignore[override]
        cls,
        data: Data | None = None,
        *,
        method: str = "default",
        columns: Chosen | None = None,
        reading: Reading = Reading(),
        min_count: float | None = None,
        aliases: Source | None = None,
        semantic: bool = False,
        over: StrPath | None = None,
    ) -> Self:
        """`data` has `city`, `passion`, `count` and, for collaborative filtering, `user`."""
        if min_count is None:
            min_count = CLASSIC_MIN_COUNT if method == "classic" else 0
        found = cls._read(data, columns or {}, reading)
        if aliases is not None:
            found.tables[ALIASES] = read_aliases(aliases, reading)
        return cls._fitted(
            found,
            RecommenderSettings(method, columns or {}, min_count=min_count, semantic=semantic),
            over,
        )

    def answer(
        self,
        text: str = "",
        *,
        top: int = 10,
        among: str | Sequence[str] = (),
        user: str | None = None,
    ) -> Answer:
        check_top(top)
        user = None if user is None else as_id(user)
        if user is not None and self.method == "classic":
            template = "{} has no collaborative filtering. Leave {} out."
            raise InputError(template, Parameter("method", "classic"), Parameter("user"))
        asked = text.strip() or user is None
        wishes, inside, notices = self._understand(text) if asked else ({}, True, [])
        allowed = (self.totals > 0) & self._places.among(among) & inside
        score, evidence = self._by_passions(wishes)
        shown = [name for name, wanted in wishes.items() if wanted]
        appeal = None
        stored = None if user is None else as_stored(user, self._travellers.users)
        if stranger := stored is not None and stored not in self._travellers.users:
            template = "User {user!r} is not in the table, so this is the plain ranking."
            notices.append(Caution("unknown_user", template, user=user))
        elif stored is not None:
            appeal, new, shared = self._for_user(stored)
            hints = {name: True for name in shared if name not in wishes}
            score = score + np.log(appeal) + SHARED_PASSION_WEIGHT * self._by_passions(hints)[0]
            allowed = allowed & new
            shown = shown or shared
        thin = is_thin(evidence)
        if self.method != "classic":
            score = in_tiers(score, evidence, allowed)

        order = np.lexsort((np.arange(len(score)), -self.totals, -score.round(12)))
        chosen = order[allowed[order]][:top]
        counts = {name: self._counts(name) for name in (*shown, *wishes)}
        reasons = [self._reasons(city, counts, appeal) for city in chosen]
        for city, own in zip(chosen, reasons, strict=True):
            if thin[city]:
                own.append(reason("thin"))
            if stranger:
                own.append(reason("unknown_user"))
        totals = self.totals[chosen]
        details = {"total": totals.astype(int) if self._whole else totals, "thin": thin[chosen]}
        fallback = stranger | (evidence[chosen] == 0)
        return Answer(
            self._result(self.cities[chosen], score[chosen], reasons, fallback, details), notices
        )

    recommend = as_table(answer)

    def evaluate(self) -> pd.DataFrame:
        """Hit@10 for one left-out city per user, with no passions stated."""
        rows = self._users_or_refuse()
        pairs = rows[["user", "city"]].drop_duplicates().sort_values(["user", "city"])
        pairs = pairs[pairs.duplicated("user", keep=False)]
        if pairs.empty:
            raise InputError(
                "{} needs users who have been to two cities or more.", Parameter("evaluate")
            )
        left_out = (
            pairs.sample(frac=1, random_state=0).drop_duplicates("user").head(EVALUATED_USERS)
        )
        rest = rows[rows["city"] != rows["user"].map(left_out.set_index("user")["city"])]
        named = rest.assign(city=self.cities[rest["city"]], passion=self.names[rest["passion"]])
        fitted = Cities({COUNTS.name: named}, RecommenderSettings(), {})
        hits: dict[str, list[float]] = {"default": [], "popularity": []}
        for user, city in zip(left_out["user"], self.cities[left_out["city"]], strict=True):
            hits["default"].append(city in fitted.recommend(user=user)["city"].to_numpy())
            been = fitted._travellers.been[[fitted._travellers.users.get_loc(user)]].toarray()[0]
            popular = best(np.where(been, -np.inf, fitted._travellers.popularity), metrics.K)
            hits["popularity"].append(city in fitted.cities[popular])
        return metrics.hit_table(hits)

    def _understand(self, text: str) -> tuple[dict[str, bool], Array, list[Notice]]:
        """Each passion and whether it is wanted, the cities allowed, and how the text was read."""
        if self.method == "classic":
            passions = self.passions.literally(text)
            named = {w.match.name if w.match else w.text: w.wanted for w in passions}
            return named, self._places.allowed({}), list(map(_as_read, passions))
        wishes = self.passions.parse(text, self._places.is_name)
        places, passions = self._places.named(wishes), self.passions.mapped(wishes)
        allowed = self._places.allowed(places)
        indifferent = [one.text for one in passions if one.sign is Sign.INDIFFERENT]
        passions = [one for one in passions if one.sign is not Sign.INDIFFERENT]
        named = {wish.match.name: wish.wanted for wish in passions if wish.match}
        if not named:
            raise self.passions.refusal(text, passions, indifferent)
        notices = [_as_read(wish) for wish in passions if wish.match]
        notices += [_as_placed(name, wanted) for name, wanted in places.items()]
        notices += self.passions.unmatched(passions) + words_left_out(indifferent)
        template = "No city has enough of {passion}, so it is left out."
        absent = [name for name in named if not self._counts(name).any()]
        notices += [Caution("too_rare", template, passion=name) for name in absent]
        return named, allowed, notices

    def _by_passions(self, wishes: Mapping[str, bool]) -> tuple[Array, Array]:
        """Each city's score, and its count of the wanted passions."""
        score = np.zeros(len(self.cities))
        evidence = np.full(len(self.cities), 0 if any(wishes.values()) else ENOUGH, float)
        for name, wanted in wishes.items():
            count = self._counts(name)
            if wanted:
                evidence += count
            overall = count.sum() / self.totals.sum()
            if self.method == "classic":
                log_share = np.log(np.where(count > 0, count, 1) / (self.totals + 1))
                score += log_share if wanted else -log_share
            elif not overall:
                continue
            elif wanted:
                score += np.log((count + PSEUDO_COUNT * overall) / (self.totals + PSEUDO_COUNT))
            else:  # the mirror of the wanted score would reward big cities without bound
                score -= np.log1p(count / (self.totals + PSEUDO_COUNT) / overall)
        # Fractions are shares or ratings, which say nothing of how many people spoke.
        return score, evidence if self._whole else ENOUGH * (evidence > 0)

    def _counts(self, name: str) -> Array:
        number = self.names.get_loc(name) if name in self.names else -1
        start, end = self._passion.searchsorted([number, number + 1])
        return np.bincount(self._city[start:end], self._count[start:end], len(self.cities))

    def _for_user(self, user: str) -> tuple[Array, Array, list[str]]:
        """By city, its appeal and whether it is new to the user; and their neighbours' passions."""
        travellers = self._travellers
        number = np.array([travellers.users.get_loc(user)])
        similar = travellers.similar(number)
        shared = [self.names[passion] for passion in travellers.shared_passions(similar)]
        return travellers.appeal(similar)[0], travellers.been[number].toarray()[0] == 0, shared

    def _reasons(self, city: int, counts: dict[str, Array], appeal: Array | None) -> list[Reason]:
        own = self._city == city
        said = {name: float(count[city]) for name, count in counts.items() if count[city]}
        strongest = np.argsort(-self._count[own], kind="stable")[: KNOWN_FOR + 1]
        others = [
            name for p in self._passion[own][strongest] if (name := self.names[p]) not in said
        ]
        reasons = [reason("passions", counts=said)] if said else []
        if others:
            reasons.append(reason("known_for", passions=others[:KNOWN_FOR], also=bool(said)))
        if appeal is not None:
            reasons.append(reason("similar_travellers", share=float(appeal[city])))
        return reasons

    @cached_property
    def _travellers(self) -> "Travellers":
        from recsys.cities.similar_travellers import Travellers

        return Travellers(self._users_or_refuse(), len(self.cities), len(self.names))

    def _users_or_refuse(self) -> pd.DataFrame:
        if self._users.empty:
            raise InputError(
                "{} and {} need a table with a `user` column.",
                Parameter("user"),
                Parameter("evaluate"),
            )
        return self._users


def _as_placed(name: str, wanted: bool) -> Notice:
    sign = Sign.WANTED if wanted else Sign.UNWANTED
    return _as_read(Mapped(sanitise(name), sign, Match(name, "place", 1.0)))


def _as_read(wish: Mapped) -> Notice:
    if wish.match is None:
        template = "{text!r} is not in the table, so it is missing everywhere."
        return Caution("not_understood", template, text=wish.text, nearest=[])
    return Notice(
        "understood",
        "{text} → {}{meaning} ({how}, {confidence:.2f})",
        "" if wish.wanted else "not ",
        text=wish.text,
        meaning=wish.match.name,
        wanted=wish.wanted,
        how=wish.match.how,
        confidence=wish.match.confidence,
    )


def _numbered(names: pd.Series) -> tuple[Array, pd.Index]:
    """Numbers by sanitised name, and for each number the first spelling."""
    # In other scripts, two names can be transliterated alike.
    latin = {name: re.search("[a-zA-Z]", name) for name in names.unique()}
    keys = names.map(
        {name: sanitise(name) if is_latin else name.casefold() for name, is_latin in latin.items()}
    )
    return keys.factorize(sort=True)[0], pd.Index(names.groupby(keys.to_numpy()).first(), object)
