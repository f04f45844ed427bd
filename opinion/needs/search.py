"""Searching the stored reviews for a request, in every language that has its words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

import numpy as np
import pandas as pd
from more_itertools import map_reduce, unique_everseen

from opinion.arrays import Array
from opinion.embeddings.translations import Translations
from opinion.evidence.evidence import Evidence
from opinion.needs import segmentation
from opinion.needs.language_search import REMEMBERED, Finding, LanguageSearch
from opinion.needs.phrases import Words
from opinion.needs.places import Places
from opinion.needs.segmentation import Edit, Need, Request
from opinion.requests.units import EDIT, Names, between_marks
from opinion.text.names import inflections
from opinion.text.tokens import contentless


class NeedSearch:
    def __init__(
        self, evidence: Evidence, products: pd.DataFrame, translations: Translations
    ) -> None:
        self._evidence, self._translations = evidence, translations
        self.stored = evidence.reviews
        languages = evidence.languages.by_name.items()
        titles = products["title"]
        self._by_language = {name: LanguageSearch(evidence, one, titles) for name, one in languages}
        self.places = Places(products, self.stored)
        self._read = lru_cache(REMEMBERED)(self._read_text)

    def keep_ready(self) -> None:
        for language in self._evidence.languages.learned:
            self._by_language[language.entry.name].keep_ready()

    def read(self, request: str | Sequence[str], places: Names | None = None) -> Request:
        """`places` are the names to take for places, if they are not the model's own."""
        self._evidence.require_clauses()
        text = segmentation.as_text(request, self._evidence.languages.main.tokeniser.language)
        return self._read(text, places or self.places.is_name)

    def find(self, need: Need) -> Finding:
        first, *others = (self._by_language[one.language].find(one) for one in need.readings)
        if not others:
            return first
        tallies = pd.concat([one.tallies for one in (first, *others)], ignore_index=True)
        wordings = pd.concat([one.wordings for one in (first, *others)], ignore_index=True)
        return replace(first, tallies=tallies, wordings=wordings)

    def hints(self, need: Need) -> pd.DataFrame:
        found = (self._by_language[one.language].hints(one) for one in need.readings)
        return pd.concat(found, ignore_index=True)

    def joint_hints(self, needs: Sequence[Need]) -> pd.DataFrame:
        readings = map_reduce((one for n in needs for one in n.readings), lambda one: one.language)
        found = (self._by_language[name].joint_hints(own) for name, own in readings.items())
        return pd.concat(found, ignore_index=True)

    def similarity_to(self, need: Need, topics: Sequence[Sequence[str]]) -> Array:
        each = [self._by_language[one.language].similarity_to(one, topics) for one in need.readings]
        return np.max(each, axis=0)

    def has_hints(self, need: Need) -> bool:
        return any(self._by_language[one.language].has_hints(one) for one in need.readings)

    def weight(self, need: Need) -> float:
        return self._by_language[need.language].weight(need)

    def unused(self, need: Need) -> list[Words]:
        """The added phrases that no review uses."""
        if need.elsewhere:  # they may be another language's
            return []
        finder = self._by_language[need.language].finder
        return [phrase for phrase in need.added if finder.as_written(phrase).empty]

    def _read_text(self, text: str, places: Names) -> Request:
        read = Request()
        for language, stretches in groupby(between_marks(text), self._language_of):
            segmentation.read_into(
                read, "".join(stretches), self._by_language[language].finder, places
            )
        edits, unused = self._edits_by_need(read)
        dropped = [need for at, need in enumerate(read.needs) if at not in edits]
        distinct: dict[Need, Need] = {}  # "pool" and "a pool" are one need under two names
        kept = (self._edited(read.needs[at], own) for at, own in edits.items())
        for need in unique_everseen(kept, lambda need: need.name):
            distinct.setdefault(replace(need, name="", in_passing=False), need)
        left_out = list(dict.fromkeys([*read.left_out, *(need.name for need in dropped)]))
        return replace(read, needs=list(distinct.values()), edits=unused, left_out=left_out)

    def _language_of(self, stretch: str) -> str:
        """The one whose reviews use its words most. Ties go to the main language."""
        if len(self._by_language) == 1:
            return next(iter(self._by_language))
        text = EDIT.sub(" ", stretch)
        return max(self._by_language, key=lambda name: self._by_language[name].familiarity(text))

    def _edits_by_need(self, read: Request) -> tuple[dict[int, list[Edit]], list[Edit]]:
        """The edits of each need that is not struck out, and the strikes that change nothing."""
        edits: dict[int, list[Edit]] = {at: [] for at in range(len(read.needs))}
        unused = []
        added = {edit.after - 1 for edit in read.edits if not edit.strikes}
        for edit in read.edits:
            targets = [edit.after - 1]
            if edit.strikes:
                named = [at for at in edits if self._names(edit, read.needs[at])]
                if named and added.isdisjoint(named):  # else the added words remain of it
                    edits = {at: own for at, own in edits.items() if at not in named}
                    continue
                changed = [at for at in edits if self._changes(edit, at, read)]
                if changed:
                    targets = changed
                else:
                    unused.append(edit)
            for at in edits.keys() & targets:
                edits[at].append(edit)
        return edits, unused

    def _names(self, edit: Edit, need: Need) -> bool:
        """Whether a strike takes one of the need's own words."""
        said = self._by_language[need.language].spelled(edit.typed)
        own = {form for word in need.phrase for form in inflections(word)}
        return bool(said) and own.issuperset(said)

    def _changes(self, edit: Edit, at: int, read: Request) -> bool:
        """Whether a strike changes what is counted for the need at `at`.

        From any need it takes the wordings that have its word. From the need that it follows, it
        also takes the uses beside that word. One at the end of a request follows every need.
        """
        need = read.needs[at]
        before = self.find(self._edited(need, [])).wordings
        if edit.after in (at + 1, len(read.needs)):
            return len(self.find(self._edited(need, [edit])).wordings) < len(before)
        counted = {word for wording in before["wording"].unique() for word in wording.split()}
        said = self._by_language[need.language].spelled(edit.typed)
        return any(form in counted for word in said for form in inflections(word))

    def _edited(self, need: Need, edits: Sequence[Edit]) -> Need:
        """With its edits, and with its readings in the other languages."""
        others = (
            self._reading(need, edits, name) for name in self._by_language if name != need.language
        )
        own = segmentation.edited(need, edits, self._by_language[need.language].finder)
        return replace(own, elsewhere=tuple(replace(one, name=own.name) for one in others if one))

    def _reading(self, need: Need, edits: Sequence[Edit], language: str) -> Need | None:
        """The need in another language: in the same words, in translation, or in added ones."""
        finder = self._by_language[language].finder
        untranslated = segmentation.edited(replace(need, language=language), edits, finder)
        wordings = list(self._wordings(need, language))
        wordings += [one for one in untranslated.added if len(finder.as_written(one))]
        return (
            replace(untranslated, phrase=wordings[0], added=tuple(wordings[1:]))
            if wordings
            else None
        )

    def _wordings(self, need: Need, language: str) -> Iterator[Words]:
        own, other = self._by_language[need.language], self._by_language[language]
        text = " ".join(need.phrase)
        share, literal, uses = other.familiarity(text)
        if share == 1 and literal and uses:
            yield other.spelled(text)
        stop_words = contentless(own.finder.thesaurus.language)
        content = [word for word in need.phrase if word not in stop_words]
        found = [self._translations.of(word, need.language, language) for word in content]
        if len(found) == 1:
            yield from ((word,) for word in found[0])
        elif all(found):
            yield tuple(words[0] for words in found)
