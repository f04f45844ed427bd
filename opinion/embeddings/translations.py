"""Which words of one language's reviews say the same as which of another's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations
from typing import Self

import numpy as np
import pandas as pd

from opinion.arrays import Array, unit

COLUMNS = ["language", "word", "other_language", "other_word"]
LEAST_SIMILARITY = 0.7  # a cosine; a lower one finds more translations, and more mere relatives
NEARLY_BEST = 0.08  # how far below the best one a further translation may score
MOST_TRANSLATIONS = 3  # of one word, each of which widens a search
NEIGHBOURS = 10  # the nearest words, whose mean cosine shows how near a word is to anything


@dataclass(frozen=True, eq=False)
class Translations:
    table: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=COLUMNS))

    @classmethod
    def between(cls, spaces: Mapping[str, tuple[Sequence[str], Array]]) -> Self:
        """By language, its words with the commonest first, and their unit vectors in one space."""
        rows = [
            (one, spaces[one][0][at], other, spaces[other][0][to])
            for one, other in permutations(spaces, 2)
            for at, to in _matches(*spaces[one], *spaces[other])
        ]
        return cls(pd.DataFrame(rows, columns=COLUMNS, dtype="str"))

    def of(self, word: str, language: str, other: str) -> list[str]:
        """The commonest first."""
        return self._by_word.get((language, word, other), [])

    @cached_property
    def _by_word(self) -> dict[tuple[str, ...], list[str]]:
        return self.table.groupby(COLUMNS[:3])["other_word"].agg(list).to_dict()


def _matches(
    words: Sequence[str], vectors: Array, others: Sequence[str], theirs: Array
) -> Iterator[tuple[int, int]]:
    """A vague word is near to all, so it loses half its neighbours' cosine (Conneau's CSLS)."""
    if min(len(words), len(others)) <= NEIGHBOURS:  # too few to tell what they have in common
        return
    cosines = unit(vectors - vectors.mean(axis=0)) @ unit(theirs - theirs.mean(axis=0)).T
    # A borrowed word, such as "bed" in Italian, would hide the language's own.
    same = pd.Index(others).get_indexer(words)
    cosines[same >= 0, same[same >= 0]] = 0
    csls = cosines - np.sort(cosines, axis=0)[-NEIGHBOURS:].mean(axis=0) / 2
    good = (cosines >= LEAST_SIMILARITY) & (csls >= csls.max(axis=1, keepdims=True) - NEARLY_BEST)
    good &= good.cumsum(axis=1) <= MOST_TRANSLATIONS
    yield from zip(*np.nonzero(good), strict=True)
