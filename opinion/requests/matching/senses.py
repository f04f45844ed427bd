"""What a phrase means, as a static vector of its words and of their WordNet definitions."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from corpora.language import bundled, words
from corpora.wordnet import Synset
from opinion.arrays import Array, unit
from opinion.embeddings import static_vectors
from opinion.embeddings.static_vectors import DIMENSIONS, is_whole
from opinion.text.names import sanitise
from opinion.words import word_families, word_relations

SENSES = 3  # a word's commonest, each weighted by the inverse of its rank
DEFINITION_WEIGHT = 0.7  # beside 1 for the word's own vector
SYNONYM_WEIGHT = 0.8  # beside 1 for a definition
HYPERNYM_WEIGHT = 0.4  # likewise; a broader term says less of the word

_cached = lru_cache(maxsize=20_000)


def meaning(phrase: str) -> Array:
    """A unit vector, or zero if it has no content word."""
    return unit(_total(map(_term, terms(phrase.split()))))


def terms(said: Sequence[str]) -> Iterator[str]:
    """The words, with each pair that the dictionary knows as one: "sand dunes"."""
    at = 0
    while at < len(said):
        pair = " ".join(said[at : at + 2])
        size = 2 if word_relations.lemmas(pair, "n") else 1
        yield " ".join(said[at : at + size])
        at += size


@_cached
def _term(term: str) -> Array:
    """Its length is that of its tokens' vectors, which is greater the more a word tells."""
    said = term.split()
    own = _total(map(_term, said) if len(said) > 1 else map(_word, _content_words(said)))
    return (unit(own) + DEFINITION_WEIGHT * _defined(term)) * np.linalg.norm(own)


@_cached
def _word(word: str) -> Array:
    """By those of its forms that are one token. "Parking" is a noun, and no form of "park"."""
    forms = dict.fromkeys(
        (word, *(word_relations.lemmas(word, "n") or word_relations.lemmas(word)))
    )
    whole = list(filter(is_whole, (*forms, *map(str.capitalize, forms))))
    return np.mean([static_vectors.summed(form) for form in whole or [word]], axis=0)


def _defined(term: str) -> Array:
    part = "n" if word_relations.lemmas(term, "n") else word_families.main_part(term) or "n"
    senses = word_relations.senses(term, SENSES, part)
    return unit(_total(_sense(one) / rank for rank, one in enumerate(senses, 1)))


def _sense(sense: Synset) -> Array:
    def bag(text: str) -> Array:
        return unit(_total(map(_word, _content_words(sanitise(text).split()))))

    def names(senses: Iterable[Synset]) -> Array:
        return bag(" ".join(entry.name for one in senses for entry in one.lemmas()))

    broader = word_relations.broader([sense])
    return unit(
        bag(sense.definition) + SYNONYM_WEIGHT * names([sense]) + HYPERNYM_WEIGHT * names(broader)
    )


def _content_words(said: Iterable[str]) -> list[str]:
    english = bundled("en")
    idle = words(english.asking, english.verdicts, english.sought, english.chatter)
    return [w for w in said if w not in idle and w not in english.stop_words and w.isalpha()]


def _total(vectors: Iterable[Array]) -> Array:
    return sum(vectors, np.zeros(DIMENSIONS, np.float32))
