"""One point is one theme: a named group joins the theme that makes its point, or opens one."""

from dataclasses import replace

import numpy as np

from opinion.arrays import Array, unit
from opinion.meaning.clustering import NONE
from opinion.themes.classifier import Classifier
from opinion.themes.finding.naming import Name
from opinion.themes.theme import Claim

ANCHOR = 0.5  # the say of its name in a centre, so that the members fit the name
SAME_CLAIM = 0.6  # a cosine
# The cosine of two centres with like claims that makes them one theme, and the same where the
# claims share a root, or one of them is the whole point.
NEAR, SOMEWHAT_NEAR = 0.5, 0.3
ROOT, ENDING = 5, 3  # letters


class Register:
    """The centres of one side so far. Themes that it opens are numbered after the earlier ones."""

    def __init__(self, earlier: Classifier, side: str) -> None:
        self.centres, self.claims = earlier.on_side(side)
        self.opened: dict[int, Name] = {}
        self._space, self._first = earlier.space, len(earlier.themes.all)
        self._by_name = {
            name: number
            for number, theme in enumerate(earlier.themes.all)
            if theme.side == side
            for name in (theme.found_name, theme.name)
        }
        self._by_trouble: dict[str | None, int] = {}
        table = earlier.space.words
        self._things = set(table.index[table["thing"]])
        self._mishaps = set(table.index[table["sure"] & (table["part"] != "a")])

    def add(self, name: Name, centre: Array) -> None:
        centre = unit(centre + ANCHOR * name.vector)
        claim, trouble = name.phrase.claim, name.phrase.trouble
        known = [
            self._by_name.get(name.text, NONE),
            self._alike(centre, claim),
            self._by_trouble.get(trouble, NONE),
        ]
        theme = next((one for one in known if one != NONE), NONE)
        if theme == NONE:
            theme = self._by_name[name.text] = self._first + len(self.opened)
            self.opened[theme] = name
            if trouble:
                self._by_trouble[trouble] = theme
        self.centres = np.vstack([self.centres, centre])
        self.claims.append(replace(claim, theme=theme))

    def rename(self, theme: int, name: Name) -> None:
        """Unless another theme has that name."""
        if self._by_name.setdefault(name.text, theme) == theme:
            self.opened[theme] = name

    def _alike(self, centre: Array, claim: Claim) -> int:
        """The theme that makes a like claim of the like, if any.

        Only its first centre counts, or a chain of like claims would lead anywhere.
        """
        first = np.unique([one.theme for one in self.claims], return_index=True)[1]
        others = [self.claims[at] for at in first]
        words = self._space.numbers([one.word for one in (claim, *others)])
        synonym = self._space.vectors[words[1:]] @ self._space.vectors[words[0]] > SAME_CLAIM
        akin = np.array([_share_root(one.word, claim.word) for one in others], bool)
        agree = np.array([self._is_absence(one) for one in others]) == self._is_absence(claim)
        whole = np.array([self._is_whole(one) for one in others], bool) | self._is_whole(claim)
        cosines = self.centres[first] @ centre * ((synonym | akin) & agree)
        margin = cosines - np.where(akin | whole, SOMEWHAT_NEAR, NEAR)
        return others[margin.argmax()].theme if margin.max(initial=0) > 0 else NONE

    def _is_whole(self, claim: Claim) -> bool:
        """A leak is one point wherever it is, but slow service and slow lifts are two."""
        return claim.kind == "fault" or (claim.kind == "stated" and claim.word in self._mishaps)

    def _is_absence(self, claim: Claim) -> bool:
        """No towels are not thin towels, but what is not flattering is unflattering."""
        return claim.kind == "negated" and claim.word in self._things


def _share_root(word: str, other: str) -> bool:
    shorter, longer = sorted((word, other), key=len)
    root = shorter[: max(ROOT, len(shorter) - ENDING)]
    return word != other and len(root) >= ROOT and root in longer
