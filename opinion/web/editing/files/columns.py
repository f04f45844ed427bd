"""A menu for each column of an upload, and the choices that the library is given for them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from corpora.cells.values import as_text, fold
from corpora.errors import InputError
from corpora.schemas.column_names import TEXT_ROLES
from corpora.schemas.surveys.measures import CSAT, NPS, STARS
from opinion.text.names import word_list
from opinion.web.editing.files.preview import Preview
from opinion.web.editing.wording import KEEP, ROLES, UNUSED

EXAMPLES = 3  # cells of each column
MEASURES = (STARS, NPS, CSAT)  # three names for one role


class Column(NamedTuple):
    name: str
    role: str
    examples: list[str]
    stays_kept: bool  # the model or the survey keeps it, whatever is chosen


@dataclass(frozen=True)
class Choices:
    """Only what the user has changed, so that the rest is recognised as a command would."""

    roles: dict[str, list[str]] = field(default_factory=dict)
    keep: list[str] = field(default_factory=list)

    def with_role(self, seen: Preview, column: str, role: str) -> Self:
        if column not in seen.rows or role not in ROLES:
            raise InputError("There is no such column or choice.")
        now = self.in_effect(seen)
        roles = dict(self.roles)
        touched = [one for one, names in now.items() if column in names] + [role]
        if any(one in TEXT_ROLES for one in touched):  # to name the text leaves out pros and cons
            touched += [one for one in TEXT_ROLES if one in now]
        for one in (one for one in touched if one not in (KEEP, UNUSED)):
            if one in MEASURES:
                roles = {other: names for other, names in roles.items() if other not in MEASURES}
            others = [name for name in now.get(one, ()) if name != column]
            if one != role:
                roles[one] = others
            elif role == "text":  # the one role that several columns may have
                roles[one] = [*others, column]
            else:
                roles[one] = [column]
        keep = [name for name in self.keep if fold(name) != fold(column)]
        if role == KEEP:
            keep.append(" ".join(word_list(column)))  # a comma would make it two
        return type(self)(roles, keep)

    def in_effect(self, seen: Preview) -> dict[str, Sequence[str]]:
        """By role. With a problem, what was `seen` may be from before the last choice."""
        found = {seen.measure if role == STARS else role: own for role, own in seen.roles.items()}
        if seen.problem is None:
            return found
        taken = {fold(name) for names in (*self.roles.values(), self.keep) for name in names}
        rated = not self.roles.keys().isdisjoint(MEASURES)
        return {
            role: [name for name in names if fold(name) not in taken]
            for role, names in found.items()
            if not (rated and role in MEASURES)
        } | dict(self.roles)

    def columns(self, seen: Preview, kept: Sequence[str]) -> list[Column]:
        """`kept` are those that the model keeps already."""
        roles = {name: role for role, names in self.in_effect(seen).items() for name in names}
        fixed = {fold(name) for name in (*kept, *seen.segments)}
        columns = []
        for name, cells in seen.rows.items():
            text = as_text(cells)
            stays = fold(name) in fixed
            role = roles.get(name, KEEP if stays or fold(name) in map(fold, self.keep) else UNUSED)
            columns.append(Column(name, role, list(text[text != ""].unique()[:EXAMPLES]), stays))
        return columns
