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
        self._in = {name: LanguageSearch(evidence, one, titles) for name, one in languages}
        self.places = Places(products, self.stored)
        self._read = lru_cache(REMEMBERED)(self._read_text)

    def keep_ready(self) -> None:
        for language in self._evidence.languages.learned:
            self._in[language.entry.name].keep_ready()

    def read(self, request: str | Sequence[str], places: Names | None = None) -> Request:
        """`places` are the names to take for places, if they are not the model's own."""
        self._evidence.require_clauses()
        text = segmentation.as_text(request, self._evidence.languages.main.tokeniser.language)
        return self._read(text, places or self.places.is_name)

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

    def _read_text(self, text: str, places: Names) -> Request:
        read = Request()
        for language, stretches in groupby(between_marks(text), self._language_of):
            segmentation.read_into(read, "".join(stretches), self._in[language].finder, places)
        edits, idle = self._edits_by_need(read)
        dropped = [need for at, need in enumerate(read.needs) if at not in edits]
        distinct: dict[Need, Need] = {}
        kept = (self._edited(read.needs[at], own) for at, own in edits.items())
        for need in unique_everseen(kept, lambda need: need.name):
            distinct.setdefault(replace(need, name="", in_passing=False), need)
        left_out = list(dict.fromkeys([*read.left_out, *(need.name for need in dropped)]))
        return replace(read, needs=list(distinct.values()), edits=idle, left_out=left_out)

    def _language_of(self, stretch: str) -> str:
        """The one whose reviews use its words most. Ties go to the main language."""
        if len(self._in) == 1:
            return next(iter(self._in))
        text = EDIT.sub(" ", stretch)
        return max(self._in, key=lambda name: self._in[name].familiarity(text))

    def _edits_by_need(self, read: Request) -> tuple[dict[int, list[Edit]], list[Edit]]:
        """The edits of each need that is not struck out, and the strikes that change nothing."""
        edits: dict[int, list[Edit]] = {at: [] for at in range(len(read.needs))}
        idle, added = [], {edit.after - 1 for edit in read.edits if not edit.strikes}
        for edit in read.edits:
            takers = [edit.after - 1]
            if edit.strikes:
                named = [at for at in edits if self._names(edit, read.needs[at])]
                if named and added.isdisjoint(named):  # else the added words remain of it
                    edits = {at: own for at, own in edits.items() if at not in named}
                    continue
                changed = [at for at in edits if self._changes(edit, at, read)]
                idle += [edit] * (not changed)
                takers = changed or takers
            for at in edits.keys() & takers:
                edits[at].append(edit)
        return edits, idle

    def _names(self, edit: Edit, need: Need) -> bool:
        """Whether a strike takes one of the need's own words."""
        said = self._in[need.language].spelled(edit.typed)
        own = {form for word in need.phrase for form in inflections(word)}
        return bool(said) and own.issuperset(said)

    def _changes(self, edit: Edit, at: int, read: Request) -> bool:
        """A strike takes a wording from any need, and uses beside that word from its own need.

        One at the end of a request is every need's own.
        """
        need = read.needs[at]
        before = self.find(self._edited(need, [])).wordings
        if edit.after in (at + 1, len(read.needs)):
            return len(self.find(self._edited(need, [edit])).wordings) < len(before)
        counted = {word for wording in before["wording"].unique() for word in wording.split()}
        said = self._in[need.language].spelled(edit.typed)
        return any(form in counted for word in said for form in inflections(word))

    def _edited(self, need: Need, edits: Sequence[Edit]) -> Need:
        """With its edits, and with its readings in the other languages."""
        others = (self._reading(need, edits, name) for name in self._in if name != need.language)
        own = segmentation.edited(need, edits, self._in[need.language].finder)
        return replace(own, elsewhere=tuple(replace(one, name=own.name) for one in others if one))

    def _reading(self, need: Need, edits: Sequence[Edit], language: str) -> Need | None:
        """The need in another language: in the same words, in translation, or in added ones."""
        finder = self._in[language].finder
        blank = segmentation.edited(replace(need, language=language), edits, finder)
        wordings = list(self._wordings(need, language))
        wordings += [one for one in blank.added if len(finder.as_written(one))]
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
