"""How much of one wish each city has, by the passages that come near it, and a quote for each."""

from functools import reduce

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.meaning import word_families
from opinion.model import Model
from opinion.needs import hints
from opinion.needs.requests import Need
from opinion.reasons import quotes
from recsys.reasons import Reason, reason

FADING = 20  # passages; a city's next best one adds less, by e for every so many
PADDING = 40  # words; a guide's shortest passages are headings and addresses, which say little
FLOOR = 0.05  # of the best city's presence, so that one missing wish doesn't decide alone
ALIKE = 0.45  # a word's likeness to one of a wish
PARTLY = 0.5  # the merit of a passage whose text lacks one of the wish's words
UNSURE = 0.2  # what is left of a presence that has only such passages
SHORTLIST = 5  # passages, of which the one that reads best is quoted
UNCOUNTED = 0.6  # the merit, as a quote, of a passage that is only like the wish


class Presence:
    def __init__(self, need: Need, model: Model, city: pd.Series, cities: int) -> None:
        """`city` has each review's, as a number below `cities`, or -1."""
        self.need, self._model, self._cities = need, model, cities
        found = model.search.hints(need)
        counted = found["review"].isin(model.search.find(need).said["review"])
        near = counted | self._hold_each_word(found, ["review"])
        # A quote must say it all by itself, and a hot spring is no warm season.
        is_term = len(need.phrase) > 1 and word_families.is_term(need.phrase)
        whole = self._hold_each_word(found, ["review", "passage"])
        quotable = counted | (whole & (not is_term))

        length = found["passage_length"].to_numpy(float)
        merit = found["nearness"] * np.sqrt((length + hints.PADDING) / (length + PADDING))
        merit = merit.where(near, PARTLY * merit.clip(upper=merit[near].max()))
        own = city.loc[found["review"]].to_numpy()
        found = found.assign(city=own, merit=merit, near=near, quotable=quotable)
        found["fitness"] = merit * np.where(counted & whole, 1, UNCOUNTED)
        self._passages = found[own >= 0]
        # By city, how many passages are so.
        self.near, self.quotable = (self._per_city(self._passages[n]) for n in ("near", "quotable"))

    def score(self, wanted: bool) -> Array:
        """The log of each city's presence, where the best has 1, or else of its absence."""
        found = self._passages
        merit = found["merit"] * (1 + wanted * found["verdict"].clip(upper=0))
        rank = merit.groupby(found["city"]).rank(method="first", ascending=False) - 1
        presence = self._per_city(merit * np.exp(-rank / FADING))
        presence[self.near == 0] *= UNSURE
        presence /= presence.max() or 1
        return np.log((presence if wanted else 1 - presence) + FLOOR)

    def quoted(self, cities: Array) -> dict[int, Reason]:
        """For each of these cities that has one, its best passage."""
        found = self._passages[self._passages["quotable"] & self._passages["city"].isin(cities)]
        found = found.assign(fitness=found["fitness"] * (1 + found["verdict"].clip(upper=0)))
        found = found.sort_values("fitness", ascending=False, kind="stable")
        found = found.groupby("city").head(SHORTLIST)
        found = found.join(self._model.evidence.passages(found, np.zeros(len(found), bool)))
        fitness = found["fitness"] * found["quote"].map(quotes.form).astype(float)
        chosen = found.loc[fitness.groupby(found["city"]).idxmax()]
        return {
            row.city: reason(
                "quoted", wish=self.need.name, quote=row.quote, review_id=row.review_id
            )
            for row in chosen.itertuples()
        }

    def _hold_each_word(self, passages: pd.DataFrame, within: list[str]) -> Array:
        """For each, whether it has a word like each of the need's `within` the same span."""
        spans, need = pd.MultiIndex.from_frame(passages[within]), self.need
        small = self._model.languages.by_name[need.language].tokeniser.language.small_words
        words = (Need(w, (w,), language=need.language) for w in need.phrase if w not in small)
        alike = (own[own["likeness"] > ALIKE] for own in map(self._model.search.hints, words))
        each = [spans.isin(pd.MultiIndex.from_frame(own[within])) for own in alike]
        rarest, *others = sorted(filter(np.any, each), key=np.count_nonzero) or each
        # A word that never goes with the rarer ones is passed over: "stargazing opportunities".
        return reduce(lambda held, one: held & one if (held & one).any() else held, others, rarest)

    def _per_city(self, values: pd.Series) -> Array:
        return np.bincount(self._passages["city"], values, self._cities).astype(float)
