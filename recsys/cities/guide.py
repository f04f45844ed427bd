"""Cities from any text: a review model's passages say what each city has, with no passion list."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from corpora.errors import InputError, check_top
from corpora.language import words
from corpora.layouts.cities import PLACES
from corpora.messages import Notice, Parameter, column_for
from opinion.answers import filters
from opinion.answers.answer import Answer
from opinion.answers.understanding import not_mentioned
from opinion.arrays import Array
from opinion.model import Model
from opinion.needs.segmentation import Need, NeedKind
from opinion.requests.notices import words_left_out
from opinion.themes.stored_sample import labels
from recsys.base import as_table, best
from recsys.cities.places import CityPlaces
from recsys.cities.presence import Presence
from recsys.cities.tiers import ENOUGH, in_tiers
from recsys.reasons import reason


class Guide:
    """Safe to share between threads. A model without cities is taken to have them as products."""

    def __init__(self, model: Model) -> None:
        model.evidence.require_clauses()
        self._model = model
        stored = model.stored_reviews
        products = model.products
        self._by_product = not (products["city"].any() or stored.kept("city").any())
        if not self._by_product:
            named = filters.cities(model.catalogue, stored)
        elif len(products) > 1:
            named = labels(products, stored.ranked["product"])["product_title"]
        else:
            raise InputError("This model's texts name no city. Train with {}.", column_for("city"))
        number, self.cities = named.mask(named == "").factorize(sort=True)
        self._city = pd.Series(number, named.index)
        self._sizes = np.bincount(number[number >= 0])
        kept = {name: stored.kept(name) for name in stored.kept_columns if name.lower() in PLACES}
        within = pd.DataFrame(kept, named.index).set_axis(number)[number >= 0]
        self._places = CityPlaces(self.cities, within)

    def answer(
        self,
        text: str = "",
        *,
        top: int = 10,
        among: str | Sequence[str] = (),
        user: str | None = None,
    ) -> Answer:
        check_top(top)
        if user is not None:
            raise InputError("A review model has no travellers. Leave {} out.", Parameter("user"))
        wishes, inside, notices = self._understand(text)
        weights = [self._model.search.weight(one.need) for one in wishes]
        score = np.average([one.score(wanted) for one, wanted in wishes.items()], 0, weights)
        wanted = [one for one in wishes if wishes[one]]
        nothing = np.zeros(len(self.cities))
        has_some = sum((one.near for one in wanted), nothing) > 0
        thin = has_some & (sum((one.quotable for one in wanted), nothing) < ENOUGH)
        allowed = inside & self._places.among(among)
        score = in_tiers(score, has_some.astype(int), allowed)  # a presence grows with evidence
        chosen = best(np.where(allowed, score, -np.inf), top)
        quoted = [one.quoted(chosen) for one in wanted]
        reasons = [[own[city] for own in quoted if city in own] for city in chosen]
        for city, its_reasons in zip(chosen, reasons, strict=True):
            if thin[city]:
                its_reasons.append(reason("thin"))
        rows = {
            "rank": np.arange(1, len(chosen) + 1),
            "city": self.cities[chosen],
            "score": score[chosen],
            "total": self._sizes[chosen],
            "thin": thin[chosen],
            "reasons": pd.Series([own or [reason("nothing")] for own in reasons], dtype=object),
            "fallback": ~has_some[chosen] & bool(wanted),
        }
        return Answer(pd.DataFrame(rows), notices)

    recommend = as_table(answer)

    def _understand(self, text: str) -> tuple[dict[Presence, bool], Array, list[Notice]]:
        """The wishes that some passage comes near, the cities allowed, and how it was read."""
        needs, places, left_out = self._read(text)
        every = {need: Presence(need, self._model, self._city, len(self.cities)) for need in needs}
        known = {one: needs[need] for need, one in every.items() if one.known}
        if not known:
            raise InputError("No text comes near {!r}. Name a thing, such as 'old town'.", text)
        notices = [_as_read(one.need.name, wanted) for one, wanted in known.items()]
        notices += [_as_read(name, wanted) for name, wanted in places.items()]
        silent = [need for need in needs if every[need] not in known]
        notices += not_mentioned(silent, ", so it was left out")
        vague = [one.need for one in known if not one.near.any()]
        notices += not_mentioned(vague, " in those words, so passages of like meaning stand in")
        notices += words_left_out(left_out)
        if self._by_product:
            notices.append(
                Notice("products_as_cities", "No text names a city, so each product is one.")
            )
        return known, self._places.allowed(places), notices

    def _read(self, text: str) -> tuple[dict[Need, bool], dict[str, bool], list[str]]:
        """Each need and each place, with whether it is wanted, and the words that name neither."""
        request = self._model.search.read(text, self._places.is_name)
        sought = words(self._model.lexicon.language.sought)  # alone, "cities" would be a need
        own = [need for need in request.needs if need.name not in sought]
        # What is unwanted is looked for as it is, and then counts against a city.
        needs = {
            replace(n, name=_plain(n), kind=NeedKind.WANTED): n.kind is NeedKind.WANTED for n in own
        }
        return needs, self._places.named(request.places), request.left_out


def _plain(need: Need) -> str:
    return need.name if need.kind is NeedKind.WANTED else " ".join(need.phrase)


def _as_read(text: str, wanted: bool) -> Notice:
    side = "Wanted" if wanted else "Unwanted"
    return Notice("understood", "{}: {text}.", side, text=text, wanted=wanted)
