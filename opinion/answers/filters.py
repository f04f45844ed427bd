"""The filters that all questions share: a category, a city, dates, and any column's value."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from more_itertools import always_iterable, map_reduce

from corpora.cells.dates import Moment, read_moment
from corpora.errors import InputError, check_query, unknown
from corpora.intents import INTENTS, Intent
from corpora.language import BUNDLED, as_written
from corpora.messages import Parameter, column_for
from opinion.answers.conditions import (
    ORDERS,
    Condition,
    as_numbers,
    holds_versions,
    in_order,
    malformed,
)
from opinion.answers.conditions import Where as Where
from opinion.answers.conditions import conditions as conditions
from opinion.answers.product_lookup import Catalogue
from opinion.answers.themes.asked import QUESTION, answers_to, is_question, questions_with
from opinion.needs import places
from opinion.storage.review_store import ReviewStore
from opinion.text.names import sanitise

OF_PRODUCTS = ("product_id", "title", "category")
OF_REVIEWS = ("stars", "language")
_FRACTION = re.compile(r"\d\.\d*[1-9]0*")  # "4.5", but not "4.0"
_PADDED = r"0\d"  # as codes start, such as the postcode 01234
# Marks between words only spell a name. These may mean something, as in "stars~", "!US" and "4+".
_OPERATOR_LIKE = re.compile(r"^[^\w(\[\"'“‘]|[^\w)\]\"'”’?.]$|[<=>≤≥≠~^*|]")


@dataclass(frozen=True, kw_only=True)
class Filters:
    """A review must pass all of them. Of several values that a column equals, one will do."""

    category: str | None = None
    city: str | None = None
    since: Moment | None = None
    until: Moment | None = None
    where: Where = field(default_factory=dict, hash=False)
    about: str | Sequence[str] = ()  # needs, of which one will do
    intent: Intent | None = None
    # The numbers of the reviews that pass those two, and are of the places that they name.
    # `Model.resolved` sets it.
    among: pd.Index | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.intent not in (None, *INTENTS):
            template = "{} is request, leaving or danger, not {!r}."
            raise InputError(template, Parameter("intent"), self.intent)


@dataclass(frozen=True, eq=False)
class Selection:
    products: pd.Index  # those of the category
    window: pd.DataFrame | None  # the reviews that pass the other filters, if there are any

    def reviews(self, stored: ReviewStore) -> pd.DataFrame:
        """Those that pass all the filters, by review number."""
        reviews = stored.ranked if self.window is None else self.window
        return reviews[reviews["product"].isin(self.products)]

    def in_window(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Those rows, each with a `review`, that are in the window."""
        return rows if self.window is None else rows[rows["review"].isin(self.window.index)]

    def passing(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Those rows, each with a `review` and a `product`, that pass all the filters."""
        return self.in_window(rows[rows["product"].isin(self.products)])


def select(filters: Filters, catalogue: Catalogue, stored: ReviewStore) -> Selection:
    products = catalogue.numbered.index[catalogue.in_category(filters.category)]
    by_column = map_reduce(conditions(filters.where), lambda one: _column_of(one, stored))
    passed = [_meeting(name, own, catalogue, stored) for name, own in by_column.items()]
    if filters.city is not None:
        passed.append(_in_city(filters.city, cities(catalogue, stored)))
    if filters.since is not None or filters.until is not None:
        passed.append(_between_dates(filters, stored.ranked["date"]))
    if filters.among is not None:
        passed.append(stored.ranked.index.isin(filters.among))
    if not passed:
        return Selection(products, None)
    if not (inside := np.logical_and.reduce(passed)).any():
        raise InputError("No review passes all of those filters. Leave one of them out.")
    return Selection(products, stored.ranked[inside])


def cities(catalogue: Catalogue, stored: ReviewStore) -> pd.Series:
    """Each review's, if the model has any."""
    city = places.cities(catalogue.products, stored)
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
    known = list(filter(None, city.unique()))
    wanted = "" if _OPERATOR_LIKE.search(check_query(name).strip()) else sanitise(name)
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
    named = [catalogue.number(name) for name in always_iterable(names)]
    if not named:
        return selection
    return replace(selection, products=selection.products.intersection(named))


def column_named(column: str, stored: ReviewStore, *others: str) -> str:
    columns = [*others, *stored.kept_columns, *OF_PRODUCTS, *OF_REVIEWS, QUESTION]
    named = _alike(check_query(column), columns) or questions_with(column, stored.kept_columns)
    # Only a kept column can have been a question, or the end of a sentence.
    is_sentence = column.rstrip().endswith(("?", "."))
    if not named or (is_sentence and named[0] not in stored.kept_columns):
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


def _column_of(condition: Condition, stored: ReviewStore) -> str:
    try:
        return column_named(condition.column, stored)
    except InputError:
        if _OPERATOR_LIKE.search(condition.column):  # the start of a sign that we lack, as in ~=
            raise malformed(condition) from None
        raise


def _meeting(
    name: str, asked: Sequence[Condition], catalogue: Catalogue, stored: ReviewStore
) -> pd.Series:
    """The reviews that meet all the conditions on one column."""
    if is_question(name, stored):
        return answers_to(asked, stored) != 0
    cells = cells_of(name, catalogue, stored)
    if (cells == "").all():
        raise InputError("This model's reviews have no {}. Leave {} out.", name, Parameter("where"))
    passed, alternatives = [], []
    for condition in (replace(one, column=name) for one in asked):
        own = cells
        code = condition.value.lower()
        if name == "language" and name not in stored.kept_columns and code in BUNDLED:
            condition = replace(condition, value=as_written(code).name)
        if name == "stars" and _FRACTION.fullmatch(condition.value):  # so it isn't of rounded stars
            own = stored.ranked[name].astype(float).round(4).astype("str").fillna("")
        values = pd.Series(own.unique(), dtype="str")
        if condition.value.startswith(tuple("<=>!")) and not _alike(condition.value, list(values)):
            raise malformed(condition)
        if condition.relation in ORDERS:
            passed.append(own.isin(in_order(condition, values)))
        elif condition.relation == "!=":
            passed.append((own != "") & ~_equal(condition, own, values))
        else:
            alternatives.append(_equal(condition, own, values))
    if alternatives:
        passed.append(np.logical_or.reduce(alternatives))
    return pd.Series(np.logical_and.reduce(passed), cells.index)


def _equal(condition: Condition, cells: pd.Series, values: pd.Series) -> pd.Series:
    """A value that no review has is taken for a typo, unless it is a number to leave out."""
    if condition.column == "city":
        return _in_city(condition.value, cells)
    number, numbers = condition.number, as_numbers(values)
    holds_codes = condition.column in OF_PRODUCTS or values.str.match(_PADDED).any()
    compares_as_text = holds_codes or holds_versions(condition.column, values)
    numeric = number is not None and numbers.notna().any() and not compares_as_text
    found = list(values[numbers == number]) if numeric else _alike(condition.value, list(values))
    if not found and not (numeric and condition.relation == "!="):
        raise unknown(f"review whose {condition.column} is", condition.value, filter(None, values))
    return cells.isin(found)


def _folded(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _alike(name: str, known: Sequence[str]) -> list[str]:
    """Those that differ from a name in case and accents at most or, failing that, in spacing."""
    same = [one for one in known if _folded(one) == _folded(name.strip())]
    if same or _OPERATOR_LIKE.search(name.strip()):
        return same
    return [one for one in known if sanitise(one) == sanitise(name) != ""]
