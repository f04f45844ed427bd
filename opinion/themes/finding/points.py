"""Themes of one side: the points that its passages make, each with a name and a threshold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from opinion.arrays import Array, unit
from opinion.themes.classifier import leaning_bonus
from opinion.themes.finding.grouping import Group, Grouper
from opinion.themes.finding.naming import Name, Namer, leading_words
from opinion.themes.finding.phrases import Phrases
from opinion.themes.finding.sample import Sample
from opinion.themes.space import Embedded

MOST_PASSAGES = {-1: 50_000, 1: 20_000}  # by side
FEWEST_REVIEWS = 3  # of a theme
MOST_THEMES = {-1: 28, 1: 15}  # what an owner will read
FEWEST_BESIDE = 10  # that are looked for, however long the user's codebook is
KEY_PHRASES = 1_000  # rarer ones add more noise than examples
LEADING_PHRASES = 600  # those that state a point, and are grouped first
LEAST_WEIGHT = 0.1  # of a key phrase, toward its side
LEAST_LIFT = 0.45  # how far its share on this side must lie from the usual one toward all
MOST_USUAL = 0.6  # where nearly all passages take one side, a phrase can still stand out
SAME_POINT = 0.35  # the mean cosine of the passages of two groups of key phrases
JOINS_POINT = 0.45  # the cosine of another key phrase's passages to a group's

THRESHOLD = 0.44  # the similarity from which a passage has a theme
GROWTH = 5  # members for each example, at the most: a rare point must not swallow a common one
MARGIN = 0.01  # below the last of those, so that rounding parts no two equal passages
NAME_SHARE = 0.5  # the say of its name in a theme's centre, so that the members fit the name
MOST_SHARED = 0.5  # of its passages may be a larger theme's too; with more, it is that theme

# Tickets are all on one side and about few things, so a looser theme is a whole department.
SAME_PROBLEM = 0.6  # in place of `SAME_POINT`
PROBLEM_GROWTH = 2  # in place of `GROWTH`


@dataclass(frozen=True, eq=False)
class Point:
    """A theme in the making."""

    centre: Array
    threshold: float
    members: Array  # for each of the side's passages, whether it is one
    name: Name | None = None

    def lies_within(self, members: Array) -> bool:
        shared = np.count_nonzero(self.members & members)
        return bool(shared > MOST_SHARED * np.count_nonzero(self.members))


@dataclass(frozen=True, eq=False)
class SidePassages:
    """A sample's passages that take one side."""

    sample: Sample
    sign: int
    embedded: Embedded  # of all the sample's passages

    @cached_property
    def rows(self) -> Array:
        return self.sample.passages.on_side(self.sign)[: MOST_PASSAGES[self.sign]]

    @cached_property
    def vectors(self) -> Array:
        return self.embedded.passages[self.rows]

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases.of(self.sample, self.rows)

    def point(self, centre: Array, most: int) -> Point:
        """The passages that are like a centre, but hardly more than the `most` alike."""
        scores = self._similarity(centre)
        last = np.partition(scores, -most)[-most] if most < len(scores) else -np.inf
        threshold = max(THRESHOLD - self.embedded.space.slack.item(), float(last) - MARGIN)
        return Point(centre, threshold, scores >= threshold)

    def reaching(self, centre: Array, threshold: float) -> Point:
        return Point(centre, threshold, self._similarity(centre) >= threshold)

    def _similarity(self, centre: Array) -> Array:
        return self.vectors @ centre + self._bonus

    @cached_property
    def _bonus(self) -> Array:
        return leaning_bonus(self.sample.passages, self.sign)[self.rows]

    def reviews(self, point: Point) -> int:
        return len(np.unique(self.sample.passages.review[self.rows[point.members]]))

    def words(self, point: Point) -> list[str]:
        return leading_words(self.phrases, point.members)

    def discover(self, known: Sequence[Array], taken: set[str], described: int = 0) -> list[Point]:
        """The points beside the `known` members, the largest first. Their names become `taken`.

        So many `described` themes leave room for fewer, since what is left is mostly verdicts.
        """
        room = max(MOST_THEMES[self.sign] - described, FEWEST_BESIDE)
        namer, found = Namer(self.phrases, self.embedded, self.sign), list[Point]()
        for group in self._groups(namer):
            most = (PROBLEM_GROWTH if namer.of_tickets else GROWTH) * len(group.examples)
            name = namer.name(self.point(group.centre, most).members, group.centre, taken)
            if name is None:
                continue
            point = self.point(unit(group.centre + NAME_SHARE * name.vector), most)
            is_new = not any(map(point.lies_within, [*known, *(one.members for one in found)]))
            if is_new and self.reviews(point) >= FEWEST_REVIEWS:
                found.append(replace(point, name=name))
                taken.add(name.text)
            if len(found) == room:
                break
        return sorted(found, key=self.reviews, reverse=True)

    def _groups(self, namer: Namer) -> list[Group]:
        """Of the key phrases: those that weigh toward this side, and mostly stand on it."""
        passages, table = self.sample.passages, self.phrases.table
        read = self.rows.max(initial=0) + 1  # the passages after the last row are in no share
        usual = min(len(self.rows) / read, MOST_USUAL)
        lift = (table["share"] - usual) / (1 - usual)
        # A word that training never met has no weight yet.
        unknown = ~self.sample.words["word"].isin(passages.scorer.vocabulary.words)
        sided = (table["weight"] * self.sign > LEAST_WEIGHT) | (self.phrases.having(unknown) > 0)
        grouper = Grouper(self.phrases, self.vectors)
        keyed = (sided & (lift > LEAST_LIFT)) | table["reply"] | self.phrases.wanted
        ranked = grouper.ranked(keyed.to_numpy(float))
        # "Dealer" is common in complaints too, but founds no theme: it makes no point by itself.
        leading = ranked[namer.states[ranked]][:LEADING_PHRASES]
        if namer.of_tickets:  # the other phrases only name a thing, which many problems share
            return grouper.linked(leading, SAME_PROBLEM)
        others = np.setdiff1d(ranked[:KEY_PHRASES], leading)
        return grouper.joined(grouper.linked(leading, SAME_POINT), others, JOINS_POINT)
