"""Match one phrase to one of a set of names. The first step that answers wins."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice, product
from typing import Any

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from opinion.meaning import word_relations
from opinion.text.names import sanitise

SENSES, RARER_SENSES = 3, 5  # of a name, the rarer are too unsure to have synonyms
LONGEST_WALK = 3  # steps from a narrower term up to a name


@dataclass(frozen=True)
class Match:
    """`confidence` ranks the kinds of step by how often they are right. It is no probability."""

    name: str
    how: str
    confidence: float


class Matcher:
    """Safe to share between threads. WordNet is loaded only when a phrase is no exact name."""

    def __init__(
        self, names: Iterable[str], aliases: Mapping[str, str] | None = None, semantic: bool = False
    ) -> None:
        self.names = {sanitise(name): name for name in reversed(list(names)) if sanitise(name)}
        self._exact = {_squeeze(k): Match(name, "exact", 1.0) for k, name in self.names.items()}
        self._phrases = dict(self.names)
        for alias, target in (aliases or {}).items():
            if (known := self.literally(sanitise(target))) and sanitise(alias) not in self.names:
                self._exact[_squeeze(sanitise(alias))] = Match(known.name, "alias", 0.95)
                self._phrases[sanitise(alias)] = known.name
        self.longest = max((len(phrase.split()) for phrase in self._phrases), default=1)
        self._encoder = None
        if semantic:
            from opinion.meaning.wishes.minilm import Encoder

            self._encoder = Encoder(list(self.names.values()))
        self.match = lru_cache(maxsize=10_000)(self._match)

    def literally(self, phrase: str) -> Match | None:
        """A name or an alias, whatever its spacing, without a look at WordNet."""
        return self._exact.get(_squeeze(phrase))

    def surely(self, phrase: str) -> Match | None:
        """The same word: as it stands, inflected or mistyped."""
        return self.literally(phrase) or self._inflected(phrase) or self._mistyped(phrase)

    def by_meaning(self, phrase: str, instead: bool = False) -> Match | None:
        """MiniLM's answer, if it is in use. It must be surer to stand `instead` of a part's."""
        found = self._encoder.nearest(phrase, instead) if self._encoder else None
        return Match(found[0], "semantic", round(found[1], 2)) if found else None

    def plausible(self, phrase: str, match: Match) -> bool:
        """MiniLM, if it is in use, vetoes what was reached through a wrong sense or word."""
        sure = match.confidence > 0.9 or "spelling" in match.how
        return sure or self._encoder is None or self._encoder.agrees(phrase, match.name)

    def suggest(self, phrase: str) -> list[str]:
        """Names in the definitions of a phrase's words, then names that are spelled like it."""
        defined = [name for word in phrase.split()[:8] for name in self._defined(word)]
        alike = process.extract(phrase, list(self.names), scorer=fuzz.ratio, limit=3)
        return list(dict.fromkeys([*defined, *(self.names[key] for key, *_ in alike)]))[:3]

    def _match(self, phrase: str) -> Match | None:
        return self.surely(phrase) or self._related(phrase)

    def _inflected(self, phrase: str) -> Match | None:
        # "Parking" is a noun in its own right, and no form of "parks".
        name = _first(
            self._by_form, _forms(phrase, "n" if word_relations.lemmas(phrase, "n") else "nv")
        )
        return Match(name, "inflection", 0.95) if name else None

    def _mistyped(self, phrase: str) -> Match | None:
        """Only a word that WordNet lacks is corrected, unless it is one slip in a long name."""
        if len(phrase) >= 9:
            near = process.extractOne(
                phrase, list(self._phrases), scorer=OSA.distance, score_cutoff=1
            )
            if near and (" " in phrase or not word_relations.lemmas(near[0])):
                return Match(self._phrases[near[0]], "spelling", 0.9)
        if word_relations.lemmas(phrase):
            return None
        guesses = [
            (not word_relations.lemmas(word) and word_relations.respell(word, self._spellings))
            or (word, 1.0)
            for word in phrase.split()
        ]
        mended = " ".join(word for word, _ in guesses)
        if mended == phrase:
            return None
        likeness = min(alike for _, alike in guesses)
        if found := self.literally(mended) or self._inflected(mended):
            return Match(found.name, "spelling", round(0.5 + 0.45 * likeness, 2))
        found = self._related(mended) if likeness > 0.8 else None
        return found and replace(found, how=f"spelling, {found.how}", confidence=0.55)

    def _related(self, phrase: str) -> Match | None:
        meanings = list(_senses(phrase, SENSES))
        if name := _first(self._by_sense, meanings):
            return Match(name, "synonym", 0.85)
        own = word_relations.senses(phrase, 1, "n" if word_relations.lemmas(phrase, "n") else "va")
        if name := _first(self._by_any_sense, _family(phrase)) or _first(self._by_family, own):
            return Match(name, "derived form", 0.75)
        for steps in range(1, LONGEST_WALK + 1):
            meanings = word_relations.broader(meanings)
            if name := _first(self._by_any_sense, meanings):
                return Match(name, "narrower term", round(0.85 - 0.07 * steps, 2))
        # Definitions mislead, unless the word has one meaning and names one thing in it.
        if self._encoder is None and len(word_relations.senses(phrase, 9)) == 1:
            defined = set(self._defined(phrase))
            return Match(defined.pop(), "definition", 0.5) if len(defined) == 1 else None
        return None

    def _defined(self, phrase: str) -> list[str]:
        nouns = (
            _first(self._by_form, _forms(word, "n")) for word in word_relations.definition(phrase)
        )
        return list(filter(None, nouns))

    def _index(self, keys: Callable[[str], Iterable[Any]]) -> dict[Any, str]:
        """Where two names share a key, it goes to the one that lists it earlier."""
        ranked = sorted(
            (
                (phrase not in self.names, rank, name, key)
                for phrase, name in self._phrases.items()
                for rank, key in enumerate(keys(phrase))
            ),
            reverse=True,
        )
        return {key: name for *_, name, key in ranked}

    @cached_property
    def _by_form(self) -> dict[str, str]:
        return self._index(lambda phrase: _forms(phrase, "n"))

    @cached_property
    def _by_family(self) -> dict[Any, str]:
        return self._index(lambda phrase: _family(phrase) if phrase in self.names else ())

    @cached_property
    def _by_sense(self) -> dict[Any, str]:
        return self._index(lambda p: _senses(p, SENSES if p in self.names else 1))

    @cached_property
    def _by_any_sense(self) -> dict[Any, str]:
        return self._index(lambda p: _senses(p, RARER_SENSES if p in self.names else 1))

    @cached_property
    def _spellings(self) -> list[str]:
        words = {word for phrase in self._phrases for word in phrase.split()}
        return sorted(words.union(self._by_form))


def _senses(phrase: str, most: int) -> tuple[Any, ...]:
    """Senses as a noun and, for an activity such as "cycling", as a verb."""
    return word_relations.senses(phrase, most, "nv" if phrase.endswith("ing") else "n")


def _family(phrase: str) -> list[Any]:
    parts = "n" if word_relations.lemmas(phrase, "n") else "va"
    return [entry.synset for entry in word_relations.derived(phrase, 1, parts)]


def _forms(phrase: str, parts: str) -> list[str]:
    choices = ((word, *word_relations.lemmas(word, parts)) for word in phrase.split())
    return ["".join(words) for words in islice(product(*choices), 64)]


def _squeeze(phrase: str) -> str:
    return phrase.replace(" and ", " ").replace(" ", "")


def _first(index: Mapping[Any, str], keys: Iterable[Any]) -> str | None:
    return next((index[key] for key in keys if key in index), None)
