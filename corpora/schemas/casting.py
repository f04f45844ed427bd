"""Giving columns their roles: names suggest them, and contents decide."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache

import pandas as pd

from corpora.cells.values import as_text, fold
from corpora.errors import InputError
from corpora.messages import Parameter, column_for
from corpora.reading.nesting import OUTER
from corpora.reading.tables import listed
from corpora.schemas import column_contents as contents
from corpora.schemas.column_names import (
    PRODUCT_ROLES,
    TEXT_ROLES,
    Tier,
    parts_of,
    subject_of,
    suggested,
)

Roles = Mapping[str, Sequence[str]]

TEXTS_PER_SHARED_ID = 2.5  # from which an id cannot be a review's, even with its edited versions
_CHECKS: dict[str, Callable[[pd.Series], bool]] = {
    **dict.fromkeys(TEXT_ROLES, contents.are_words),
    **dict.fromkeys(("date", "edited"), contents.are_dates),
    "stars": contents.are_ratings,
    "helpful_votes": lambda cells: not contents.are_ratios(cells),
}
_OTHERS_PROSE = {"outer", "reply", "response", "address", "product"}
_OF_A_CATALOGUE = {"price", "brand", "stock", "ingredients"}


class ProductList(InputError):
    """A table that describes products, and holds no reviews."""


def column_of(roles: Roles, role: str) -> str:
    """A role's first column, or "" if it has none."""
    return roles.get(role, [""])[0]


def cells_of(chunk: pd.DataFrame, roles: Roles, role: str) -> pd.Series:
    column = column_of(roles, role)
    return as_text(chunk[column]) if column in chunk else pd.Series("", chunk.index, "str")


def products_of(chunk: pd.DataFrame, roles: Roles) -> pd.Series:
    """Each row's id or else its title, or "" where it has neither."""
    ids, titles = (cells_of(chunk, roles, role) for role in PRODUCT_ROLES)
    return ids.mask(ids == "", titles)


class Casting:
    """Fills `roles` from some of a chunk's columns, but for the `closed` ones."""

    def __init__(
        self,
        chunk: pd.DataFrame,
        columns: Sequence[str],
        roles: dict[str, list[str]],
        closed: Collection[str],
        before: Mapping[str, str],
    ) -> None:
        self.chunk = chunk
        self.columns = list(columns)
        self.roles = roles
        self.closed = closed  # the roles that the user has settled
        self.before = before  # the roles that columns had in earlier files, by folded name
        self.sample = cache(lambda column: contents.sample(chunk[column]))

    @property
    def free(self) -> list[str]:
        used = {column for columns in self.roles.values() for column in columns}
        return [column for column in self.columns if column not in used]

    @property
    def products(self) -> pd.Series:
        return products_of(self.chunk, self.roles)

    def has(self, *roles: str) -> bool:
        return any(role in self.roles for role in roles)

    def is_open(self, role: str) -> bool:
        return role not in self.roles and role not in self.closed

    def filled(self, column: str) -> bool:
        return len(self.sample(column)) > 0

    def named(self, role: str) -> list[str]:
        """The free columns whose names suggest a role, best first. One that has served stays."""
        found = [column for column in self.free if role in suggested(column)]
        return sorted(found, key=lambda c: (self.before.get(fold(c)) != role, suggested(c)[role]))

    def once_a_text(self, cells: pd.Series) -> pd.Series:
        """The cells, without those of the copied rows that joining two exports leaves."""
        role = next((role for role in TEXT_ROLES if role in self.roles), "text")
        rows = pd.DataFrame({"cell": cells, "text": cells_of(self.chunk, self.roles, role)})
        return cells[~rows.duplicated() | (rows["text"] == "")]

    def fill(self, role: str) -> None:
        if not self.is_open(role):
            return
        found = self._suiting(role)
        if role == "text":
            # In a few rows, the review's column may be empty by chance, and the reply's filled.
            few = found and len(self.chunk) < contents.FEWEST_ROWS
            found = [c for c in self.named(role) if c in found or (few and not self.filled(c))]
            if found and self.before.get(fold(found[0])) != role:
                self._refuse_ambiguous_text(found)
        elif role == "stars":
            own = [column for column in found if not self._is_average(column)]
            found = own or [column for column in found if subject_of(column) != "product"]
        elif role == "date":  # "2 months ago" gives no date, but the user should hear why
            relative = (c for c in self.named(role) if contents.are_relative_dates(self.sample(c)))
            found = found or self._suiting("edited") or list(relative)
        if found:
            self.roles[role] = found[:1]

    def drop_shared_ids(self) -> None:
        """An id that many texts share is a placeholder, and would keep only one of them."""
        if not self.has("review_id") or "review_id" in self.closed:
            return
        ids = cells_of(self.chunk, self.roles, "review_id")
        within_product = self.once_a_text((self.products + "\0" + ids).mask(ids == "")).dropna()
        if contents.repeat(within_product, TEXTS_PER_SHARED_ID):
            del self.roles["review_id"]

    def require_text(self) -> None:
        source = self.chunk.attrs["source"]
        texts = [(role, column) for role in TEXT_ROLES for column in self.roles.get(role, ())]
        sure = "text" in self.closed or any(suggested(c)[role][0] < Tier.VAGUE for role, c in texts)
        if not sure and self._lists_products():
            template = "{} lists products, not reviews. Give it with {}, or name its text with {}."
            raise ProductList(template, source, Parameter("products"), column_for("text"))
        if texts:
            return
        # A column of the right name will do though it is empty, or holds numbers.
        found = [c for c in self.named("text") if not contents.hold_objects(self.sample(c))][:1]
        if not found and self.roles:  # without any known name, the header may be a row of data
            ours = [column for column in self.free if _OTHERS_PROSE.isdisjoint(parts_of(column))]
            found = [column for column in ours if contents.are_prose(self.sample(column))]
        if len(found) != 1 or not self.is_open("text"):
            template = "{} has no column that looks like review text. Name it with {}. It has: {}."
            raise InputError(template, source, column_for("text"), listed(self.chunk.columns))
        self.roles["text"] = found

    def unused(self) -> dict[str, str]:
        """The free columns that look like dates, ratings or text."""
        looks = {}
        for column in (c for c in self.free if self.filled(c) and not c.startswith(OUTER)):
            cells = self.sample(column)
            rates = not {"rating", "score", "stars"}.isdisjoint(parts_of(column))
            sure = {role for role, (tier, _) in suggested(column).items() if tier < Tier.VAGUE}
            if "date" in sure or contents.look_like_dates(cells):
                looks[column] = "date"
            elif "stars" in sure or (rates and contents.are_ratings(cells)):
                looks[column] = "stars"
            elif contents.are_prose(cells):
                looks[column] = "text"
        return looks

    def _suiting(self, role: str) -> list[str]:
        if self.chunk.empty:
            return self.named(role)
        found = [column for column in self.named(role) if self.filled(column)]
        if role in PRODUCT_ROLES:
            found = [column for column in found if self._suits_product(column, role)]
            return found or (self._paths() if role == "product_id" else [])
        return [c for c in found if role not in _CHECKS or _CHECKS[role](self.sample(c))]

    def _suits_product(self, column: str, role: str) -> bool:
        tier, cells = suggested(column)[role][0], self.sample(column)
        unsure = role == "product_title" and tier > Tier.WHOLE
        if unsure and (not contents.are_words(cells) or contents.are_resource_paths(cells)):
            return False
        if tier < Tier.VAGUE:
            return True
        # A seller's or an outer object's name counts only where nothing names the product better.
        others = (
            suggested(c).get(one)
            for c in filter(self.filled, self.columns)
            for one in PRODUCT_ROLES
        )
        if any(rank and rank[0] < Tier.VAGUE for rank in others):
            return False
        if parts_of(column) == ["outer", "id"]:  # with one value, it may be the request's
            return cells.nunique() > 1 or bool(self._paths())
        if column.startswith(OUTER):  # or is it the page's title?
            return not cells.str.contains(r"(?i)\breviews\b").all()
        # A company that differs from row to row is the author's.
        if len(cells) < contents.FEWEST_ROWS:
            return True
        return contents.repeat(as_text(self.chunk[column]), contents.ROWS_PER_ID)

    def _paths(self) -> list[str]:
        """Names that are ids, such as `places/p0`."""
        return [
            c for c in self.named("product_title") if contents.are_resource_paths(self.sample(c))
        ]

    def _is_average(self, column: str) -> bool:
        cells = as_text(self.chunk[column])
        return contents.follow(cells, self.products) or contents.are_runs_of_decimals(cells)

    def _refuse_ambiguous_text(self, texts: Sequence[str]) -> None:
        for other in texts[1:]:
            as_sure = suggested(other)["text"][0] == suggested(texts[0])["text"][0]
            if as_sure and not self.chunk[other].equals(self.chunk[texts[0]]):
                template = (
                    "{}: {!r} and {!r} could both hold the review. Name one or both, as in {}."
                )
                source = self.chunk.attrs["source"]
                raise InputError(template, source, texts[0], other, column_for("text", texts[0]))

    def _lists_products(self) -> bool:
        """One row for each product, with no author, and not both a date and a rating."""
        names = {fold(column) for column in self.chunk}
        numbered = self.has("product_id") or ("id" in names and not self.has("stars"))
        described = self.has("product_title", "category") or not names.isdisjoint({"name", "title"})
        signed = any("user_id" in suggested(column) for column in self.chunk)
        reviewed = signed or (self.has("date") and self.has("stars"))
        products = self.products[self.products != ""]
        listing = described and (numbered or not names.isdisjoint(_OF_A_CATALOGUE))
        return listing and products.is_unique and not reviewed
