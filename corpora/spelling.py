"""How a language's words are written: which spellings and forms are one word."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, Literal, Self, get_args

from unidecode import unidecode

Folding = Literal[
    "ascii",  # accents never matter: "café" is "cafe"
    "loose",  # they are often left out, so words that share a stem but for them are one
    "exact",  # they make another word
]
SHORTEST_ROOT = 3  # letters that a prefix or a suffix must leave
TRUNCATED = 5  # letters kept in place of too short a stem; so many tell most words apart
UNAMBIGUOUS = 5  # letters, from which a word is known without accents even where they matter
_PARTS = re.compile(r"\S{1,200}|\s+")
_NOT_LATIN = re.compile(r"[^\W\x00-\u036f\u1e00-\u1eff\uff21-\uff5a]")


@dataclass(frozen=True)
class Spelling:
    """All forms of a word become one of them, so that whatever is shown is a real word."""

    folding: Folding = "exact"
    letters: dict[str, str] = field(default_factory=dict)  # read as others: {"ё": "е"}
    stemmer: str = ""  # the name of one of Snowball's; without it, each form is a word
    shortest_stem: int = 1  # letters; a shorter stem is not trusted
    prefixes: str = ""  # these come off before the stemmer runs, the longest first
    suffixes: str = ""
    unspaced: bool = False  # the script has no spaces between words
    capital_nouns: bool = False  # a capital marks no name, as in German

    # A file leaves these out. `with_listed` and `with_learned` set them.
    forms: dict[str, str] = field(default_factory=dict)  # the one that stands for each listed word
    stems: dict[str, str] = field(default_factory=dict)  # the form that stands for each stem

    def __post_init__(self) -> None:
        if self.folding not in get_args(Folding):
            raise ValueError(f"folding is one of {', '.join(get_args(Folding))}")

    def fold(self, text: str) -> str:
        if self.folding == "ascii":
            return unidecode(text).lower()
        # In parts, since a heap of combining marks takes quadratic time.
        text = "".join(unicodedata.normalize("NFKC", part) for part in _PARTS.findall(text))
        return self.respelled(text.lower())

    def respelled(self, text: str) -> str:
        return text.translate(self._letters)

    def can_spell(self, text: str) -> bool:
        """Folding to ASCII would make letters of any script look like its own."""
        return self.folding != "ascii" or not _NOT_LATIN.search(text)

    def stem(self, word: str) -> str:
        if not self.stemmer:
            return word
        prefixes = self.prefixes.split()
        while prefix := next((one for one in prefixes if _is_prefix(one, word)), ""):
            word = word.removeprefix(prefix)
        for suffix in self.suffixes.split():
            if word.endswith(suffix) and len(word) - len(suffix) >= SHORTEST_ROOT:
                word = word.removesuffix(suffix)
                break
        stem = snowball(self.stemmer).stemWord(word)
        stem = stem if len(stem) >= self.shortest_stem else word[:TRUNCATED]
        return unidecode(stem) if self.folding == "loose" else stem

    def usual(self, word: str) -> str:
        """The form that stands for a folded word."""
        return self.forms.get(word) or self.stems.get(self.stem(word), word)

    def with_listed(self, fixed: frozenset[str], listed: Mapping[str, frozenset[str]]) -> Self:
        """`fixed` words have no other forms. The others come with the lists that they are in.

        Two forms of a stem stay apart if their lists differ, as "sale" and "salé" do in French.
        """
        if self.folding == "ascii" and not self.stemmer:
            return self
        forms = {word: word for word in sorted(fixed)}
        stems: dict[str, str] = {}
        inflected = [word for word in listed if word not in fixed]
        for word in inflected:
            first = stems.setdefault(self.stem(word), word)
            forms[word] = first if not listed[word] or listed[word] == listed[first] else word
        longer = {base: stems[self.stem(word)] for word in inflected for base in self._bases(word)}
        stems = longer | stems if self.stemmer else {}
        return replace(self, forms=self._without_accents(forms) | forms, stems=stems)

    def _without_accents(self, forms: Mapping[str, str]) -> dict[str, str]:
        """Typed without its accents, a listed word is still known, if only one is spelled so."""
        meanings: dict[str, set[str]] = {}
        for word, form in forms.items():
            if not _NOT_LATIN.search(word):
                meanings.setdefault(unidecode(word), set()).add(form)
        shortest = 0 if self.folding == "loose" else UNAMBIGUOUS
        return {
            bare: min(own)
            for bare, own in meanings.items()
            if len(own) == 1 and len(bare) >= shortest
        }

    def with_learned(self, uses: Mapping[str, int]) -> Self:
        """Each other stem that is used twice or more gets its commonest form."""
        if not self.stemmer:
            return self
        commonest: dict[str, str] = {}
        total: dict[str, int] = {}
        for word in sorted(uses, key=lambda word: (-uses[word], len(word), word)):
            if word not in self.forms and word.isalpha():
                commonest.setdefault(stem := self.stem(word), word)
                total[stem] = total.get(stem, 0) + uses[word]
        learned = {stem: word for stem, word in commonest.items() if total[stem] > 1}
        joined = {
            base: self.stems.get(self.stem(word)) or learned[self.stem(word)]
            for word in sorted(uses, key=lambda word: (uses[word], word))
            if word not in self.forms and self.stem(word) in learned
            for base in self._bases(word)
            if base in commonest
        }
        return replace(self, stems=learned | joined | self.stems)

    def _bases(self, word: str) -> list[str]:
        """What a word's other forms may stem to, where Snowball cuts the word itself too short.

        German "Probleme" becomes "problem", but "Problem" becomes "probl".
        """
        plain = unidecode(word) if self.folding == "loose" else word
        return [
            base for base in (plain, plain[:-1]) if len(base) > max(len(self.stem(word)), TRUNCATED)
        ]

    @cached_property
    def _letters(self) -> dict[int, str]:
        """A key of several letters is read letter by letter. One letter may become several."""
        return {
            ord(letter): read[at : at + 1]
            for written, read in self.letters.items()
            for at, letter in enumerate(written)
        } | {ord(written): read for written, read in self.letters.items() if len(written) == 1}


def _is_prefix(prefix: str, word: str) -> bool:
    return word.startswith(prefix) and len(word) - len(prefix) >= SHORTEST_ROOT


@cache
def snowball(name: str) -> Any:
    from Stemmer import Stemmer

    return Stemmer(name, 0)  # without a cache, threads can share it
