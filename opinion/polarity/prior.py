"""What is known of each term before any review is read: seeds, a lexicon, the user's own words."""

import re
from dataclasses import dataclass, replace

import numpy as np

from corpora.errors import InputError
from corpora.language import JOINER, Language, words
from corpora.messages import Parameter
from opinion.arrays import Array
from opinion.polarity.features import Vocabulary
from opinion.polarity.terms import NEGATED, per_term
from opinion.settings import Settings
from opinion.text.pieces.cleaning import SYMBOL
from opinion.text.tokens import Tokens, contentless, split_words

_SIDES = Parameter("positive"), Parameter("negative")
LONGEST_PHRASE = 6  # words of a user's own entry; a longer one is likely a list without its commas


@dataclass(frozen=True)
class Prior:
    """By term. Of negated ones, only essentials have a polarity: "does not work"."""

    polarity: Array  # from -1 to 1, as the language gives it
    own: Array  # the sign that the user has fixed, or 0
    pull: Array  # signed: how hard a seed or an own word pulls the axis
    content: Array  # whether it is more than a stop word or a number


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
    return language.stop_words.union(language.prior, language.phrases, words(language.essentials))


def check_own_words(settings: Settings) -> None:
    for entry in (*settings.positive, *settings.negative):
        if len(entry.split()) > LONGEST_PHRASE or not re.search(rf"[^\W\d_]|{SYMBOL}", entry):
            template = "{} and {} take words, or phrases of up to {}, between commas, not {!r}."
            raise InputError(template, *_SIDES, LONGEST_PHRASE, entry)
    if both := {*map(str.casefold, settings.positive)} & {*map(str.casefold, settings.negative)}:
        raise InputError("{!r} is in both {} and {}.", min(both), *_SIDES)


def own_words(language: Language, settings: Settings) -> dict[str, int]:
    """The user's words and phrases as a language spells them, with their signs.

    It leaves out those of another script, and two of opposite sides that are one word to it.
    """
    praise, complaint = (
        {spelled(entry, language) for entry in side} - {""}
        for side in (settings.positive, settings.negative)
    )
    signs = dict.fromkeys(sorted(praise - complaint), 1)
    return signs | dict.fromkeys(sorted(complaint - praise), -1)


def with_own_phrases(language: Language, settings: Settings) -> Language:
    """The language, reading each of the user's phrases as one word, and none as a degree word."""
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
    maybe_tickets = language.praises and not settings.use_stars  # which need no word of opinion
    no_opinions = len(unused) == len(_SIDES) and not maybe_tickets
    if no_opinions or (unused and only_seeds):
        raise InputError(
            "These reviews use none of the {} seeds of {}, so that side can't be learned. "
            "Name some words of it that they do use with {}, or add reviews that take it.",
            unused[0].name,
            language.name,
            unused[0],
        )


def spelled(entry: str, language: Language) -> str:
    """An entry as the vocabulary has it, or empty if it is in another script: 慢 is not "man"."""
    if not language.spelling.can_spell(entry):
        return ""
    return JOINER.join(split_words(entry.replace(JOINER, " "), language, digits=True))
