"""How alike a corpus's words are, in its own Word2Vec and in the static vectors."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from opinion.arrays import Array
from opinion.embeddings.static_vectors import StaticSpace
from opinion.words.lexicon import Lexicon

OWN_SHARE, HALF_WORDS = 0.4, 100_000  # Word2Vec's say in a likeness, and the text that earns half
HALF_USES = 10  # at which a word's own vector is half trusted


class Cosines(NamedTuple):
    """Of one word to each of the others."""

    static: Array
    own: Array  # in the corpus's Word2Vec
    trust: Array  # in that one, from 0 to 1
    blended: Array


class TwoSpaces:
    def __init__(self, lexicon: Lexicon, words: Sequence[str]) -> None:
        self._lexicon, self._words = lexicon, words

    def cosines(self, word: str, forms: list[int]) -> Cosines:
        """`forms` are the positions of the word's own singular and plural."""
        pretrained, size = self._lexicon.language.resources.vectors, self._lexicon.counts.sum()
        vectors, trust = self._own_vectors
        (vector,), (own_trust,) = self._own([word])
        own, trust = vectors @ vector, trust * own_trust
        static = self._static.cosines(word) if pretrained else np.zeros(len(trust))
        static[forms] = 1
        share = trust * (OWN_SHARE * size / (size + HALF_WORDS) if pretrained else 1)
        return Cosines(static, own, trust, (1 - share) * static + share * own)

    def trust(self, word: str) -> float:
        return self._own([word])[1][0]

    def _own(self, chosen: Sequence[str]) -> tuple[Array, Array]:
        """Word2Vec's vectors, and how far each is trusted."""
        number = np.array([self._lexicon.vocabulary.number.get(word, -1) for word in chosen], int)
        vectors, uses = self._lexicon.topics[number], self._lexicon.counts[number]
        return vectors, uses / (uses + HALF_USES) * (number >= 0) * vectors.any(axis=1)

    @cached_property
    def _own_vectors(self) -> tuple[Array, Array]:
        return self._own(self._words)

    @cached_property
    def _static(self) -> StaticSpace:
        return StaticSpace(self._words)
