"""Each review's language. Most show it by their small words, and a library tells for the rest."""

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

from corpora.language import BUNDLED, Language, as_written, bundled
from opinion.arrays import Array
from opinion.text.pieces import translations
from opinion.text.pieces.cleaning import NUMBER, readable
from opinion.text.readability import known_elsewhere
from opinion.text.tokens import Tokeniser, Tokens

OPENING = 240  # characters; more tell the library nothing new
# A text is plainly in a language if this share of its words belong to no other, and are so many
# times the words that belong only to others.
OWN_SHARE, OWN_PER_FOREIGN = 0.15, 4
SHORT_SHARE = 0.5  # for a text with one such word
SURE, BEYOND_DOUBT = 0.6, 0.95  # the library's probability that will do, with the corpus or against
# The share that any language is taken to have, beside its share of the corpus.
ANY_BUNDLED, ANY_OTHER = 0.01, 0.002
KNOWN_WORDS = 8.0  # the log of how much likelier a language is if it knows all of a text's words
_WORD = re.compile(r"[^\W\d_]+")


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

    def decide(self, openings: Sequence[str], likelihoods: pd.DataFrame) -> Detected:
        codes = likelihoods.columns
        prior = [
            self.shares.get(c, 0) + (ANY_BUNDLED if c in BUNDLED else ANY_OTHER) for c in codes
        ]
        odds = likelihoods.to_numpy() * prior
        likeliest = likelihoods.to_numpy().max(axis=1)
        agreed = odds.argmax(axis=1) == likelihoods.to_numpy().argmax(axis=1)
        odds[likeliest >= BEYOND_DOUBT] = likelihoods[likeliest >= BEYOND_DOUBT]
        doubtful = likeliest < np.where(agreed, SURE, BEYOND_DOUBT)
        for at in np.flatnonzero(doubtful).tolist():
            known = np.array([self._share_known(openings[at], code) for code in BUNDLED])
            odds[at, codes.get_indexer(BUNDLED)] *= np.exp(KNOWN_WORDS * known)
        best = odds.argmax(axis=1)
        certain = likelihoods.to_numpy()[np.arange(len(best)), best] >= SURE
        return Detected(codes.to_numpy(object)[best], certain)

    def _share_known(self, text: str, code: str) -> float:
        language, learned = self.known.get(code) or (bundled(code), ())
        spelling, found = language.spelling, _WORD.findall(text)
        latin = all(max(word) < "\u0250" for word in found)
        if not found or (spelling.folding == "ascii" and not latin):
            return 0
        usual = [spelling.usual(spelling.fold(word)) for word in found]
        known = [w in language.listed or w in language.prior or w in learned for w in usual]
        return sum(known) / len(known)


def plainly_in(language: Language, tokens: Tokens, texts: pd.Series) -> Array:
    """For each text, whether its words leave no doubt. That spares the library most reviews."""
    own_words, foreign_words = _telling_words(language.code)
    own, foreign = (tokens.per_review(tokens.among(one)) for one in (own_words, foreign_words))
    size = tokens.per_review() - tokens.per_review(tokens.among([NUMBER]))
    plain = (own >= np.where(own > 1, OWN_SHARE, SHORT_SHARE) * size) & (
        own > OWN_PER_FOREIGN * foreign
    )
    if language.spelling.folding == "ascii":  # which makes words of any script look like its own
        column = pa.array(texts, pa.large_string())
        plain &= 2 * pc.binary_length(column).to_numpy() < 3 * pc.utf8_length(column).to_numpy()
    return plain | (size == 0)


def detect_corpus(texts: pd.Series) -> Array:
    """The code of each text of a corpus about which nothing is known yet."""
    english, codes = bundled("en"), np.full(len(texts), "en", object)
    twice = texts.str.contains(translations.SIGN, regex=False)
    cut = texts.mask(twice, texts[twice].map(_opening)).str[:OPENING]
    plain = plainly_in(english, Tokeniser(english).tokenise(cut), cut)
    if plain.all():
        return codes
    openings = list(map(_opening, texts[~plain]))
    likelihoods = _likelihoods(openings)
    sure = Counter(likelihoods[likelihoods.max(axis=1) >= SURE].idxmax(axis=1))
    sure["en"] += int(plain.sum())
    shares = {code: count / max(sure.total(), 1) for code, count in sure.items()}
    codes[~plain] = Detector(shares).decide(openings, likelihoods).codes
    return codes


def _opening(text: str) -> str:
    return " ".join(readable(translations.once(text).lstrip()[: 2 * OPENING]).split())[:OPENING]


def _likelihoods(openings: Sequence[str]) -> pd.DataFrame:
    """Text × code, by the library alone. A language takes its relatives' share too."""
    library = _library()
    codes = library.labels
    ranks = (dict(library.rank(text.lower())) for text in openings)
    table = pd.DataFrame(
        [[own[code] for code in codes] for own in ranks], columns=codes, dtype=float
    )
    for code in BUNDLED:
        for relative in as_written(code).relatives.split():
            table[code] += table.pop(relative)
    return table


@cache
def _telling_words(code: str) -> tuple[frozenset[str], frozenset[str]]:
    """The words that only this language has, and those that only others have."""
    language = bundled(code)
    own, others = language.small_words.union(language.prior), known_elsewhere(language, BUNDLED)
    return own - others, others - own - language.listed


@cache
def _library() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
