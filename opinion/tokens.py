"""Text to tokens: a batch of reviews becomes flat arrays of words, clauses and negations.

Arrow splits the batch at white space, Python cleans each *distinct* piece once, and NumPy does
the rest, so no Python code runs per token.
"""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from itertools import chain, count
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from unidecode import unidecode

from corpora.language import Language, words

Array = NDArray[Any]

NEGATION_REACH = 3
NUMBER = "#"
STOP, PAUSE = ".", ","

# Bounded, so that Python's backtracking engine takes linear time on it, as Arrow's does.
_BREAK = r"(?:<|&lt;)/?(?:[bB][rR]|[pP]|div|li|ul|ol|h[1-6])(?:[ /][^<>&]{0,200})?(?:>|&gt;)|\n"
_MARKUP = r"</?[a-zA-Z][a-zA-Z0-9]{0,9}(?: [^<>]{0,20}=[^<>]{0,400})? ?/?>|\[/?[a-z1-6]{1,7}\]"
_TOKEN = re.compile(r"[a-z]+(?:'t\b)?|\d+(?:[.,:]\d+)*|[.!?]+|[,;:()]|--+|^-$")
_SYMBOL = re.compile("([\u2600-\u27bf\U0001f300-\U0001f3fa\U0001f400-\U0001faff])")
_EMOTICON = re.compile(r"(?<![\d(])[:;=]-?(?:(\)+|d$)|\(+(?!\w))")
_MARKS = dict.fromkeys(".!?", STOP) | dict.fromkeys(",;:()-", PAUSE)


@dataclass(frozen=True)
class Tokens:
    """One entry per word of a batch, in reading order. Punctuation only numbers the clauses."""

    vocabulary: list[str]
    reviews: int
    word: Array  # position in `vocabulary`
    review: Array
    sentence: Array  # sentences and clauses are numbered through the batch, with gaps
    clause: Array
    piece: Array  # which white-space-separated piece of the batch the word came from
    negated: Array
    conceded: Array  # stands before a "but" in its sentence

    def where(self, keep: Array) -> Self:
        per_word = [field.name for field in fields(self)[2:]]
        changes: dict[str, Any] = {name: getattr(self, name)[keep] for name in per_word}
        return replace(self, **changes)

    def among(self, chosen: Iterable[str]) -> Array:
        """For each token, whether it is one of the chosen words."""
        return _member(self.vocabulary, frozenset(chosen))[self.word]

    def per_review(self, values: Array | None = None) -> Array:
        return np.bincount(self.review, values, minlength=self.reviews)

    def without_repeats(self) -> Self:
        """Keep only the first of the sentences that a review repeats word for word."""
        if not len(self.word):
            return self
        starts = run_starts(self.sentence)
        lengths = np.diff(starts, append=len(self.word))
        place = np.arange(len(self.word)) - np.repeat(starts, lengths)
        noise = np.random.default_rng(0).integers(2**62, size=len(self.vocabulary) + 1)
        mixed = noise[self.word] * (2 * place + 1)
        prints = np.add.reduceat(mixed, starts) + self.review[starts] * noise[-1]
        first = np.zeros(len(starts), bool)
        first[np.unique(prints, return_index=True)[1]] = True
        return self.where(np.repeat(first, lengths))


def tokenise(texts: Iterable[str | None], language: Language) -> Tokens:
    column = pc.fill_null(pa.array(texts, pa.large_string()), "")
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    column = pc.replace_substring_regex(column, _BREAK, f" {STOP} ")
    column = pc.replace_substring_regex(column, _MARKUP, " ")
    return _from_pieces(pc.ascii_split_whitespace(pc.ascii_lower(column)), language)


def locate(text: str, language: Language) -> tuple[Tokens, Array]:
    """One text's tokens, and the start and end in that text of the piece that holds each."""
    masked = re.sub(_BREAK, lambda found: "\0".ljust(len(found[0])), text.replace("\0", "\1"))
    masked = re.sub(_MARKUP, lambda found: " " * len(found[0]), masked)
    found = list(re.finditer(r"\0|[^\0 \t\n\r\f\v]+", masked))
    pieces = [STOP if piece[0] == "\0" else piece[0].lower() for piece in found]
    tokens = _from_pieces(pa.array([pieces], pa.list_(pa.string())), language)
    return tokens, np.array([piece.span() for piece in found], int).reshape(-1, 2)[tokens.piece]


def split_words(text: str, language: Language) -> list[str]:
    """The words of a short text, such as a query, as the tokeniser spells them."""
    found = chain.from_iterable(_clean(piece, language) for piece in text.lower().split())
    return [word for word in found if word not in (STOP, PAUSE)]


def run_starts(numbers: Array) -> Array:
    """Where each run of equal numbers starts."""
    return np.flatnonzero(np.diff(numbers, prepend=numbers[:1] - 1))


def _clean(piece: str, language: Language) -> list[str]:
    """The tokens in one lower-case piece of text."""
    if piece.isascii():
        if piece.isalpha():
            return language.contractions.get(piece, piece).split()
        if "&" not in piece and not _EMOTICON.search(piece):
            return _clean_ascii(piece, language)
    piece = unicodedata.normalize("NFC", html.unescape(piece) if len(piece) < 999 else piece)
    piece = _EMOTICON.sub(lambda face: "🙂" if face[1] else "🙁", piece)
    # unidecode deletes emoji, so they are set aside first.
    parts = _SYMBOL.split(piece.replace("`", "'").replace("´", "'"))
    return [
        token
        for position, part in enumerate(parts)
        for token in ([part] if position % 2 else _clean_ascii(unidecode(part).lower(), language))
    ]


def _clean_ascii(piece: str, language: Language) -> list[str]:
    if piece.startswith(("http://", "https://", "www.")) or ("@" in piece[1:] and "." in piece):
        return []
    tokens = []
    for token in _TOKEN.findall(piece.replace("`", "'")):
        if token[0].isalpha():
            word = token.replace("'", "")
            tokens += language.contractions.get(word, word).split()
        else:
            tokens.append(_MARKS.get(token[0], NUMBER))
    return tokens


def _from_pieces(pieces: pa.Array, language: Language) -> Tokens:
    encoded = pc.dictionary_encode(pieces.flatten())
    cleaned = [_clean(piece, language) for piece in encoded.dictionary.to_pylist()]
    number: dict[str, int] = defaultdict(count(2).__next__, {STOP: 0, PAUSE: 1})
    spelled = np.fromiter(map(number.__getitem__, chain.from_iterable(cleaned)), np.int32)
    sizes = np.fromiter(map(len, cleaned), np.int32, len(cleaned))

    kind = encoded.indices.to_numpy()
    size = sizes[kind]
    piece = np.repeat(np.arange(len(kind), dtype=np.int32), size)
    shift = (_running(sizes) - sizes)[kind] - (_running(size) - size)
    word = spelled[np.arange(len(piece), dtype=np.int32) + shift[piece]]
    review = pc.list_parent_indices(pieces).to_numpy().astype(np.int32)[piece]

    vocabulary = list(number)
    contrast = _member(vocabulary, words(language.contrast))[word]
    opens_sentence = (word == 0) | (np.diff(review, prepend=-1) != 0)
    opens_clause = opens_sentence | contrast
    opens_clause |= _member(vocabulary, words(language.connectives) | {PAUSE})[word]
    sentence, clause = _running(opens_sentence), _running(opens_clause)
    keep = np.flatnonzero(word > 1)
    word, sentence, clause = word[keep], sentence[keep], clause[keep]

    last_contrast = np.full(len(opens_sentence) + 1, -1, np.int32)
    turns = np.flatnonzero(contrast[keep])
    np.maximum.at(last_contrast, sentence[turns], turns.astype(np.int32))
    conceded = np.arange(len(word), dtype=np.int32) < last_contrast[sentence]
    negated = _negated(vocabulary, word, clause, language)
    return Tokens(
        vocabulary,
        len(pieces),
        word,
        review[keep],
        sentence,
        clause,
        piece[keep],
        negated,
        conceded,
    )


def _negated(vocabulary: list[str], word: Array, clause: Array, language: Language) -> Array:
    """Mark the words that a negator reaches: a few, and never past its clause."""
    is_negator = _member(vocabulary, words(language.negators))
    negators = np.flatnonzero(is_negator[word])

    def reach(steps: int) -> tuple[Array, Array]:
        ahead = negators[:, None] + np.arange(1, steps + 1)
        within = np.minimum(ahead, len(word) - 1)
        return within, (ahead == within) & (clause[within] == clause[negators, None])

    listed = words(language.comparatives)
    endings = tuple(entry[1:] for entry in listed if entry.startswith("*"))
    comparative = np.array([w in listed or w.endswith(endings) for w in vocabulary])
    modal = _member(vocabulary, words(language.modals))
    ahead, inside = reach(NEGATION_REACH + 2)
    beside = modal[word[np.maximum(negators - 1, 0)]] | modal[word[ahead[:, 0]]]
    negators = negators[~(beside & (comparative[word[ahead]] & inside).any(axis=1))]

    ahead, inside = reach(NEGATION_REACH)
    negated = np.zeros(len(word), bool)
    negated[ahead[inside]] = True
    return negated & (~is_negator & np.array([w.isascii() for w in vocabulary]))[word]


def _member(vocabulary: list[str], chosen: frozenset[str]) -> Array:
    return np.fromiter(map(chosen.__contains__, vocabulary), bool, len(vocabulary))


def _running(values: Array) -> Array:
    return np.cumsum(values, dtype=np.int32)
