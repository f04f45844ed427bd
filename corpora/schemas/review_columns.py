"""Which column of a review export plays which role: names suggest it, and contents decide."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import pandas as pd

from corpora.cells.values import as_text, fold
from corpora.errors import InputError, unknown
from corpora.messages import Parameter, column_for
from corpora.reading.grids import Fit
from corpora.reading.nesting import OUTER
from corpora.reading.tables import listed
from corpora.schemas import column_contents as contents
from corpora.schemas.column_names import (
    PRODUCT_ROLES,
    ROLES,
    TEXT_ROLES,
    Tier,
    parts_of,
    subject_of,
    suggested,
)

Chosen = Mapping[str, str | Sequence[str]]  # by role; only the text may have several columns

FOLLOWING = 0.9  # of a product's rows have the same cell, in a column that is about the product
# Their names don't say whose they are, so their cells must.
OPEN_NAMES = ("title", "name", "id")
_CHECKS: dict[str, Callable[[pd.Series], bool]] = {
    **dict.fromkeys(TEXT_ROLES, contents.are_words),
    **dict.fromkeys(("date", "edited"), contents.are_dates),
    "stars": contents.are_ratings,
}


class ProductList(InputError):
    """A table that describes products, and holds no reviews."""


def fit(names: Sequence[str], chosen: Chosen) -> Fit:
    """How well these names suit as the header of a review export."""
    ranks = [(role, rank) for name in names for role, rank in suggested(name).items()]
    roles = {role for role, (tier, _) in ranks if role not in TEXT_ROLES or tier < Tier.VAGUE}
    if texts := _names(chosen.get("text", ())):
        if all(_called(names, text) for text in texts):
            return Fit.FULLY
    elif roles.intersection(TEXT_ROLES):
        return Fit.FULLY
    kinds = {"product" if role in PRODUCT_ROLES else role for role in roles}
    several = len(kinds) > 1 and sum(bool(suggested(name)) for name in names) > 1
    return Fit.PARTLY if several or any(role == "text" for role, _ in ranks) else Fit.NONE


@dataclass
class Columns:
    """One table's roles. A role is filled once, by the first chunk that has cells for it."""

    chosen: Chosen  # an empty name leaves a role unfilled
    usual: Mapping[
        str, str
    ]  # the roles that `OPEN_NAMES` had before, for a table too short to tell
    roles: dict[str, list[str]] = field(default_factory=dict)
    unused: dict[str, str] = field(default_factory=dict)  # by column, the role that it looks like
    _judged: set[str] = field(default_factory=set)

    def recognise(self, chunk: pd.DataFrame) -> None:
        first = not self.roles
        if first:
            self.roles = _resolved(chunk, self.chosen)
        fresh = [c for c in chunk if c not in self._judged and (first or suggested(c))]
        choice = _Choice(chunk, self, fresh)
        for role in ROLES:
            choice.fill(role)
        if first:
            choice.settle_open_names()
            choice.check_ids()
            choice.require_text()
            self.unused = choice.unused()
        self._judged.update(
            column for column in fresh if suggested(column) and choice.filled(column)
        )
        self.roles = {role: self.roles[role] for role in ROLES if role in self.roles}

    def cells(self, chunk: pd.DataFrame, role: str) -> pd.Series:
        column = self.roles.get(role, [None])[0]
        return as_text(chunk[column]) if column in chunk else pd.Series("", chunk.index, "str")

    @property
    def open_roles(self) -> dict[str, str]:
        named = ((fold(columns[0]), role) for role, columns in self.roles.items())
        return {name: role for name, role in named if name in OPEN_NAMES}


class _Choice:
    """The steps that fill `columns.roles` from one chunk."""

    def __init__(self, chunk: pd.DataFrame, columns: Columns, fresh: Sequence[str]) -> None:
        self.chunk, self.columns, self.roles, self.fresh = chunk, columns, columns.roles, fresh
        self.sample = cache(lambda column: contents.sample(chunk[column]))

    @property
    def free(self) -> list[str]:
        used = {column for columns in self.roles.values() for column in columns}
        return [column for column in self.fresh if column not in used]

    def filled(self, column: str) -> bool:
        return len(self.sample(column)) > 0 or self.chunk.empty

    def is_open(self, role: str) -> bool:
        own_text = role in TEXT_ROLES and "text" in self.columns.chosen
        return role not in self.roles and role not in self.columns.chosen and not own_text

    def named(self, role: str) -> list[str]:
        """The free columns whose names suggest a role, best first."""
        return sorted(
            (c for c in self.free if role in suggested(c)), key=lambda c: suggested(c)[role]
        )

    def fill(self, role: str) -> None:
        if not self.is_open(role):
            return
        found = [column for column in self.named(role) if self.suits(column, role)]
        if role == "date":  # "2 months ago" gives no date, but the user should hear why
            edited = [column for column in self.named("edited") if self.suits(column, "edited")]
            relative = (c for c in self.named(role) if contents.are_relative_dates(self.sample(c)))
            found = found or edited or list(relative)
        if role == "text":
            self._refuse_rivals(found)
        if found:
            self.roles[role] = found[:1]

    def suits(self, column: str, role: str) -> bool:
        if self.chunk.empty or not self.filled(column):
            return self.chunk.empty
        tier, cells = suggested(column)[role][0], self.sample(column)
        if role in PRODUCT_ROLES and tier > Tier.WHOLE:
            ranks = (
                suggested(c).get(one) for c in self.fresh if self.filled(c) for one in PRODUCT_ROLES
            )
            surer = any(rank and rank[0] < Tier.VAGUE for rank in ranks)
            if tier == Tier.VAGUE and not column.startswith(
                OUTER
            ):  # a seller, or the author's firm
                whole = as_text(self.chunk[column])
                return not surer and (
                    len(cells) < contents.FEWEST_TELLING or contents.repeat(whole, 2)
                )
            return role == "product_id" or (
                contents.are_words(cells) and not (surer and tier == Tier.VAGUE)
            )
        if role == "stars" and subject_of(column) == "product":  # or is it the average?
            return contents.are_ratings(cells) and not self._share_following(column) > FOLLOWING
        return role not in _CHECKS or _CHECKS[role](cells)

    def settle_open_names(self) -> None:
        """`id`, `name` and `title` may be the review's, the author's or the product's."""
        bare = {"".join(parts_of(column)): column for column in reversed(self.fresh)}
        for name, judge in (("id", self._id), ("outerid", self._outer_id), ("name", self._name)):
            if (column := bare.get(name)) in self.free and len(self.sample(column)):
                role = self._usual(name) or judge(as_text(self.chunk[column]))
                if role and self.is_open(role):
                    self.roles[role] = [column]
        title = self.roles.get("title", [""])[0]
        if (
            "title" not in self.columns.chosen
            and title == bare.get("title")
            and self._is_name(title)
        ):
            del self.roles["title"]
            self.fresh = [column for column in self.fresh if column != title]
            self.fill("title")
            if self.is_open("product_title") and (
                "product_id" in self.roles or self.is_open("product_id")
            ):
                self.roles["product_title"] = [title]

    def check_ids(self) -> None:
        """An id that many different texts share is no review's, and would keep only one of them."""
        texts = [self.roles[role][0] for role in TEXT_ROLES if role in self.roles]
        if "review_id" in self.roles and "review_id" not in self.columns.chosen and texts:
            ids = self.columns.cells(self.chunk, "review_id")
            rows = pd.DataFrame(
                {"id": self._products() + "\0" + ids, "text": as_text(self.chunk[texts[0]])}
            )
            if contents.repeat(rows[ids != ""].drop_duplicates()["id"], 2.5):
                del self.roles["review_id"]

    def require_text(self) -> None:
        source, text = self.chunk.attrs["source"], self.roles.get("text", [""])[0]
        sure = self.roles.keys() & {"pros", "cons"} or "text" in self.columns.chosen
        if (
            not sure
            and (not text or suggested(text)["text"][0] == Tier.VAGUE)
            and self._lists_products()
        ):
            template = "{} lists products, not reviews. Give it with {}, or name its text with {}."
            raise ProductList(template, source, Parameter("products"), column_for("text"))
        if self.roles.keys() & TEXT_ROLES:
            return
        # An empty column or one of numbers, since nothing else is called so; or the only prose.
        found = [c for c in self.named("text") if not self.sample(c).str.startswith("[{").any()][:1]
        if not found and self.roles:  # without any known name, the header may be a row of data
            found = [c for c in self.free if self._is_unnamed_prose(c)]
        if len(found) != 1 or not self.is_open("text"):
            raise InputError(
                "{} has no column that looks like review text. Name it with {}. It has: {}.",
                source,
                column_for("text"),
                listed(self.chunk.columns),
            )
        self.roles["text"] = found

    def unused(self) -> dict[str, str]:
        """The free columns that look like text, dates or ratings."""
        looks = {}
        for column in (c for c in self.free if len(self.sample(c)) and not c.startswith(OUTER)):
            cells, parts = self.sample(column), {*parts_of(column)}
            if "date" in suggested(column) or contents.look_like_dates(cells):
                looks[column] = "date"
            elif "stars" in suggested(column) or (
                parts & {"rating", "score", "stars"} and contents.are_ratings(cells)
            ):
                looks[column] = "stars"
            elif contents.are_prose(cells):
                looks[column] = "text"
        return {c: role for c, role in looks.items() if self.columns.chosen.get(role) != ""}

    def _refuse_rivals(self, texts: Sequence[str]) -> None:
        for other in texts[1:]:
            as_sure = suggested(other)["text"][0] == suggested(texts[0])["text"][0]
            if as_sure and (self.chunk.empty or not self.chunk[other].equals(self.chunk[texts[0]])):
                raise InputError(
                    "{}: {!r} and {!r} could both hold the review. Choose one, as in {}, or both.",
                    self.chunk.attrs["source"],
                    texts[0],
                    other,
                    column_for("text", texts[0]),
                )

    def _usual(self, name: str) -> str | None:
        return self.columns.usual.get(name) if len(self.chunk) < contents.FEWEST_TELLING else None

    def _products(self) -> pd.Series:
        ids, titles = (self.columns.cells(self.chunk, role) for role in PRODUCT_ROLES)
        return ids.mask(ids == "", titles)

    def _share_following(self, column: str) -> float:
        return contents.share_following(as_text(self.chunk[column]), self._products())

    def _id(self, cells: pd.Series) -> str | None:
        if contents.repeat(cells, 2):
            return None if self.roles.keys() & PRODUCT_ROLES else "product_id"
        return None if contents.are_row_numbers(cells) else "review_id"

    def _outer_id(self, cells: pd.Series) -> str | None:
        """With one value only, it may as well be the request's."""
        return (
            "product_id" if cells.nunique() > 1 and not self.roles.keys() & PRODUCT_ROLES else None
        )

    def _name(self, cells: pd.Series) -> str:
        if cells.str.contains("/reviews/", regex=False).all():  # a path, as Google's APIs give
            return "review_id"
        if self.roles.keys() & PRODUCT_ROLES:
            named = contents.share_following(cells, self._products()) > FOLLOWING
        else:
            backed = self.roles.keys() & {"user_id", "category", "city"} or contents.come_in_runs(
                cells
            )
            named = bool(contents.repeat(cells) and backed)
        return (
            "product_title"
            if named and not cells.str.fullmatch(contents.NO_AUTHOR).any()
            else "user_id"
        )

    def _is_name(self, column: str) -> bool:
        """Whether a column called `title` names products. Headlines vary, and hold opinions."""
        if usual := self._usual("title"):
            return usual != "title"
        cells = as_text(self.chunk[column])
        if self.roles.keys() & PRODUCT_ROLES:
            following = self._share_following(column)
            if following > FOLLOWING:
                return cells[cells != ""].nunique() > 1 or contents.hold_no_opinions(cells)
        elif (
            contents.repeat(cells)
            and (cells == "").mean() < 1 - FOLLOWING
            and contents.hold_no_opinions(cells)
        ):
            return True
        return any(fold(other) != "summary" and self.filled(other) for other in self.named("title"))

    def _is_unnamed_prose(self, column: str) -> bool:
        about_others = {*parts_of(column)} & {"reply", "response", "answer", "address", "product"}
        return (
            not about_others
            and not column.startswith(OUTER)
            and contents.are_prose(self.sample(column))
        )

    def _lists_products(self) -> bool:
        """One row for each product, with nobody's name and no review's id."""
        ids = self.columns.cells(
            self.chunk, "product_id" if "product_id" in self.roles else "review_id"
        )
        names = {fold(column) for column in self.chunk}
        described = self.roles.keys() & {"product_title", "category"} or names & {"name", "title"}
        authors = any("user_id" in suggested(column) for column in self.chunk)
        dated = self.roles.keys() >= {"date", "stars"}
        listing = "product_id" in self.roles or ("id" in names and "stars" not in self.roles)
        return bool(
            listing and described and not (authors or dated or ids[ids != ""].duplicated().any())
        )


def _resolved(chunk: pd.DataFrame, chosen: Chosen) -> dict[str, list[str]]:
    roles: dict[str, list[str]] = {}
    for role, given in chosen.items():
        if role not in ROLES:
            raise unknown("column role", role, ROLES)
        if len(names := _names(given)) > 1 and role != "text":
            raise InputError("Only the text can have several columns. Name one for {}.", role)
        for name in names:
            if len(found := _called(chunk.columns, name)) != 1:
                problem = "several columns called" if found else "no column"
                has = listed(found or chunk.columns)
                raise InputError(f"{chunk.attrs['source']} has {problem} {name!r}. It has: {has}.")
            roles.setdefault(role, []).extend(found)
    return roles


def _names(given: str | Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, [given] if isinstance(given, str) else given)))


def _called(columns: Iterable[str], name: str) -> list[str]:
    """By its name in any case or, in nested data, by either end of its dotted path."""
    columns, path = list(columns), [*map(fold, name.split("."))]
    if same := [c for c in columns if c == name] or [c for c in columns if fold(c) == fold(name)]:
        return same[:1]
    paths = {column: [*map(fold, column.split("."))] for column in columns}
    from_root = [c for c, own in paths.items() if path[-len(own) :] == own]
    ending = [c for c, own in paths.items() if own[-len(path) :] == path]
    return sorted(from_root, key=len)[-1:] or ending
