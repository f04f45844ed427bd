"""WordNet 3.0, from the SQLite file that the build exports. Any thread may call anything here.

Entries are lower case, with underscores for spaces. A `part` of speech is n, v, a or r (adverb).
"""

import sqlite3
import threading
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

_DATABASE = Path(__file__).with_name("wordnet.sqlite")
_LOCK = threading.Lock()


@dataclass(frozen=True, order=True)
class Synset:
    """One meaning. Synsets sort by their names, such as `dog.n.01`."""

    id: int
    name: str
    part: str
    field: str  # the lexicographer's file, such as noun.food
    definition: str

    def __hash__(self) -> int:
        return self.id

    def lemmas(self) -> list["Lemma"]:
        return _lemmas(self.id)

    def related(self, relation: str) -> list["Synset"]:
        """Its `hypernyms`, `instance_hypernyms`, `attributes`, `similar_tos` or `also_sees`."""
        query = "target FROM synset_links WHERE synset = ? AND relation = ? ORDER BY target"
        return [_synset(target) for (target,) in _select(query, self.id, relation)]


@dataclass(frozen=True)
class Lemma:
    """One word in one meaning."""

    synset: Synset
    place: int
    name: str
    uses: int  # in the texts that WordNet's makers tagged

    def related(self, relation: str) -> list["Lemma"]:
        """Its `antonyms`, `derivationally_related_forms` or `pertainyms`."""
        query = """target, target_place FROM lemma_links
            WHERE synset = ? AND place = ? AND relation = ? ORDER BY rank"""
        return [_lemma(*row) for row in _select(query, self.synset.id, self.place, relation)]


def senses(entry: str, part: str) -> list[Lemma]:
    """An entry's meanings as that part of speech, the commonest first."""
    query = "synset, place FROM senses WHERE entry = ? AND part = ? ORDER BY rank"
    return [_lemma(*row) for row in _select(query, entry, part)]


def base_forms(form: str, part: str) -> list[str]:
    """The entries that a form may be, as it stands or inflected: WordNet's Morphy."""
    irregular = _select("bases FROM irregular WHERE form = ? AND part = ?", form, part)
    regular = [form.removesuffix(end) + base for end, base in _endings(part) if form.endswith(end)]
    guesses = dict.fromkeys([form, *(irregular[0][0].split() if irregular else regular)])
    return [g for g in guesses if _select("1 FROM senses WHERE entry = ? AND part = ?", g, part)]


def has(word: str) -> bool:
    return any(base_forms(word, part) for part in "nvar")


def continuations(start: str) -> list[str]:
    """What follows `start` in each entry, and each irregular form, that begins with it."""
    span = start, start + "~"
    entries = _select("DISTINCT entry FROM senses WHERE entry BETWEEN ? AND ?", *span)
    forms = _select("form FROM irregular WHERE form BETWEEN ? AND ?", *span)
    return [entry.removeprefix(start) for (entry,) in entries + forms]


@cache
def single_words(initial: str) -> list[str]:
    """The one-word entries that begin with this letter."""
    query = "DISTINCT entry FROM senses WHERE entry BETWEEN ? AND ? ORDER BY entry"
    return [entry for (entry,) in _select(query, initial, initial + "~") if entry.isalpha()]


@cache
def _synset(number: int) -> Synset:
    return Synset(*_select("* FROM synsets WHERE id = ?", number)[0])


@cache
def _lemmas(synset: int) -> list[Lemma]:
    found = _select("place, name, uses FROM lemmas WHERE synset = ? ORDER BY place", synset)
    return [Lemma(_synset(synset), *row) for row in found]


def _lemma(synset: int, place: int) -> Lemma:
    return _lemmas(synset)[place]


@cache
def _endings(part: str) -> list[tuple[str, str]]:
    return _select("inflected, base FROM endings WHERE part = ? ORDER BY rowid", part)


@lru_cache(maxsize=50_000)
def _select(query: str, *values: object) -> list[Any]:
    with _LOCK:
        return _connection().execute(f"SELECT {query}", values).fetchall()


@cache
def _connection() -> sqlite3.Connection:
    return sqlite3.connect(f"{_DATABASE.as_uri()}?immutable=1", uri=True, check_same_thread=False)
