"""What a corpus teaches about its language's words: their usual forms, and their compounds."""

from dataclasses import replace

import numpy as np
import pandas as pd

from corpora.language import Language
from opinion.text.pieces.word_breaks import UNSPACED
from opinion.text.tokens import Tokeniser, Tokens

COMPOUND_USES = 5  # of a pair; a rarer one may have met by chance
COMPOUND_SHARE = 0.4  # of a character's uses must be beside one neighbour, to be part of its word


def with_words_of(texts: pd.Series, language: Language) -> Language:
    """The language, knowing these texts' compounds, and which form of each word they use most."""
    if language.spelling.unspaced:
        found = _compounds(Tokeniser(language).tokenise(texts), language)
        return replace(language, compounds=" ".join([*language.compounds.split(), *found]))
    if language.spelling.stemmer:
        uses = Tokeniser(language).tokenise(texts).uses()
        return replace(language, spelling=language.spelling.with_learned(uses))
    return language


def _compounds(tokens: Tokens, language: Language) -> list[str]:
    """ICU leaves a word that it doesn't know, such as a brand, in single characters."""
    spelled, uses = pd.Series(list(tokens.vocabulary)), np.bincount(tokens.word)
    unlisted = (spelled.str.fullmatch(f"[{UNSPACED}]+") & ~spelled.isin(language.listed)).to_numpy()
    first, second = tokens.word[:-1], tokens.word[1:]
    at = unlisted[first] & unlisted[second] & (np.diff(tokens.clause) == 0)
    pairs = pd.DataFrame({"first": first[at], "second": second[at]}).value_counts()
    return sorted(
        spelled[one] + spelled[other]
        for (one, other), count in pairs[pairs >= COMPOUND_USES].items()
        if any(len(spelled[w]) == 1 and count >= COMPOUND_SHARE * uses[w] for w in (one, other))
    )
