"""Whether a review reads as one language, judged by the words that the language knows."""

from collections.abc import Iterable

from corpora.language import Language, as_written
from opinion.arrays import Array
from opinion.text.pieces.cleaning import NUMBER
from opinion.text.tokens import Tokens
from opinion.tuning import Tuning

WIDESPREAD = ("en", "fr", "es", "de")  # the likeliest languages of a stray review
NATIVE_SHARE = 1 / 2_000  # of native words; a marker this common is one of them, as "car" is
OWN_PER_FOREIGN = 1.5  # languages share some stop words, so a bare majority proves nothing
OWN_SHARE = 0.12  # of a text's words; prose holds far more stop words than this, and noise fewer


def markers(language: Language) -> frozenset[str]:
    """Stop words and seeds of some widespread languages, which this one lacks.

    They keep foreign reviews out of a user's own language, which has no detection.
    """
    if language.code or not language.common:
        return frozenset()
    return known_elsewhere(language, WIDESPREAD) - language.stop_words - language.prior.keys()


def known_elsewhere(language: Language, codes: Iterable[str]) -> frozenset[str]:
    """The stop words and seeds of other bundled languages, in this one's spelling."""
    others = (as_written(code) for code in codes if code != language.code)
    text = " ".join(word for other in others for word in (*other.stop_words, *other.seeds))
    return frozenset(map(language.spelling.usual, language.spelling.fold(text).split()))


def plainly_native(tokens: Tokens, language: Language) -> Array:
    """Judged before any vocabulary is known, so only by the words that come with the language."""
    if not language.common:  # without its stop words, nothing can be told
        return tokens.per_review() > 0
    own = tokens.per_review(tokens.among(language.stop_words | language.prior.keys()))
    foreign = tokens.per_review(tokens.among(markers(language)))
    return (own > OWN_PER_FOREIGN * foreign) & (own >= OWN_SHARE * tokens.per_review())


def foreign_words(native: Tokens, language: Language) -> frozenset[str]:
    """The markers that these native reviews hardly use."""
    used = native.uses()
    return frozenset(
        w for w in markers(language) if used.get(w, 0) <= NATIVE_SHARE * len(native.word)
    )


def readable(tokens: Tokens, known: Array, foreign: frozenset[str], tuning: Tuning) -> Array:
    """Whether each review is mostly known words. A short one may hold a few new names."""
    is_foreign, is_number = tokens.among(foreign), tokens.among([NUMBER])
    foreign_count = tokens.per_review(is_foreign)
    unknown_count = tokens.per_review((~known | is_foreign) & ~is_number)
    native_count = tokens.per_review() - tokens.per_review(is_number) - unknown_count
    few_new_words = unknown_count - foreign_count <= tuning.new_names
    mostly_known = (native_count >= unknown_count) | few_new_words
    return mostly_known & (native_count > tuning.native_per_foreign * foreign_count)
