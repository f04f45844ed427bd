"""What is known of a language before any review is read: seeds, negators and stop words.

A language is one TOML file, whose keys are the fields of `Language`. To bundle another:

1. Copy `languages/sv.toml` to `languages/CODE.toml`. It needs a name, four lists and every key of
   `[exports]`. `en.toml` shows all the lists, but its spelling and resources suit only English.
2. Add the code to `BUNDLED`. py3langid and dateparser must both know it.
3. Add its rows to `languages.csv` and `everyday.csv` in `tests/fixtures/`, as Swedish has them.
4. A few patterns list words of all languages. Add its own to `schemas/own_words/` and
   `cells/worded_dates.py`, and to `opinion.text.private_numbers` and `pieces.translations`.

In a list, "_" joins the words of a phrase, "|" parts the choices for one word, and "#" is any
number: "works|worked_well".
"""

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
BUNDLED = tuple("en fr es de pt it nl pl sv ru tr id vi ar zh ja".split())  # noqa: SIM905
DEFAULT_CODE = BUNDLED[0]  # for texts that show no language
JOINER = "_"  # between the words of a phrase
EXACT = "="  # before a word whose stem is another's too: "=preciosas" leaves "precio" alone
# The prior of each list's words. A seed's is ±1.
GRADES = {"praises": 0.65, "merits": 0.4, "complaints": -0.65, "faults": -0.4, "misgivings": -0.2}
VADER_SCALE = 4  # it rates from -4 to 4
VADER_SHORTEST = 3  # letters; its shorter entries are mostly emoticons
HIGH_RATING = "★★★★★"  # the token for "9/10"
LOW_RATING = "★☆☆☆☆"  # and for "0/10"
PRAISING_EMOJI = (
    "😀😃😄😁😊🙂☺😍🥰😘🤩😋🤤😎🥳😻👍👌👏🙌💯❤♥💕💖💗💙💚💛💜🧡"
    "💓💞💘💝❣♡🤍🤎🫶😇🤗😌😚😙😺😸🌟✨🎉🎊🏆🥇✅💪🔝🌹💐🔥"
)
COMPLAINING_EMOJI = "🙁☹😞😔😟😕😣😖😫😩😢😠😡🤬😤😒🙄😑🤢🤮👎💩💔🤦😾😿👿🖕😓😥😰😨🥴😐🤥❌🚫⛔🗑🚮"
_STOP_WORD_LISTS = ("common", "negators", "trailing_negators", "contrast", "connectives", "modals")
_UNINFLECTED_LISTS = (  # their words are never stemmed
    *_STOP_WORD_LISTS,
    "intensifiers",
    "softeners",
    "soft_negators",
    "unmet",
    "comparatives",
)
_OTHER_TEXT_FIELDS = ("name", "lexicon", "code", "relatives")  # the text fields that list no words
_UNSTORED_TABLES = ("exports", "requests")  # a file's tables that no model stores
SYMBOLS = dict.fromkeys([*PRAISING_EMOJI, HIGH_RATING], 1.0)
SYMBOLS |= dict.fromkeys([*COMPLAINING_EMOJI, LOW_RATING], -1.0)


@dataclass(frozen=True)
class Resources:
    """What a language uses beside its word lists. It works without any of them.

    The values so far all name English data. Another needs code, starting from
    `opinion.words.dictionary`, `static_vectors.space_of` or `EncoderChoice.for_language`.
    """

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
    """Each word list is one string of words, separated by white space. The examples are English.

    Models store these fields by name. Their order matters too: of a stem's listed forms, the first
    stands for the others.
    """

    name: str  # in English

    # Required.
    positive: str  # seeds of praise: "excellent"
    negative: str  # seeds of complaint: "terrible"
    negators: str  # "not", "never"
    contrast: str  # what follows overrules what precedes: "but"

    # Negation that comes after its word.
    trailing_negators: str = ""  # as in Turkish and Japanese
    negating_suffixes: str = ""  # endings that are read as the first trailing negator

    # Prior polarity. `GRADES` has the values.
    praises: str = ""  # "spotless"
    merits: str = ""  # mild praise: "spacious"
    complaints: str = ""  # "filthy"
    faults: str = ""  # mild complaints, whose absence is praise: "glitch"
    misgivings: str = ""  # the faintest: "supposed to"
    neutral: str = ""  # neither judge nor negate, whatever `lexicon` says: "like", "not only"
    essentials: str = ""  # complaints only when negated: "work", "buy"

    # Negation of verdicts alone.
    soft_negators: str = ""  # "far from" perfect, but not "far from" the beach
    unmet: str = ""  # praise after these was not earned: "could have been"

    # "I can't think of anything to improve" is praise.
    remedies: str = ""  # "improve"
    needing: str = ""  # "to", "needs"
    searching: str = ""  # what may stand around those: "think", "anything"
    doing: str = ""  # the "do" of "do better"
    faultless: str = ""  # the one word that the whole is read as

    # How far a negation reaches.
    asides: str = ""  # never negated: "unfortunately"
    transparent: str = ""  # it passes over these: "don't think it is good"
    coordinators: str = ""  # it takes in both sides: "not clean and tidy"
    unfinished: str = ""  # a line break after one ends no sentence: "the", "very"

    # Negation as emphasis, with `modals` and `comparatives` below.
    emphatic: str = ""  # the "never" of "never been so happy"
    such: str = ""  # and its "so"
    quantifiers: str = ""  # compare nothing before a thing: "could not get enough sleep"
    before_nouns: str = ""  # make a noun of a comparative: "this cleaner"

    # Degree.
    intensifiers: str = ""  # "extremely"
    softeners: str = ""  # "slightly"

    # Grammar.
    connectives: str = ""  # open a clause, and so end a negation: "and", "because"
    modals: str = ""  # the "could" of "could not be happier"
    comparatives: str = ""  # and its "happier"; "*ier" matches an ending
    articles: str = ""  # things follow these: "the"; none if it is a suffix, as in Swedish
    demonstratives: str = ""  # the product itself follows these: "this"
    copulas: str = ""  # "is", "feels"
    filler: str = ""  # nouns that name no topic: "problem", "time"
    common: str = ""  # all other stop words; without them, foreign reviews go unnoticed

    # A thing that is absent.
    lacking: str = ""  # "no", "without"; the first names an unwanted need
    having: str = ""  # the "have" of "does not have a pool"
    indefinites: str = ""  # and its "a"
    alternatives: str = ""  # an absence runs on through these: "or"
    wishing: str = ""  # the "wish" of "I wish it had a pool"

    # Which side a mention takes, if any.
    supposing: str = ""  # what follows may not have happened: "if"
    before_verbs: str = ""  # "park" is a verb after these: "to"
    trying: str = ""  # the "use" of "we did not use the pool"
    scant: str = ""  # the "little" of "little noise"
    nuisances: str = ""  # things whose absence is praise: "noise"
    doubtful: str = ""  # faults only in some things: "small"

    # Reading a request. A bundled `[requests]` table replaces `avoiding` and `indifferent`.
    verdicts: str = ""  # judge without saying what for: "good"
    asking: str = ""  # "looking", "recommend"
    avoiding: str = ""  # "avoid"
    auxiliaries: str = ""  # negated, they report a failure: "won't start"
    indifferent: str = ""  # the "mind" of "I don't mind"
    belonging: str = ""  # joins two words into one need: "ease of use"
    excess: str = ""  # makes a fault of a quality: "too"
    sought: str = ""  # name what is sought, and no need: "place"

    # Finding themes.
    chatter: str = ""  # name no topic: "love", "husband"; by default, the seeds

    # No rule reads these by name. Their words count as `listed`, and so keep their forms.
    plain_verdicts: str = ""  # "poor"
    troubles: str = ""  # "problem"
    degree: str = ""  # "quite"
    failing: str = ""  # "broken"
    joining: str = ""  # "of", "with"
    endings: str = ""  # Japanese inflections

    # Word breaks, for a script without spaces.
    compounds: str = ""  # words that ICU would break up; training adds those that it finds

    # What writers say of themselves is no verdict: "we were tired".
    narrators: str = ""  # "I", "we"
    being: str = ""  # "am", "were"

    # These are no word lists.
    lexicon: str = ""  # "vader", or none
    relatives: str = ""  # other codes that the library may give it
    spelling: Spelling = Spelling()
    resources: Resources = Resources()
    contractions: dict[str, str] = field(default_factory=dict)  # "dont" is "do not"

    # A file leaves these out. `prepared` and the migrations set them.
    code: str = ""  # the language library's; a user's own file has none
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
        own = (
            one.name
            for one in fields(self)
            if one.type is str and one.name not in _OTHER_TEXT_FIELDS
        )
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
    """A bundled language by its code or English name, or the user's own TOML file.

    The `[exports]` and `[requests]` of such a file are not read.
    """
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
    return replace(_from_toml(_bundled_file(code)), code=code)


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
    in_lists = _lists_by_word(lists)
    uninflected = (word for word, own in in_lists.items() if not own.isdisjoint(_UNINFLECTED_LISTS))
    # The first form stands for its stem, so a word that is only part of a phrase comes last.
    in_order = sorted(in_lists, key=lambda word: not in_lists[word])
    spelling = spelling.with_listed(
        frozenset([*uninflected, *exact]), {word: frozenset(in_lists[word]) for word in in_order}
    )

    def usual(entry: str) -> str:
        return JOINER.join(spelling.forms.get(word, word) for word in entry.split(JOINER))

    if spelling.stemmer:
        lists = {name: " ".join(map(usual, _entries(text))) for name, text in lists.items()}
    changes: dict[str, Any] = lists | {"spelling": spelling}
    return _with_prior(replace(language, **changes), symbols)


def _lists_by_word(lists: Mapping[str, str]) -> dict[str, set[str]]:
    """The names of the lists that have each word as an entry. A phrase's words may have none."""
    found: dict[str, set[str]] = {}
    for name, text in lists.items():
        if name == "negating_suffixes":  # which are no words
            continue
        for entry in _entries(text):
            for word in entry.split(JOINER):
                found.setdefault(word, set())
            if JOINER not in entry:
                found[entry].add(name)
    return found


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


def _with_known_keys(entries: dict[str, Any], kind: type) -> dict[str, Any]:
    if strange := sorted(entries.keys() - {one.name for one in fields(kind)}):
        raise ValueError(f"it has an unknown key, {strange[0]}")
    return entries


def _from_toml(written: Mapping[str, Any]) -> Language:
    entries = {key: value for key, value in written.items() if key not in _UNSTORED_TABLES}
    contractions = dict(entries.pop("contractions", {}))
    spelling = Spelling(**_with_known_keys(entries.pop("spelling", {}), Spelling))
    spelling.stem("word")  # a stemmer that Snowball lacks is refused here
    resources = Resources(**_with_known_keys(entries.pop("resources", {}), Resources))
    lists: dict[str, Any] = {
        k: v if isinstance(v, str) else " ".join(v)
        for k, v in _with_known_keys(entries, Language).items()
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
        language = replace(_from_toml(written), code="", resources=_resources(written))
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
    """A published sentiment lexicon's polarities, from -1 to 1."""
    if name != "vader":
        return {}
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    rated = (line.split("\t")[:2] for line in lines)
    return {
        word: float(rating) / VADER_SCALE
        for word, rating in rated
        if word.isalpha() and word.islower() and len(word) >= VADER_SHORTEST
    }
