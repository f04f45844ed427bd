"""A question for the brief, and its answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import get_args

import pandas as pd

from corpora.cells.dates import read_moment
from corpora.errors import InputError
from corpora.messages import Caution, Notice, Parameter
from opinion.answers.answer import Answer
from opinion.answers.brief import changes, periods, priorities
from opinion.answers.brief.lines import as_rows
from opinion.answers.brief.periods import PeriodName
from opinion.answers.brief.spans import Span, Spans
from opinion.answers.filters import Filters, Selection
from opinion.answers.product_lookup import Catalogue
from opinion.answers.review_lookup import ReviewQuery
from opinion.answers.themes.ratings import Ratings
from opinion.evidence.evidence import Evidence
from opinion.themes.members import ThemeStore

FEW = 30  # reviews in a period, among which hardly any change could be told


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
    selection: Selection,
    catalogue: Catalogue,
    evidence: Evidence,
    themes: ThemeStore,
    ratings: Ratings,
    list_reviews: Callable[[ReviewQuery], Answer] | None,
) -> Answer:
    """`list_reviews` finds the reports of harm, in a model that knows them."""
    evidence.require_clauses()
    stored, measure = themes.reviews, ratings.measure
    if (reviews := selection.reviews(stored)).empty:
        raise InputError("No review of those products passes the filters.")
    silent = ratings.silent_among(question, selection)
    whole = Span("all the reviews", reviews, silent, themes)
    until = None if question.until is None else read_moment(question.until, "until", end=True)
    period = periods.latest_whole(question.period, stored.ranked["date"], until)
    if (
        period is not None and periods.within(reviews, period).empty
    ):  # a product that has gone quiet
        period = periods.latest_whole(question.period, reviews["date"], until)
    now, before = (whole, None) if period is None else (_of(whole, period), _of(whole, period - 1))
    if now.reviews.empty:
        period, now = None, whole
    before = before if period is not None and before and len(before.reviews) else None

    category = catalogue.numbered["category"]
    spans = Spans(whole, now, before, measure, themes.listed, evidence, category)
    lines = list(changes.measures(spans))
    moved = any(one.changed and one.name == measure.name for one in lines)
    lines += changes.explanations(spans) if moved else ()
    lines += changes.new_and_stopped(spans, told={one.theme_id for one in lines})
    lines += () if any(one.theme_id for one in lines) else changes.unchanged(spans)
    lines += priorities.fixes(spans)
    lines += priorities.standing_out(spans, catalogue)
    if list_reviews is not None:
        harm = ReviewQuery(top=priorities.DANGERS, intent="danger", among=now.reviews.index)
        lines += priorities.dangers(list_reviews(harm))
    return Answer(as_rows(lines), _notices(question, spans, period))


def _of(whole: Span, period: pd.Period) -> Span:
    reviews, silent = (periods.within(one, period) for one in (whole.reviews, whole.silent))
    return Span(periods.spelled(period), reviews, silent, whole.themes)


def _notices(question: BriefQuery, spans: Spans, period: pd.Period | None) -> list[Notice]:
    """The first is the brief's title."""
    names = [question.products] if isinstance(question.products, str) else question.products
    subject = ", ".join(filter(None, [*names, question.category, question.city]))
    against = f", against {spans.before.name}" if spans.before else ""
    since, until = (
        (None, None)
        if period is None
        else (f"{one:%Y-%m-%d}" for one in (period.start_time, period.end_time))
    )
    template = "Brief{} for {period}{}"
    title = Notice(
        "brief",
        template,
        f" on {subject}" * bool(subject),
        against,
        period=spans.now.name,
        before=spans.before.name if spans.before else None,
        since=since,
        until=until,
    )
    thin = period is not None and len(spans.now.reviews) < FEW and question.period != "year"
    template = "So few reviews can show little. Try a longer {}."
    notices = [title, *[Caution("few_reviews", template, Parameter("period"))] * thin]
    if period is not None and (later := int((spans.whole.reviews["date"] > period.end_time).sum())):
        template = "Later reviews, whose {} is not over yet: {reviews:,}."
        notices.append(Notice("later_reviews", template, question.period, reviews=later))
    return notices
