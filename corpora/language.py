"""What is known of a language before any review is read: seeds, negators and small words."""

import os
import tomllib
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

from unidecode import unidecode

from corpora.errors import InputError

FOLDER = Path(__file__).parent / "languages"
BUNDLED = ("en", "fr", "es", "de")
FAULT = -0.4  # the prior of a mild complaint, such as "issue"
PRAISING_EMOJI = "😀😃😄😁😊🙂☺😍🥰😘🤩😋🤤😎🥳😻👍👌👏🙌💯❤♥💕💖💗💙💚💛💜🧡"
COMPLAINING_EMOJI = "🙁☹😞😔😟😕😣😖😫😩😢😠😡🤬😤😒🙄😑🤢🤮👎💩💔🤦"


@dataclass(frozen=True)
class Language:
    """Each word list is one string of words, separated by white space."""

    name: str
    positive: str
    negative: str
    negators: str
    contrast: str
    faults: str = ""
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

    @cached_property
    def small_words(self) -> frozenset[str]:
        """Words that carry grammar rather than content."""
        return words(self.common, self.negators, self.contrast, self.connectives, self.modals)

    @cached_property
    def seeds(self) -> dict[str, int]:
        praise = dict.fromkeys(sorted(words(self.positive)), 1)
        return praise | dict.fromkeys(sorted(words(self.negative)), -1)


@cache
def words(*lists: str) -> frozenset[str]:
    """The words of some lists, folded as the tokeniser folds them."""
    return frozenset(unidecode(" ".join(lists)).lower().split())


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


def with_prior(language: Language) -> Language:
    """The language with the polarities of its lexicon, its faults, the emoji and its seeds."""
    lexicon = _vader() if language.lexicon == "vader" else {}
    known = dict.fromkeys(sorted(words(language.faults)), FAULT) | lexicon
    content = {word: value for word, value in known.items() if word not in language.small_words}
    emoji = dict.fromkeys(PRAISING_EMOJI, 1.0) | dict.fromkeys(COMPLAINING_EMOJI, -1.0)
    return replace(language, prior=content | emoji | language.seeds)


def _read(path: Path) -> Language:
    try:
        entries: dict[str, Any] = {"name": path.stem} | tomllib.loads(path.read_text("utf-8-sig"))
        contractions = dict(entries.pop("contractions", {}))
        lists = {k: v if isinstance(v, str) else " ".join(v) for k, v in entries.items()}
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
def _vader() -> dict[str, float]:
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    rated = (line.split("\t")[:2] for line in lines)
    # VADER rates from -4 to 4; its entries of under three letters are mostly emoticons.
    return {w: float(v) / 4 for w, v in rated if w.isalpha() and w.islower() and len(w) > 2}
