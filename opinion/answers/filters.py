"""The filters that all questions share: a category, a city, dates, and any column's value."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from corpora.cells.dates import Moment, read_moment
from corpora.errors import InputError, check_query, unknown
from corpora.language import BUNDLED, as_written
from corpora.messages import Parameter, column_for
from opinion.answers.product_lookup import Catalogue
from opinion.storage.review_store import ReviewStore
from opinion.text.names import sanitise

Value: TypeAlias = str | int | float
Where: TypeAlias = Mapping[str, Value | Sequence[Value]]

OF_PRODUCTS = ("product_id", "title", "category")
OF_REVIEWS = ("stars", "language")


@dataclass(frozen=True, kw_only=True)
class Filters:
    """A review must pass all of them. Of several values for one column, it needs only one."""

    category: str | None = None
    city: str | None = None
    since: Moment | None = None
    until: Moment | None = None
    where: Where = field(default_factory=dict, hash=False)


@dataclass(frozen=True, eq=False)
class Selection:
    products: pd.Index  # those of the category
    window: pd.DataFrame | None  # the reviews that pass the other filters, if there are any

    def reviews(self, stored: ReviewStore) -> pd.DataFrame:
        """Those that pass all the filters, by review number."""
        reviews = stored.ranked if self.window is None else self.window
        return reviews[reviews["product"].isin(self.products)]

    def in_window(self, said: pd.DataFrame) -> pd.DataFrame:
        """Those rows, each with a `review`, that are in the window."""
        return said if self.window is None else said[said["review"].isin(self.window.index)]

    def passing(self, said: pd.DataFrame) -> pd.DataFrame:
        """Those rows, each with a `review` and a `product`, that pass all the filters."""
        return self.in_window(said[said["product"].isin(self.products)])


def conditions(entries: Sequence[str] | None) -> dict[str, list[str]]:
    """`where`, from entries such as "stars=1"."""
    chosen: dict[str, list[str]] = {}
    for entry in entries or ():
        column, equals, value = entry.partition("=")
        if not equals:
            template = "{} takes COLUMN=VALUE, such as stars=1, not {!r}."
            raise InputError(template, Parameter("where"), entry)
        chosen.setdefault(column.strip().casefold(), []).append(value)
    return chosen


def select(filters: Filters, catalogue: Catalogue, stored: ReviewStore) -> Selection:
    products = catalogue.numbered.index[catalogue.in_category(filters.category)]
    passed = [_with_value(name, given, catalogue, stored) for name, given in filters.where.items()]
    if filters.city is not None:
        passed.append(_in_city(filters.city, cities(catalogue, stored)))
    if filters.since is not None or filters.until is not None:
        passed.append(_between_dates(filters, stored.ranked["date"]))
    if not passed:
        return Selection(products, None)
    if not (inside := np.logical_and.reduce(passed)).any():
        raise InputError("No review passes all of those filters. Leave one of them out.")
    return Selection(products, stored.ranked[inside])


def cities(catalogue: Catalogue, stored: ReviewStore) -> pd.Series:
    """Each review's own city, or else its product's."""
    own, usual = stored.kept("city"), catalogue.products["city"].to_numpy()
    city = own.mask(own == "", usual[stored.ranked["product"]])
    if (city == "").all():
        raise InputError("This model's reviews name no city. Train with {}.", column_for("city"))
    return city


def _between_dates(filters: Filters, dates: pd.Series) -> pd.Series:
    if dates.isna().all():
        template = "This model's reviews have no dates. Leave {} and {} out."
        raise InputError(template, Parameter("since"), Parameter("until"))
    since = dates.min() if filters.since is None else read_moment(filters.since, "since")
    until = dates.max() if filters.until is None else read_moment(filters.until, "until", end=True)
    if not (inside := dates.between(since, until)).any():
        raise InputError(
            f"No review falls between those dates. They run from {dates.min():%Y-%m-%d} "
            f"to {dates.max():%Y-%m-%d}."
        )
    return inside


def _in_city(name: str, city: pd.Series) -> pd.Series:
    """A city is also found by the start of its name, as "Paris" in "Paris, France"."""
    known, wanted = list(filter(None, city.unique())), sanitise(check_query(name))
    opening = [one for one in known if wanted and sanitise(one).startswith(f"{wanted} ")]
    if not (found := _alike(name, known) or opening):
        raise unknown("city", name, known)
    if len({*map(sanitise, found)}) > 1:
        raise InputError("{!r} could be any of: {}. Give more of the name.", name, sorted(found))
    return city.isin(found)


def of_products(
    names: str | Sequence[str], selection: Selection, catalogue: Catalogue
) -> Selection:
    """Narrowed to these ids or titles, if there are any."""
    named = [*map(catalogue.number, [names] if isinstance(names, str) else names)]
    return (
        replace(selection, products=selection.products.intersection(named)) if named else selection
    )


def column_named(column: str, stored: ReviewStore, *others: str) -> str:
    columns = [*others, *stored.kept_columns, *OF_PRODUCTS, *OF_REVIEWS]
    if not (named := _alike(check_query(column), columns)):
        raise unknown("column", column, dict.fromkeys(columns))
    return named[0]


def cells_of(name: str, catalogue: Catalogue, stored: ReviewStore) -> pd.Series:
    """A column as text, by review number."""
    if name == "city":
        return cities(catalogue, stored)
    if name in stored.kept_columns:
        return stored.kept(name)
    if name in OF_PRODUCTS:
        return catalogue.numbered[name].take(stored.ranked["product"]).set_axis(stored.ranked.index)
    if name == "stars":  # a rating of 4.6 has five stars
        return np.floor(stored.ranked[name] + 0.5).astype("Int64").astype("str").fillna("")
    return stored.scores([name])[name]


def _with_value(
    column: str, given: Value | Sequence[Value], catalogue: Catalogue, stored: ReviewStore
) -> pd.Series:
    name = column_named(column, stored)
    values = [str(one).strip() for one in np.atleast_1d(np.array(given, object))]
    if not values:
        raise InputError("{} has no value for {!r}.", Parameter("where"), column)
    cells = cells_of(name, catalogue, stored)
    if name == "city":
        return pd.concat([_in_city(one, cells) for one in values], axis=1).any(axis=1)
    if name == "stars":
        values = [value.removesuffix(".0") for value in values]
    if name == "language" and name not in stored.kept_columns:
        values = [as_written(v.lower()).name if v.lower() in BUNDLED else v for v in values]
    if (cells == "").all():
        raise InputError("This model's reviews have no {}. Leave {} out.", name, Parameter("where"))
    known, found = cells.unique().tolist(), []
    for value in values:
        if not (spellings := _alike(check_query(value), known)):
            raise unknown(f"review whose {name} is", value, filter(None, known))
        found += spellings
    return cells.isin(found)


def _folded(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _alike(name: str, known: Sequence[str]) -> list[str]:
    """Those that differ from a name in case and accents at most or, failing that, in marks."""
    same = [one for one in known if _folded(one) == _folded(name.strip())]
    return same or [one for one in known if sanitise(one) == sanitise(name) != ""]
