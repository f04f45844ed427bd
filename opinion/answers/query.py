"""A question about products, and its ranked answer with the reasons."""

import logging
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from corpora.cells.dates import Moment, read_moment
from corpora.errors import InputError, check_query, check_top
from corpora.messages import Caution, Parameter
from opinion.answers import ranking
from opinion.answers.product_lookup import matching_products
from opinion.reasons import needs, tallies
from opinion.reasons.quotes import quotes

if TYPE_CHECKING:
    from opinion.model import Model

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Question:
    words: str
    category: str | None
    needs: tuple[str, ...]
    top: int
    worst: bool
    recent: int
    min_reviews: int
    since: Moment | None
    until: Moment | None

    def __post_init__(self) -> None:
        check_top(self.top)
        check_query(self.words)
        if self.recent < 1:
            raise InputError("{} is 1 or more, not {}.", Parameter("recent"), self.recent)


def answer(model: "Model", question: Question) -> pd.DataFrame:
    window = _window(model, question)
    table = model.ranked
    if window is not None or question.recent != model.settings.tuning.recent_reviews:
        reviews = model.parts.reviews if window is None else window
        sums = ranking.summarise(reviews, model.settings, question.recent)
        table = ranking.rank(sums, model.products["category"], model.settings)

    def within(said: pd.DataFrame) -> pd.DataFrame:
        return said if window is None else said[said["praise_review"].isin(window.index)]

    candidates = _candidates(model, question, table)
    met = None
    if question.needs and len(candidates):
        evidence = {need: within(model.evidence(need)) for need in question.needs}
        table, met = needs.rank_by_needs(table, candidates, evidence)
    table = table.join(model.products.reset_index()).loc[candidates]
    order = ranking.best_first(table)
    table = (order[::-1] if question.worst else order).head(question.top)

    said = model.tallies if window is None else within(model.aspect_evidence)
    said = said[said["product"].isin(table.index)]
    said = model.aspect_words.named(
        said if window is None else tallies.merge(said), table["category"]
    )
    table = table.join(_reasons(model, said, met, table.index))
    table.insert(0, "rank", np.arange(1, len(table) + 1))
    first = ["rank", "product_id", "title", "category", "score", "low", "high", "reviews"]
    table = table[first + [c for c in table.columns if c not in first]].reset_index(drop=True)
    if not model.products["city"].any():
        table = table.drop(columns="city")
    return table.replace(
        {name: {"": None} for name in ("title", "category", "city") if name in table}
    )


def _window(model: "Model", question: Question) -> pd.DataFrame | None:
    if question.since is None and question.until is None:
        return None
    dates = model.parts.reviews["date"]
    if dates.isna().all():
        raise InputError(
            "This model's reviews have no dates. Leave {} and {} out.",
            Parameter("since"),
            Parameter("until"),
        )
    since = dates.min() if question.since is None else read_moment(question.since, "since")
    until = (
        dates.max() if question.until is None else read_moment(question.until, "until", end=True)
    )
    if not (inside := dates.between(since, until)).any():
        raise InputError(
            f"No review falls between those dates. They run from {dates.min():%Y-%m-%d} "
            f"to {dates.max():%Y-%m-%d}."
        )
    return model.parts.reviews[inside]


def _candidates(model: "Model", question: Question, table: pd.DataFrame) -> pd.Index:
    fits = np.ones(len(model.products), bool)
    if (category := model.category(question.category)) is not None:
        fits &= (model.products["category"] == category).to_numpy()
    if question.words.strip():
        fits &= matching_products(model, question.words)
        if not fits.any():
            Caution(
                "no_match",
                "No product matches {words!r}. To rank by a need, use {}.",
                Parameter("needs"),
                words=question.words,
            ).log(log)
    chosen = table.index[fits[table.index] & (table["reviews"] >= question.min_reviews)]
    if fits.any() and not len(chosen):
        Caution(
            "too_few_reviews",
            "No such product has {needed} scored reviews. Lower {}.",
            Parameter("min_reviews"),
            needed=question.min_reviews,
        ).log(log)
    return chosen


def _reasons(
    model: "Model", said: pd.DataFrame, met: pd.DataFrame | None, products: pd.Index
) -> pd.DataFrame:
    """Pros and cons with counts, and a quote for each side: about a need, where there is one."""
    reasons = pd.DataFrame(index=products)
    sides = zip(("pro", "con"), tallies.SIDES, tallies.pros_and_cons(said), strict=True)
    for label, side, leading in sides:
        listed = leading["aspect"] + " (" + leading[side].astype("str") + " of "
        listed += leading["mentions"].astype("str") + ")"
        reasons[f"{label}s"] = listed.groupby(leading["product"]).agg(", ".join)
        if met is not None:
            asked = met[met["product"].isin(products) & (met[side] > 0)]
            leading = pd.concat([asked.sort_values(side, ascending=False, kind="stable"), leading])
        best = leading.drop_duplicates("product")
        pointers = best[f"{side}_review"], best[f"{side}_place"]
        cut = quotes(model.parts, model.tokeniser, *pointers).set_axis(best["product"])
        reasons[f"{label}_aspect"] = best.set_index("product")["aspect"]
        reasons[f"{label}_quote"], reasons[f"{label}_review_id"] = cut["quote"], cut["review_id"]
    return reasons
