"""What is known of each term before any review is read: seeds, a lexicon, the user's own words."""

from dataclasses import dataclass

import numpy as np

from corpora.errors import InputError
from corpora.language import Language
from corpora.messages import Parameter
from opinion.arrays import Array
from opinion.polarity.features import Vocabulary
from opinion.polarity.terms import per_term
from opinion.settings import Settings
from opinion.text.tokens import contentless, split_words

_SIDES = Parameter("positive"), Parameter("negative")


@dataclass(frozen=True)
class Prior:
    """By term. Only `content` says anything about a negated one."""

    polarity: Array  # from -1 to 1, as the language gives it
    own: Array  # the sign that the user has fixed, or 0
    pull: Array  # signed: how hard a seed or an own word pulls the axis
    content: Array  # whether it is more than a small word or a number


def prior_of(vocabulary: Vocabulary, language: Language, settings: Settings) -> Prior:
    own = vocabulary.by_term(own_words(language, settings))
    return Prior(
        polarity=vocabulary.by_term(language.prior),
        own=own,
        pull=np.where(own != 0, settings.tuning.own_pull * own, vocabulary.by_term(language.seeds)),
        content=per_term(~vocabulary.among(contentless(language))),
    )


def own_words(language: Language, settings: Settings) -> dict[str, int]:
    """The user's words as the tokeniser spells them, with their signs."""
    praise = [_one_word(entry, language) for entry in settings.positive]
    complaint = [_one_word(entry, language) for entry in settings.negative]
    if both := set(praise) & set(complaint):
        raise InputError("{!r} is in both {} and {}.", min(both), *_SIDES)
    return dict.fromkeys(praise, 1) | dict.fromkeys(complaint, -1)


def _one_word(entry: str, language: Language) -> str:
    found = split_words(entry, language)
    if len(found) != 1:
        raise InputError("{} and {} take single words between commas, not {!r}.", *_SIDES, entry)
    return found[0]
