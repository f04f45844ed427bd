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
from opinion.answers.themes.groups import VERSION, Groups, left_out
from opinion.answers.themes.question import ThemeQuery, inserted, theme_rows
from opinion.evidence.evidence import Evidence
from opinion.statistics import rising
from opinion.themes.members import ThemeStore
from opinion.themes.theme import EVERY_FAMILY

_SCANNED = ["theme", "series", "start", "end", "size", "before", "strength", "chance", "ongoing"]


@dataclass(frozen=True, eq=False)
class _Timeline:
    labels: pd.Index  # of the periods, in order
    reviews: pd.DataFrame  # each one's `period`, and the `series` that it is compared within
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
    placed = timeline.reviews.join(reviews[["date", "product"]])
    since = _since(question, placed)
    scanned = [
        found
        for audience, own in _audiences(placed, members, catalogue, themes)
        for found in _scans(audience, timeline.days, own, since)
    ]
    table = pd.concat(scanned) if scanned else pd.DataFrame(columns=_SCANNED, dtype=int)
    cells = rising.beyond_chance(table, ["theme", "series"])
    cells = cells[question.offset :][: question.top].reset_index(drop=True)

    inside = members.merge(cells[["theme", "series", "start", "end"]].reset_index(names="cell"))
    inside = inside[inside["period"].between(inside["start"], inside["end"])]
    rows = theme_rows(cells, inside, themes, evidence, question.quotes)
    types = {"before": float, "chance": float, "ongoing": bool}
    rows = inserted(rows, "stars", cells[list(types)].astype(types))
    when = {"since": timeline.labels[cells["start"]], "until": timeline.labels[cells["end"]]}
    rows = inserted(rows, "reviews", when)
    if groups is not None:
        if groups.column == VERSION:
            ids = catalogue.products.index[cells["series"]]
            rows = inserted(rows, "since", {"product_id": ids})
        value = groups.values[cells["start" if groups.in_order else "series"]]
        rows = groups.making_room(rows)
        rows = inserted(rows, "since", {groups.field(rows): value})
    nothing = Notice("nothing_rising", "No theme has grown by more than chance explains.")
    return Answer(rows, [*notices, nothing] if rows.empty else notices)


def _audiences(
    placed: pd.DataFrame, members: pd.DataFrame, catalogue: Catalogue, themes: ThemeStore
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Reviews and members that can be compared, each with its `family`.

    Only the reviews of its own languages and family could have had a theme.
    """
    listed = themes.listed
    for numbers, audience in themes.audiences(placed):
        families = listed.families[listed.all[numbers[0]].language]
        own_family = families.of(catalogue.numbered["category"])
        one_family = np.zeros_like(own_family)
        universal = np.array([listed.all[at].family == EVERY_FAMILY for at in numbers])
        spoken = members[members["review"].isin(audience.index)]
        for chosen, family in ((numbers[~universal], own_family), (numbers[universal], one_family)):
            own = spoken[spoken["theme"].isin(chosen)]
            yield (
                audience.assign(family=family[audience["product"]]),
                own.assign(family=family[own["product"]]),
            )


def _timeline(reviews: pd.DataFrame, groups: Groups | None) -> tuple[_Timeline, list[Notice]]:
    if groups is not None and groups.in_order:
        # One product's version 2 does not follow another's version 1.
        series = reviews["product"] if groups.column == VERSION else 0
        placed = groups.number.to_frame("period").assign(series=series)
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
        series=0 if groups is None else groups.number
    )
    notices = [*(groups.notices if groups else ()), *left_out(len(grouped) - len(day), "date")]
    return _Timeline(days.strftime("%Y-%m-%d"), placed, days), notices


def _since(question: ThemeQuery, placed: pd.DataFrame) -> pd.Timestamp | None:
    since = None if question.since is None else read_moment(question.since, "since")
    if since is not None and not (placed["date"] >= since).any():
        raise InputError("No review is dated from {} on.", Parameter("since", question.since))
    return since


def _scans(
    placed: pd.DataFrame,
    days: pd.DatetimeIndex | None,
    members: pd.DataFrame,
    since: pd.Timestamp | None,
) -> Iterator[pd.DataFrame]:
    """For each series, over the periods that it has. `end` comes back as the last period inside."""
    key = ["series", "family"]
    size = members.groupby([*key, "theme"])["theme"].transform("size")
    rows_of = placed.groupby(key).indices
    for (series, family), own in members[size >= rising.FEWEST_REVIEWS].groupby(key):
        reviews = placed.iloc[rows_of[series, family]]
        periods, sizes = np.unique(reviews["period"], return_counts=True)
        late = np.ones(len(periods), bool)
        if since is not None:  # a rise may start in a period whose middle review is late enough
            late = reviews.groupby("period")["date"].median() >= since
        if len(reviews) <= rising.FEWEST_BEFORE or not late.any():
            continue
        spikes = [rising.each(len(periods))] if days is None else rising.by_calendar(days[periods])
        windows = [*spikes, rising.to_the_present(sizes)]
        own = own.assign(period=periods.searchsorted(own["period"]))
        found = rising.scan(own, sizes, windows, int(late.argmax()))
        if len(found):
            start, end = periods[found["start"]], periods[found["end"] - 1]
            yield found.assign(series=series, start=start, end=end)
