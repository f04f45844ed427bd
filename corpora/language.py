"""What is known of a language before any review is read: seeds, negators and small words."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.resources import files
from itertools import product
from pathlib import Path
from typing import Any

from unidecode import unidecode

from corpora.errors import InputError

FOLDER = Path(__file__).parent / "languages"
BUNDLED = ("en", "fr", "es", "de")
JOINER = "_"  # between the words of a phrase
# The prior of each list's words. A seed's is ±1.
GRADES = {"praises": 0.65, "merits": 0.4, "complaints": -0.65, "faults": -0.4, "misgivings": -0.2}
HIGH_RATING, LOW_RATING = "★★★★★", "★☆☆☆☆"  # the tokens for "9/10" and "0/10"
PRAISING_EMOJI = (
    "😀😃😄😁😊🙂☺😍🥰😘🤩😋🤤😎🥳😻👍👌👏🙌💯❤♥💕💖💗💙💚💛💜🧡"
    "💓💞💘💝❣♡🤍🤎🫶😇🤗😌😚😙😺😸🌟✨🎉🎊🏆🥇✅💪🔝🌹💐🔥"
)
COMPLAINING_EMOJI = "🙁☹😞😔😟😕😣😖😫😩😢😠😡🤬😤😒🙄😑🤢🤮👎💩💔🤦😾😿👿🖕😓😥😰😨🥴😐🤥❌🚫⛔🗑🚮"
SYMBOLS = dict.fromkeys([*PRAISING_EMOJI, HIGH_RATING], 1.0)
SYMBOLS |= dict.fromkeys([*COMPLAINING_EMOJI, LOW_RATING], -1.0)


@dataclass(frozen=True)
class Language:
    """Each word list is one string of words, separated by white space."""

    name: str
    positive: str
    negative: str
    negators: str
    contrast: str
    praises: str = ""
    merits: str = ""
    complaints: str = ""
    faults: str = ""
    misgivings: str = ""
    neutral: str = ""
    essentials: str = ""
    soft_negators: str = ""
    unmet: str = ""
    transparent: str = ""
    coordinators: str = ""
    unfinished: str = ""
    emphatic: str = ""
    such: str = ""
    quantifiers: str = ""
    before_nouns: str = ""
    intensifiers: str = ""
    softeners: str = ""
    connectives: str = ""
    modals: str = ""
    comparatives: str = ""
    articles: str = ""
    demonstratives: str = ""
    copulas: str = ""
    filler: str = ""
    common: str = ""
    lacking: str = ""
    having: str = ""
    indefinites: str = ""
    alternatives: str = ""
    wishing: str = ""
    supposing: str = ""
    before_verbs: str = ""
    trying: str = ""
    scant: str = ""
    nuisances: str = ""
    doubtful: str = ""
    verdicts: str = ""
    asking: str = ""
    avoiding: str = ""
    auxiliaries: str = ""
    indifferent: str = ""
    belonging: str = ""
    excess: str = ""
    sought: str = ""
    chatter: str = ""
    plain_verdicts: str = ""
    troubles: str = ""
    degree: str = ""
    failing: str = ""
    joining: str = ""
    narrators: str = ""
    being: str = ""
    lexicon: str = ""
    contractions: dict[str, str] = field(default_factory=dict)
    prior: dict[str, float] = field(default_factory=dict)  # polarities known in advance, up to ±1
    verbatim: bool = False  # as format 1 read: no text is mended, and an emphatic "not" counts

    @cached_property
    def small_words(self) -> frozenset[str]:
        """Words that carry grammar rather than content."""
        listed = words(self.common, self.negators, self.contrast, self.connectives, self.modals)
        return frozenset(word for word in listed if JOINER not in word)

    @cached_property
    def phrases(self) -> frozenset[str]:
        """The entries of several words that are read as one."""
        degrees = words(self.intensifiers, self.softeners)
        scopes = words(self.negators, self.soft_negators, self.unmet, self.emphatic)
        others = words(self.neutral, self.essentials, self.contrast, self.comparatives)
        return frozenset(one for one in {*self.prior, *degrees, *scopes, *others} if JOINER in one)

    @cached_property
    def seeds(self) -> dict[str, int]:
        praise = dict.fromkeys(sorted(words(self.positive)), 1)
        return praise | dict.fromkeys(sorted(words(self.negative)), -1)


@cache
def words(*lists: str) -> frozenset[str]:
    """The words of some lists, folded as the tokeniser folds them."""
    entries = unidecode(" ".join(lists)).lower().split()
    choices = ([word.split("|") for word in entry.split(JOINER)] for entry in entries)
    return frozenset(JOINER.join(phrase) for each in choices for phrase in product(*each))


def load_language(name: str | os.PathLike[str]) -> Language:
    """A bundled language by its code or English name, or the user's own TOML file."""
    for code, language in bundled().items():
        if str(name).lower() in (code, language.name.lower()):
            return language
    if not Path(name).is_file():
        raise InputError(
            f"There is no language {str(name)!r}. Use {', '.join(BUNDLED)}, or a TOML file's path."
        )
    return _read(Path(name))


@cache
def bundled() -> dict[str, Language]:
    return {code: _read(FOLDER / f"{code}.toml") for code in BUNDLED}


def with_prior(language: Language, symbols: Mapping[str, float] = SYMBOLS) -> Language:
    """The language with the polarities of its lexicon, its graded lists, emoji and its seeds."""
    neutral = words(language.neutral)
    known = {w: value for w, value in lexicon_named(language.lexicon).items() if w not in neutral}
    for name, grade in GRADES.items():
        known |= dict.fromkeys(sorted(words(getattr(language, name))), grade)
    content = {word: value for word, value in known.items() if word not in language.small_words}
    return replace(language, prior=content | dict(symbols) | language.seeds)


def _read(path: Path) -> Language:
    try:
        entries: dict[str, Any] = {"name": path.stem} | tomllib.loads(path.read_text("utf-8-sig"))
        contractions = dict(entries.pop("contractions", {}))
        lists: dict[str, Any] = {
            k: v if isinstance(v, str) else " ".join(v) for k, v in entries.items()
        }
        spelled_out = {short: str(long) for short, long in contractions.items()}
        language = Language(**lists, contractions=spelled_out, prior={})
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{path} is not a language file ({error}). "
            "It needs the word lists positive, negative, negators and contrast."
        ) from error
    if not words(language.positive) or not words(language.negative):
        raise InputError(f"{path} needs at least one positive and one negative word.")
    return with_prior(language)


@cache
def lexicon_named(name: str) -> dict[str, float]:
    if name != "vader":
        return {}
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    rated = (line.split("\t")[:2] for line in lines)
    # VADER rates from -4 to 4; its entries of under three letters are mostly emoticons.
    return {w: float(v) / 4 for w, v in rated if w.isalpha() and w.islower() and len(w) > 2}
