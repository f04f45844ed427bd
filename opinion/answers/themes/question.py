"""A question about themes, and the rows that all its answers share."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

import pandas as pd

from corpora.errors import InputError, check_top
from corpora.messages import Parameter
from opinion.answers.answer import Side, check_side
from opinion.answers.filters import Filters
from opinion.answers.themes.totals import CANDIDATES, are_best, with_stars
from opinion.evidence import quotes
from opinion.evidence.evidence import Evidence
from opinion.text.names import sanitise
from opinion.themes.members import ThemeStore

Order = Literal["reviews", "impact"]

QUOTES = 3  # for each theme; one could be a misreading, and more are not read


class Quote(NamedTuple):
    text: str
    review_id: str
    review: int  # its number


@dataclass(frozen=True)
class ThemeQuery(Filters):
    """What do these reviews complain about, or praise? With `rising`, which of that has grown?

    With `rising`, `since` leaves nothing out: it says from when on to look for a rise.
    """

    products: str | Sequence[str] = ()
    side: Side = "complaint"
    rising: bool = False
    by: str | None = None  # "month", or a column
    sort: Order = "reviews"
    top: int | None = None
    offset: int = 0  # themes to pass over, for a later page
    quotes: int = QUOTES  # for each
    tree: bool = False  # with a row for each aspect, above its themes

    def __post_init__(self) -> None:
        super().__post_init__()
        check_side(self.side or "")  # here, None is no side either
        if self.top is not None:
            check_top(self.top)
        if self.sort not in get_args(Order):
            raise InputError("{} is reviews or impact, not {!r}.", Parameter("sort"), self.sort)
        if self.rising and self.sort != "reviews":
            template = "{} lists ongoing rises first. Leave {} out."
            raise InputError(template, Parameter("rising"), Parameter("sort"))
        if self.tree and (self.rising or self.by is not None):
            raise InputError(
                "{} goes with neither {} nor {}.", *map(Parameter, ("tree", "rising", "by"))
            )


def theme_rows(
    cells: pd.DataFrame,
    members: pd.DataFrame,
    themes: ThemeStore,
    evidence: Evidence,
    most: int = QUOTES,
) -> pd.DataFrame:
    """A row for each cell, which has a `theme` and a `size`. Each member names its `cell`."""
    members = with_stars(members[members["cell"].isin(cells.index)], evidence.reviews.ranked)
    return rows_of_totals(cells, members, members, themes, evidence, most)


def rows_of_totals(
    cells: pd.DataFrame,
    totals: pd.DataFrame,
    quotable: pd.DataFrame,
    themes: ThemeStore,
    evidence: Evidence,
    most: int,
) -> pd.DataFrame:
    """As `theme_rows`, from totals and the members that could be quoted. Both name their `cell`."""
    sums = totals.groupby("cell")[["reviews", "rated", "stars"]].sum().reindex(cells.index)
    reviews = sums["reviews"].fillna(0).astype(int)
    rows = themes.listed.shown.loc[cells["theme"]].set_axis(cells.index)
    quotable = quotable[quotable["cell"].isin(cells.index)].reset_index(drop=True)
    by_cell = quoted(quotable, evidence, most)
    chosen = [by_cell[cell] for cell in cells.index]
    return rows[["theme_id", "name", "aspect", "side"]].assign(
        reviews=reviews,
        share=reviews / cells["size"],
        stars=sums["stars"] / sums["rated"],
        words=rows["words"],
        scope=rows["scope"],
        language=rows["language"],
        quotes=pd.Series([[one.text for one in own] for own in chosen], rows.index, object),
        review_ids=pd.Series(
            [[one.review_id for one in own] for own in chosen], rows.index, object
        ),
    )


def inserted(rows: pd.DataFrame, before: str, columns: Mapping[str, Any]) -> pd.DataFrame:
    """With more columns, `before` the one of that name."""
    at = rows.columns.get_loc(before)
    return pd.concat([rows.iloc[:, :at].assign(**columns), rows.iloc[:, at:]], axis=1)


def quoted(members: pd.DataFrame, evidence: Evidence, most: int) -> dict[int, list[Quote]]:
    """By cell, its best quotes. No two of a cell say just the same."""
    found: dict[int, list[Quote]] = defaultdict(list)
    if not most:
        return found
    ordered = members.sort_values("merit", ascending=False, kind="stable")
    best = ordered[are_best(ordered, ["cell"], CANDIDATES * most)]
    best = best.join(evidence.passages(best, best["mixed"].to_numpy()))
    best = best.assign(
        merit=best["merit"] * best["quote"].map(quotes.form).astype(float),
        plain=best["quote"].map(sanitise),
    )
    best = best.sort_values("merit", ascending=False, kind="stable")
    best = best.drop_duplicates(["cell", "plain"])
    for one in best.groupby("cell").head(most).itertuples():
        found[one.cell].append(Quote(one.quote, one.review_id, one.review))
    return found
