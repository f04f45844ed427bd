"""Searching the stored reviews for a request, in every language that has its words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from more_itertools import map_reduce

from opinion.arrays import Array
from opinion.meaning.across.translations import Translations
from opinion.needs import requests
from opinion.needs.language_search import Finding, LanguageSearch
from opinion.needs.phrases import Words
from opinion.needs.requests import Need, Request
from opinion.reasons.evidence import Evidence
from opinion.text.tokens import contentless


class NeedSearch:
    def __init__(self, evidence: Evidence, titles: pd.Series, translations: Translations) -> None:
        self._evidence, self._translations = evidence, translations
        self.stored = evidence.reviews
        languages = evidence.languages.by_name.items()
        self._in = {name: LanguageSearch(evidence, one, titles) for name, one in languages}

    def keep_ready(self) -> None:
        for language in self._evidence.languages.learned:
            self._in[language.entry.name].keep_ready()

    def read(self, request: str | Sequence[str]) -> Request:
        self._evidence.require_clauses()
        parts = requests.parts_of(request, self._evidence.languages.main.tokeniser.language)
        return requests.whole_request(list(map(self._read_part, parts)))

    def find(self, need: Need) -> Finding:
        first, *others = (self._in[one.language].find(one) for one in need.readings)
        if not others:
            return first
        said = pd.concat([one.said for one in (first, *others)], ignore_index=True)
        wordings = pd.concat([one.wordings for one in (first, *others)], ignore_index=True)
        return replace(first, said=said, wordings=wordings)

    def hints(self, need: Need) -> pd.DataFrame:
        found = (self._in[one.language].hints(one) for one in need.readings)
        return pd.concat(found, ignore_index=True)

    def joint_hints(self, needs: Sequence[Need]) -> pd.DataFrame:
        readings = map_reduce((one for n in needs for one in n.readings), lambda one: one.language)
        found = (self._in[name].joint_hints(own) for name, own in readings.items())
        return pd.concat(found, ignore_index=True)

    def likeness_to(self, need: Need, topics: Sequence[Sequence[str]]) -> Array:
        each = [self._in[one.language].likeness_to(one, topics) for one in need.readings]
        return np.max(each, axis=0)

    def has_hints(self, need: Need) -> bool:
        return any(self._in[one.language].has_hints(one) for one in need.readings)

    def weight(self, need: Need) -> float:
        return self._in[need.language].weight(need)

    def unused(self, need: Need) -> list[Words]:
        """The added phrases that no review uses."""
        if need.elsewhere:  # they may be another language's
            return []
        finder = self._in[need.language].finder
        return [phrase for phrase in need.added if finder.as_written(phrase).empty]

    def _read_part(self, part: str) -> Request:
        """In the language whose reviews use its words most. Ties go to the main language."""
        main = self._evidence.languages.main.entry.name
        if len(self._in) == 1:
            return requests.read_part(part, self._in[main].finder)
        text = requests.unedited(part)
        own = max(self._in, key=lambda name: self._in[name].familiarity(text))
        read = requests.read_part(part, self._in[own].finder)
        needs = []
        for need in read.needs:
            edits = part if need is read.needs[-1] else ""
            others = (self._reading(need, edits, name) for name in self._in if name != own)
            needs.append(replace(need, elsewhere=tuple(filter(None, others))))
        return replace(read, needs=needs)

    def _reading(self, need: Need, edits: str, language: str) -> Need | None:
        """The need in another language: in the same words, in translation, or in added ones."""
        search = self._in[language]
        blank = replace(need, language=language, struck=frozenset(), added=())
        wordings = list(self._wordings(need, language))
        if requests.has_edits(edits):
            blank = requests.edited(blank, edits, search.finder)
            wordings += [one for one in blank.added if len(search.finder.as_written(one))]
        return replace(blank, phrase=wordings[0], added=tuple(wordings[1:])) if wordings else None

    def _wordings(self, need: Need, language: str) -> Iterator[Words]:
        own, other = self._in[need.language], self._in[language]
        text = " ".join(need.phrase)
        share, literal, uses = other.familiarity(text)
        if share == 1 and literal and uses:
            yield other.spelled(text)
        small = contentless(own.finder.thesaurus.language)
        content = [word for word in need.phrase if word not in small]
        found = [self._translations.of(word, need.language, language) for word in content]
        if len(found) == 1:
            yield from zip(found[0])
        elif all(found):
            yield tuple(words[0] for words in found)
