"""Learning one family's aspects and themes, and adding them to what its language knows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.optimize import linear_sum_assignment

from opinion.arrays import Array
from opinion.evidence.tallies import SIDES
from opinion.text.names import inflections
from opinion.themes.classifier import ASPECT, Classifier
from opinion.themes.finding import aspects
from opinion.themes.finding.aspects import AspectCandidate
from opinion.themes.finding.points import SidePassages, ThemeCandidate
from opinion.themes.finding.sample import Sample
from opinion.themes.space import PassageSpace, common_opposites
from opinion.themes.teaching.intent_classifier import fit_intents
from opinion.themes.theme import Theme
from opinion.themes.topics import Topics

SAME_THEME = 0.5  # the Jaccard index of two themes' passages, from which most of them are shared
PARENT_SHARE = 0.5  # of a theme's passages must have its aspect; otherwise it gets one of its own


@dataclass(frozen=True, eq=False)
class Seed:
    """A theme that is known beforehand, by its examples."""

    theme: Theme  # it keeps its id, if it has one, and its name and edits
    centre: Array
    most: int  # passages of the sample that it may take
    optional: bool = False  # it is left out unless discovery finds the same


class Discovery:
    """A sample of one family, in the space of its classifier. `topics` grows with each step."""

    def __init__(self, topics: Topics, family: int, sample: Sample) -> None:
        self.topics = topics
        self.family = family
        self.space = self.classifier.space
        self._embedded = self.space.embed(sample.passages, sample.lexicon)
        passages, self.vectors = self.classifier.prepared(sample.passages, self._embedded.passages)
        self.sample = replace(sample, passages=passages)
        self.sides = {
            name: SidePassages(self.sample, sign, self._embedded) for name, sign in SIDES.items()
        }

    @classmethod
    def begin(cls, topics: Topics, family: int, sample: Sample, space: PassageSpace) -> Self:
        """For the next family that has no classifier. It gets one that knows only the intents."""
        has_intents = sample.lexicon.language.resources.intents
        intents = fit_intents(sample, space) if has_intents else None
        classifier = replace(Classifier.empty(space), intents=intents)
        return cls(replace(topics, classifiers=[*topics.classifiers, classifier]), family, sample)

    def find_aspects(
        self, rename: Callable[[AspectCandidate], AspectCandidate] = lambda same: same
    ) -> None:
        known = self.topics.aspects
        own = [(name, *words) for name, words in known.members.items() if known.by_words(name)]
        taken = {word for words in own for word in words}
        for name in self.topics.themes.own_aspects:
            taken |= {*inflections(name.lower()), self.opposite(name)}
        least = aspects.THRESHOLD - self.space.slack.item()
        for topic in aspects.discover(self.sample, self._embedded, least, taken):
            self.add_aspect(rename(topic), least)

    def opposite(self, name: str) -> str:
        """An aspect called "quiet" is about "noisy" too. It is "" for a name without one."""
        return self._opposites.get(name.lower(), "")

    @cached_property
    def _opposites(self) -> dict[str, str]:
        return common_opposites(self.sample.lexicon) if self.sample.lexicon.dictionary else {}

    def find_themes(
        self,
        side: str,
        seeds: Sequence[Seed] = (),
        wanted: Callable[[ThemeCandidate], bool] | None = None,
    ) -> None:
        """Add the `seeds`, and those of the side's new points that are `wanted`.

        A point that has much the same passages as a seed is that theme, and takes its id.
        """
        own = self.sides[side]
        known = [self.explained(side), *(one.members for one in self.points(side).values())]
        taken = {name for one in self._themes() for name in (one.name, one.found_name)}
        taken |= {*self.topics.aspects.members, *(one.theme.own_name or "" for one in seeds)}
        described = self.classifier.described & (self.classifier.sides == own.sign)
        found = list(filter(wanted, own.discover(known, taken, int(described.sum()))))
        seeded = [own.point(seed.centre, seed.most) for seed in seeds]
        seed_of = _same_themes(found, seeded)
        unmatched = [
            at for at, seed in enumerate(seeds) if at not in seed_of.values() and not seed.optional
        ]
        for at, point in enumerate(found):
            if at in seed_of:
                self._add_theme(side, point, seeds[seed_of[at]].theme)
            elif not any(point.lies_within(seeded[other].members) for other in unmatched):
                self._add_theme(side, point, None)
        for at in unmatched:
            self._add_theme(side, seeded[at], seeds[at].theme)

    def keep_themes(self, seeds: dict[int, Seed]) -> None:
        """Classes for themes that the model already lists, by their numbers."""
        for number, seed in seeds.items():
            point = self.sides[seed.theme.side].point(seed.centre, seed.most)
            self._add_class(point.centre, point.threshold, SIDES[seed.theme.side], number)

    def members(self) -> dict[int | str, Array]:
        """The sample's passages of each discovered theme's number, and of each aspect's name."""
        found: dict[int | str, Array] = {}
        for name, side in self.sides.items():
            found |= {n: side.rows[one.members] for n, one in self.points(name).items()}
        every = np.arange(len(self.vectors))
        return found | {name: every[own] for name, own in self._aspects_of(every).items()}

    @property
    def classifier(self) -> Classifier:
        return self.topics.classifiers[self.family]

    def _themes(self) -> list[Theme]:
        own = (self.topics.language, self.family)
        every = self.topics.themes.all
        return [one for one in every if (one.language, one.family) == own or one.definition]

    def points(self, side: str) -> dict[int, ThemeCandidate]:
        """Those of the discovered themes, by number."""
        own = self.classifier
        own = own.only((own.sides == SIDES[side]) & ~own.described)
        points = map(self.sides[side].reaching, own.centres, own.thresholds)
        return dict(zip(own.numbers.tolist(), points, strict=True))

    def explained(self, side: str) -> Array:
        """For each passage of a side, whether it has a theme that the user described."""
        own = self.classifier
        own = own.only((own.sides == SIDES[side]) & own.described)
        margins = own.margins(self.sample.passages, self.vectors)
        return np.any(margins[:, self.sides[side].rows] >= 0, axis=0)

    def _add_class(self, centre: Array, threshold: float, side: int, number: int) -> None:
        grown = self.classifier.with_class(centre, threshold, side, number)
        self.topics = self.topics.with_classifier(self.family, grown)

    def add_aspect(self, topic: AspectCandidate, threshold: float) -> None:
        categories = self.topics.families.categories(self.family)
        known = self.topics.aspects.with_classified(topic.name, topic.words, categories)
        self.topics = replace(self.topics, aspects=known)
        self._add_class(topic.centre, threshold, ASPECT, list(known.members).index(topic.name))

    def _add_theme(self, side: str, point: ThemeCandidate, known: Theme | None) -> None:
        listed, words = self.topics.themes, self.sides[side].words(point)
        theme = known or Theme.unmatched(theme_id="", name="", side=side, language="")
        if point.name is not None and not theme.in_codebook:
            theme = replace(theme, found_name=point.name.text, bare=point.name.bare)
        theme = replace(
            theme,
            id=theme.id or listed.free_id(side),
            language=self.topics.language,
            family=self.family,
            words=words,
        )
        if not theme.own_parent:
            passages = self.sides[side].rows[point.members]
            theme = replace(theme, aspect=self._parent(passages, point, theme, words))
        self._add_class(point.centre, point.threshold, SIDES[side], len(listed.all))
        self.topics = replace(self.topics, themes=replace(listed, all=[*listed.all, theme]))

    def _aspects_of(self, passages: Array) -> dict[str, Array]:
        """By the name of each of the family's aspects, whether each passage has it."""
        known, classes = self.topics.aspects, self.classifier
        own = known.among(self.topics.families.categories(self.family))
        found = {
            name: self.sample.using(words, passages)
            for name, words in own.items()
            if known.by_words(name)
        }
        chosen = np.flatnonzero(classes.sides == ASPECT)
        reached = self.vectors[passages] @ classes.centres[chosen].T >= classes.thresholds[chosen]
        names = map(self.topics.aspect_name, classes.numbers[chosen], classes.described[chosen])
        return found | dict(zip(names, reached.T, strict=True))

    def _parent(
        self, passages: Array, point: ThemeCandidate, theme: Theme, words: list[str]
    ) -> str | None:
        """The aspect that most of its passages have or, if that has few, one made for it."""
        shares = {name: own.mean() for name, own in self._aspects_of(passages).items() if len(own)}
        words_of = self.topics.aspects.members
        # Of two aspects that its passages have, the one whose first word they use wins.
        merit = {
            name: share + self.sample.using(words_of[name][:1], passages).mean()
            for name, share in shares.items()
        }
        best = max(merit, key=merit.__getitem__, default=None)
        share = shares.get(best or "", 0)
        if share >= PARENT_SHARE or not self.topics.aspects.inclusive:
            return best if share else None

        # A new aspect is named by a noun or a quality among the theme's leading words.
        qualities = list(filter(self.sample.lexicon.describes, words[:1]))
        names = self.sample.nouns_among(words[:2]) or qualities
        if share and not names:
            return best
        name = names[0] if names else theme.found_name
        if name not in shares:
            # Under the theme's own name it has only the theme's reviews, so that one count serves.
            threshold = np.inf if name == theme.found_name else point.threshold
            self.add_aspect(AspectCandidate(name, words or [name], point.centre), threshold)
        return name


def _same_themes(
    found: Sequence[ThemeCandidate], seeded: Sequence[ThemeCandidate]
) -> dict[int, int]:
    """By a position among the found themes, that of the seed which has much the same passages."""

    def jaccard(one: Array, other: Array) -> float:
        return (one & other).sum() / max((one | other).sum(), 1)

    rows = [[jaccard(point.members, seed.members) for seed in seeded] for point in found]
    overlap = np.array(rows).reshape(len(found), len(seeded))
    pairs = zip(*linear_sum_assignment(-overlap), strict=True)
    return {int(one): int(other) for one, other in pairs if overlap[one, other] >= SAME_THEME}
