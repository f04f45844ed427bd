"""Text to tokens: a batch of reviews becomes flat arrays of words, clauses and negations.

Each *distinct* piece of the batch is cleaned once, and NumPy does the rest, so no Python code
runs per token.
"""

from collections.abc import Iterable, Sequence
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
from opinion.text.negation import WordKinds, find_negation
from opinion.text.passages import find_conceded, number_passages
from opinion.tuning import Tuning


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
    capitalised: Array  # its piece is written like "Park", and not like "park" or "PARK"
    negated: Array
    excusing: Array  # a negator before a complaint, as in "no problems"
    conceded: Array  # stands before a "but" in its sentence

    @cached_property
    def bounds(self) -> Array:
        """Where each review's tokens start, and where the last one's end."""
        return self.review.searchsorted(np.arange(self.reviews + 1, dtype=self.review.dtype))

    @property
    def passage(self) -> Array:
        return number_passages(self.sentence, self.conceded)

    def where(self, keep: Array) -> Self:
        per_word = [field.name for field in fields(self)[2:]]
        changes: dict[str, Any] = {name: getattr(self, name)[keep] for name in per_word}
        return replace(self, **changes)

    def of_reviews(self, chosen: Array) -> Self:
        """Those of the marked reviews, which are numbered afresh."""
        if chosen.all():
            return self
        own, number = self.where(chosen[self.review]), np.cumsum(chosen, dtype=np.int32) - 1
        return replace(own, reviews=int(chosen.sum()), review=number[own.review])

    def among(self, chosen: Iterable[str]) -> Array:
        """For each token, whether it is one of the chosen words."""
        return membership(self.vocabulary, chosen).take(self.word)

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


@dataclass(frozen=True)
class Tokeniser:
    language: Language
    tuning: Tuning = Tuning()

    def tokenise(self, texts: Iterable[str | None]) -> Tokens:
        column = pc.fill_null(pa.array(texts, pa.large_string()), "")
        if isinstance(column, pa.ChunkedArray):
            column = column.combine_chunks()
        return self._from_pieces(cleaning.split_pieces(column))

    def locate(self, texts: Sequence[str]) -> tuple[Tokens, Array]:
        """The tokens, and for each the start and end of its piece in its own text."""
        pieces, spans = cleaning.locate_pieces(texts)
        tokens = self._from_pieces(pieces)
        return tokens, spans[tokens.piece]

    def _from_pieces(self, pieces: pa.Array) -> Tokens:
        encoded = pc.dictionary_encode(pieces.flatten())
        spellings, token, piece, firsts = _clean_pieces(encoded, self.language)
        bounds = firsts[pieces.offsets.to_numpy()]
        vocabulary = dict(zip(spellings.to_pylist(), range(len(spellings)), strict=True))
        contrast = membership(vocabulary, words(self.language.contrast))
        links = contrast | membership(vocabulary, [*words(self.language.connectives), PAUSE])
        opens_sentence = token == vocabulary[STOP]
        opens_sentence[bounds[bounds < len(token)]] = True

        # The two marks come first in the vocabulary. They number the clauses, and then go.
        kept = np.flatnonzero(token > vocabulary[PAUSE])
        word, piece = token.take(kept), piece.take(kept)
        sentence = _running(opens_sentence).take(kept)
        clause = _running(opens_sentence | links.take(token)).take(kept)
        lengths = np.diff(kept.searchsorted(bounds))
        kinds = self._word_kinds(vocabulary, spellings)
        negated, excusing = find_negation(word, clause, kinds, self.tuning)
        return Tokens(
            vocabulary,
            reviews=len(pieces),
            word=word,
            review=np.repeat(np.arange(len(pieces), dtype=np.int32), lengths),
            sentence=sentence,
            clause=clause,
            piece=piece,
            capitalised=_capitalised(encoded).take(piece),
            negated=negated,
            excusing=excusing,
            conceded=find_conceded(contrast.take(word), sentence),
        )

    def _word_kinds(self, vocabulary: dict[str, int], spellings: pa.Array) -> WordKinds:
        comparatives = words(self.language.comparatives)
        comparative = membership(vocabulary, comparatives)
        for ending in (entry[1:] for entry in comparatives if entry.startswith("*")):
            comparative |= pc.ends_with(spellings, ending).to_numpy(zero_copy_only=False)
        return WordKinds(
            negator=membership(vocabulary, words(self.language.negators)),
            modal=membership(vocabulary, words(self.language.modals)),
            comparative=comparative,
            complaint=membership(vocabulary, self._complaints),
            emoji=~pc.string_is_ascii(spellings).to_numpy(zero_copy_only=False),
        )

    @cached_property
    def _complaints(self) -> list[str]:
        prior = self.language.prior
        return [word for word in prior if prior[word] < self.tuning.excused_below]


def split_words(text: str, language: Language) -> list[str]:
    """The words of a short text, such as a query, as the tokeniser spells them."""
    found = chain.from_iterable(cleaning.clean(piece, language) for piece in text.lower().split())
    return [word for word in found if word not in (STOP, PAUSE)]


def contentless(language: Language) -> frozenset[str]:
    """The tokens that can be neither an opinion nor a topic."""
    return language.small_words | {NUMBER}


def _clean_pieces(encoded: pa.Array, language: Language) -> tuple[pa.Array, Array, Array, Array]:
    """A vocabulary, every token's number in it and its piece, and each piece's first token."""
    spellings, cleaned, sizes = cleaning.clean_all(pc.ascii_lower(encoded.dictionary), language)
    kind = encoded.indices.to_numpy()
    size = sizes.take(kind)
    ends = _running(size)
    piece = np.repeat(np.arange(len(kind), dtype=np.int32), size)
    shift = _running(sizes).take(kind) - ends
    token = cleaned.take(np.arange(len(piece), dtype=np.int32) + shift.take(piece))
    return spellings, token, piece, np.append(np.int32(0), ends)


def _capitalised(encoded: pa.Array) -> Array:
    distinct = pc.match_substring_regex(encoded.dictionary, r"^\PL?\p{Lu}\p{Ll}")
    return distinct.to_numpy(zero_copy_only=False).take(encoded.indices.to_numpy())


def membership(vocabulary: dict[str, int], chosen: Iterable[str]) -> Array:
    """For each word of a numbered vocabulary, whether it is one of the chosen."""
    member = np.zeros(len(vocabulary), bool)
    member[[vocabulary[word] for word in chosen if word in vocabulary]] = True
    return member


def _running(values: Array) -> Array:
    return np.cumsum(values, dtype=np.int32)
