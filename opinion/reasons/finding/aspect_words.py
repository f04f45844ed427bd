"""An aspect's words and its name, from the words that lie near its centre."""

from itertools import chain

import numpy as np
import pandas as pd

from corpora import wordnet
from opinion.arrays import Array
from opinion.meaning import word_families
from opinion.meaning.lexicon import Lexicon
from opinion.meaning.static_vectors import StaticSpace
from opinion.meaning.topic_space import TopicSpace
from opinion.meaning.word_families import Relation
from opinion.reasons.clauses import Clauses

ALIKE, ALIKE_IN_USE = 0.3, 0.45  # cosines, in both spaces and in Word2Vec alone
NEAR_FIRST = 0.1  # a cosine; KMeans leaves no word out, so a group may hold two strangers
ROOT = 4  # letters
WEIGHTY = 0.4  # times the weight of an aspect's first word, for a noun to name it instead
# A name takes a modifier, as "front desk" does, if one stands beside so many of its uses.
MODIFIED, FEWEST_MODIFIED = 0.4, 5


def confirmed(ranked: Array, space: TopicSpace) -> Array:
    """Without strangers to the first word, or words there for their spelling: fun, funeral."""
    spelled, english = space.words.index[ranked].tolist(), space.lexicon.english
    cosines, own = space.vectors[ranked] @ space.vectors[ranked].T, space.lexicon.settled(spelled)
    alike, sharing = cosines >= ALIKE, StaticSpace(spelled).sharing()
    sure = (alike & ~sharing) | (own @ own.T >= ALIKE_IN_USE)
    kept: list[int] = []
    for at, word in enumerate(spelled):
        spelled_alike = [
            spelled[other] for other in kept if alike[at, other] and sharing[at, other]
        ]
        related = (_related(other, word, english) for other in spelled_alike)
        if cosines[at, 0] >= (NEAR_FIRST if english else ALIKE) and (
            not spelled_alike or sure[at, kept].any() or any(related)
        ):
            kept.append(at)
    return ranked[kept]


def head(table: pd.DataFrame, lexicon: Lexicon) -> str:
    """The first word or, if that is no noun, a noun for it: "cleanliness" for "clean"."""
    first, nouns = table.index[0], table.index[table["part"] == "n"]
    if not lexicon.english:  # whatever is not known to judge may be a noun
        nouns = table.index[~table.index.isin(list(lexicon.language.prior))]
    if first in nouns:
        return first
    family = (noun for noun in nouns if word_families.relation(noun, first) is Relation.FAMILY)
    weighty = (noun for noun in nouns if table["mass"][noun] >= WEIGHTY * table["mass"][first])
    return next(chain(family if table["part"][first] == "a" else (), weighty), first)


def with_modifier(word: str, clauses: Clauses) -> str:
    lexicon, mentions = clauses.space.lexicon, clauses.mentions
    if lexicon.language.spelling.stemmer:  # the usual forms of two words need not agree
        return word
    own = (mentions["word"] == word).to_numpy()
    for column in ("before", "after"):
        beside = mentions[column].to_numpy()[own]
        beside = beside[beside >= 0]
        counts = np.bincount(beside[lexicon.content[beside]], minlength=1)
        other = lexicon.vocabulary.words[counts.argmax()]
        usual = counts.max() > max(MODIFIED * own.sum(), FEWEST_MODIFIED)
        if not usual or other in lexicon.language.prior or other not in clauses.space.words.index:
            continue
        if column == "before":
            return other + " " * (not lexicon.language.spelling.unspaced) + word
        if lexicon.english and word_families.is_term((word, other)):
            return f"{word} {other}"
    return word


def _related(word: str, other: str, english: bool) -> bool:
    """By the dictionary or, for a word that it lacks, by how they begin."""
    if english and wordnet.has(word) and wordnet.has(other):
        return word_families.relation(word, other) not in (Relation.NONE, Relation.OTHER_THING)
    return word[:ROOT] == other[:ROOT]
