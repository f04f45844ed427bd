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
from opinion.themes.passages import COMPLAINT, PRAISE
from opinion.themes.space import Embedded

MOST_PASSAGES = {COMPLAINT: 50_000, PRAISE: 20_000}  # more find rarer themes, and take longer
FEWEST_REVIEWS = 3  # of a theme; two may agree by chance
MOST_THEMES = {COMPLAINT: 28, PRAISE: 15}  # what an owner will read
FEWEST_BESIDE_CODEBOOK = 10  # themes that are looked for, however long the user's codebook is

# Key phrases are those that weigh toward a side and mostly stand on it. Only they are grouped.
KEY_PHRASES = 1_000  # rarer ones add more noise than examples
LEADING_PHRASES = 600  # of those that state a point; linkage takes the square of their number
LEAST_WEIGHT = 0.1  # the scorer's, toward the side; less is noise
LEAST_LIFT = 0.45  # a phrase's share on this side, from 0 at the base rate to 1 at all its uses
MOST_BASE_RATE = 0.6  # so that where nearly all passages take one side, a phrase can stand out
SAME_POINT = 0.35  # the mean cosine down to which two groups join; lower gives broader themes
JOINS_POINT = 0.45  # the cosine from which a key phrase that states no point joins a group

THRESHOLD = 0.44  # the similarity from which a passage has a theme; it trades recall for precision
MEMBERS_PER_EXAMPLE = 5  # at the most: a rare point must not swallow a common one
ROUNDING_MARGIN = 0.01  # below the last of those, so that rounding parts no two equal passages
NAME_WEIGHT = 0.5  # of its name's vector in a theme's centre, so that the members fit the name
MOST_SHARED = 0.5  # of its passages may be a larger theme's too; with more, it is that theme

# Tickets are all on one side and about few things, so a looser theme is a whole department.
TICKET_SAME_POINT = 0.6
TICKET_MEMBERS_PER_EXAMPLE = 2


@dataclass(frozen=True, eq=False)
class ThemeCandidate:
    """A candidate for a theme, before it has an id and a class."""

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

    def point(self, centre: Array, most: int) -> ThemeCandidate:
        """The passages that are like a centre, but hardly more than the `most` alike."""
        scores = self._similarity(centre)
        last = np.partition(scores, -most)[-most] if most < len(scores) else -np.inf
        threshold = max(THRESHOLD - self.embedded.space.slack.item(), float(last) - ROUNDING_MARGIN)
        return ThemeCandidate(centre, threshold, scores >= threshold)

    def reaching(self, centre: Array, threshold: float) -> ThemeCandidate:
        """The passages that reach a threshold which is already set."""
        return ThemeCandidate(centre, threshold, self._similarity(centre) >= threshold)

    def _similarity(self, centre: Array) -> Array:
        return self.vectors @ centre + self._bonus

    @cached_property
    def _bonus(self) -> Array:
        return leaning_bonus(self.sample.passages, self.sign)[self.rows]

    def reviews(self, point: ThemeCandidate) -> int:
        return len(np.unique(self.sample.passages.review[self.rows[point.members]]))

    def words(self, point: ThemeCandidate) -> list[str]:
        return leading_words(self.phrases, point.members)

    def discover(
        self, known: Sequence[Array], taken: set[str], described: int = 0
    ) -> list[ThemeCandidate]:
        """The points beside the `known` members, the largest first. Their names become `taken`.

        So many `described` themes leave room for fewer, since what is left is mostly verdicts.
        """
        room = max(MOST_THEMES[self.sign] - described, FEWEST_BESIDE_CODEBOOK)
        namer = Namer(self.phrases, self.embedded, self.sign)
        per_example = TICKET_MEMBERS_PER_EXAMPLE if namer.of_tickets else MEMBERS_PER_EXAMPLE
        found: list[ThemeCandidate] = []
        for group in self._groups(namer):
            most = per_example * len(group.examples)
            name = namer.name(self.point(group.centre, most).members, group.centre, taken)
            if name is None:
                continue
            point = self.point(unit(group.centre + NAME_WEIGHT * name.vector), most)
            is_new = not any(map(point.lies_within, [*known, *(one.members for one in found)]))
            if is_new and self.reviews(point) >= FEWEST_REVIEWS:
                found.append(replace(point, name=name))
                taken.add(name.text)
            if len(found) == room:
                break
        return sorted(found, key=self.reviews, reverse=True)

    def _groups(self, namer: Namer) -> list[Group]:
        """The key phrases, clustered."""
        grouper = Grouper(self.phrases, self.vectors)
        ranked = grouper.ranked(self._is_key_phrase().astype(float))
        # "Dealer" is common in complaints too, but founds no theme: it makes no point by itself.
        leading = ranked[namer.states[ranked]][:LEADING_PHRASES]
        if namer.of_tickets:  # the other phrases only name a thing, which many problems share
            return grouper.linked(leading, TICKET_SAME_POINT)
        others = np.setdiff1d(ranked[:KEY_PHRASES], leading)
        return grouper.joined(grouper.linked(leading, SAME_POINT), others, JOINS_POINT)

    def _is_key_phrase(self) -> Array:
        passages, table = self.sample.passages, self.phrases.table
        read = self.rows.max(initial=0) + 1  # the passages after the last row are in no share
        base_rate = min(len(self.rows) / read, MOST_BASE_RATE)
        lift = (table["share"] - base_rate) / (1 - base_rate)
        # A word that training never met has no weight yet.
        unknown = ~self.sample.words["word"].isin(passages.scorer.vocabulary.words)
        sided = (table["weight"] * self.sign > LEAST_WEIGHT) | (self.phrases.having(unknown) > 0)
        return ((sided & (lift > LEAST_LIFT)) | table["reply"] | self.phrases.wanted).to_numpy()
