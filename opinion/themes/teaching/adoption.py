"""Adopting a codebook: its rows add, rename, split, merge, regroup and drop a model's entries."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from more_itertools import map_reduce

from corpora.errors import InputError
from corpora.layouts.codebook import CodebookRow
from opinion.themes.theme import EVERY_FAMILY, NO_SIDE, Definition, Theme, ThemeList

IsQuote = Callable[[Theme, str], bool]  # whether an example is one that the model prints by itself


@dataclass
class Adoption:
    """`listed` changes with each step. An entry that is dropped is only hidden."""

    listed: ThemeList
    language: str  # the model's main one
    is_quote: IsQuote = lambda theme, example: False

    def adopt(self, rows: Sequence[CodebookRow], whole: bool | None = None) -> ThemeList:
        """A row without a known id or name is a new entry. Own entries without a row are dropped.

        So are discovered themes, if the rows are the `whole` codebook. By default they are if they
        have any of this model's ids.
        """
        before = self.listed
        rows = list(self._split(rows))
        by_id = [self._by_id(row) for row in rows]
        matches = self._with_those_by_name(rows, by_id)
        new_rows = [row for row, own in zip(rows, matches, strict=True) if not own]
        new_ids = [one for row in new_rows for one in row.ids]
        self.listed = replace(before, reserved=[*before.reserved, *new_ids])
        adopted = [self._adopted(row, own) for row, own in zip(rows, matches, strict=True)]
        self._merge(rows, adopted, before)

        kept = {at for own in adopted for at in own}
        self._drop_others(kept, before, whole=any(by_id) if whole is None else whole)
        self._follow_renamed_parents(before)
        self._describe_parents(rows)
        return replace(self.listed, reserved=before.reserved)

    def with_aspects(self, names: Sequence[str]) -> ThemeList:
        """With an own aspect for each name that is none yet."""
        for row in (CodebookRow("", name, side=NO_SIDE) for name in names):
            self._adopted(row, self._by_name(row, set()))
        return self.listed

    def _drop_others(self, kept: set[int], before: ThemeList, whole: bool) -> None:
        """An entry without a row leaves the codebook. A discovered one may stay beside it."""
        names = {(self.listed.all[at].name.casefold(), self.listed.all[at].side) for at in kept}
        for number, entry in before.entries.items():
            if number not in kept:
                replaced = (entry.name.casefold(), entry.side) in names
                dropped = whole or replaced or entry.definition is not None
                self._change(number, hidden=dropped, in_codebook=False)

    def _split(self, rows: Sequence[CodebookRow]) -> Iterator[CodebookRow]:
        """A copied row that gets another name is a new entry, without what it only copied."""
        uses = Counter(one.casefold() for row in rows for one in row.ids)
        for row in rows:
            if all(uses[one.casefold()] == 1 for one in row.ids):
                yield row
            elif not all(map(self.listed.has, row.ids)):
                raise InputError("{}: the id {!r} is used twice.", row.where, row.ids[0])
            elif self.listed.by_id(row.ids[0]).name.casefold() == row.name.casefold():
                yield row
            else:
                yield self._as_new(row, rows)

    def _as_new(self, row: CodebookRow, rows: Sequence[CodebookRow]) -> CodebookRow:
        copies = [one for one in rows if one is not row and {*one.ids} & {*row.ids}]
        copied = {text for one in copies for text in (one.description, *(one.examples or ()))}
        return replace(
            row,
            ids=(),
            side=self.listed.by_id(row.ids[0]).side if row.side is None else row.side,
            description="" if row.description in copied else row.description,
            examples=tuple(one for one in row.examples or () if one not in copied),
        )

    def _by_id(self, row: CodebookRow) -> list[int]:
        numbers = [self.listed.position(one) for one in row.ids if self.listed.has(one)]
        numbers = [at for at in numbers if row.side in (None, self.listed.all[at].side)]
        return numbers if any(self._is_about(row, self.listed.all[at]) for at in numbers) else []

    def _is_about(self, row: CodebookRow, entry: Theme) -> bool:
        """A row that shares nothing with an entry but its id comes from another model."""
        own = entry.definition or Definition()
        return (
            not row.examples
            or row.name.casefold() in (entry.name.casefold(), entry.found_name.casefold())
            or bool(own.description and own.description == row.description)
            or any(one in own.examples or self.is_quote(entry, one) for one in row.examples)
        )

    def _with_those_by_name(
        self, rows: Sequence[CodebookRow], by_id: list[list[int]]
    ) -> list[list[int]]:
        claimed = {at for own in by_id for at in own}
        matches = []
        for row, own in zip(rows, by_id, strict=True):
            matches.append(own or self._by_name(row, claimed))
            claimed.update(matches[-1])
        return matches

    def _by_name(self, row: CodebookRow, claimed: set[int]) -> list[int]:
        """The user's own entry of that name or, failing that, a theme that is listed under it."""
        named = [
            at
            for at, one in enumerate(self.listed.all)
            if one.name.casefold() == row.name.casefold() and row.side in (None, one.side)
            if at not in claimed and not one.part_of and (one.in_codebook or one.definition)
        ]
        return sorted(named, key=lambda at: self.listed.all[at].hidden)[:1]

    def _adopted(self, row: CodebookRow, numbers: list[int]) -> list[int]:
        """The numbers of the entries that the row stands for. The first takes what it says."""
        entry = self._redefined(row, numbers) if numbers else self._new_entry(row)
        numbers = numbers or [len(self.listed.all)]
        if row.parent is not None and row.parent != (entry.aspect or ""):
            entry = replace(entry, aspect=row.parent or None, own_parent=True)
        self.listed = self.listed.with_theme(numbers[0], _called(entry, row.name))
        for number in numbers:
            self._change(number, hidden=False, merged_into=None, in_codebook=True)
        return numbers

    def _new_entry(self, row: CodebookRow) -> Theme:
        side = row.side or NO_SIDE
        has_free_id = row.ids and not self.listed.has(row.ids[0])
        theme_id = row.ids[0] if has_free_id else self.listed.free_id(side)
        entry = Theme.unmatched(theme_id, row.name, side, self.language)
        return replace(entry, definition=Definition(row.description or "", row.examples or ()))

    def _redefined(self, row: CodebookRow, numbers: list[int]) -> Theme:
        """A new name alone changes no count. New words for what belongs do."""
        parts = [self.listed.all[at] for at in numbers]
        entry = parts[0]
        own = entry.definition or Definition()
        description = own.description if row.description is None else row.description
        examples = own.examples if row.examples is None else row.examples
        # A printed codebook has quotes where the user gave no examples, and those define nothing.
        printed = not own.examples and all(
            any(self.is_quote(part, one) for part in parts) for one in examples
        )
        if description == own.description and (printed or examples == own.examples):
            return entry
        return replace(
            entry,
            definition=Definition(description, examples),
            found_name=row.name,
            language=self.language,
            family=EVERY_FAMILY,
            bare=False,
            words=[],
            translates=None,
        )

    def _merge(
        self, rows: Sequence[CodebookRow], adopted: list[list[int]], before: ThemeList
    ) -> None:
        """A row with several ids is one entry, and so are rows that were given one name."""

        def name(at: int) -> tuple[str, str]:
            return rows[at].name.casefold(), self.listed.all[adopted[at][0]].side

        for same in map_reduce(range(len(rows)), name).values():
            row = rows[same[-1]]
            numbers = [number for at in same for number in adopted[at]]
            has_new_entry = max(numbers) >= len(before.all)
            if len(same) > 1 and has_new_entry:
                raise InputError("{}: {!r} is listed twice.", row.where, row.name)
            if len(numbers) > 1:
                self._join(row, numbers, before)

    def _join(self, row: CodebookRow, numbers: list[int], before: ThemeList) -> None:
        named = [at for at in numbers if before.all[at].name.casefold() == row.name.casefold()]
        if named == numbers and len(row.ids) < 2:  # two families have had this name all along
            return
        # A described entry reaches every family, so it can take in any other.
        first = min([*named, *numbers], key=lambda at: self.listed.all[at].definition is None)
        self.listed = self.listed.with_theme(first, _called(self.listed.all[first], row.name))
        for number in (at for at in numbers if at != first):
            self._change(number, own_name=before.all[number].own_name)  # for when it is parted
            try:
                self.listed = self.listed.merged(number, first)
            except InputError as error:
                raise InputError("{}: {}", row.where, error.message) from error

    def _follow_renamed_parents(self, before: ThemeList) -> None:
        """Entries stay under an own aspect that was renamed or merged, however they spell it."""
        listed = self.listed
        names = {
            name.casefold(): listed.all[listed.root(at)].name
            for name, at in before.own_aspects.items()
        }
        names |= {name.casefold(): name for name in listed.own_aspects}
        for number, entry in enumerate(listed.all):
            if entry.aspect is not None:
                if entry.own_parent:
                    names.setdefault(entry.aspect.casefold(), entry.aspect)
                self._change(number, aspect=names.get(entry.aspect.casefold(), entry.aspect))

    def _describe_parents(self, rows: Sequence[CodebookRow]) -> None:
        """The parent of an aspect is an own aspect too, whether it has a row or not."""
        own = [self.listed.all[at] for at in self.listed.own_aspects.values()]
        self.with_aspects(
            [one.aspect for one in own if one.aspect and one.aspect not in self.listed.own_aspects]
        )
        _refuse_cycles({one.name: one.aspect for one in own}, rows)

    def _change(self, number: int, **changes: Any) -> None:
        entry = replace(self.listed.all[number], **changes)
        self.listed = self.listed.with_theme(number, entry)


def _refuse_cycles(parents: dict[str, str | None], rows: Sequence[CodebookRow]) -> None:
    for name in parents:
        above = [name]
        while (parent := parents.get(above[-1])) is not None:
            if parent in above:
                where = next(row.where for row in rows if row.name in above)
                raise InputError("{}: {!r} would lie under itself.", where, parent)
            above.append(parent)


def _called(entry: Theme, name: str) -> Theme:
    return replace(entry, own_name=None if name == entry.found_name else name)
