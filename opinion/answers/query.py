"""A question about products, and its ranked answer with the reasons."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from corpora.cells.dates import Moment, read_moment
from corpora.errors import InputError, check_query, check_top
from corpora.messages import Caution, Command, Notice, Parameter
from opinion.answers.answer import Answer
from opinion.answers.product_lookup import Catalogue
from opinion.answers.ranking import FEWEST_REVIEWS, RECENT, Ranking, best_first, by_needs
from opinion.reasons import tallies
from opinion.reasons.evidence import Evidence
from opinion.storage.review_store import ReviewStore
from opinion.text.names import need_list

_FIRST_COLUMNS = ["rank", "product_id", "title", "category", "score", "low", "high", "reviews"]


@dataclass(frozen=True)
class ProductQuery:
    """Which products are best, or worst?"""

    words: str = ""
    category: str | None = None
    needs: str | Sequence[str] = ()
    top: int = 10
    worst: bool = False
    recent: int = RECENT
    min_reviews: int = FEWEST_REVIEWS
    since: Moment | None = None
    until: Moment | None = None

    def __post_init__(self) -> None:
        check_top(self.top)
        check_query(self.words)
        if self.recent < 1:
            raise InputError("{} is 1 or more, not {}.", Parameter("recent"), self.recent)


def answer(
    question: ProductQuery, catalogue: Catalogue, ranking: Ranking, evidence: Evidence
) -> Answer:
    needs = need_list(question.needs)
    window = _window(question, evidence.reviews)
    table = ranking.within(window, question.recent)
    candidates, notices = _candidates(question, table, catalogue, evidence)

    by_need: dict[str, pd.DataFrame] = {}
    if needs and len(candidates):
        said = {need: tallies.merge(_within(evidence.for_need(need), window)) for need in needs}
        by_need, notices = _discussed(said, candidates)
        table = by_needs(table, by_need)
    order = best_first(table.join(catalogue.numbered).loc[candidates])
    table = (order[::-1] if question.worst else order).head(question.top)

    table = table.join(
        _reasons(_aspects_of(table, window, evidence), by_need, table.index, evidence)
    )
    return Answer(_rows(table, with_city=catalogue.products["city"].any()), notices)


def _window(question: ProductQuery, stored: ReviewStore) -> pd.DataFrame | None:
    """The reviews between the question's dates, if it has any."""
    if question.since is None and question.until is None:
        return None
    dates = stored.ranked["date"]
    if dates.isna().all():
        template = "This model's reviews have no dates. Leave {} and {} out."
        raise InputError(template, Parameter("since"), Parameter("until"))
    since = dates.min() if question.since is None else read_moment(question.since, "since")
    until = (
        dates.max() if question.until is None else read_moment(question.until, "until", end=True)
    )
    if not (inside := dates.between(since, until)).any():
        raise InputError(
            f"No review falls between those dates. They run from {dates.min():%Y-%m-%d} "
            f"to {dates.max():%Y-%m-%d}."
        )
    return stored.ranked[inside]


def _within(said: pd.DataFrame, window: pd.DataFrame | None) -> pd.DataFrame:
    return said if window is None else said[said["praise_review"].isin(window.index)]


def _candidates(
    question: ProductQuery, table: pd.DataFrame, catalogue: Catalogue, evidence: Evidence
) -> tuple[pd.Index, list[Notice]]:
    """The products that may be listed or, if there are none, why."""
    fits = catalogue.in_category(question.category)
    if question.words.strip():
        fits &= catalogue.matching(question.words, evidence.share_using)
    chosen = table.index[fits[table.index] & (table["reviews"] >= question.min_reviews)]
    if len(chosen):
        return chosen, []
    if not fits.any():
        template = "No product matches {words!r}. To rank by a need, use {}."
        return chosen, [Caution("no_match", template, Parameter("needs"), words=question.words)]
    template = "No such product has {needed} scored reviews. Lower {}."
    needed = question.min_reviews
    return chosen, [Caution("too_few_reviews", template, Parameter("min_reviews"), needed=needed)]


def _discussed(
    said: dict[str, pd.DataFrame], candidates: pd.Index
) -> tuple[dict[str, pd.DataFrame], list[Notice]]:
    """The needs that some candidate's reviews speak of, and a notice of the others."""
    discussed = {need: own for need, own in said.items() if own["product"].isin(candidates).any()}
    silent = [need for need in said if need not in discussed]
    named = list(map(repr, silent))
    if not discussed:
        listing = Command("aspects", (Parameter("by_category", True),))
        raise InputError("Nobody mentions {}. {} lists what they do.", named, listing)
    template = "Nobody mentions {}, so it was left out."
    return discussed, [Caution("not_mentioned", template, named, needs=silent)] if silent else []


def _aspects_of(
    table: pd.DataFrame, window: pd.DataFrame | None, evidence: Evidence
) -> pd.DataFrame:
    """A tally for each listed product and aspect, within the dates."""
    said = evidence.by_product if window is None else _within(evidence.by_review, window)
    said = said[said["product"].isin(table.index)]
    return evidence.aspects.named(
        said if window is None else tallies.merge(said), table["category"]
    )


def _reasons(
    said: pd.DataFrame, by_need: dict[str, pd.DataFrame], products: pd.Index, evidence: Evidence
) -> pd.DataFrame:
    """Pros and cons with counts, and a quote for each side: about a need, where there is one."""
    reasons = pd.DataFrame(index=products)
    sides = zip(("pro", "con"), tallies.SIDES, tallies.pros_and_cons(said), strict=True)
    for label, side, leading in sides:
        reasons[f"{label}_counts"] = _counts(leading, side, products)
        if by_need:
            asked = pd.concat(own.assign(aspect=need) for need, own in by_need.items())
            asked = asked[asked["product"].isin(products) & (asked[side] > 0)]
            leading = pd.concat([asked.sort_values(side, ascending=False, kind="stable"), leading])
        best = leading.drop_duplicates("product").set_index("product")
        cut = evidence.quotes(best[f"{side}_review"], best[f"{side}_place"]).set_axis(best.index)
        reasons[f"{label}_aspect"] = best["aspect"]
        reasons[f"{label}_quote"], reasons[f"{label}_review_id"] = cut["quote"], cut["review_id"]
    return reasons


def _counts(leading: pd.DataFrame, side: str, products: pd.Index) -> pd.Series:
    """For each product, its aspects on one side: how many `reviews` of how many `mentions`."""
    counts: dict[int, list[dict[str, Any]]] = {product: [] for product in products}
    listed = leading.rename(columns={side: "reviews"})[["aspect", "reviews", "mentions"]]
    for product, count in zip(leading["product"], listed.to_dict("records"), strict=True):
        counts[product].append(count)
    return pd.Series(counts, products, object)


def _rows(table: pd.DataFrame, with_city: bool) -> pd.DataFrame:
    table = table.assign(rank=np.arange(1, len(table) + 1)).reset_index(drop=True)
    table = table[_FIRST_COLUMNS + [name for name in table.columns if name not in _FIRST_COLUMNS]]
    table = table.replace({name: {"": None} for name in ("title", "category", "city")})
    return table if with_city else table.drop(columns="city")
