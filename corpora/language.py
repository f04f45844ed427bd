"""What is known of a language before any review is read: seeds, negators and small words."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from importlib.resources import files
from itertools import product
from pathlib import Path
from typing import Any, Literal, Self, get_args

from corpora.errors import InputError
from corpora.spelling import Spelling

FOLDER = Path(__file__).parent / "languages"
BUNDLED: tuple[str, ...] = ("en", "fr", "es", "de", "pt", "it", "nl", "pl")
BUNDLED += ("sv", "ru", "tr", "id", "vi", "ar", "zh", "ja")
DEFAULT_CODE = BUNDLED[0]  # for texts that show no language
JOINER = "_"  # between the words of a phrase
EXACT = "="  # before a word whose stem is another's too: "=preciosas" leaves "precio" alone
# The prior of each list's words. A seed's is ±1.
GRADES = {"praises": 0.65, "merits": 0.4, "complaints": -0.65, "faults": -0.4, "misgivings": -0.2}
HIGH_RATING, LOW_RATING = "★★★★★", "★☆☆☆☆"  # the tokens for "9/10" and "0/10"
PRAISING_EMOJI = (
    "😀😃😄😁😊🙂☺😍🥰😘🤩😋🤤😎🥳😻👍👌👏🙌💯❤♥💕💖💗💙💚💛💜🧡"
    "💓💞💘💝❣♡🤍🤎🫶😇🤗😌😚😙😺😸🌟✨🎉🎊🏆🥇✅💪🔝🌹💐🔥"
)
COMPLAINING_EMOJI = "🙁☹😞😔😟😕😣😖😫😩😢😠😡🤬😤😒🙄😑🤢🤮👎💩💔🤦😾😿👿🖕😓😥😰😨🥴😐🤥❌🚫⛔🗑🚮"
_STOP_WORD_LISTS = ("common", "negators", "trailing_negators", "contrast", "connectives", "modals")
_UNINFLECTED = (
    *_STOP_WORD_LISTS,
    "intensifiers",
    "softeners",
    "soft_negators",
    "unmet",
    "comparatives",
)
_NO_LISTS = ("name", "lexicon", "code", "relatives")
_NO_FIELDS = ("exports", "requests")
SYMBOLS = dict.fromkeys([*PRAISING_EMOJI, HIGH_RATING], 1.0)
SYMBOLS |= dict.fromkeys([*COMPLAINING_EMOJI, LOW_RATING], -1.0)


@dataclass(frozen=True)
class Resources:
    """What exists for a language beside its word lists. It works without any of them."""

    dictionary: Literal["", "wordnet"] = ""  # parts of speech, synonyms and opposites
    vectors: Literal["", "wordllama"] = ""  # pretrained static word vectors
    encoder: Literal["", "minilm"] = ""  # the sentence encoder that teaches themes by default
    intents: Literal["", "bundled"] = ""  # examples of requests, leaving and danger

    def __post_init__(self) -> None:
        for one in fields(self):
            if getattr(self, one.name) not in get_args(one.type):
                raise ValueError(f"its {one.name} can only be {get_args(one.type)[-1]!r}")


@dataclass(frozen=True)
class Language:
    """Each word list is one string of words, separated by white space."""

    name: str
    positive: str
    negative: str
    negators: str
    contrast: str
    trailing_negators: str = ""
    negating_suffixes: str = ""
    praises: str = ""
    merits: str = ""
    complaints: str = ""
    faults: str = ""
    misgivings: str = ""
    neutral: str = ""
    essentials: str = ""
    soft_negators: str = ""
    unmet: str = ""
    remedies: str = ""
    needing: str = ""
    searching: str = ""
    doing: str = ""
    faultless: str = ""
    asides: str = ""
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
    endings: str = ""
    compounds: str = ""  # words that ICU would break up; training adds those that it finds
    narrators: str = ""
    being: str = ""
    lexicon: str = ""
    code: str = ""  # the language library's, for a bundled language
    relatives: str = ""  # other codes that the library may give it
    spelling: Spelling = Spelling()
    resources: Resources = Resources()
    contractions: dict[str, str] = field(default_factory=dict)
    prior: dict[str, float] = field(default_factory=dict)  # polarities known in advance, up to ±1
    verbatim: bool = False  # as format 1 read: no text is mended, and an emphatic "not" counts
    skips_masks: bool = True  # formats 1 and 2 read "XXXX" as a word, and stored places by it

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        saved = {"skips_masks": False, **saved}
        return replace(
            cls(**saved), spelling=Spelling(**saved["spelling"]), resources=_resources(saved)
        )

    @cached_property
    def lists(self) -> dict[str, str]:
        """The word lists by name."""
        own = (one.name for one in fields(self) if one.type is str and one.name not in _NO_LISTS)
        return {name: getattr(self, name) for name in own}

    @cached_property
    def listed(self) -> frozenset[str]:
        """Every single word of the lists."""
        return frozenset(w for entry in words(*self.lists.values()) for w in entry.split(JOINER))

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """Words that carry grammar rather than content."""
        listed = words(*(getattr(self, name) for name in _STOP_WORD_LISTS))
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
    """The words and phrases of some of a language's lists, with their choices spelled out."""
    return frozenset(_entries(*lists))


def _entries(*lists: str) -> list[str]:
    entries = " ".join(lists).split()
    choices = ([word.split("|") for word in entry.split(JOINER)] for entry in entries)
    return [JOINER.join(phrase) for each in choices for phrase in product(*each)]


def load_language(name: str | os.PathLike[str]) -> Language:
    """A bundled language by its code or English name, or the user's own TOML file."""
    wanted = str(name).lower()
    for code in BUNDLED:
        if wanted == code or (wanted not in BUNDLED and wanted == as_written(code).name.lower()):
            return bundled(code)
    if not Path(name).is_file():
        raise InputError(
            f"There is no language {str(name)!r}. Use {', '.join(BUNDLED)}, or a TOML file's path."
        )
    return prepared(_read(Path(name)))


@cache
def bundled(code: str) -> Language:
    return prepared(as_written(code))


@cache
def as_written(code: str) -> Language:
    """A bundled language's lists as its file has them, which is far quicker than `bundled`."""
    return replace(_language(_bundled_file(code)), code=code)


@cache
def export_words() -> Mapping[str, tuple[str, ...]]:
    """The `[exports]` tables of all bundled languages: header names by role, and stock phrases.

    Names that may mean something else, as `data` does in English, are under `ambiguous:ROLE`.
    """
    merged: dict[str, list[str]] = {}
    for code in BUNDLED:
        table = dict(_bundled_file(code)["exports"])
        ambiguous = table.pop("ambiguous", {})
        table |= {f"ambiguous:{role}": names for role, names in ambiguous.items()}
        for key, names in table.items():
            merged.setdefault(key, []).extend(names)
    return {key: tuple(dict.fromkeys(names)) for key, names in merged.items()}


def request_words(code: str) -> Mapping[str, str]:
    """A bundled language's `[requests]` table, if it has one. No model stores it."""
    return _bundled_file(code).get("requests", {}) if code in BUNDLED else {}


@cache
def _bundled_file(code: str) -> Mapping[str, Any]:
    return tomllib.loads((FOLDER / f"{code}.toml").read_text("utf-8"))


def prepared(language: Language, symbols: Mapping[str, float] = SYMBOLS) -> Language:
    """With its lists in the tokeniser's spelling, and with its priors."""
    spelling = language.spelling
    lists = {name: _folded(text, spelling) for name, text in language.lists.items()}
    exact = re.findall(rf"{EXACT}([^\s|{JOINER}]+)", " ".join(lists.values()))
    lists = {name: text.replace(EXACT, "") for name, text in lists.items()}
    in_lists: dict[str, set[str]] = {}
    for name, text in lists.items():
        for entry in _entries(text) if name != "negating_suffixes" else ():
            for word in entry.split(JOINER):
                in_lists.setdefault(word, set()).update([name] * (word == entry))
    fixed = frozenset(word for word, own in in_lists.items() if not own.isdisjoint(_UNINFLECTED))
    fixed = fixed.union(exact)
    # The first form stands for its stem, so a word that is only part of a phrase comes last.
    in_order = sorted(in_lists, key=lambda word: not in_lists[word])
    spelling = spelling.with_listed(fixed, {word: frozenset(in_lists[word]) for word in in_order})

    def usual(entry: str) -> str:
        return JOINER.join(spelling.forms.get(word, word) for word in entry.split(JOINER))

    if spelling.stemmer:
        lists = {name: " ".join(map(usual, _entries(text))) for name, text in lists.items()}
    changes: dict[str, Any] = lists | {"spelling": spelling}
    return _with_prior(replace(language, **changes), symbols)


def _folded(text: str, spelling: Spelling) -> str:
    """An emoji in a list stays as it is."""
    return re.sub(
        r"[^\u2600-\u27bf\U0001f300-\U0001faff]+", lambda run: spelling.fold(run[0]), text
    )


def _with_prior(language: Language, symbols: Mapping[str, float]) -> Language:
    """The language with the polarities of its lexicon, its graded lists, emoji and its seeds."""
    neutral = words(language.neutral)
    known = {w: value for w, value in lexicon_named(language.lexicon).items() if w not in neutral}
    for name, grade in GRADES.items():
        known |= dict.fromkeys(sorted(words(getattr(language, name))), grade)
    content = {word: value for word, value in known.items() if word not in language.stop_words}
    return replace(language, prior=content | dict(symbols) | language.seeds)


def _known(entries: dict[str, Any], kind: type) -> dict[str, Any]:
    if strange := sorted(entries.keys() - {one.name for one in fields(kind)}):
        raise ValueError(f"it has an unknown key, {strange[0]}")
    return entries


def _language(written: Mapping[str, Any]) -> Language:
    entries = {key: value for key, value in written.items() if key not in _NO_FIELDS}
    contractions = dict(entries.pop("contractions", {}))
    spelling = Spelling(**_known(entries.pop("spelling", {}), Spelling))
    spelling.stem("word")  # a stemmer that Snowball lacks is refused here
    resources = Resources(**_known(entries.pop("resources", {}), Resources))
    lists: dict[str, Any] = {
        k: v if isinstance(v, str) else " ".join(v) for k, v in _known(entries, Language).items()
    }
    spelled_out = {short: str(long) for short, long in contractions.items()}
    return Language(**lists, contractions=spelled_out, spelling=spelling, resources=resources)


def _resources(entries: Mapping[str, Any]) -> Resources:
    """A file or an earlier model that names none has those of its bundled namesake, if any."""
    if "resources" in entries:
        return Resources(**entries["resources"])
    namesakes = (one for one in map(as_written, BUNDLED) if one.name == entries["name"])
    return next((one.resources for one in namesakes), Resources())


def _read(path: Path) -> Language:
    try:
        written = {"name": path.stem} | tomllib.loads(path.read_text("utf-8-sig"))
        language = replace(_language(written), resources=_resources(written))
    except (TypeError, ValueError, KeyError) as error:
        raise InputError(
            f"{path} is not a language file ({error}). "
            "It needs the word lists positive, negative, negators and contrast."
        ) from error
    if language.negating_suffixes and not language.trailing_negators:
        raise InputError(f"{path} has negating_suffixes, so it needs trailing_negators too.")
    if not words(language.positive) or not words(language.negative):
        raise InputError(f"{path} needs at least one positive and one negative word.")
    return language


@cache
def lexicon_named(name: str) -> dict[str, float]:
    if name != "vader":
        return {}
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    rated = (line.split("\t")[:2] for line in lines)
    # VADER rates from -4 to 4; its entries of under three letters are mostly emoticons.
    return {w: float(v) / 4 for w, v in rated if w.isalpha() and w.islower() and len(w) > 2}
