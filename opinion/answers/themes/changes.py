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
    placed = timeline.reviews.join(reviews[["date", "product"]])
    since, scanned = _since(question, placed), list[pd.DataFrame]()
    # Only the reviews of its own languages and family could have had a theme.
    for numbers, audience in themes.audiences(placed):
        families = themes.listed.families[themes.listed.all[numbers[0]].language]
        family = families.of(catalogue.numbered["category"])
        everywhere = np.array([themes.listed.all[at].family == EVERY_FAMILY for at in numbers])
        spoken = members[members["review"].isin(audience.index)]
        for chosen, of_product in (
            (numbers[~everywhere], family),
            (numbers[everywhere], 0 * family),
        ):
            own, compared = (
                table.assign(family=of_product[table["product"]])
                for table in (spoken[spoken["theme"].isin(chosen)], audience)
            )
            scanned += _scans(compared, timeline.days, own, since)
    if not scanned:
        columns = ["theme", "strand", "start", "end", "size", "before", "strength", "chance"]
        columns.append("ongoing")
        scanned = [pd.DataFrame(columns=columns, dtype=int)]
    cells = rising.beyond_chance(pd.concat(scanned), ["theme", "strand"])
    cells = cells[question.offset :][: question.top].reset_index(drop=True)

    inside = members.merge(cells[["theme", "strand", "start", "end"]].reset_index(names="cell"))
    inside = inside[inside["period"].between(inside["start"], inside["end"])]
    rows = theme_rows(cells, inside, themes, evidence, question.quotes)
    after = {"before": cells["before"].astype(float), "chance": cells["chance"].astype(float)}
    after["ongoing"] = cells["ongoing"].astype(bool)
    when = {"since": timeline.labels[cells["start"]], "until": timeline.labels[cells["end"]]}
    rows = inserted(inserted(rows, "stars", after), "reviews", when)
    if groups is not None:
        if groups.column == VERSION:
            rows = inserted(
                rows, "since", {"product_id": catalogue.products.index[cells["strand"]]}
            )
        value = groups.values[cells["start" if groups.in_order else "strand"]]
        rows = groups.making_room(rows)
        rows = inserted(rows, "since", {groups.field(rows): value})
    nothing = Notice("nothing_rising", "No theme has grown by more than chance explains.")
    return Answer(rows, [*notices, *[nothing] * rows.empty])


def _timeline(reviews: pd.DataFrame, groups: Groups | None) -> tuple[_Timeline, list[Notice]]:
    if groups is not None and groups.in_order:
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
    """For each strand, over the periods that it has. `end` comes back as the last period inside."""
    key = ["strand", "family"]
    members = members[
        members.groupby([*key, "theme"])["theme"].transform("size") >= rising.FEWEST_REVIEWS
    ]
    by_strand = placed.groupby(key).indices
    for (strand, family), said in members.groupby(key):
        reviews = placed.iloc[by_strand[strand, family]]
        own, sizes = np.unique(reviews["period"], return_counts=True)
        # A rise may start in the first period whose middle review is late enough.
        late = (
            np.ones(len(own), bool)
            if since is None
            else reviews.groupby("period")["date"].median() >= since
        )
        if len(reviews) <= rising.FEWEST_BEFORE or not late.any():
            continue
        spikes = [rising.each(len(own))] if days is None else rising.by_calendar(days[own])
        said = said.assign(period=own.searchsorted(said["period"]))
        found = rising.scan(
            said, sizes, [*spikes, rising.to_the_present(sizes)], int(late.argmax())
        )
        if len(found):
            yield found.assign(strand=strand, start=own[found["start"]], end=own[found["end"] - 1])
