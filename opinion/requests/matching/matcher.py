"""Match one phrase to one of a set of names. The first step that answers wins."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice, product
from typing import Any

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from opinion.arrays import Array
from opinion.embeddings.static_vectors import DIMENSIONS
from opinion.requests.matching import senses
from opinion.text.names import sanitise
from opinion.words import word_families, word_relations

SENSES = 3  # a word's commonest; the rarer are too unsure to have synonyms
RARER_SENSES = 5  # of a name, which a narrower term or a derived form may still reach
COUNTED_SENSES = 9  # that are looked at, to tell whether a word has only one
MOST_HYPERNYM_STEPS = 3  # from a narrower term up to a name
MOST_FORMS = 64  # of a phrase, since its words' forms multiply
LONG_PHRASE = 9  # characters, from which one wrong letter is a typo even if it makes a word
CLOSE_SPELLING = 0.8  # the similarity above which a corrected word may go on through WordNet
SUGGESTED = 3  # names
SUGGESTED_RATIO = 70  # of 100: the similarity in spelling that puts a suggestion first
CACHED_PHRASES = 10_000

# The confidence of each kind of match. Only their order matters.
ALIAS_CONFIDENCE = 0.95
INFLECTION_CONFIDENCE = 0.95
ONE_TYPO_CONFIDENCE = 0.9
SYNONYM_CONFIDENCE = 0.85
HYPERNYM_STEP_COST = 0.07  # taken from a synonym's, for each step
PART_CONFIDENCE = 0.8
DERIVED_CONFIDENCE = 0.75
RESPELLED_RELATIVE_CONFIDENCE = 0.55
DEFINITION_CONFIDENCE = 0.5
SPELLING_BASE = 0.5  # a corrected spelling has this much,
SPELLING_SLOPE = 0.45  # and this much times its similarity
SURE_SPELLING = 0.85  # what that gives with about one letter in five wrong

# Cosines.
LEAST_SIMILARITY = 0.15  # below it, the dictionary went through a wrong sense
OVERRULING_MARGIN = 0.1  # if another name is nearer by this, it overrules the dictionary
DISTINCTIVE = 0.6  # of a part to its whole name, from which the part stands for it

NAME_SEPARATOR = re.compile(r"[&/+|,]|\band\b", re.IGNORECASE)  # as in "Forts & Castles"


@dataclass(frozen=True)
class Match:
    """`confidence` ranks the kinds of step by how often they are right. It is no probability."""

    name: str
    how: str
    confidence: float

    @property
    def sure(self) -> bool:
        """It is the same word, and no relative."""
        if self.how == "spelling":
            return self.confidence > SURE_SPELLING
        return self.how in ("exact", "alias", "inflection")


class Matcher:
    """Safe to share between threads. WordNet is loaded only when a phrase is no exact name."""

    def __init__(self, names: Iterable[str], aliases: Mapping[str, str] | None = None) -> None:
        self.names = {sanitise(name): name for name in reversed(list(names)) if sanitise(name)}
        self._exact = {_squeeze(k): Match(name, "exact", 1.0) for k, name in self.names.items()}
        self.phrases = dict(self.names)  # with the aliases
        for alias, target in (aliases or {}).items():
            if (known := self.literally(sanitise(target))) and sanitise(alias) not in self.names:
                self._exact[_squeeze(sanitise(alias))] = Match(
                    known.name, "alias", ALIAS_CONFIDENCE
                )
                self.phrases[sanitise(alias)] = known.name
        self.match = lru_cache(CACHED_PHRASES)(self._match)

    def is_name(self, said: Sequence[str]) -> bool:
        """Across a mark or an "and", only a name that is written so counts as one."""
        phrase = " ".join(filter(str.isalnum, said))
        if phrase == "a" or not (found := self.literally(phrase)):
            return False
        marks = [word for word in said if not word.isalnum() and word != "&"]
        joined = not {"and", "&"}.isdisjoint(said) and found.how != "alias"
        if joined and not NAME_SEPARATOR.search(found.name):
            return False
        return all(mark in found.name for mark in marks)

    def literally(self, phrase: str) -> Match | None:
        """A name or an alias, whatever its spacing, without a look at WordNet."""
        return self._exact.get(_squeeze(phrase))

    def same_word(self, phrase: str) -> Match | None:
        return self.literally(phrase) or self._inflected(phrase)

    def surely(self, phrase: str) -> Match | None:
        """The same word: as it stands, inflected or mistyped."""
        return self.same_word(phrase) or self._mistyped(phrase)

    def in_part(self, phrase: str) -> Match | None:
        """The one name whose distinctive start a phrase is: "vegan" for Vegan Options."""
        starts = tuple(f"{form} " for form in (phrase, *word_relations.lemmas(phrase, "n")))
        holding = [name for key, name in self.names.items() if key.startswith(starts)]
        if len(holding) != 1 or word_families.antonyms(phrase):  # "old" is said of anything
            return None
        if _similarity(phrase, holding[0]) >= DISTINCTIVE:
            return Match(holding[0], "part of a name", PART_CONFIDENCE)
        return None

    def suggest(self, phrase: str, nearest: Iterable[str] | None = None) -> list[str]:
        """Names that are spelled much like a phrase, then those that are `nearest` in meaning."""
        alike = process.extract(
            phrase, list(self.names), scorer=fuzz.ratio, score_cutoff=SUGGESTED_RATIO
        )
        if nearest is None:
            order = np.argsort(-self._meanings @ senses.meaning(phrase), kind="stable")
            nearest = np.take(list(self.names.values()), order[:SUGGESTED]).tolist()
        names = [*(self.names[key] for key, *_ in alike), *nearest]
        return list(dict.fromkeys(names))[:SUGGESTED]

    def _match(self, phrase: str) -> Match | None:
        return self.surely(phrase) or self._confirmed(phrase) or self.in_part(phrase)

    def _confirmed(self, phrase: str) -> Match | None:
        """A relative by the dictionary, unless the vectors object."""
        if (match := self.related(phrase)) is None:
            return None
        similarity = _similarity(phrase, match.name)
        nearest = (self._meanings @ senses.meaning(phrase)).max()
        return match if similarity >= max(LEAST_SIMILARITY, nearest - OVERRULING_MARGIN) else None

    def _inflected(self, phrase: str) -> Match | None:
        # "Parking" is a noun in its own right, and no form of "parks".
        parts = "n" if word_relations.lemmas(phrase, "n") else "nv"
        name = _first(self._by_form, _forms(phrase, parts))
        return Match(name, "inflection", INFLECTION_CONFIDENCE) if name else None

    def _mistyped(self, phrase: str) -> Match | None:
        """Only a word that WordNet lacks is corrected, unless it is one slip in a long name."""
        if len(phrase) >= LONG_PHRASE:
            near = process.extractOne(
                phrase, list(self.phrases), scorer=OSA.distance, score_cutoff=1
            )
            if near and (" " in phrase or not word_relations.lemmas(near[0])):
                return Match(self.phrases[near[0]], "spelling", ONE_TYPO_CONFIDENCE)
        if word_relations.lemmas(phrase):
            return None
        guesses = list(map(self._corrected, phrase.split()))
        mended = " ".join(word for word, _ in guesses)
        if mended == phrase:
            return None
        similarity = min(alike for _, alike in guesses)
        if found := self.same_word(mended):
            confidence = SPELLING_BASE + SPELLING_SLOPE * similarity
            return Match(found.name, "spelling", round(confidence, 2))
        if similarity > CLOSE_SPELLING and (found := self._confirmed(mended)):
            return Match(found.name, f"spelling, {found.how}", RESPELLED_RELATIVE_CONFIDENCE)
        return None

    def _corrected(self, word: str) -> tuple[str, float]:
        """The word that was likely meant, and its similarity in spelling."""
        if word_relations.lemmas(word):
            return word, 1.0
        return word_relations.respell(word, self._spellings) or (word, 1.0)

    def related(self, phrase: str) -> Match | None:
        """A name that WordNet relates to the phrase, by the closest relation that gives one."""
        meanings = list(_senses(phrase, SENSES))
        if name := _first(self._by_sense, meanings):
            return Match(name, "synonym", SYNONYM_CONFIDENCE)
        own = word_relations.senses(phrase, 1, "n" if word_relations.lemmas(phrase, "n") else "va")
        if name := _first(self._by_any_sense, _family(phrase)) or _first(self._by_family, own):
            return Match(name, "derived form", DERIVED_CONFIDENCE)
        for steps in range(1, MOST_HYPERNYM_STEPS + 1):
            meanings = word_relations.broader(meanings)
            if name := _first(self._by_any_sense, meanings):
                confidence = SYNONYM_CONFIDENCE - HYPERNYM_STEP_COST * steps
                return Match(name, "narrower term", round(confidence, 2))
        # Definitions mislead, unless the word has one meaning and names one thing in it.
        has_one_sense = len(word_relations.senses(phrase, COUNTED_SENSES)) == 1
        if not has_one_sense or word_families.is_proper_name(phrase):
            return None
        if len(defined := set(self._defined(phrase))) != 1:
            return None
        return Match(defined.pop(), "definition", DEFINITION_CONFIDENCE)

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
                for phrase, name in self.phrases.items()
                for rank, key in enumerate(keys(phrase))
            ),
            reverse=True,
        )
        return {key: name for *_, name, key in ranked}

    @cached_property
    def _meanings(self) -> Array:
        return np.array([senses.meaning(key) for key in self.names]).reshape(-1, DIMENSIONS)

    @cached_property
    def _by_form(self) -> dict[str, str]:
        return self._index(lambda phrase: _forms(phrase, "n"))

    @cached_property
    def _by_family(self) -> dict[Any, str]:
        return self._index(lambda phrase: _family(phrase) if phrase in self.names else ())

    @cached_property
    def _by_sense(self) -> dict[Any, str]:
        return self._index(lambda p: _senses(p, SENSES) if p in self.names else _only_sense(p))

    @cached_property
    def _by_any_sense(self) -> dict[Any, str]:
        return self._index(
            lambda p: _senses(p, RARER_SENSES) if p in self.names else _only_sense(p)
        )

    @cached_property
    def _spellings(self) -> list[str]:
        words = {word for phrase in self.phrases for word in phrase.split()}
        return sorted(words.union(self._by_form))


def _similarity(phrase: str, name: str) -> float:
    return float(senses.meaning(sanitise(name)) @ senses.meaning(phrase))


def _senses(phrase: str, most: int) -> tuple[Any, ...]:
    """Senses as a noun and, for an activity such as "cycling", as a verb."""
    return word_relations.senses(phrase, most, "nv" if phrase.endswith("ing") else "n")


def _only_sense(alias: str) -> tuple[Any, ...]:
    """An alias may be meant in any of its senses: "aurora" is first of all the dawn."""
    return found if len(found := _senses(alias, RARER_SENSES)) == 1 else ()


def _family(phrase: str) -> list[Any]:
    parts = "n" if word_relations.lemmas(phrase, "n") else "va"
    return [entry.synset for entry in word_relations.derived(phrase, 1, parts)]


def _forms(phrase: str, parts: str) -> list[str]:
    choices = ((word, *word_relations.lemmas(word, parts)) for word in phrase.split())
    return ["".join(words) for words in islice(product(*choices), MOST_FORMS)]


def _squeeze(phrase: str) -> str:
    return phrase.replace(" and ", " ").replace(" ", "")


def _first(index: Mapping[Any, str], keys: Iterable[Any]) -> str | None:
    return next((index[key] for key in keys if key in index), None)
