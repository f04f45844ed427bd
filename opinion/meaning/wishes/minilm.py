"""MiniLM sentence vectors, for the matcher's optional last step."""

from functools import lru_cache

import numpy as np

from opinion.arrays import Array, unit
from opinion.meaning import encoders, word_relations

ACCEPT = 0.6  # a cosine


class NameVectors:
    def __init__(self, names: list[str]) -> None:
        self._names = names
        self._vectors = np.array([_encode(name) for name in names])

    def nearest(self, phrase: str) -> tuple[str, float] | None:
        cosines = self._vectors @ _meaning(phrase)
        best = int(cosines.argmax())
        return (self._names[best], float(cosines[best])) if cosines[best] >= ACCEPT else None


def _meaning(phrase: str) -> Array:
    """A rare word says little to MiniLM by itself, and more with WordNet's definition."""
    gloss = " ".join(word_relations.definition(phrase))
    return unit(_encode(phrase) + _encode(f"{phrase}: {gloss}" if gloss else phrase))


@lru_cache(maxsize=10_000)
def _encode(text: str) -> Array:
    """By itself, so that its vector depends on no other text."""
    return encoders.english().encode([text])[0]
