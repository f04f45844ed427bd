"""Aspects: the topics that a category's reviews are tallied by, each a set of words."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from opinion.polarity.scorer import Scorer
from opinion.reasons import tallies

NAMING_WORDS = 2  # an aspect's first words are its name: the head word and its plural


@dataclass(frozen=True)
class Aspects:
    """`members` maps an aspect's name to its words. The category "" stands for all others."""

    members: dict[str, list[str]]
    by_category: dict[str, list[str]]

    def of(self, category: str) -> list[str]:
        return self.by_category.get(category, self.by_category[""])

    def tally(self, scorer: Scorer, mentions: pd.DataFrame, reviews: pd.DataFrame) -> pd.DataFrame:
        """One tally per review and aspect. An aspect's position in `members` is its `topic`."""
        vocabulary = scorer.vocabulary
        topic, central = np.full(len(vocabulary.words), -1), np.zeros(len(vocabulary.words), bool)
        for number, members in enumerate(self.members.values()):
            numbers = [vocabulary.number[word] for word in members]
            topic[numbers], central[numbers[:NAMING_WORDS]] = number, True
        mentions = mentions[topic[mentions["word"]] >= 0]
        return tallies.by_review(
            mentions, topic[mentions["word"]], central[mentions["word"]], reviews, scorer.tuning
        )

    def named(self, said: pd.DataFrame, categories: pd.Series) -> pd.DataFrame:
        """Tallies with their `aspect`, without those that the product's category doesn't have."""
        names = pd.Series(list(self.members), dtype="str").take(said["topic"]).set_axis(said.index)
        own = zip(names, categories.loc[said["product"]], strict=True)
        return said.assign(aspect=names)[np.array([a in self.of(c) for a, c in own], bool)]
