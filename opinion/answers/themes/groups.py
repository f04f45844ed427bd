"""Reviews in groups: by month, by version, or by any column's values."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from corpora.errors import InputError
from corpora.messages import Caution, Message, Notice, Parameter, column_for
from opinion.answers.conditions import natural_key
from opinion.answers.filters import cells_of, column_named
from opinion.answers.product_lookup import Catalogue
from opinion.answers.themes import asked
from opinion.storage.review_store import ReviewStore

MONTH = "month"
VERSION = "version"


@dataclass(frozen=True, eq=False)
class Groups:
    column: str
    values: pd.Index  # in their natural order
    number: pd.Series  # by review, for those that have a value
    notices: list[Notice]
    weights: pd.Series | None = None  # if a row of `number` stands for several reviews

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.number, self.weights, len(self.values)).astype(int)

    @property
    def in_order(self) -> bool:
        """Whether one group follows another in time."""
        return self.column in (MONTH, VERSION)

    def making_room(self, rows: pd.DataFrame) -> pd.DataFrame:
        """In groups by language, rows lose their theme's `language`. Its `scope` still has it."""
        return rows.drop(columns=self.column) if self.column == "language" else rows

    def field(self, rows: pd.DataFrame) -> str:
        """The name of their column in an answer."""
        return f"by_{self.column}" if self.column in rows else self.column


def group(by: str, reviews: pd.DataFrame, catalogue: Catalogue, stored: ReviewStore) -> Groups:
    column = column_named(by, stored, MONTH, VERSION)
    if column == MONTH:
        dates = reviews["date"].dropna()
        cells = pd.Series(dates.to_numpy().astype("datetime64[M]").astype(str), dates.index)
    elif column == VERSION and column not in stored.kept_columns:
        cells = pd.Series(dtype="str")
    elif asked.is_question(column, stored):  # a review is in the group of each that it answers
        cells = asked.all_answers(stored).set_index("review")["question"]
        cells = cells[cells.index.isin(reviews.index)]
    else:
        cells = cells_of(column, catalogue, stored).loc[reviews.index]
        cells = cells[cells != ""]
    if cells.empty:
        raise _lacking(by, column)
    values = pd.Index(sorted(cells.unique(), key=natural_key), dtype="str")
    number = pd.Series(values.get_indexer(cells), cells.index)
    notices = left_out(len(reviews) - cells.index.nunique(), _role(column))
    return Groups(column, values, number, notices)


def by_month(
    by: str, reviews: pd.DataFrame, *tables: pd.DataFrame
) -> tuple[Groups, list[pd.DataFrame]]:
    """The groups of the reviews' totals, and the tables' dated rows with their `group`."""
    dated = reviews.dropna(subset="month")
    if dated.empty:
        raise _lacking(by, MONTH)
    number, months = pd.factorize(dated["month"], sort=True)
    notices = left_out(int(reviews["reviews"].sum() - dated["reviews"].sum()), "date")
    groups = Groups(MONTH, months.strftime("%Y-%m"), pd.Series(number), notices, dated["reviews"])
    in_months = (table.dropna(subset="month") for table in tables)
    return groups, [table.assign(group=months.get_indexer(table["month"])) for table in in_months]


def _role(column: str) -> str:
    return "date" if column == MONTH else column


def _lacking(by: str, column: str) -> InputError:
    role = _role(column)
    advice = Message(" Train with {}.", column_for(role)) if column in (MONTH, VERSION) else ""
    template = "These reviews have no {}, which {} needs.{}"
    return InputError(template, role, Parameter("by", by), advice)


def left_out(reviews: int, lacking: str) -> list[Notice]:
    template = "Left out: {reviews:,} reviews without a {column}."
    return [Caution("left_out", template, reviews=reviews, column=lacking)] if reviews > 0 else []
