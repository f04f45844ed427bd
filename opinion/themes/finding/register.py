"""One point is one theme: a named group joins the theme that makes its point, or opens one."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from opinion.arrays import Array, unit
from opinion.meaning import word_families
from opinion.meaning.clustering import NONE
from opinion.meaning.topic_space import TopicSpace
from opinion.meaning.word_families import Relation
from opinion.meaning.word_relations import lemmas
from opinion.themes.classifier import Classifier
from opinion.themes.finding.naming import Name
from opinion.themes.finding.phrase import Phrase
from opinion.themes.theme import Claim

ANCHOR = 0.5  # the say of its name in a centre, so that the members fit the name
SAME_CLAIM, LISTED = 0.6, 0.3  # the cosine of two words, and of two that the dictionary calls alike
# The cosine at which two centres are one theme: whatever they claim, if their names share a word,
# if their claims are alike, and if those also share a root or one of them is the whole point.
SAME, SHARED_WORD, NEAR, SOMEWHAT_NEAR = 0.75, 0.6, 0.5, 0.25
SYNONYMS = (Relation.FAMILY, Relation.SYNONYM, Relation.SIMILAR)
ROOT, ENDING = 5, 3  # letters


class Register:
    """One family's centres on one side. Themes that it opens are numbered after earlier ones."""

    def __init__(
        self,
        earlier: Classifier,
        family: int,
        side: str,
        space: TopicSpace,
        wanted: set[str] | None,
    ) -> None:
        """If `wanted` is given, a name needs one of those words to be added."""
        self._wanted = wanted
        self.family, self.side = family, side
        self.centres, self.claims = earlier.claims_of(family, side)
        self.opened: dict[int, Name] = {}
        self._space, self._first = space, len(earlier.themes.all)
        self._by_name = {
            name: number
            for number, theme in enumerate(earlier.themes.all)
            if (theme.language, theme.family, theme.side) == (earlier.language, family, side)
            for name in (theme.found_name, theme.name)
        }
        self._by_trouble: dict[str | None, int] = {}
        # Only a theme's first centre counts, or a chain of like claims would lead anywhere.
        self._first_claims: dict[int, tuple[Array, Claim]] = {}
        for centre, claim in zip(self.centres, self.claims, strict=True):
            self._first_claims.setdefault(claim.theme, (centre, claim))
        table = space.words
        self._things = set(table.index[table["thing"]])
        self._whole = set(table.index[table["whole"]])

    def add(self, name: Name, centre: Array) -> None:
        if self._wanted is not None and self._wanted.isdisjoint(
            w.spelled for w in name.phrase.meant
        ):
            return
        centre = unit(centre + ANCHOR * name.vector)
        claim, trouble = name.phrase.claim, name.phrase.trouble
        theme = self._by_name.get(name.text, self._alike(centre, name.phrase))
        if theme == NONE:
            theme = self._by_trouble.get(trouble, NONE)
        elif claim.kind == "thing" and self._first_claims[theme][1].kind != "thing":
            return  # all the rest that is said of walls would water "thin walls" down
        if theme == NONE:
            theme = self._by_name[name.text] = self._first + len(self.opened)
            self.opened[theme] = name
            self._first_claims[theme] = (centre, claim)
            if trouble:
                self._by_trouble[trouble] = theme
        self.centres = np.vstack([self.centres, centre])
        self.claims.append(replace(claim, theme=theme))

    def rename(self, theme: int, name: Name) -> None:
        """Unless another theme has that name."""
        if self._by_name.setdefault(name.text, theme) == theme:
            self.opened[theme] = name

    def _alike(self, centre: Array, phrase: Phrase) -> int:
        """The theme that already makes this point, if any."""
        claim, margins = phrase.claim, {}
        for theme, (own, other) in self._first_claims.items():
            cosine = own @ centre
            # A rude cashier and an impolite waiter are one point, whatever the vectors say.
            if (
                self._is_whole_word(claim)
                and self._is_whole_word(other)
                and self._listed(claim.word, other.word)
            ):
                margins[theme] = 1 + cosine
            elif cosine > SOMEWHAT_NEAR:
                margins[theme] = cosine - self._needed(theme, phrase)
        return (
            max(margins, key=margins.__getitem__) if max(margins.values(), default=0) > 0 else NONE
        )

    def _needed(self, theme: int, phrase: Phrase) -> float:
        claim, other = phrase.claim, self._first_claims[theme][1]
        if self._is_absence(claim) == self._is_absence(other):
            one, another = self._space.vectors[self._space.numbers([claim.word, other.word])]
            if _share_root(claim.word, other.word):
                return SOMEWHAT_NEAR
            if one @ another > SAME_CLAIM or (
                one @ another > LISTED and self._listed(claim.word, other.word)
            ):
                return SOMEWHAT_NEAR if self._is_whole(claim) or self._is_whole(other) else NEAR
        theirs = self.opened[theme].phrase.meant if theme in self.opened else []
        shared = {word.lemma for word in theirs} & {word.lemma for word in phrase.meant}
        return SHARED_WORD if shared else SAME

    def _listed(self, word: str, other: str) -> bool:
        """Whether the dictionary has the two as saying the same."""
        english = self._space.lexicon.english
        return word == other or (english and (_says(word, other) or _says(other, word)))

    def _is_whole_word(self, claim: Claim) -> bool:
        return claim.kind != "negated" and claim.word in self._whole

    def _is_whole(self, claim: Claim) -> bool:
        return claim.kind == "fault" or self._is_whole_word(claim)

    def _is_absence(self, claim: Claim) -> bool:
        """No towels are not thin towels, but what is not flattering is unflattering."""
        return claim.kind == "negated" and claim.word in self._things


_candidates = lru_cache(maxsize=2_000)(word_families.candidates)


def _says(word: str, other: str) -> bool:
    return (
        not _candidates(word).isdisjoint(lemmas(other))
        and word_families.relation(word, other) in SYNONYMS
    )


def _share_root(word: str, other: str) -> bool:
    shorter, longer = sorted((word, other), key=len)
    root = shorter[: max(ROOT, len(shorter) - ENDING)]
    return word != other and len(root) >= ROOT and root in longer
