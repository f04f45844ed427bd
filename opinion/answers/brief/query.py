"""A question for the brief, and its answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import get_args

import pandas as pd
from more_itertools import always_iterable

from corpora.cells.dates import read_moment
from corpora.errors import InputError
from corpora.messages import Caution, Notice, Parameter
from opinion.answers.answer import Answer
from opinion.answers.brief import changes, periods, priorities
from opinion.answers.brief.lines import Line, as_rows
from opinion.answers.brief.periods import PeriodName
from opinion.answers.brief.spans import ReviewSet, Spans
from opinion.answers.filters import Filters, of_products, select
from opinion.answers.product_lookup import Catalogue
from opinion.answers.review_lookup import ReviewQuery
from opinion.answers.themes.ratings import Ratings
from opinion.evidence.evidence import Evidence
from opinion.themes.members import ThemeStore

FEW_REVIEWS = 30  # reviews in a period, among which hardly any change could be told


@dataclass(frozen=True)
class BriefQuery(Filters):
    """What changed in the latest whole period, and what should be fixed first?"""

    products: str | Sequence[str] = ()
    period: PeriodName = "month"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.period not in get_args(PeriodName):
            template = "{} is week, month, quarter or year, not {!r}."
            raise InputError(template, Parameter("period"), self.period)


def answer(
    question: BriefQuery,
    catalogue: Catalogue,
    evidence: Evidence,
    themes: ThemeStore,
    ratings: Ratings,
    list_reviews: Callable[[ReviewQuery], Answer] | None,
) -> Answer:
    """`list_reviews` finds the reports of harm, in a model that knows them."""
    stored = themes.reviews
    selection = of_products(question.products, select(question, catalogue, stored), catalogue)
    evidence.require_clauses()
    if (reviews := selection.reviews(stored)).empty:
        raise InputError("No review of those products passes the filters.")
    whole = ReviewSet("all the reviews", reviews, ratings.silent_among(question, selection), themes)
    period = _latest_period(question, reviews, stored.ranked["date"])
    now, before = whole, None
    if period is not None:
        now, earlier = _of(whole, period), _of(whole, period - 1)
        before = None if earlier.reviews.empty else earlier

    category = catalogue.numbered["category"]
    spans = Spans(whole, now, before, ratings.measure, themes.listed, evidence, category)
    lines = _changes(spans)
    lines += priorities.fixes(spans)
    lines += priorities.standing_out(spans, catalogue)
    if list_reviews is not None:
        harm = ReviewQuery(top=priorities.MOST_DANGERS, intent="danger", among=now.reviews.index)
        lines += priorities.dangers(list_reviews(harm))
    return Answer(as_rows(lines), _notices(question, spans, period))


def _latest_period(
    question: BriefQuery, reviews: pd.DataFrame, all_dates: pd.Series
) -> pd.Period | None:
    """The model's latest or, for reviews that have gone quiet by then, their own, if any."""
    until = None if question.until is None else read_moment(question.until, "until", end=True)
    for dates in (all_dates, reviews["date"]):
        period = periods.latest_whole(question.period, dates, until)
        if period is None or len(periods.within(reviews, period)):
            return period
    return None


def _changes(spans: Spans) -> list[Line]:
    lines = list(changes.measures(spans))
    if any(one.changed and one.name == spans.measure.name for one in lines):
        lines += changes.explanations(spans)
    lines += changes.new_and_stopped(spans, told={one.theme_id for one in lines})
    if not any(one.theme_id for one in lines):
        lines += changes.unchanged(spans)
    return lines


def _of(whole: ReviewSet, period: pd.Period) -> ReviewSet:
    reviews, silent = (periods.within(one, period) for one in (whole.reviews, whole.silent))
    return ReviewSet(periods.spelled(period), reviews, silent, whole.themes)


def _notices(question: BriefQuery, spans: Spans, period: pd.Period | None) -> list[Notice]:
    """The first is the brief's title."""
    notices = [_title(question, spans, period)]
    if period is None:
        return notices
    if len(spans.now.reviews) < FEW_REVIEWS and question.period != "year":
        template = "So few reviews can show little. Try a longer {}."
        notices.append(Caution("few_reviews", template, Parameter("period")))
    if later := int((spans.whole.reviews["date"] > period.end_time).sum()):
        template = "Later reviews, whose {} is not over yet: {reviews:,}."
        notices.append(Notice("later_reviews", template, question.period, reviews=later))
    return notices


def _title(question: BriefQuery, spans: Spans, period: pd.Period | None) -> Notice:
    names = [*always_iterable(question.products), question.category, question.city]
    subject = ", ".join(filter(None, names))
    return Notice(
        "brief",
        "Brief{} for {period}{}",
        f" on {subject}" if subject else "",
        f", against {spans.before.name}" if spans.before else "",
        period=spans.now.name,
        before=spans.before.name if spans.before else None,
        since=None if period is None else f"{period.start_time:%Y-%m-%d}",
        until=None if period is None else f"{period.end_time:%Y-%m-%d}",
    )
