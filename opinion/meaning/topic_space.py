"""One vector for each topic word, from English at large and from the corpus's own Word2Vec."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from opinion.arrays import Array, unit
from opinion.meaning.lexicon import Lexicon
from opinion.meaning.likeness import HALF_USES, HALF_WORDS, OWN_SHARE
from opinion.meaning.static_vectors import DIMENSIONS, space_of

FOREIGN_OWN_SHARE = 0.7  # of another language, nothing else is known but the spelling
PIECES = 0.4  # the say of a form that is in pieces, beside its lemma
IN_PIECES = 0.7  # adds about half to that share
FEW_WORDS = 50  # of so small a vocabulary only half the mean is taken out, or nothing would be left


@dataclass(frozen=True, eq=False)
class TopicSpace:
    words: pd.DataFrame  # from `find_topic_words`; a word's position there is its number
    mean: Array  # what all the words share, which says only that they are from these reviews
    lexicon: Lexicon

    @classmethod
    def of(cls, words: pd.DataFrame, lexicon: Lexicon) -> Self:
        mass = (words["weight"] * words["uses"]).to_numpy()
        mean = mass @ _joined(words, lexicon) / max(mass.sum(), 1e-9)
        return cls(words, (mean * len(words) / (len(words) + FEW_WORDS)).astype("float32"), lexicon)

    @cached_property
    def vectors(self) -> Array:
        return unit(_joined(self.words, self.lexicon) - self.mean)

    @cached_property
    def weights(self) -> Array:
        return self.words["weight"].to_numpy(np.float32)

    @cached_property
    def things(self) -> Array:
        return (self.words["thing"] & self.words["specific"]).to_numpy(bool)

    def numbers(self, spelled: Iterable[str]) -> Array:
        """Each word's number, or -1 if it is no topic word."""
        return np.array([self._numbers.get(word, -1) for word in spelled], int)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: at for at, word in enumerate(self.words.index)}


def dimensions(lexicon: Lexicon) -> int:
    return DIMENSIONS + lexicon.topics.shape[1]


def _joined(words: pd.DataFrame, lexicon: Lexicon) -> Array:
    """The two spaces side by side. Word2Vec's share grows with the text that it has seen."""
    size = float(lexicon.counts.sum())
    share = (OWN_SHARE if lexicon.english else FOREIGN_OWN_SHARE) * size / (size + HALF_WORDS)
    number = np.array([lexicon.vocabulary.number.get(word, -1) for word in words.index], int)
    own = lexicon.topics[number] * (number >= 0)[:, None]
    # A word in pieces is like whatever shares a piece, as "yummy" is like "tummy". Its lemma may be
    # whole, and if not, Word2Vec has more say, as far as it knows the word.
    form, lemma = (
        space_of(one.tolist(), lexicon.language) for one in (words.index, words["lemma"])
    )
    static = unit(
        form.vectors * np.where(form.whole, 1, PIECES).astype(np.float32)[:, None] + lemma.vectors
    )
    trust = lexicon.counts[number] / (lexicon.counts[number] + HALF_USES) * own.any(axis=1)
    more = share * (1 + (1 - share) * trust * ~(form.whole | lemma.whole) * IN_PIECES)
    more = np.minimum(more, 1).astype(np.float32)[:, None]
    return np.hstack([static * np.sqrt(1 - more), own * np.sqrt(more)])
