"""Aspects: the topics that a category's reviews are tallied by, each a set of words."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from opinion.arrays import sort_key
from opinion.meaning.lexicon import Lexicon
from opinion.reasons import tallies
from opinion.reasons.mentions import ABSENT, verdicts_on_things

NAMING_WORDS = 2  # an aspect's first words are its name: the head word and its plural


@dataclass(frozen=True)
class Aspects:
    """`members` maps an aspect's name to its words. The category "" stands for all others."""

    members: dict[str, list[str]]
    by_category: dict[str, list[str]]
    strengths: dict[str, float] = field(default_factory=dict)  # by word; 1 if it is not listed

    def of(self, category: str) -> list[str]:
        return self.by_category.get(category, self.by_category[""])

    @property
    def words(self) -> list[str]:
        return [word for members in self.members.values() for word in members]

    def among(self, categories: Iterable[str]) -> dict[str, list[str]]:
        """The `members` of the aspects that any of these categories has."""
        names = {name for category in categories for name in self.of(category)}
        return {name: words for name, words in self.members.items() if name in names}

    def tally(
        self, mentions: pd.DataFrame, reviews: pd.DataFrame, lexicon: Lexicon
    ) -> pd.DataFrame:
        """One tally per review and aspect. An aspect's position in `members` is its `topic`.

        Its `strength` says how much of the review is about the aspect.
        """
        listed = pd.DataFrame(
            [
                (word, topic, at < NAMING_WORDS, lexicon.describes(word), lexicon.is_fault(word))
                for topic, members in enumerate(self.members.values())
                for at, word in enumerate(members)
            ],
            columns=["word", "topic", "central", "describes", "fault"],
        ).astype({"topic": int, "central": bool, "describes": bool, "fault": bool})
        word = mentions["word"].array
        # In different families, one word may be under several aspects.
        code = word.categories.get_indexer(listed["word"])
        counted = np.flatnonzero(np.isin(word.codes, code) & ~mentions["name_goes_on"].to_numpy())
        pairs = pd.DataFrame({"code": word.codes[counted], "mention": counted}).merge(
            pd.DataFrame({"code": code, "entry": listed.index})
        )
        mentions, listed = mentions.take(pairs["mention"]), listed.take(pairs["entry"])
        # "No noise" is no complaint, and "noise" is one in itself.
        fault, tuning = listed["fault"].to_numpy(), lexicon.scorer.tuning
        unjudging = mentions["own"].to_numpy() * ~(listed["describes"].to_numpy() | fault)
        verdict = verdicts_on_things(mentions, unjudging, tuning)
        mentions = mentions.assign(
            topic=listed["topic"].to_numpy(),
            central=listed["central"].to_numpy(),
            verdict=np.where(fault & mentions["absent"], -ABSENT, verdict),
        )
        strength = listed["word"].map(self.strengths).fillna(1).to_numpy(float)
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
