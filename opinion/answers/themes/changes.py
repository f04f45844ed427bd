"""The themes that grew: over time, from version to version, or within each value of a column."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from corpora.cells.dates import read_moment
from corpora.errors import InputError
from corpora.messages import Notice, Parameter, column_for
from opinion.answers.answer import Answer
from opinion.answers.product_lookup import Catalogue
from opinion.answers.themes.groups import MONTH, VERSION, Groups, left_out
from opinion.answers.themes.question import ThemeQuery, theme_rows
from opinion.reasons.evidence import Evidence
from opinion.themes import rising
from opinion.themes.members import ThemeStore


@dataclass(frozen=True, eq=False)
class _Timeline:
    labels: pd.Index  # of the periods, in order
    reviews: pd.DataFrame  # each one's `period`, and the `strand` that it is compared within
    days: pd.DatetimeIndex | None  # the periods, if they are days


def answer(
    question: ThemeQuery,
    reviews: pd.DataFrame,
    members: pd.DataFrame,
    groups: Groups | None,
    catalogue: Catalogue,
    evidence: Evidence,
    themes: ThemeStore,
) -> Answer:
    timeline, notices = _timeline(reviews, groups)
    members = members.join(timeline.reviews, on="review", how="inner")
    scanned = list(_scans(timeline, members, _first(question, timeline, reviews)))
    if not scanned:
        columns = ["theme", "strand", "start", "end", "size", "before", "strength", "chance"]
        scanned = [pd.DataFrame(columns=columns, dtype=int)]
    cells = rising.beyond_chance(pd.concat(scanned), ["theme", "strand"])
    cells = cells[: question.top].reset_index(drop=True)

    inside = members.merge(cells[["theme", "strand", "start", "end"]].reset_index(names="cell"))
    inside = inside[inside["period"].between(inside["start"], inside["end"])]
    rows = theme_rows(cells, inside, themes, evidence)
    added = {"since": timeline.labels[cells["start"]], "until": timeline.labels[cells["end"]]}
    if groups is not None:
        in_order = groups.column in (MONTH, VERSION)
        added = {
            groups.field(rows): groups.values[cells["start" if in_order else "strand"]]
        } | added
        if groups.column == VERSION:
            added = {"product_id": catalogue.products.index[cells["strand"]]} | added
    at = rows.columns.get_loc("reviews")
    rows = pd.concat([rows.iloc[:, :at].assign(**added), rows.iloc[:, at:]], axis=1)
    rows.insert(rows.columns.get_loc("stars"), "before", cells["before"].astype(float))
    rows.insert(rows.columns.get_loc("stars"), "chance", cells["chance"].astype(float))
    nothing = Notice("nothing_rising", "No theme has grown by more than chance explains.")
    return Answer(rows, [*notices, *[nothing] * rows.empty])


def _timeline(reviews: pd.DataFrame, groups: Groups | None) -> tuple[_Timeline, list[Notice]]:
    if groups is not None and groups.column in (MONTH, VERSION):
        # One product's version 2 does not follow another's version 1.
        strand = reviews["product"] if groups.column == VERSION else 0
        placed = groups.number.to_frame("period").assign(strand=strand)
        return _Timeline(groups.values, placed, None), groups.notices
    grouped = reviews if groups is None else reviews.loc[groups.number.index]
    day = grouped["date"].dropna().dt.normalize()
    period, days = pd.factorize(day, sort=True)
    if len(days) < 2:
        template = "{} needs reviews from several days. Train with {}, or use {}."
        raise InputError(
            template, Parameter("rising"), column_for("date"), Parameter("by", VERSION)
        )
    placed = pd.DataFrame({"period": period}, day.index).assign(
        strand=0 if groups is None else groups.number
    )
    notices = [*(groups.notices if groups else ()), *left_out(len(grouped) - len(day), "date")]
    return _Timeline(days.strftime("%Y-%m-%d"), placed, days), notices


def _first(question: ThemeQuery, timeline: _Timeline, reviews: pd.DataFrame) -> int:
    """The first period that a rise may start in: that in which the middle review is late enough."""
    if question.since is None:
        return 0
    dates = reviews["date"].loc[timeline.reviews.index]
    middle = dates.groupby(timeline.reviews["period"]).median()
    late = middle.index[middle >= read_moment(question.since, "since")]
    if late.empty:
        raise InputError("No review is dated from {} on.", Parameter("since", question.since))
    return int(late[0])


def _scans(timeline: _Timeline, members: pd.DataFrame, first: int) -> Iterator[pd.DataFrame]:
    """For each strand, over the periods that it has. `end` comes back as the last period inside."""
    by_strand = members.groupby("strand").indices
    for strand, period in timeline.reviews.groupby("strand")["period"]:
        if len(period) <= rising.FEWEST_BEFORE or strand not in by_strand:
            continue
        own, sizes = np.unique(period, return_counts=True)
        spikes = (
            [rising.each(len(own))]
            if timeline.days is None
            else rising.by_calendar(timeline.days[own])
        )
        said = members.iloc[by_strand[strand]]
        said = said.assign(period=own.searchsorted(said["period"]))
        found = rising.scan(
            said, sizes, [*spikes, rising.to_the_present(sizes)], int(own.searchsorted(first))
        )
        if len(found):
            yield found.assign(strand=strand, start=own[found["start"]], end=own[found["end"] - 1])
