"""A model's themes as users see them: named, and perhaps renamed, merged or hidden."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, Self

import numpy as np
import pandas as pd

from corpora.errors import InputError, check_query, unknown
from corpora.messages import Parameter
from opinion.arrays import Array
from opinion.storage.model_folder import Content, Read
from opinion.storage.tables import THEMES
from opinion.text.names import sanitise
from opinion.themes.families import Families

HIDDEN = -1  # in place of a theme's number
EVERY_FAMILY = -1  # and every language, for an entry that is made from the user's words
NO_SIDE = ""  # of the user's own aspect
CATEGORIES_SHOWN = 3  # in a theme's scope, which must fit a table's cell
_SHOWN_COLUMNS = {
    "theme_id": "str",
    "name": "str",
    "aspect": "str",
    "side": "str",
    "language": "str",
    "scope": "str",
    "words": "object",
    "bare": "bool",
    "reach": "object",  # the languages in which it is counted
}


@dataclass(frozen=True)
class Definition:
    """What the user says belongs to an entry, beside the name that it was first given."""

    description: str = ""
    examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Theme:
    """A theme or, with `NO_SIDE`, one of the user's own aspects."""

    id: str
    side: str
    language: str  # its name, and not its code
    family: int  # among its language's
    found_name: str  # the name that discovery, or its first row in a codebook, gave it
    bare: bool  # the name only judges a thing, as "poor service" does
    aspect: str | None
    words: list[str]
    translates: str | None = None  # the theme that makes its point in another language
    # The user's edits.
    own_name: str | None = None
    merged_into: str | None = None
    hidden: bool = False
    in_codebook: bool = False  # the user has listed it, or labelled reviews for it
    own_parent: bool = False  # and has chosen its aspect
    definition: Definition | None = None  # without one, it is counted as it was discovered

    @classmethod
    def unmatched(cls, theme_id: str, name: str, side: str, language: str) -> Self:
        """One that has only a name so far: no family, no aspect and no words of its members."""
        return cls(theme_id, side, language, EVERY_FAMILY, name, bare=False, aspect=None, words=[])

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        if (own := saved.get("definition")) is not None:
            saved = saved | {"definition": Definition(own["description"], tuple(own["examples"]))}
        return cls(**saved)

    @property
    def name(self) -> str:
        return self.own_name or self.found_name

    @property
    def is_edited(self) -> bool:
        return bool(self.own_name or self.merged_into or self.hidden)

    @property
    def part_of(self) -> str | None:
        """The id of the theme that it is counted as, if that is another."""
        return self.merged_into or self.translates


@dataclass(frozen=True, eq=False)
class ThemeList:
    """A theme's position is its number. Themes are only ever added, so numbers and ids last."""

    all: Sequence[Theme] = ()
    families: dict[str, Families] = field(default_factory=dict)  # by language
    reserved: Sequence[str] = ()  # during training, the ids of themes that are still to come

    @classmethod
    def stored(cls, read: Read) -> Self:
        saved = json.loads(bytes(read(THEMES)))
        families = {language: Families(**own) for language, own in saved["families"].items()}
        return cls(list(map(Theme.from_json, saved["all"])), families)

    def files(self) -> dict[str, Content]:
        saved = {name: own for name, own in asdict(self).items() if name != "reserved"}
        return {THEMES: json.dumps(saved, indent=1, ensure_ascii=False).encode()}

    def has(self, theme_id: str | None) -> bool:
        return (theme_id or "").casefold() in self._numbers

    def position(self, theme_id: str) -> int:
        return self._numbers[theme_id.casefold()]

    def by_id(self, theme_id: str) -> Theme:
        return self.all[self.position(theme_id)]

    def free_id(self, side: str) -> str:
        """Such as c4 for a complaint, p4 for a praise and a4 for an aspect."""
        used = {*self._numbers, *map(str.casefold, self.reserved)}
        letter = "a" if side == NO_SIDE else side[0]
        ids = (f"{letter}{number}" for number in count(1))
        return next(one for one in ids if one not in used)

    def settled(self) -> Self:
        """Without merges into themes that training could not keep."""
        themes = [
            one if self.has(one.merged_into) else replace(one, merged_into=None) for one in self.all
        ]
        return replace(self, all=themes, reserved=())

    def families_in(self, language: str) -> Families:
        return self.families.get(language, Families())

    def are_alike(self, categories: pd.Series) -> bool:
        """Whether these categories are of one family, in every language."""
        found = ({own.by_category.get(one) for one in categories} for own in self.families.values())
        return all(len(own - {None}) <= 1 for own in found)

    @cached_property
    def counted_as(self) -> Array:
        """By number: itself, the theme that it was merged into, or `HIDDEN`."""
        roots = [self.root(number) for number in range(len(self.all))]
        return np.array([HIDDEN if self.all[root].hidden else root for root in roots], int)

    @cached_property
    def entries(self) -> dict[int, Theme]:
        """The codebook, by number: the themes and own aspects that are not merged or hidden."""
        return {at: one for at, one in enumerate(self.all) if self.counted_as[at] == at}

    @cached_property
    def own_aspects(self) -> dict[str, int]:
        """Their numbers, by name."""
        return {one.name: at for at, one in self.entries.items() if one.side == NO_SIDE}

    def lineage(self, number: int) -> list[int]:
        """An entry, and the own aspects that the user has put it under."""
        entry = self.all[number]
        parent = self.own_aspects.get(entry.aspect or "") if entry.own_parent else None
        return [number] if parent is None else [number, *self.lineage(parent)]

    @cached_property
    def counted_under(self) -> list[str | None]:
        """By number, the aspect that has its reviews too.

        An own aspect takes in only what the user has put under it, since labels speak of no more.
        """
        return [
            one.aspect if one.own_parent or one.aspect not in self.own_aspects else None
            for one in self.all
        ]

    @cached_property
    def shown(self) -> pd.DataFrame:
        """What an answer says of each theme that is neither merged nor hidden, by number."""
        words = {at: list(one.words) for at, one in self.entries.items() if one.side != NO_SIDE}
        reach = {at: [self.all[at].language] for at in words}
        for theme, number in zip(self.all, self.counted_as, strict=True):
            if number in words:
                spoken = self.families if theme.definition else [theme.language]
                words[number] += [word for word in theme.words if word not in words[number]]
                reach[number] += [one for one in spoken if one not in reach[number]]
        rows = [self._row(self.all[at], own, reach[at]) for at, own in words.items()]
        table = pd.DataFrame(rows, pd.Index(list(words), int), list(_SHOWN_COLUMNS))
        return table.astype(_SHOWN_COLUMNS)

    def _row(self, theme: Theme, words: list[str], reach: list[str]) -> dict[str, object]:
        languages = ", ".join(reach)
        return {
            "theme_id": theme.id,
            "name": theme.name,
            "aspect": theme.aspect,
            "side": theme.side,
            "language": languages,
            "scope": self._scope(theme, languages),
            "words": words,
            "bare": theme.bare and not theme.own_name,
            "reach": tuple(reach),
        }

    def _scope(self, theme: Theme, languages: str) -> str | None:
        """What tells it from a theme of the same name in another language or family."""
        families = self.families_in(theme.language)
        parts = [languages] if len(self.families) > 1 else []
        if len(families.profiles) > 1:
            categories = sorted(filter(None, families.categories(theme.family)))
            more = ", …" if len(categories) > CATEGORIES_SHOWN else ""
            parts.append(", ".join(categories[:CATEGORIES_SHOWN]) + more)
        return ": ".join(filter(None, parts)) or None

    def number(self, given: str, side: str | None = None) -> int:
        """By a theme's id or its name. Of one name on both sides, `side` says which is meant."""
        wanted = check_query(given).strip().casefold()
        if wanted in self._numbers and self.all[self._numbers[wanted]].side != NO_SIDE:
            return self._numbers[wanted]
        if not (found := self.called(given)):
            raise unknown("theme", given, [one.name for one in self.all if one.side != NO_SIDE])
        found = [at for at in found if self.all[at].side == side] or found
        if len({self.root(at) for at in found}) > 1:
            ids = [self.all[at].id for at in found]
            raise InputError("Several themes are called {!r}. Give an id: {}.", given, ids)
        return found[0]

    def meant(self, name: str) -> list[int]:
        """What an id, or all the themes of a name, are counted as."""
        return [self.root(at) for at in self.called(name) or [self.number(name)]]

    def called(self, name: str) -> list[int]:
        """The themes of this name. Accents are ignored only if none matches with them."""
        themes = {at: one for at, one in enumerate(self.all) if one.side != NO_SIDE}
        for fold in (str.casefold, _folded):
            if found := [at for at, one in themes.items() if fold(one.name) == fold(name)]:
                break
        # An entry that took a dropped theme's name is the one that is meant.
        return [at for at in found if self.counted_as[at] != HIDDEN] or found

    def root(self, number: int) -> int:
        """Where its merges lead. During training, a merge into a theme to come is not followed."""
        while (target := self.all[number].part_of) and self.has(target):
            number = self.position(target)
        return number

    def renamed(self, number: int, name: str) -> Self:
        name = " ".join(check_query(name).split())
        if not name or name.casefold() in self._numbers:
            raise InputError("A theme's name cannot be empty, or a theme's id.")
        self._require_unmerged(number)
        theme = self.all[number]
        for other, one in enumerate(self.all):
            # A restored theme takes its first name again, so that one stays its own.
            has_name = _folded(name) in map(_folded, (one.name, one.found_name))
            same_family = (one.language, one.family) == (theme.language, theme.family)
            shares_reviews = same_family or EVERY_FAMILY in (one.family, theme.family)
            is_another = one.side == theme.side and self.root(other) != number
            if has_name and shares_reviews and is_another:
                same = Parameter("merge_into", one.id)
                raise InputError("Another theme is called {!r}. To join them, use {}.", name, same)
        return self.with_theme(number, replace(theme, own_name=name))

    def merged(self, number: int, target: int) -> Self:
        self._require_unmerged(number)
        theme, into = self.all[number], self.all[self.root(target)]
        if into is theme:
            raise InputError("{} cannot be merged into itself.", theme.id)
        if into.side != theme.side:
            raise InputError(
                "{} and {} take opposite sides, so they cannot be merged.", theme.id, into.id
            )
        unlike = into.family != theme.family and EVERY_FAMILY not in (into.family, theme.family)
        if into.language == theme.language and unlike:
            template = "{} and {} are for unlike categories, so they cannot be merged."
            raise InputError(template, theme.id, into.id)
        if theme.hidden or into.hidden:
            hidden = (theme if theme.hidden else into).id
            raise InputError("{} is hidden. First use {} on it.", hidden, Parameter("restore"))
        return self.with_theme(number, replace(theme, merged_into=into.id))

    def linked(self, one: int, other: int) -> Self:
        """With the later as a translation of the earlier, unless the two share a language."""
        first, second = sorted((self.root(one), self.root(other)))
        languages = [
            {theme.language for at, theme in enumerate(self.all) if self.root(at) == root}
            for root in (first, second)
        ]
        if languages[0] & languages[1] or self.all[first].hidden or self.all[second].hidden:
            return self
        return self.with_theme(second, replace(self.all[second], translates=self.all[first].id))

    def hiding(self, number: int) -> Self:
        self._require_unmerged(number)
        return self.with_theme(number, replace(self.all[number], hidden=True))

    def restored(self, number: int) -> Self:
        theme = self.all[number]
        unedited = replace(theme, own_name=None, merged_into=None, translates=None, hidden=False)
        return self.with_theme(number, unedited)

    def _require_unmerged(self, number: int) -> None:
        if (root := self.root(number)) != number:
            template = "{} is merged into {}. Edit that one, or first use {}."
            raise InputError(template, self.all[number].id, self.all[root].id, Parameter("restore"))

    def with_theme(self, number: int, theme: Theme) -> Self:
        """In that place or, with the next number, at the end."""
        return replace(self, all=[*self.all[:number], theme, *self.all[number + 1 :]])

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {theme.id.casefold(): at for at, theme in enumerate(self.all)}


def _folded(name: str) -> str:
    return sanitise(name) or name.strip()
