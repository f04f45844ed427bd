"""Aspects: the topics that a category's reviews are tallied by, each a set of words."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from opinion.arrays import sort_key
from opinion.reasons import tallies
from opinion.reasons.mentions import ABSENT, verdicts_on_things
from opinion.storage.language_store import Languages

NAMING_WORDS = 2  # an aspect's first words are its name: the head word and its plural
_LISTED = {"word": str, "topic": int, "central": bool, "describes": bool, "fault": bool}
_LISTED |= {"strength": float}


@dataclass
class Aspects:
    """`members` maps an aspect's name to its words. The category "" stands for all others."""

    members: dict[str, list[str]]
    by_category: dict[str, list[str]]
    strengths: dict[str, float] = field(default_factory=dict)  # by word; 1 if it is not listed

    def of(self, category: str) -> list[str]:
        return self.by_category.get(category, self.by_category[""])

    def among(self, categories: Iterable[str]) -> dict[str, list[str]]:
        """The `members` of the aspects that any of these categories has."""
        names = {name for category in categories for name in self.of(category)}
        return {name: words for name, words in self.members.items() if name in names}


NO_ASPECTS = Aspects({}, {"": []})


class AllAspects(Aspects):
    """Those of all a model's languages. Two that have one name, as "hotel" may, are one aspect."""

    def __init__(self, languages: Languages) -> None:
        self._own = [(one, Aspects(**one.entry.aspects)) for one in languages.all]
        self._tuning = languages.settings.tuning
        members: dict[str, list[str]] = {}
        for _, own in self._own:
            for name, words in own.members.items():
                members[name] = list(dict.fromkeys([*members.get(name, ()), *words]))
        by_category = {
            category: list(dict.fromkeys(name for _, own in self._own for name in own.of(category)))
            for category in {category for _, own in self._own for category in own.by_category}
        }
        super().__init__(members, by_category)

    @cached_property
    def reach(self) -> pd.Series:
        """By topic, the names of the languages that have it."""
        found = [
            tuple(one.entry.name for one, own in self._own if own.members.get(name))
            for name in self.members
        ]
        return pd.Series(found, dtype=object)

    def stored_words(self, aspect: str | None = None) -> list[str]:
        """Those of one aspect or of all, with their languages' prefixes."""
        listed = self._listed
        if aspect is not None:
            listed = listed[listed["topic"] == list(self.members).index(aspect)]
        return listed["word"].tolist()

    @cached_property
    def _listed(self) -> pd.DataFrame:
        topics = {name: topic for topic, name in enumerate(self.members)}
        rows = [
            (
                one.entry.prefix + word,
                topics[name],
                at < NAMING_WORDS,
                one.lexicon.describes(word),
                one.lexicon.is_fault(word),
                own.strengths.get(word, 1),
            )
            for one, own in self._own
            for name, words in own.members.items()
            for at, word in enumerate(words)
        ]
        return pd.DataFrame(rows, columns=list(_LISTED)).astype(_LISTED)

    def tally(self, mentions: pd.DataFrame, reviews: pd.DataFrame) -> pd.DataFrame:
        """One tally per review and aspect. An aspect's position in `members` is its `topic`.

        Its `strength` says how much of the review is about the aspect.
        """
        listed = self._listed
        word = mentions["word"].array
        # In different families, one word may be under several aspects.
        code = word.categories.get_indexer(listed["word"])
        counted = np.flatnonzero(np.isin(word.codes, code) & ~mentions["name_goes_on"].to_numpy())
        pairs = pd.DataFrame({"code": word.codes[counted], "mention": counted}).merge(
            pd.DataFrame({"code": code, "entry": listed.index})
        )
        mentions, listed = mentions.take(pairs["mention"]), listed.take(pairs["entry"])
        # "No noise" is no complaint, and "noise" is one in itself.
        fault, tuning = listed["fault"].to_numpy(), self._tuning
        unjudging = mentions["own"].to_numpy() * ~(listed["describes"].to_numpy() | fault)
        verdict = verdicts_on_things(mentions, unjudging, tuning)
        mentions = mentions.assign(
            topic=listed["topic"].to_numpy(),
            central=listed["central"].to_numpy(),
            verdict=np.where(fault & mentions["absent"], -ABSENT, verdict),
        )
        strength = listed["strength"].to_numpy()
        cell = sort_key(mentions["row"].to_numpy(), mentions["topic"].to_numpy())
        summed = np.bincount(np.unique(cell, return_inverse=True)[1], strength)
        return tallies.by_review(mentions, reviews, tuning).assign(strength=summed.round(6))

    def named(self, said: pd.DataFrame, categories: pd.Series) -> pd.DataFrame:
        """Tallies with their `aspect`, without those that the product's category doesn't have."""
        names = pd.Series(list(self.members), dtype="str").take(said["topic"]).set_axis(said.index)
        category, distinct = pd.factorize(categories.loc[said["product"]])
        has = np.zeros((len(distinct), len(self.members)), bool)
        for at, one in enumerate(distinct):
            has[at] = np.isin(list(self.members), self.of(one))
        return said.assign(aspect=names)[has[category, said["topic"]]]
