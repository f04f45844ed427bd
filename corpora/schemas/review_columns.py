"""Which column of a review export plays which role: the user's choices, then our own."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from corpora.cells.values import fold, linked_ids
from corpora.errors import InputError, unknown
from corpora.reading.grids import Fit
from corpora.reading.tables import find_columns, listed
from corpora.schemas import leftovers, open_names
from corpora.schemas.casting import Casting, cells_of, column_of
from corpora.schemas.column_names import (
    PRODUCT_ROLES,
    ROLES,
    TEXT_ROLES,
    Tier,
    suggested,
)
from corpora.schemas.habits import Habits
from corpora.schemas.surveys.forms import Form, is_export
from corpora.schemas.surveys.measures import CSAT, NPS, STARS

Chosen = Mapping[str, str | Sequence[str]]  # by role; only the text may have several columns


def fit(names: Sequence[str], chosen: Chosen, habits: Habits) -> Fit:
    """How well these names suit as the header of a review export."""
    if is_export(names):
        return Fit.FULLY
    ranks = [(role, rank) for name in names for role, rank in suggested(name).items()]
    roles = {role for role, (tier, _) in ranks if role not in TEXT_ROLES or tier < Tier.VAGUE}
    if texts := column_list(chosen.get("text", ())):
        if all(_called(names, text) for text in texts):
            return Fit.FULLY
    elif roles.intersection(TEXT_ROLES) or _all_in(names, habits.chosen.get("text", ())):
        return Fit.FULLY
    kinds = {"product" if role in PRODUCT_ROLES else role for role in roles}
    several = len(kinds) > 1 and sum(bool(suggested(name)) for name in names) > 1
    return Fit.PARTLY if several or any(role == "text" for role, _ in ranks) else Fit.NONE


@dataclass
class Columns:
    """One table's roles. A role is filled once, by the first chunk that has cells for it."""

    chosen: Chosen  # an empty name leaves a role unfilled
    habits: Habits
    roles: dict[str, list[str]] = field(default_factory=dict)
    unused: dict[str, str] = field(default_factory=dict)  # by column, the role that it looks like
    measure: str = STARS  # what the ratings are
    questions: list[str] = field(default_factory=list)  # the columns that are open questions
    segments: list[str] = field(default_factory=list)  # those that are closed ones
    _judged: set[str] = field(default_factory=set)

    def recognise(self, chunk: pd.DataFrame) -> None:
        if list(chunk.columns) == ["text"] and not self.chosen:  # scoring one text must be quick
            self.roles = {"text": ["text"]}
            return
        first = not self.roles
        chosen = self._as_before(chunk) | dict(self.chosen)
        # To name the column of NPS or CSAT is to name that of the stars.
        kinds = [one for one in (*chosen, *self.chosen) if one in (STARS, NPS, CSAT)]
        score = {STARS: chosen[kinds[-1]]} if kinds else {}
        chosen = {role: names for role, names in chosen.items() if role not in kinds} | score
        roles = _resolved(chunk, chosen) if first else self.roles
        fresh = [c for c in chunk if c not in self._judged and (first or suggested(c))]
        closed = {*chosen, *TEXT_ROLES} if "text" in chosen else {*chosen}
        cast = Casting(chunk, fresh, roles, closed, self.habits.roles)
        form = Form(cast, self.habits, chunk.attrs.get("wording", {}))
        if first:
            self.questions = form.take_roles()
        for role in ROLES:
            cast.fill(role)
        if first:
            open_names.settle(cast)
            if not (self.questions or form.take_subject()):
                cast.require_text()
            leftovers.settle(cast)
            cast.drop_shared_ids()
            if column := column_of(roles, STARS):
                stated = kinds[-1] if kinds else STARS
                self.measure = form.measure(column) if stated == STARS else stated
            if self.questions or self.measure != STARS or is_export(chunk):
                self.segments = form.segments()
                cast.columns[:] = [c for c in cast.columns if c not in self.segments]
            unused = cast.unused().items()
            self.unused = {column: role for column, role in unused if role not in self.chosen}
        self._judged.update(c for c in fresh if suggested(c) and cast.filled(c))
        self.roles = {role: roles[role] for role in ROLES if role in roles}

    def cells(self, chunk: pd.DataFrame, role: str) -> pd.Series:
        cells = cells_of(chunk, self.roles, role)
        # An id that the user chose stays as it is, because a model may hold it so.
        found = role not in self.chosen and role not in self.habits.chosen
        return linked_ids(cells) if role == "review_id" and found else cells

    def _as_before(self, chunk: pd.DataFrame) -> dict[str, str | Sequence[str]]:
        """The user's earlier choices, of columns that this table has and that are still free."""
        taken = {fold(name) for names in self.chosen.values() for name in column_list(names)}
        return {
            role: names
            for role, names in self.habits.chosen.items()
            if not names or (_all_in(chunk.columns, names) and taken.isdisjoint(map(fold, names)))
        }


def _resolved(chunk: pd.DataFrame, chosen: Chosen) -> dict[str, list[str]]:
    roles: dict[str, list[str]] = {}
    for role, given in chosen.items():
        if role not in ROLES:
            raise unknown("column role", role, [*ROLES, NPS, CSAT])
        if len(names := column_list(given)) > 1 and role != "text":
            raise InputError("Only the text can have several columns. Name one for {}.", role)
        for name in names:
            if len(found := _called(chunk.columns, name)) != 1:
                problem = "several columns called" if found else "no column"
                has = listed(found or chunk.columns)
                raise InputError(f"{chunk.attrs['source']} has {problem} {name!r}. It has: {has}.")
            roles.setdefault(role, []).extend(found)
    return roles


def column_list(given: str | Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, [given] if isinstance(given, str) else given)))


def _all_in(columns: Iterable[str], names: Sequence[str]) -> bool:
    return bool(names) and all(len(_called(columns, name)) == 1 for name in names)


def _called(columns: Iterable[str], name: str) -> list[str]:
    """The columns of this name in any case or, in nested data, of a path that ends alike."""
    columns = list(columns)
    path = [*map(fold, name.split("."))]
    if same := [c for c in columns if c == name] or find_columns(columns, [name]):
        return same[:1]
    paths = {column: [*map(fold, column.split("."))] for column in columns}
    from_root = [c for c, own in paths.items() if path[-len(own) :] == own]
    ending = [c for c, own in paths.items() if own[-len(path) :] == path]
    return sorted(from_root, key=len)[-1:] or ending
