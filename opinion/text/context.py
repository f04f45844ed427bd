"""How a word stands in its sentence: absent, only supposed, untried, or part of a name."""

import numpy as np

from corpora.language import Language, words
from opinion.arrays import Array, any_in_group
from opinion.text.tokens import Tokens, contentless

ABSENCE_REACH = 5  # words: "no gym or swimming pool"
PERSONAL_REACH = 3  # words after the verb: "we were all very tired"


def find_absent(tokens: Tokens, language: Language) -> Array:
    """For each token, whether it is said not to be there: "no pool", "I wish it had a pool".

    Not every negation is an absence: "we did not use the pool" leaves the pool where it is.
    """
    indefinite = tokens.among(words(language.indefinites))
    copula = tokens.among(words(language.copulas))
    having = tokens.among(words(language.having))
    wished = _from_marker(tokens.among(words(language.wishing)), tokens.clause)
    is_not = tokens.among(words(language.negators)) & _follows(copula, tokens)
    opens = (
        tokens.among(words(language.lacking))  # "no pool"
        | (having & (tokens.negated | wished))  # "does not have a pool"
        | ((is_not | (copula & wished)) & _precedes(indefinite, tokens))  # "there is not a pool"
    )
    # An absence runs on through "any" and "or", and ends at any other stop word.
    listing = indefinite | tokens.among(words(language.alternatives))
    passes = (listing | ~tokens.among(contentless(language))) & ~opens
    passes &= ~tokens.among(words(language.comparatives))  # "no better pool"
    absent = np.zeros(len(opens), bool)
    for _ in range(ABSENCE_REACH):
        absent = _follows(opens | absent, tokens) & passes
    return absent


def find_supposed(tokens: Tokens, language: Language) -> Array:
    """For each token, whether it follows a word such as "if" or "wanted" in its clause."""
    return _from_marker(tokens.among(words(language.supposing)), tokens.clause)


def find_untried(tokens: Tokens, language: Language) -> Array:
    """For each token, whether its clause says that a thing was not tried, though it could be."""
    untried = tokens.among(words(language.trying)) & tokens.negated
    unable = tokens.among(words(language.modals, language.supposing))
    return any_in_group(untried, tokens.clause) & ~any_in_group(unable, tokens.clause)


def find_personal(tokens: Tokens, language: Language) -> Array:
    """For each token, whether it is what the writer says that they are: "we were very tired"."""
    narrator = _follows(tokens.among(words(language.narrators)), tokens)
    opens = narrator & tokens.among(words(language.being))
    passes = tokens.among(contentless(language))
    personal = np.zeros(len(opens), bool)
    for _ in range(PERSONAL_REACH):
        personal = _follows(opens | (personal & passes), tokens)
    return personal


def find_names(tokens: Tokens, language: Language) -> Array:
    """For each token, whether its capital marks a name: it opens no sentence, and no headline."""
    content = ~tokens.among(contentless(language))
    is_headline = np.bincount(tokens.sentence, content & ~tokens.capitalised) == 0
    capital = tokens.capitalised & content & ~is_headline[tokens.sentence]
    opens = np.diff(tokens.sentence, prepend=-1) != 0
    return capital & (~opens | _precedes(capital, tokens))


def _from_marker(marked: Array, clause: Array) -> Array:
    """The tokens from a marked one to the end of its clause."""
    return np.maximum.accumulate(np.where(marked, clause, -1)) == clause


def _follows(marked: Array, tokens: Tokens) -> Array:
    """The tokens just after a marked one, in its clause."""
    return np.roll(marked, 1) & (np.diff(tokens.clause, prepend=-1) == 0)


def _precedes(marked: Array, tokens: Tokens) -> Array:
    return np.roll(marked, -1) & (np.diff(tokens.clause, append=-1) == 0)
