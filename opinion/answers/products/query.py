"""A question about products, and its ranked answer with the reasons."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from corpora.errors import InputError, check_query, check_top
from corpora.messages import Caution, Command, Notice, Parameter
from opinion.answers import coverage
from opinion.answers.answer import Answer
from opinion.answers.filters import Filters, select
from opinion.answers.product_lookup import Catalogue
from opinion.answers.products.need_ranking import NeedRanking
from opinion.answers.products.product_reasons import Reasons
from opinion.answers.ranking import FEWEST_REVIEWS, RECENT, Ranking, best_first
from opinion.answers.understanding import Understanding, is_asked, not_mentioned, understand
from opinion.arrays import Array
from opinion.evidence.evidence import Evidence
from opinion.needs.search import NeedSearch
from opinion.needs.segmentation import Need

_FIRST_COLUMNS = ["rank", "product_id", "title", "category", "score", "low", "high", "reviews"]


@dataclass(frozen=True)
class ProductQuery(Filters):
    """Which products are best, or worst?"""

    words: str = ""
    needs: str | Sequence[str] = ()
    top: int = 10
    worst: bool = False
    recent: int = RECENT
    min_reviews: int = FEWEST_REVIEWS
    products: Sequence[str] = ()  # only these are listed, with the scores that they have among all
    offset: int = 0  # rows to pass over, for a later page
    quoted: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        check_top(self.top)
        check_query(self.words)
        if self.recent < 1:
            raise InputError("{} is 1 or more, not {}.", Parameter("recent"), self.recent)


def answer(
    question: ProductQuery,
    catalogue: Catalogue,
    ranking: Ranking,
    evidence: Evidence,
    search: NeedSearch,
    by_needs: NeedRanking,
    reasons: Reasons,
) -> Answer:
    selection = select(question, catalogue, evidence.reviews)
    every = ranking.within(selection.window, question.recent)
    table = every[every.index.isin(selection.products)]
    fits = _fitting(question, catalogue, evidence)
    candidates, notices = _candidates(question, table, fits)

    asked = None
    if is_asked(question.needs) and len(candidates):
        asked = understand(question.needs, search, selection)
        needs, notices = _discussed(asked, search)
        table = by_needs.scored(every, needs, selection).loc[table.index]
        reviews = asked.all_tallies.groupby("product")["review"].nunique()
        table = table.assign(mentions=reviews.reindex(table.index, fill_value=0))
        if question.worst:  # to be called bad at a need takes a review that mentions it
            table["ranked"] = table["mentions"] > 0
        if not table["ranked"][candidates].any():
            raise _nobody_mentions(needs)
    if evidence.reviews.unreadable:
        counts = coverage.by_product(selection, evidence.reviews)
        counts = counts[fits[counts.index]]
        lost, ids = counts["unreadable"], catalogue.products.index
        notices += coverage.unread_of(int(lost.sum()), int(counts["reviews"].sum()))
        notices += coverage.unlisted(lost, table["reviews"], question.min_reviews, ids)
    order = _in_order(table.join(catalogue.numbered).loc[candidates], question.worst)
    table = order.iloc[question.offset :].head(question.top)

    table = table.join(reasons.of(table.index, asked, selection, question.quoted))
    return Answer(_rows(table, with_city=catalogue.products["city"].any()), notices)


def _fitting(question: ProductQuery, catalogue: Catalogue, evidence: Evidence) -> Array:
    """For each product, whether it is of the kind that was asked for."""
    fits = catalogue.in_category(question.category)
    if question.products:
        fits = fits & catalogue.numbered.index.isin([*map(catalogue.number, question.products)])
    if question.words.strip():
        fits &= catalogue.matching(question.words, evidence.share_using)
    return fits


def _candidates(
    question: ProductQuery, table: pd.DataFrame, fits: Array
) -> tuple[pd.Index, list[Notice]]:
    """The products that may be listed or, if there are none, why."""
    chosen = table.index[fits[table.index] & (table["reviews"] >= question.min_reviews)]
    if len(chosen):
        return chosen, []
    if not fits.any():
        template = "No product matches {words!r}. To rank by a need, use {}."
        return chosen, [Caution("no_match", template, Parameter("needs"), words=question.words)]
    template = "No such product has {needed} scored reviews. Lower {}."
    needed = question.min_reviews
    return chosen, [Caution("too_few_reviews", template, Parameter("min_reviews"), needed=needed)]


def _discussed(asked: Understanding, search: NeedSearch) -> tuple[list[Need], list[Notice]]:
    """The needs that decide the order, and notices of all.

    A sentence seldom uses the reviewers' own words, so its needs may go by meaning alone.
    """
    vague = [need for need in asked.unmentioned if need.in_passing and search.has_hints(need)]
    dropped = [need for need in asked.unmentioned if need not in vague]
    if len(dropped) == len(asked.tallies):
        raise _nobody_mentions(dropped)
    notices = [
        *asked.notices,
        *not_mentioned(vague, " in those words, so passages of like meaning stand in, uncounted"),
        *not_mentioned(dropped, ", so it was left out"),
    ]
    return [need for need in asked.tallies if need not in dropped], notices


def _nobody_mentions(needs: Sequence[Need]) -> InputError:
    listing = Command("aspects", (Parameter("by_category", True),))
    named = [repr(need.name) for need in needs]
    phrased = any(len(need.phrase) > 1 for need in needs)
    advice = " To look for each word by itself, put commas between them." if phrased else ""
    return InputError("Nobody mentions {}.{} {} lists what people discuss.", named, advice, listing)


def _in_order(table: pd.DataFrame, worst: bool) -> pd.DataFrame:
    """With a `rank`. Those that are not `ranked` for a need have none, and come last."""
    table = best_first(table)[::-1] if worst else best_first(table)
    places = np.arange(1, len(table) + 1)
    if "ranked" not in table:
        return table.assign(rank=places)
    table = table.sort_values("ranked", ascending=False, kind="stable")
    ranked = table.pop("ranked")
    return table.assign(rank=pd.Series(places, table.index, "Int64").where(ranked))


def _rows(table: pd.DataFrame, with_city: bool) -> pd.DataFrame:
    table = table.reset_index(drop=True)
    table = table[_FIRST_COLUMNS + [name for name in table.columns if name not in _FIRST_COLUMNS]]
    table = table.replace({name: {"": None} for name in ("title", "category", "city")})
    return table if with_city else table.drop(columns="city")
