"""How much of one wish each city has, by the passages that come near it, and a quote for each."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.evidence import quotes
from opinion.model import Model
from opinion.needs import hints
from opinion.needs.segmentation import Need
from opinion.text.tokens import contentless
from opinion.words import word_families
from recsys.reasons import Reason, reason

FADING = 20  # passages; a city's next best one adds less, by e for every so many
PADDING = 40  # words; a guide's shortest passages are headings and addresses, which say little
FLOOR = 0.05  # of the best city's presence, so that one missing wish doesn't decide alone
SIMILAR_WORD = 0.45  # the similarity from which a word stands for one of the wish's
PARTLY = 0.5  # the merit of a passage whose text lacks one of the wish's words
UNSURE = 0.2  # what is left of a presence that has only such passages
COMPLAINT_BELOW = -0.4  # the verdict, from -1 to 1, below which a passage is not quoted
SHORTLIST = 5  # passages, of which the one that reads best is quoted
UNCOUNTED = 0.6  # the merit, as a quote, of a passage that is only like the wish


class Presence:
    def __init__(self, need: Need, model: Model, city: pd.Series, cities: int) -> None:
        """`city` has each review's, as a number below `cities`, or -1."""
        self.need = need
        self._model = model
        self._cities = cities
        found = model.search.hints(need)
        said = model.search.find(need).tallies
        place = found["review"].map(said["place"].set_axis(said["review"])) - found["passage"]
        counted = (place >= 0) & (place < found["passage_length"])
        alike = list(self._like_each_word())
        # Whether it is more than a string of letters.
        self.known = bool(counted.any() or any(map(len, alike)))
        near = place.notna() | _hold_all(found, alike, ["review"])
        # A quote must say it all by itself, and a hot spring is no warm season.
        is_term = len(need.phrase) > 1 and word_families.is_term(need.phrase)
        whole = _hold_all(found, alike, ["review", "passage"])
        complains = found["judges"] & (found["verdict"] < COMPLAINT_BELOW)
        quotable = (counted | (whole & (not is_term))) & ~complains

        merit = pd.Series(hints.padded(found, PADDING), found.index)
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
        merit = found["merit"]
        if wanted:  # a complaint shows that a city has the thing, but is no reason to go
            merit = merit * (1 + found["verdict"].clip(upper=0))
        presence = self._per_city(hints.decayed(merit.to_numpy(), found["city"].to_numpy(), FADING))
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

    def _like_each_word(self) -> Iterator[pd.DataFrame]:
        """For each of the need's content words, the passages that have one like it."""
        language = self._model.languages.by_name[self.need.language].tokeniser.language
        for word in set(self.need.phrase) - contentless(language):
            found = self._model.search.hints(Need(word, (word,), language=language.name))
            yield found[found["similarity"] > SIMILAR_WORD]

    def _per_city(self, values: pd.Series | Array) -> Array:
        return np.bincount(self._passages["city"], values, self._cities).astype(float)


def _hold_all(passages: pd.DataFrame, others: Sequence[pd.DataFrame], span: list[str]) -> Array:
    """For each passage, whether all the other tables have a row in the same span."""
    spans = pd.MultiIndex.from_frame(passages[span])
    return np.all([spans.isin(pd.MultiIndex.from_frame(own[span])) for own in others], axis=0)
