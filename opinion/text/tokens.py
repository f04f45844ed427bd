"""Text to tokens: a batch of reviews becomes flat arrays of words, clauses and negations.

Each *distinct* piece of the batch is cleaned once, and NumPy does the rest, so no Python code
runs per token.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import chain, repeat
from string import ascii_lowercase, ascii_uppercase
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corpora.language import Language, words
from corpora.schemas.surveys import answers
from opinion.arrays import Array, expand, run_numbers, run_starts
from opinion.text.degree import find_degree
from opinion.text.kinds import Kind, known_kinds
from opinion.text.negation import find_negation
from opinion.text.passages import find_conceded, number_passages
from opinion.text.phrases import finder_of
from opinion.text.pieces import cleaning, mending, translations, word_breaks
from opinion.text.pieces.cleaning import DIGITS, LINE_BREAK, NUMBER, PAUSE, STOP, Pieces
from opinion.tuning import Tuning

# As for reviews: other letters keep their case until a damaged encoding has been mended.
_ASCII_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)
PASSED = ""  # the sense of a word that another speaks for, as in "fed up" and "very good"


@dataclass(frozen=True)
class Tokens:
    """One entry per word of a batch, in reading order. Punctuation only numbers the clauses."""

    vocabulary: dict[str, int]
    reviews: int
    word: Array  # its number in `vocabulary`
    sense: Array  # the same, or that of a phrase which ends here, or that of `PASSED`
    review: Array
    sentence: Array  # sentences and clauses are numbered through the batch, with gaps
    clause: Array
    piece: Array  # which white-space-separated piece of the batch the word came from
    capitalised: Array  # its piece is written like "Park", and not like "park" or "PARK"
    negated: Array
    excusing: Array  # a negator before a complaint, as in "no problems"
    conceded: Array  # stands before a "but" in its sentence
    degree: Array  # softened, plain or intensified
    answer: Array  # which of its review's questions it answers, from 1, or else 0
    asked: Array  # the side that this question asks for: -1, 1, or 0 for neither

    @cached_property
    def bounds(self) -> Array:
        """Where each review's tokens start, and where the last one's end."""
        return self.review.searchsorted(np.arange(self.reviews + 1, dtype=self.review.dtype))

    @property
    def passage(self) -> Array:
        return number_passages(self.sentence, self.conceded)

    def where(self, keep: Array | slice) -> Self:
        per_word = [field.name for field in fields(self)[2:]]
        changes: dict[str, Any] = {name: getattr(self, name)[keep] for name in per_word}
        return replace(self, **changes)

    def of_reviews(self, chosen: Array) -> Self:
        """Those of the marked reviews, which are numbered afresh."""
        if chosen.all():
            return self
        own, number = self.where(chosen[self.review]), np.cumsum(chosen, dtype=np.int32) - 1
        return replace(own, reviews=int(chosen.sum()), review=number[own.review])

    def in_blocks(self, reviews: int) -> Iterator[tuple[Self, slice]]:
        """So many reviews at a time, numbered afresh, with their span. There is at least one."""
        for first in range(0, max(self.reviews, 1), reviews):
            end = min(first + reviews, self.reviews)
            span = slice(self.bounds[first], self.bounds[end])
            own = self.where(span)
            yield replace(own, reviews=end - first, review=own.review - first), span

    def among(self, chosen: Iterable[str]) -> Array:
        """For each token, whether it is one of the chosen words."""
        return membership(self.vocabulary, chosen).take(self.word)

    def meaning(self, chosen: Iterable[str]) -> Array:
        """For each token, whether it is read as one of the chosen words or phrases."""
        return membership(self.vocabulary, chosen).take(self.sense)

    def by_passage(self) -> tuple[Self, Array]:
        """Each passage as a text of its own, and the review that it is from."""
        passage = run_numbers(self.passage).astype(np.int32)
        reviews = self.review[run_starts(passage)]
        return replace(self, reviews=len(reviews), review=passage), reviews

    def uses(self) -> dict[str, int]:
        """By word as it is written."""
        counts = np.bincount(self.word, minlength=len(self.vocabulary)).tolist()
        return {word: n for word, n in zip(self.vocabulary, counts, strict=True) if n}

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

        # A sentence's hash is a sum of random numbers, by word and place, and one for its review.
        random = np.random.default_rng(0)
        of_word = random.integers(2**62, size=len(self.vocabulary) + 1)
        of_place = random.integers(2**62, size=lengths.max() + 1)
        hashes = np.add.reduceat(of_word[self.word] * of_place[place], starts)
        hashes += self.review[starts] * of_word[-1]
        first = np.zeros(len(starts), bool)
        first[np.unique(hashes, return_index=True)[1]] = True
        return self.where(np.repeat(first, lengths))


@dataclass(frozen=True)
class Tokeniser:
    language: Language
    tuning: Tuning = Tuning()

    def tokenise(self, texts: Iterable[str | None], notes: pd.Series | None = None) -> Tokens:
        """`notes` say which lines answer which question. No sentence runs from one to the next."""
        if notes is not None and (notes != "").any():
            parts = _answers([text or "" for text in texts], notes)
            return _as_reviews(self.tokenise(parts["text"]), parts, len(notes))
        column = pc.fill_null(pa.array(texts, pa.large_string()), "")
        if isinstance(column, pa.ChunkedArray):
            column = column.combine_chunks()
        return self._from_pieces(cleaning.split_pieces(column, self.language))

    def locate(self, texts: Sequence[str], notes: pd.Series | None = None) -> tuple[Tokens, Array]:
        """The tokens, and for each the start and end of its piece in its own text."""
        if notes is not None and (notes != "").any():
            parts = _answers(texts, notes)
            tokens, spans = self.locate(parts["text"].tolist())
            spans = spans + parts["start"].to_numpy()[tokens.review, None]
            return _as_reviews(tokens, parts, len(notes)), spans
        pieces, spans = cleaning.locate_pieces(texts, self.language)
        tokens = self._from_pieces(pieces)
        return tokens, spans[tokens.piece]

    def comparing(self, tokens: Tokens) -> Array:
        """For each token, whether it is a comparative, such as "more" or "cleaner"."""
        return Kind.COMPARATIVES.of(self._kinds(tokens.vocabulary))[tokens.word]

    def _from_pieces(self, pieces: Pieces) -> Tokens:
        language, reviews = self.language, len(pieces.bounds) - 1
        spellings, token, piece, firsts = self._clean(pieces)
        vocabulary = dict(zip(spellings.to_pylist(), range(len(spellings)), strict=True))
        bounds = firsts[pieces.bounds]
        opens = np.zeros(len(token), bool)  # whether a token is the first of its text
        opens[bounds[bounds < len(token)]] = True
        if not language.verbatim:
            token = mending.with_contractions_rejoined(token, opens, vocabulary, language)
        word, sense = self._words_and_senses(token, opens, vocabulary)
        kinds = self._kinds(vocabulary)

        # The two marks come first in the vocabulary. They number the clauses, and then go.
        stops = word == vocabulary[STOP]
        stops[_wrapped(np.flatnonzero(stops), pieces, piece, word, kinds)] = False
        links = (Kind.CONTRAST | Kind.CONNECTIVES).of(kinds) | membership(vocabulary, [PAUSE])
        kept = np.flatnonzero(word > vocabulary[PAUSE])
        sentence = _running(opens | stops).take(kept)
        clause = _running(opens | stops | links.take(sense)).take(kept)
        word, sense, piece = word.take(kept), sense.take(kept), piece.take(kept)
        lengths = np.diff(kept.searchsorted(bounds))

        meant = kinds.take(sense)
        negation = find_negation(meant, kinds.take(word), clause, self.tuning)
        degree, modifiers = find_degree(meant, clause, negation.negated)
        sense[modifiers] = vocabulary[PASSED]
        if not language.verbatim:
            sense[negation.emphatic] = vocabulary[PASSED]
        if language.faultless:
            # "Nothing to improve" is praise. Its word changes too, or it would name a theme.
            praise = vocabulary.setdefault(language.faultless.split()[0], len(vocabulary))
            sense[negation.needless] = word[negation.needless] = praise

        capitalised = _capitalised(pieces).take(piece) & (not language.spelling.capital_nouns)
        return Tokens(
            vocabulary,
            reviews=reviews,
            word=word,
            sense=sense,
            review=np.repeat(np.arange(reviews, dtype=np.int32), lengths),
            sentence=sentence,
            clause=clause,
            piece=piece,
            capitalised=capitalised,
            negated=negation.negated,
            excusing=negation.excusing,
            conceded=find_conceded(Kind.CONTRAST.of(meant), sentence),
            degree=degree,
            answer=np.zeros(len(word), np.int16),
            asked=np.zeros(len(word), np.int8),
        )

    def _clean(self, pieces: Pieces) -> tuple[pa.Array, Array, Array, Array]:
        """A vocabulary, every token's number in it and its piece, and each piece's first token."""
        distinct = pc.ascii_lower(pieces.spellings)
        spellings, cleaned, sizes = cleaning.clean_all(distinct, self._raw_tokens)
        return spellings, *expand(pieces.spelling, cleaned, sizes)

    @cached_property
    def _raw_tokens(self) -> cleaning.RawTokens:
        return cleaning.RawTokens(self.language)

    def _words_and_senses(
        self, token: Array, opens: Array, vocabulary: dict[str, int]
    ) -> tuple[Array, Array]:
        """Each token with all numbers alike, and what it is read as. The vocabulary grows."""
        first, last, phrase = finder_of(self.language.phrases).find(token, opens, vocabulary)
        number, passed = (vocabulary.setdefault(one, len(vocabulary)) for one in (NUMBER, PASSED))
        word = np.where(membership(vocabulary, DIGITS).take(token), np.int32(number), token)
        sense = word.copy()
        for step in range((last - first).max(initial=0)):
            sense[np.minimum(first + step, last)] = passed
        sense[last] = phrase
        return word, sense

    def _kinds(self, vocabulary: dict[str, int]) -> Array:
        """By word of the vocabulary."""
        found = map(self._known_kinds.get, vocabulary, repeat(0))
        kinds = np.fromiter(found, np.int32, len(vocabulary))
        spellings = pa.array(list(vocabulary), pa.string())
        symbols = pc.match_substring_regex(spellings, f"^{cleaning.SYMBOL}")
        kinds[symbols.to_numpy(zero_copy_only=False)] |= Kind.SYMBOL.value
        for ending in (one[1:] for one in words(self.language.comparatives) if one[0] == "*"):
            ends = pc.ends_with(spellings, ending).to_numpy(zero_copy_only=False)
            kinds[ends] |= Kind.COMPARATIVES.value
        kinds[vocabulary[PASSED]] = Kind.PASSED.value
        return kinds

    @cached_property
    def _known_kinds(self) -> dict[str, int]:
        return known_kinds(self.language, self.tuning)


def split_words(text: str, language: Language, digits: bool = False) -> list[str]:
    """The words of a short text, such as a query, as the tokeniser spells them."""
    found = chain.from_iterable(
        cleaning.clean(piece.translate(_ASCII_LOWER), language)
        for piece in pieces_of(text, language)
    )
    spelled = (NUMBER if word in DIGITS and not digits else word for word in found)
    return [word for word in spelled if word not in (STOP, PAUSE)]


def pieces_of(text: str, language: Language) -> list[str]:
    return (word_breaks.spaced(text, language)[0] if language.spelling.unspaced else text).split()


def contentless(language: Language) -> frozenset[str]:
    """The tokens that can be neither an opinion nor a topic."""
    return language.stop_words | {NUMBER}


def topicless(language: Language) -> frozenset[str]:
    """A language without a list of chatter has only its seeds to tell a bare verdict by."""
    chatter = words(language.chatter) or language.seeds.keys()
    vague = words(language.filler, language.verdicts, language.faultless)
    if not language.resources.dictionary:  # which would tell an adverb from a topic
        vague |= words(language.praises, language.intensifiers, language.softeners)
    return contentless(language) | vague | chatter


def _answers(texts: Sequence[str], notes: pd.Series) -> pd.DataFrame:
    """A text that holds its own translation loses half of itself, so it has to stay whole."""
    twice = np.array([translations.SIGN in text for text in texts], bool)
    return answers.split(texts, notes.fillna("").mask(twice, ""))


def _as_reviews(tokens: Tokens, parts: pd.DataFrame, reviews: int) -> Tokens:
    """The tokens of single answers, as those of their respondents."""
    return replace(
        tokens,
        reviews=reviews,
        review=parts["review"].to_numpy(np.int32)[tokens.review],
        answer=parts["number"].to_numpy(np.int16)[tokens.review],
        asked=parts["side"].to_numpy(np.int8)[tokens.review],
    )


def _wrapped(stops: Array, pieces: Pieces, piece: Array, word: Array, kinds: Array) -> Array:
    """The line breaks that end no sentence: between a word such as "the" and a small letter."""
    stops = stops[(stops > 0) & (stops < len(word) - 1)]
    stops = stops[Kind.UNFINISHED.of(kinds[word[stops - 1]])]
    is_break = np.array(pc.equal(pieces.spellings, LINE_BREAK), bool)
    stops = stops[is_break[pieces.spelling[piece[stops]]]]
    following = pieces.spellings.take(pieces.spelling[piece[stops + 1]])
    return stops[np.array(pc.utf8_is_lower(pc.utf8_slice_codeunits(following, 0, 1)), bool)]


def _capitalised(pieces: Pieces) -> Array:
    distinct = pc.match_substring_regex(pieces.spellings, r"^\PL?\p{Lu}\p{Ll}")
    return distinct.to_numpy(zero_copy_only=False).take(pieces.spelling)


def membership(vocabulary: dict[str, int], chosen: Iterable[str]) -> Array:
    """For each word of a numbered vocabulary, whether it is one of the chosen."""
    member = np.zeros(len(vocabulary), bool)
    member[list(map(vocabulary.__getitem__, filter(vocabulary.__contains__, chosen)))] = True
    return member


def _running(values: Array) -> Array:
    return np.cumsum(values, dtype=np.int32)
