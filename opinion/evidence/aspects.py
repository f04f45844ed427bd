"""Aspects: the broad topics that a category's reviews are tallied by."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from opinion.arrays import sort_key
from opinion.evidence import tallies
from opinion.evidence.mentions import ABSENT_VERDICT, verdicts_on_things
from opinion.storage.language_store import Languages

NAMING_WORDS = 2  # an aspect's first words are its name: the head word and its plural
_WORD_COLUMNS = {
    "word": str,
    "topic": int,
    "central": bool,  # it is the aspect's name
    "describes": bool,
    "fault": bool,
    "strength": float,
}


@dataclass
class Aspects:
    """`members` maps an aspect's name to its words. The category "" stands for all others.

    The classifier counts them, but for those whose words the user has listed, and those of earlier
    formats. These are counted by their words.
    """

    members: dict[str, list[str]]
    by_category: dict[str, list[str]]
    strengths: dict[str, float] = field(default_factory=dict)  # by word; 1 if it is not listed
    classified: list[str] = field(default_factory=list)
    inclusive: bool = False  # each also has the reviews of its themes; format 1 had no themes

    def by_words(self, name: str) -> bool:
        return name not in self.classified

    def with_classified(self, name: str, words: list[str], categories: Iterable[str]) -> Self:
        """With an aspect of these categories. Two families' aspects of one name are one."""
        known = list(dict.fromkeys([*self.members.get(name, ()), *words]))
        by_category = {one: list(dict.fromkeys([*self.of(one), name])) for one in ("", *categories)}
        is_new = name not in self.members
        keeps_its_words = not is_new and self.by_words(name)
        return replace(
            self,
            members=self.members if keeps_its_words else self.members | {name: known},
            by_category=self.by_category | by_category,
            classified=[*self.classified, name] if is_new else self.classified,
        )

    def renamed(self, names: Mapping[str, str | None]) -> Self:
        """Two that get one name become one, and one that gets None is dropped."""

        def now(before: Iterable[str]) -> list[str]:
            return list(dict.fromkeys(filter(None, (names.get(one, one) for one in before))))

        members: dict[str, list[str]] = {}
        for before, words in self.members.items():
            for name in now([before]):
                members.setdefault(name, words)
        by_category = {category: now(own) for category, own in self.by_category.items()}
        return replace(
            self, members=members, by_category=by_category, classified=now(self.classified)
        )

    def with_category(self, category: str, like: Sequence[str]) -> Self:
        """A category that joins a family takes its aspects. One that founds it has none yet."""
        if not category or (not self.inclusive and category in self.by_category):
            return self
        own = self.of(like[0]) if like else [name for name in self.of("") if self.by_words(name)]
        return replace(self, by_category=self.by_category | {category: own})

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
        super().__init__(members, by_category, inclusive=self._own[0][1].inclusive)

    @cached_property
    def reach(self) -> pd.Series:
        """By topic, the names of the languages that have it."""
        found = [
            tuple(one.entry.name for one, own in self._own if own.members.get(name))
            for name in self.members
        ]
        return pd.Series(found, dtype=object)

    @property
    def stored_words(self) -> list[str]:
        """Those of the aspects that are counted by words, with their languages' prefixes."""
        return self._listed["word"].tolist()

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
            for at, word in enumerate(words if own.by_words(name) else ())
        ]
        return pd.DataFrame(rows, columns=list(_WORD_COLUMNS)).astype(_WORD_COLUMNS)

    def by_their_words(self, mentions: pd.DataFrame) -> pd.DataFrame:
        """The mentions of the aspects that are counted by words, as `tally` takes them."""
        listed, word = self._listed, mentions["word"].array
        # In different families, one word may be under several aspects.
        code = word.categories.get_indexer(listed["word"])
        counted = np.flatnonzero(np.isin(word.codes, code) & ~mentions["name_goes_on"].to_numpy())
        pairs = pd.DataFrame({"code": word.codes[counted], "mention": counted}).merge(
            pd.DataFrame({"code": code, "entry": listed.index})
        )
        own = mentions.drop(columns="word").take(pairs["mention"]).reset_index(drop=True)
        entries = listed.drop(columns="word").take(pairs["entry"]).reset_index(drop=True)
        return pd.concat([own, entries], axis=1)

    def tally(self, mentions: pd.DataFrame, reviews: pd.DataFrame) -> pd.DataFrame:
        """One tally per review and aspect. An aspect's position in `members` is its `topic`.

        Its `strength` says how much of the review is about the aspect.
        """
        # "No noise" is no complaint, and "noise" is one in itself.
        fault = mentions["fault"].to_numpy(bool)
        only_names = ~(mentions["describes"].to_numpy(bool) | fault)
        name_weight = mentions["own"].to_numpy() * only_names
        verdict = verdicts_on_things(mentions, name_weight, self._tuning)
        verdict = np.where(fault & mentions["absent"], -ABSENT_VERDICT, verdict)
        mentions = mentions.assign(verdict=verdict)
        strength = mentions["strength"].to_numpy()
        cell = sort_key(mentions["row"].to_numpy(), mentions["topic"].to_numpy())
        summed = np.bincount(np.unique(cell, return_inverse=True)[1], strength)
        return tallies.by_review(mentions, reviews, self._tuning).assign(strength=summed.round(6))

    def named(self, tallied: pd.DataFrame, categories: pd.Series) -> pd.DataFrame:
        """Tallies with their `aspect`, without those that the product's category doesn't have."""
        names = (
            pd.Series(list(self.members), dtype="str")
            .take(tallied["topic"])
            .set_axis(tallied.index)
        )
        category, distinct = pd.factorize(categories.loc[tallied["product"]])
        has = np.zeros((len(distinct), len(self.members)), bool)
        for at, one in enumerate(distinct):
            has[at] = np.isin(list(self.members), self.of(one))
        return tallied.assign(aspect=names)[has[category, tallied["topic"]]]
