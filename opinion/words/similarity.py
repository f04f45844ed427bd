"""How alike a corpus's words are, in its own Word2Vec and in the static vectors."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from opinion.arrays import Array
from opinion.embeddings.static_vectors import StaticSpace
from opinion.words.lexicon import Lexicon

# Word2Vec's greatest share of the blended cosine; the static vectors have the rest.
WORD2VEC_SHARE = 0.4
HALF_WORDS = 100_000  # words of text at which it has half of that, since little text gives noise
HALF_USES = 10  # uses of a word at which its Word2Vec vector is half trusted


class Cosines(NamedTuple):
    """Of one word to each of the others."""

    static: Array  # in the pretrained vectors
    word2vec: Array  # in the corpus's own
    trust: Array  # in the Word2Vec cosine, from 0 to 1
    blended: Array


class TwoSpaces:
    def __init__(self, lexicon: Lexicon, words: Sequence[str]) -> None:
        self._lexicon, self._words = lexicon, words

    def cosines(self, word: str, forms: list[int]) -> Cosines:
        """`forms` are the positions of the word's own singular and plural."""
        vectors, trusts = self._all_word2vec
        (vector,), (word_trust,) = self._word2vec([word])
        word2vec, trust = vectors @ vector, trusts * word_trust
        if self._lexicon.language.resources.vectors:
            size = self._lexicon.counts.sum()
            static = self._static.cosines(word)
            share = trust * (WORD2VEC_SHARE * size / (size + HALF_WORDS))
        else:
            static = np.zeros(len(trust))
            share = trust
        static[forms] = 1
        return Cosines(static, word2vec, trust, (1 - share) * static + share * word2vec)

    def trust(self, word: str) -> float:
        _, (trust,) = self._word2vec([word])
        return trust

    def _word2vec(self, chosen: Sequence[str]) -> tuple[Array, Array]:
        """Word2Vec's vectors, and how far each is trusted."""
        number = np.array([self._lexicon.vocabulary.number.get(word, -1) for word in chosen], int)
        vectors, uses = self._lexicon.topical_vectors[number], self._lexicon.counts[number]
        return vectors, uses / (uses + HALF_USES) * (number >= 0) * vectors.any(axis=1)

    @cached_property
    def _all_word2vec(self) -> tuple[Array, Array]:
        return self._word2vec(self._words)

    @cached_property
    def _static(self) -> StaticSpace:
        return StaticSpace(self._words)
