"""Themes and aspects of earlier languages, found again in a later one by a multilingual encoder."""

from dataclasses import dataclass, field, replace

import numpy as np

from opinion.arrays import Array, unit
from opinion.themes.finding.aspects import THRESHOLD, AspectCandidate
from opinion.themes.finding.discovery import Discovery, Seed
from opinion.themes.finding.points import FEWEST_REVIEWS, MEMBERS_PER_EXAMPLE
from opinion.themes.space import Encoded
from opinion.themes.theme import NO_SIDE, Theme

# Cosines in the encoder's space. Lower ones link more across languages, and more of it wrongly.
LEAST_SIMILARITY = 0.55  # of a passage to a theme's centre, to be one of its examples
SAME_ASPECT = 0.6  # of two aspects' centres


@dataclass(frozen=True, eq=False)
class _Known:
    topic: Theme | str  # an aspect goes by its name
    categories: set[str]  # a hotel's noise is not a grinder's
    centre: Array

    @property
    def side(self) -> str:
        return self.topic.side if isinstance(self.topic, Theme) else NO_SIDE


@dataclass
class Translator:
    """What has been learned so far, in the encoder's space."""

    known: list[_Known] = field(default_factory=list)

    def learn(self, discovery: Discovery, encoded: Encoded) -> None:
        vectors, categories = _centred(encoded), _categories(discovery)
        for key, passages in discovery.members().items():
            topic = key if isinstance(key, str) else discovery.topics.themes.all[key]
            own = np.isin(encoded.passages, passages)
            if own.any() and (isinstance(topic, str) or not topic.translates):
                self.known.append(_Known(topic, categories, unit(vectors[own].sum(axis=0))))

    def renamed(
        self, discovery: Discovery, encoded: Encoded, topic: AspectCandidate
    ) -> AspectCandidate:
        """Under the name of the same aspect in an earlier language, if there is one."""
        own = discovery.vectors[encoded.passages] @ topic.centre >= THRESHOLD
        centre = unit(_centred(encoded)[own].sum(axis=0))
        names = {one.topic: one.centre @ centre for one in self._for(discovery, NO_SIDE)}
        best = max(names, key=names.__getitem__, default="")
        return topic._replace(name=str(best)) if names.get(best, 0) >= SAME_ASPECT else topic

    def seeds(self, discovery: Discovery, encoded: Encoded, side: str) -> list[Seed]:
        """The earlier themes that these reviews have too, with this language's examples."""
        known, rows = self._for(discovery, side), discovery.sides[side].rows
        taking = np.isin(encoded.passages, rows)
        if not known or not taking.any():
            return []
        cosines = _centred(encoded)[taking] @ np.array([one.centre for one in known]).T
        nearest = np.where(cosines.max(axis=1) >= LEAST_SIMILARITY, cosines.argmax(axis=1), -1)
        seeds = []
        for at, one in enumerate(known):
            examples = encoded.passages[taking][nearest == at]
            if isinstance(one.topic, Theme) and len(examples) >= FEWEST_REVIEWS:
                # Only some passages were encoded, so the examples stand for more.
                most = MEMBERS_PER_EXAMPLE * len(examples) * len(rows) // int(taking.sum())
                centre = unit(discovery.vectors[examples].sum(axis=0))
                seeds.append(Seed(_translation_of(one.topic), centre, most))
        return seeds

    def _for(self, discovery: Discovery, side: str) -> list[_Known]:
        """Those of this side, or the aspects, whose family shares a category with this one."""
        categories = _categories(discovery)
        return [one for one in self.known if one.side == side and one.categories & categories]


def _translation_of(theme: Theme) -> Theme:
    """Without an id yet, and without the user's edits, which stay on the original."""
    return replace(
        theme,
        id="",
        translates=theme.id,
        own_name=None,
        merged_into=None,
        hidden=False,
        in_codebook=False,
        own_parent=False,
    )


def _categories(discovery: Discovery) -> set[str]:
    return set(discovery.topics.families.categories(discovery.family))


def _centred(encoded: Encoded) -> Array:
    """What all of a language's passages share is mostly the language."""
    return unit(encoded.vectors - encoded.vectors.mean(axis=0))
