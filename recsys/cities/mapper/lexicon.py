"""The travel lexicon: things that people travel for, and the words that mean each.

The file has its phrases as `sanitise` spells them, apart from the capitals of names.
"""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

from corpora.language import bundled, words
from corpora.spelling import snowball
from opinion.text.names import inflections

SHORTEST_WORD = 3  # letters, from which words may be inflected or closed up

_POSSESSIVE = re.compile(r" s\b")  # the tokeniser parts it from its word


@dataclass(frozen=True, eq=False)
class LexiconEntry:
    names: tuple[str, ...]  # what a list of passions may call it
    broader: tuple[str, ...]  # names of the entries that will do in its place, the nearest first
    description: str  # figures of speech have none
    words: tuple[str, ...]

    @cached_property
    def phrases(self) -> tuple[str, ...]:
        return *self.names, *self.words


class TravelLexicon:
    def __init__(self, entries: Sequence[LexiconEntry]) -> None:
        self.entries = entries
        # Names go last, so that they outrank another entry's words.
        owned = [(word, entry) for entry in entries for word in entry.words]
        owned += [(name, entry) for entry in entries for name in entry.names]
        self._by_key = {phrase_key(phrase): entry for phrase, entry in owned}
        self._closed_up = {phrase.replace(" ", ""): entry for phrase, entry in owned}

    def entry_of(self, phrase: str) -> LexiconEntry | None:
        """Whatever the phrase's inflection and spacing."""
        phrase = _POSSESSIVE.sub("s", phrase)
        said = phrase.split()
        # Short words would turn into others: "is" into "iss", and "we d" into "wed".
        is_loose = min(map(len, said), default=0) >= SHORTEST_WORD
        spellings = inflections("".join(said)) if is_loose else []
        found = (self._by_key.get(phrase_key(phrase)), *map(self._closed_up.get, spellings))
        return next(filter(None, found), None)

    @cached_property
    def words(self) -> list[str]:
        return sorted({word for one in self.entries for p in one.phrases for word in p.split()})


@cache
def travel_lexicon() -> TravelLexicon:
    def listed(cell: str) -> tuple[str, ...]:
        return tuple(filter(None, cell.split("|")))

    text = (files("corpora") / "travel_lexicon.csv").read_text("utf-8")
    return TravelLexicon(
        [
            LexiconEntry(
                listed(names.lower()), listed(broader.lower()), description, listed(phrases)
            )
            for names, broader, description, phrases in csv.reader(text.splitlines()[1:])
        ]
    )


def phrase_key(phrase: str) -> str:
    """Stems tell phrases apart, but not single words: "parking" is no park, nor "no parking"."""
    said = phrase.split()
    if len(said) == 1 or said[0] in _negators():
        return phrase
    return " ".join(snowball("english").stemWords(said))


@cache
def _negators() -> frozenset[str]:
    return words(bundled("en").negators)
