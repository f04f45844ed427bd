"""Text to tokens: a batch of reviews becomes flat arrays of words, clauses and negations.

Each *distinct* piece of the batch is cleaned once, and NumPy does the rest, so no Python code
runs per token.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpora.language import Language, words
from opinion.arrays import Array, run_starts
from opinion.text import cleaning
from opinion.text.cleaning import NUMBER, PAUSE, STOP

NEGATION_REACH = 3


@dataclass(frozen=True)
class Tokens:
    """One entry per word of a batch, in reading order. Punctuation only numbers the clauses."""

    vocabulary: dict[str, int]
    reviews: int
    word: Array  # its number in `vocabulary`
    review: Array
    sentence: Array  # sentences and clauses are numbered through the batch, with gaps
    clause: Array
    piece: Array  # which white-space-separated piece of the batch the word came from
    negated: Array
    excusing: Array  # a negator before a complaint, as in "no problems"
    conceded: Array  # stands before a "but" in its sentence

    @cached_property
    def bounds(self) -> Array:
        """Where each review's tokens start, and where the last one's end."""
        return self.review.searchsorted(np.arange(self.reviews + 1, dtype=self.review.dtype))

    def where(self, keep: Array) -> Self:
        per_word = [field.name for field in fields(self)[2:]]
        changes: dict[str, Any] = {name: getattr(self, name)[keep] for name in per_word}
        return replace(self, **changes)

    def among(self, chosen: Iterable[str]) -> Array:
        """For each token, whether it is one of the chosen words."""
        return _member(self.vocabulary, chosen).take(self.word)

    def per_review(self, marked: Array | None = None) -> Array:
        """How many tokens each review has, or how many marked ones."""
        return np.diff(
            self.bounds if marked is None else np.flatnonzero(marked).searchsorted(self.bounds)
        )

    def without_repeats(self) -> Self:
        """Keep only the first of the sentences that a review repeats word for word."""
        if not len(self.word):
            return self
        starts = run_starts(self.sentence)
        lengths = np.diff(starts, append=len(self.word))
        place = np.arange(len(self.word)) - np.repeat(starts, lengths)
        random = np.random.default_rng(0)
        noise, places = (
            random.integers(2**62, size=n + 1) for n in (len(self.vocabulary), lengths.max())
        )
        prints = (
            np.add.reduceat(noise[self.word] * places[place], starts)
            + self.review[starts] * noise[-1]
        )
        first = np.zeros(len(starts), bool)
        first[np.unique(prints, return_index=True)[1]] = True
        return self.where(np.repeat(first, lengths))


def tokenise(texts: Iterable[str | None], language: Language) -> Tokens:
    column = pc.fill_null(pa.array(texts, pa.large_string()), "")
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    return _from_pieces(cleaning.split_pieces(column), language)


def locate(text: str, language: Language) -> tuple[Tokens, Array]:
    """One text's tokens, and the start and end in that text of the piece that holds each."""
    pieces, spans = cleaning.locate_pieces(text)
    tokens = _from_pieces(pa.array([pieces], pa.list_(pa.string())), language)
    return tokens, spans[tokens.piece]


def split_words(text: str, language: Language) -> list[str]:
    """The words of a short text, such as a query, as the tokeniser spells them."""
    found = chain.from_iterable(cleaning.clean(piece, language) for piece in text.lower().split())
    return [word for word in found if word not in (STOP, PAUSE)]


def contentless(language: Language) -> frozenset[str]:
    """The tokens that can be neither an opinion nor a topic."""
    return language.small_words | {NUMBER}


def _from_pieces(pieces: pa.Array, language: Language) -> Tokens:
    encoded = pc.dictionary_encode(pieces.flatten())
    spellings, cleaned, sizes = cleaning.clean_all(encoded.dictionary, language)
    vocabulary = dict(zip(spellings.to_pylist(), range(len(spellings)), strict=True))

    kind = encoded.indices.to_numpy()
    size = sizes.take(kind)
    ends = _running(size)
    piece = np.repeat(np.arange(len(kind), dtype=np.int32), size)
    shift = _running(sizes).take(kind) - ends
    word = cleaned.take(np.arange(len(piece), dtype=np.int32) + shift.take(piece))
    bounds = np.append(np.int32(0), ends)[pieces.offsets.to_numpy()]

    contrast = _member(vocabulary, words(language.contrast))
    opens_sentence = word == vocabulary[STOP]
    opens_sentence[bounds[bounds < len(word)]] = True
    opens_clause = (contrast | _member(vocabulary, [*words(language.connectives), PAUSE])).take(
        word
    )
    keep = np.flatnonzero(word > vocabulary[PAUSE])
    sentence, clause = (
        _running(opens).take(keep) for opens in (opens_sentence, opens_sentence | opens_clause)
    )
    word = word.take(keep)
    review = np.repeat(np.arange(len(pieces), dtype=np.int32), np.diff(keep.searchsorted(bounds)))

    # From the start of each sentence with a "but", up to that word.
    turns = np.flatnonzero(contrast.take(word))
    turns = turns[np.diff(sentence[turns], append=-1) != 0]
    edges = np.zeros(len(word), np.int8)
    edges[sentence.searchsorted(sentence[turns])] = 1
    edges[turns] -= 1
    conceded = edges.cumsum(dtype=np.int8).view(bool)
    negated, excusing = _negated(vocabulary, spellings, word, clause, language)
    return Tokens(
        vocabulary,
        len(pieces),
        word,
        review,
        sentence,
        clause,
        piece.take(keep),
        negated,
        excusing,
        conceded,
    )


def _negated(
    vocabulary: dict[str, int], spellings: pa.Array, word: Array, clause: Array, language: Language
) -> tuple[Array, Array]:
    """The words that negators reach (a few, within the clause), and the excusing negators."""
    is_negator = _member(vocabulary, words(language.negators))
    negators = np.flatnonzero(is_negator.take(word))

    def reach(steps: int) -> tuple[Array, Array]:
        ahead = negators[:, None] + np.arange(1, steps + 1)
        within = np.minimum(ahead, len(word) - 1)
        return within, (ahead == within) & (clause[within] == clause[negators, None])

    # A negated modal before a comparative is emphasis: "could not be happier".
    comparative = _member(vocabulary, words(language.comparatives))
    for ending in (entry[1:] for entry in words(language.comparatives) if entry.startswith("*")):
        comparative |= pc.ends_with(spellings, ending).to_numpy(zero_copy_only=False)
    modal = _member(vocabulary, words(language.modals))
    ahead, inside = reach(NEGATION_REACH + 2)
    before = np.maximum(negators - 1, 0)
    beside = (modal[word[before]] & (clause[before] == clause[negators])) | modal[word[ahead[:, 0]]]
    negators = negators[~(beside & (comparative[word[ahead]] & inside).any(axis=1))]

    ahead, inside = reach(NEGATION_REACH)
    # An excusing negator is spent on its complaint: "no problems at all".
    faults = _member(vocabulary, language.complaints)[word[ahead]] & inside
    excusing = np.zeros(len(word), bool)
    excusing[negators] = faults.any(axis=1)
    up_to_fault = faults[:, ::-1].cumsum(axis=1)[:, ::-1] > 0
    reached = ahead[np.where(excusing[negators, None], up_to_fault, inside)]
    negatable = ~is_negator & pc.string_is_ascii(spellings).to_numpy(
        zero_copy_only=False
    )  # no emoji
    negated = np.zeros(len(word), bool)
    negated[reached] = negatable[word[reached]]
    return negated, excusing


def _member(vocabulary: dict[str, int], chosen: Iterable[str]) -> Array:
    member = np.zeros(len(vocabulary), bool)
    member[[vocabulary[word] for word in chosen if word in vocabulary]] = True
    return member


def _running(values: Array) -> Array:
    return np.cumsum(values, dtype=np.int32)
