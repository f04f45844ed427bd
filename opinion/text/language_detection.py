"""Each review's language. Most show it by their small words, and a library tells for the rest."""

import math
import re
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corpora.language import BUNDLED, DEFAULT_CODE, FOLDER, Language, as_written, bundled
from opinion.arrays import Array
from opinion.text.pieces import translations
from opinion.text.pieces.cleaning import readable
from opinion.text.readability import known_elsewhere
from opinion.text.tokens import Tokeniser, Tokens

OPENING = 240  # characters; more tell the library nothing new

# When a text's own words show its language, so that the library is not asked.
OWN_SHARE = 0.15  # of its words belong to no other language; any prose has more
SHORT_SHARE = 0.5  # the same for a text with just one such word, which may be a loan
OWN_PER_FOREIGN = 4  # for each word that only other languages have, such as a quoted "la"
UNKNOWN_SHARE = 0.15  # with no more unknown words, it need only not lean elsewhere
BYTES_PER_LETTER = 1.5  # in UTF-8, from which a text is mostly in another script than Latin

# How the library's probabilities are weighed against the corpus.
SURE = 0.6  # will do for the language that the corpus suggests too
BEYOND_DOUBT = 0.95  # will do against the corpus
ANY_BUNDLED = 0.01  # is added to a bundled language's share, so that an unseen one can win
ANY_OTHER = 0.002  # the same for the others, which reviews are more seldom in
NEGLIGIBLE = 1e-4  # the least probability, so that the corpus and the words still have a say

# A text that is still in doubt goes by the words that each language knows.
CANDIDATES = 5  # languages, the likeliest; each has to load its lists
WEIGHED_WORDS = 20  # of the text; a longer one is seldom in doubt
KNOWN_WORDS = 8.0  # the log of how much likelier a language is if it knows them all
LEARNED = 0.7  # of a listed word's say, for one that the language has only met in reviews

_MODEL = FOLDER.with_name("langid")
_WORD = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f\u064b-\u0652])+")


class Detected(NamedTuple):
    """By text."""

    codes: Array  # one that is not in `BUNDLED` can't be read
    certain: Array


@dataclass(frozen=True)
class Detector:
    """The library is right on long texts. For short ones, the corpus helps."""

    shares: Mapping[str, float]  # of the corpus, by code
    known: Mapping[str, tuple[Language, Container[str]]] = field(default_factory=dict)

    def detect(self, texts: Sequence[str]) -> Detected:
        openings = list(map(_opening, texts))
        return self.decide(openings, _likelihoods(openings))

    def decide(self, openings: Sequence[str], likelihoods: Array) -> Detected:
        codes = _codes()
        prior = [
            self.shares.get(c, 0) + (ANY_BUNDLED if c in BUNDLED else ANY_OTHER) for c in codes
        ]
        odds, likeliest = likelihoods * prior, likelihoods.max(axis=1)
        agreed = odds.argmax(axis=1) == likelihoods.argmax(axis=1)
        odds[likeliest >= BEYOND_DOUBT] = likelihoods[likeliest >= BEYOND_DOUBT]
        in_doubt = likeliest < np.where(agreed, SURE, BEYOND_DOUBT)
        for at in np.flatnonzero(in_doubt).tolist():
            words = _WORD.findall(openings[at].lower())[:WEIGHED_WORDS]
            for column in np.argsort(-odds[at, : len(BUNDLED)], kind="stable")[:CANDIDATES]:
                odds[at, column] *= math.exp(KNOWN_WORDS * self._share_known(words, codes[column]))
        best = odds.argmax(axis=1)
        certain = likelihoods[np.arange(len(best)), best] >= SURE
        return Detected(np.array(codes, object)[best], certain)

    def _share_known(self, words: list[str], code: str) -> float:
        language, learned = self.known.get(code) or (bundled(code), ())
        spelling = language.spelling
        if not words or not spelling.can_spell("".join(words)):
            return 0
        usual = map(spelling.usual, spelling.fold(" ".join(words)).split())
        say = (
            1 if w in language.listed or w in language.prior else LEARNED * (w in learned)
            for w in usual
        )
        return sum(say) / len(words)


def plainly_in(language: Language, tokens: Tokens, texts: pd.Series, unknown: Array) -> Array:
    """For each text, whether its words leave no doubt. That spares the library most reviews.

    `unknown` marks the tokens that the language has never met.
    """
    own_words, foreign_words = _telling_words(language.code)
    own, foreign = (tokens.per_review(tokens.among(one)) for one in (own_words, foreign_words))
    size = tokens.per_review()
    many_own = own >= np.where(own > 1, OWN_SHARE, SHORT_SHARE) * size
    few_unknown = tokens.per_review(unknown) <= UNKNOWN_SHARE * size
    plain = (many_own & (own > OWN_PER_FOREIGN * foreign)) | (few_unknown & (own >= foreign))
    if language.spelling.folding == "ascii":  # which makes words of any script look like its own
        column = pa.array(texts, pa.large_string())
        letters = pc.utf8_length(column).to_numpy()
        plain &= pc.binary_length(column).to_numpy() < BYTES_PER_LETTER * letters
    return plain | (size == 0)


def detect_corpus(texts: pd.Series) -> Array:
    """The code of each text of a corpus about which nothing is known yet."""
    default, codes = bundled(DEFAULT_CODE), np.full(len(texts), DEFAULT_CODE, object)
    twice = texts.str.contains(translations.SIGN, regex=False)
    cut = texts.mask(twice, texts[twice].map(_opening)).str[:OPENING]
    tokens = Tokeniser(default).tokenise(cut)
    plain = plainly_in(default, tokens, cut, ~tokens.among(default.listed))
    if plain.all():
        return codes
    openings = list(map(_opening, texts[~plain]))
    likelihoods = _likelihoods(openings)
    sure = Counter(_codes()[at] for at in likelihoods.argmax(1)[likelihoods.max(1) >= SURE])
    sure[DEFAULT_CODE] += int(plain.sum())
    shares = {code: count / max(sure.total(), 1) for code, count in sure.items()}
    codes[~plain] = Detector(shares).decide(openings, likelihoods).codes
    return codes


def _opening(text: str) -> str:
    return " ".join(readable(translations.once(text).lstrip()[: 2 * OPENING]).split())[:OPENING]


def _likelihoods(openings: Sequence[str]) -> Array:
    """Text × code, by the library alone."""
    column, library = _columns(), _library()
    table = np.zeros((len(openings), len(_codes())))
    for row, text in zip(table, openings, strict=True):
        for label, probability in library.rank(text.lower()):
            if probability < NEGLIGIBLE:
                break
            row[column[label]] += probability
    return table + NEGLIGIBLE


@cache
def _codes() -> list[str]:
    """The bundled languages, and then the library's others."""
    return list(dict.fromkeys([*BUNDLED, *_library().labels]))


@cache
def _columns() -> dict[str, int]:
    """By the library's label, its place among the codes. A language takes its relatives' share."""
    own = {code: at for at, code in enumerate(_codes())}
    return own | {one: own[code] for code in BUNDLED for one in as_written(code).relatives.split()}


@cache
def _telling_words(code: str) -> tuple[frozenset[str], frozenset[str]]:
    """The words that only this language has, and those that only others have."""
    language = bundled(code)
    own, others = language.stop_words.union(language.prior), known_elsewhere(language, BUNDLED)
    return own - others, others - own - language.listed


@cache
def _library() -> Any:
    """py3langid, with its model mapped from the arrays that the build has unpacked."""
    from py3langid.langid import LanguageIdentifier

    def mapped(name: str) -> Array:
        return np.asarray(np.load(_MODEL / f"{name}.npy", mmap_mode="r", allow_pickle=False))

    # It looks states up one by one, which is quicker in a memoryview than in an array.
    return LanguageIdentifier(
        nb_ptc=mapped("likelihoods"),
        nb_pc=mapped("priors"),
        nb_classes=mapped("labels").tolist(),
        tk_nextmove=mapped("transitions").data,
        tk_output=mapped("features").data,
        tk_row=mapped("rows").data,
        norm_probs=True,
    )
