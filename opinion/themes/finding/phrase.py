"""A few words in a row that could name a theme: what they claim, and how well they say it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from opinion.meaning.clustering import NONE
from opinion.themes.theme import Claim

FORCEFUL = 0.65  # for a word that only these reviews give a side to be a name by itself

# Factors of a name's merit.
ONE_WORD = 0.22  # "rude" says less than "rude staff"
LEARNED_WORD = 0.15  # and "plastic" less still, for only these reviews make it a fault
BARE = 0.6  # "bad bed" and "too hard" say less than "hard bed"
ONLY_THINGS = 0.5  # "corn syrup" may be a complaint, but "side door" is none


@dataclass(frozen=True, eq=False, slots=True)
class Word:
    """As one side sees it. The defaults are for a word that has no topic."""

    spelled: str
    kind: str  # a letter of `shapes.SHAPES`
    small: bool
    known: bool  # it takes this side before any review is read
    number: int = NONE  # among the topic words
    lemma: str = ""
    uses: int = 0
    force: float = 0  # toward this side
    noun: bool = False
    adjective: bool = False
    specific: bool = False
    in_title: bool = False
    vague: bool = False
    sure: bool = False
    trouble: bool = False


class Point(NamedTuple):
    """What all the wordings of one phrase share: "small room", "the rooms are small"."""

    lemmas: frozenset[str]
    negated: bool
    excess: bool


def point_of(words: tuple[Word, ...]) -> Point:
    kinds = [word.kind for word in words]
    lemmas = frozenset(word.lemma for word in words if word.kind in "WJPR")
    return Point(lemmas, "n" in kinds or "m" in kinds, "t" in kinds)


@dataclass(frozen=True)
class Phrase:
    words: tuple[Word, ...]

    @cached_property
    def kinds(self) -> str:
        return "".join(word.kind for word in self.words)

    @property
    def negated(self) -> bool:
        return "n" in self.kinds or "m" in self.kinds

    @cached_property
    def topics(self) -> list[Word]:
        return [word for word in self.words if word.kind == "W"]

    @cached_property
    def meant(self) -> list[Word]:
        """The words that a statement must echo for the phrase to be true of it."""
        return [word for word in self.topics if word.specific] or self.topics

    @property
    def headings(self) -> list[Word]:
        """What often goes without saying: the last word of "dirty rooms" or "charged twice"."""
        nouns = [word for word in self.topics if word.noun and word not in self.meant]
        return nouns + [word for word in self.words if word.kind == "R"]

    @cached_property
    def claimed(self) -> Word:
        """The word that says what is wrong, or right: the last, unless another takes the side."""
        meant = [word for word in self.meant if not word.vague] or self.meant
        if "m" in self.kinds:
            return self.topics[-1]
        if self.negated:
            after = [word for word in self.words[self.kinds.index("n") :] if word.kind == "W"]
            return ([word for word in after if word in meant] or after)[-1]
        sided = [
            *(word for word in meant if word.sure),
            *(word for word in meant if word.known),
            *(word for word in meant if word.force > 0 and not word.noun),
        ]
        return sided[0] if sided else meant[-1]

    @property
    def trouble(self) -> str | None:
        """A noun in it that only ever comes up in complaints, which then are all one point."""
        troubles = [word for word in self.meant if word.trouble]
        return max(troubles, key=lambda word: word.uses).spelled if troubles else None

    @property
    def is_fault(self) -> bool:
        """Whether all that it says surely takes the side: "crashes", "dirty rooms"."""
        return all(word.sure for word in self.meant) and not self.negated

    @cached_property
    def is_bare(self) -> bool:
        """Whether it only judges a thing: "poor service", "broken door"."""
        vague = [word.vague for word in self.topics]
        return (
            "J" in self.kinds
            or "P" in self.kinds
            or (any(vague) and not all(vague) and not self.negated)
        )

    @property
    def claim(self) -> Claim:
        """Of no theme yet."""
        if self.trouble is not None and (self.claimed.trouble or not self.claimed.sure):
            return Claim(NONE, self.trouble, "trouble")
        if self.negated:
            return Claim(NONE, self.claimed.spelled, "negated")
        if self.is_fault:
            return Claim(NONE, self.claimed.spelled, "fault")
        return Claim(NONE, self.claimed.spelled, "thing" if self.is_bare else "stated")

    @property
    def form(self) -> float:
        """Zero for a bare verdict on a product's name, or on all of it: "bad room"."""
        first, opened = self.topics[0], self.negated or "t" in self.kinds
        if not any(word.specific and (opened or not word.in_title) for word in self.topics):
            return 0
        if self.kinds == "W":
            return (
                ONE_WORD if first.known or first.sure else LEARNED_WORD * (first.force >= FORCEFUL)
            )
        if self.is_bare and self.claimed.known:  # "crashing issue" says no more than "crashes"
            return ONE_WORD / len(self.words)
        if self.is_bare or len(self.topics) == 1:
            return BARE
        return 1 if opened or not all(word.noun for word in self.topics) else ONLY_THINGS
