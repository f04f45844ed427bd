"""What is known of each term before any review is read: seeds, a lexicon, the user's own words."""

from dataclasses import dataclass, replace

import numpy as np

from corpora.errors import InputError
from corpora.language import JOINER, Language, words
from corpora.messages import Parameter
from opinion.arrays import Array
from opinion.polarity.features import Vocabulary
from opinion.polarity.terms import NEGATED, per_term
from opinion.settings import Settings
from opinion.text.pieces.cleaning import DIGITS, NUMBER
from opinion.text.tokens import Tokens, contentless, split_words

_SIDES = Parameter("positive"), Parameter("negative")
LONGEST_PHRASE = 6  # words


@dataclass(frozen=True)
class Prior:
    """By term. Of negated ones, only essentials have a polarity: "does not work"."""

    polarity: Array  # from -1 to 1, as the language gives it
    own: Array  # the sign that the user has fixed, or 0
    pull: Array  # signed: how hard a seed or an own word pulls the axis
    content: Array  # whether it is more than a small word or a number


def prior_of(vocabulary: Vocabulary, language: Language, settings: Settings) -> Prior:
    own = vocabulary.by_term(own_words(language, settings))
    polarity = vocabulary.by_term(language.prior)
    polarity[NEGATED][vocabulary.among(words(language.essentials))] = -1
    return Prior(
        polarity=polarity,
        own=own,
        pull=np.where(own != 0, settings.tuning.own_pull * own, vocabulary.by_term(language.seeds)),
        content=per_term(~vocabulary.among(contentless(language))),
    )


def known_words(language: Language) -> frozenset[str]:
    """The words and phrases that a scorer knows, whether or not its reviews use them."""
    return language.small_words.union(language.prior, language.phrases, words(language.essentials))


def own_words(language: Language, settings: Settings) -> dict[str, int]:
    """The user's words and phrases as the tokeniser spells them, with their signs."""
    praise = [spelled(entry, language) for entry in settings.positive]
    complaint = [spelled(entry, language) for entry in settings.negative]
    if both := set(praise) & set(complaint):
        raise InputError("{!r} is in both {} and {}.", min(both), *_SIDES)
    return dict.fromkeys(praise, 1) | dict.fromkeys(complaint, -1)


def with_own_phrases(language: Language, settings: Settings) -> Language:
    """The language, in which the user's phrases are single words, and their words no degrees."""
    if not (own := own_words(language, settings)):
        return language
    degrees = {
        name: " ".join(sorted(words(getattr(language, name)) - own.keys()))
        for name in ("intensifiers", "softeners")
    }
    phrases: dict[str, float] = {entry: sign for entry, sign in own.items() if JOINER in entry}
    return replace(language, prior=language.prior | phrases, **degrees)  # type: ignore[arg-type]


def require_both_sides(tokens: Tokens, language: Language, settings: Settings) -> None:
    """Refuse reviews that use no known word, or none of a side for which only seeds are known."""
    known = {word: value for word, value in language.prior.items() if word[0].isalnum()}
    known |= own_words(language, settings)
    unused = [
        side
        for side, sign in zip(_SIDES, (1, -1), strict=True)
        if not tokens.meaning(word for word in known if known[word] * sign > 0).any()
    ]
    only_seeds = not (language.lexicon or language.complaints)
    if len(unused) == len(_SIDES) or (unused and only_seeds):
        raise InputError(
            "These reviews use none of the {} seeds of {}, so that side can't be learned. "
            "Name some words of it that they do use with {}, or add reviews that take it.",
            unused[0].name,
            language.name,
            unused[0],
        )


def spelled(entry: str, language: Language) -> str:
    found = split_words(entry.replace(JOINER, " "), language, digits=True)
    if not 0 < len(found) <= LONGEST_PHRASE or found == [NUMBER] or DIGITS.issuperset(found):
        template = "{} and {} take words, or phrases of up to {}, between commas, not {!r}."
        raise InputError(template, *_SIDES, LONGEST_PHRASE, entry)
    return JOINER.join(found)
