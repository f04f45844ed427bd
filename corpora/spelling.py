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
CUT = 5  # letters, which tell most words apart
UNAMBIGUOUS = 5  # letters, from which a word is known without accents even where they matter
_PARTS = re.compile(r"\S{1,200}|\s+")
_NOT_LATIN = re.compile(r"[^\W\x00-\u036f\u1e00-\u1eff\uff21-\uff5a]")


@dataclass(frozen=True)
class Spelling:
    """All forms of a word become one of them, so that whatever is shown is a real word."""

    folding: Folding = "exact"
    letters: dict[str, str] = field(default_factory=dict)  # each read as the one in its place
    stemmer: str = ""  # one of Snowball's
    shortest_stem: int = 1
    prefixes: str = ""  # these come off before the stemmer runs, the longest first
    suffixes: str = ""
    unspaced: bool = False
    capital_nouns: bool = False
    forms: dict[str, str] = field(default_factory=dict)  # for the words that the language lists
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
        while prefix := next((one for one in prefixes if _comes_off(one, word)), ""):
            word = word.removeprefix(prefix)
        for suffix in self.suffixes.split():
            if word.endswith(suffix) and len(word) - len(suffix) >= SHORTEST_ROOT:
                word = word.removesuffix(suffix)
                break
        stem = snowball(self.stemmer).stemWord(word)
        stem = stem if len(stem) >= self.shortest_stem else word[:CUT]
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
        forms, stems = {word: word for word in sorted(fixed)}, dict[str, str]()
        for word, lists in listed.items():
            if word not in fixed:
                first = stems.setdefault(self.stem(word), word)
                forms[word] = first if not lists or lists == listed[first] else word
        stems = {
            base: stems[self.stem(w)] for w in listed if w not in fixed for base in self._bases(w)
        } | stems
        bare: dict[str, set[str]] = {}
        for word in (word for word in forms if not _NOT_LATIN.search(word)):
            bare.setdefault(unidecode(word), set()).add(forms[word])
        # Typed without its accents, a listed word is still known, if only one is spelled so.
        sure = self.folding == "loose"
        typed = {
            w: min(own)
            for w, own in bare.items()
            if len(own) == 1 and (sure or len(w) >= UNAMBIGUOUS)
        }
        return replace(self, forms=typed | forms, stems=stems if self.stemmer else {})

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
        return [base for base in (plain, plain[:-1]) if len(base) > max(len(self.stem(word)), CUT)]

    @cached_property
    def _letters(self) -> dict[int, str]:
        return {
            ord(letter): read[at : at + 1]
            for written, read in self.letters.items()
            for at, letter in enumerate(written)
        } | {ord(written): read for written, read in self.letters.items() if len(written) == 1}


def _comes_off(prefix: str, word: str) -> bool:
    return word.startswith(prefix) and len(word) - len(prefix) >= SHORTEST_ROOT


@cache
def snowball(name: str) -> Any:
    from Stemmer import Stemmer

    return Stemmer(name, 0)  # without a cache, threads can share it
