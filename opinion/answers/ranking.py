"""From review scores to product scores, each with an interval."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from opinion.arrays import Z
from opinion.polarity.methods import METHODS
from opinion.polarity.refinement.ridge import stars_as_score
from opinion.settings import Settings
from opinion.storage.review_store import ReviewStore, key_of
from opinion.tuning import Tuning

RECENT = 200  # reviews of each product that a query counts by default, whatever a model has summed
FEWEST_REVIEWS = 3  # for a product to be listed by default; a score from fewer is mostly its prior
REMEMBERED = 8  # rankings under different filters; a few users' worth


@dataclass(frozen=True, eq=False)
class Ranking:
    """Products' scores, as `rank` gives them."""

    sums: pd.DataFrame  # as training stored them
    category: pd.Series  # in the order of the products' numbers
    reviews: ReviewStore
    settings: Settings

    @cached_property
    def overall(self) -> pd.DataFrame:
        return rank(self.sums, self.category, self.settings)

    def within(self, window: pd.DataFrame | None, recent: int | None) -> pd.DataFrame:
        """By the `recent` newest reviews of each product, among those of a `window` or all."""
        if window is None and recent == self.settings.tuning.recent_reviews:
            return self.overall
        return self._remembered(key_of(window), recent)

    @cached_property
    def _remembered(self) -> Callable[[bytes | None, int | None], pd.DataFrame]:
        def within(key: bytes | None, recent: int | None) -> pd.DataFrame:
            sums = summarise(self.reviews.by_key(key), self.settings, recent)
            return rank(sums, self.category, self.settings)

        return lru_cache(REMEMBERED)(within)


def summarise(reviews: pd.DataFrame, settings: Settings, recent: int | None) -> pd.DataFrame:
    """By product number, the sums that `rank` needs. A review without a score doesn't vote."""
    stars = reviews.groupby("product")["stars"].mean()
    voting = votes(reviews, settings, recent)
    weight, value = voting["weight"], voting["value"]
    terms = {"reviews": 1, "counted": voting["counted"], "weight": weight, "sum": weight * value}
    sums = pd.DataFrame(terms | {"squares": weight * value**2}).groupby(voting["product"]).sum()
    return sums.assign(stars=stars)


def votes(reviews: pd.DataFrame, settings: Settings, recent: int | None) -> pd.DataFrame:
    """Each scored review's `product`, `value` and `weight`, and whether it is `counted`."""
    voting = reviews[reviews["score"].notna()]
    counted = pd.Series(True, voting.index)
    if recent is not None:
        # Sorting by key too makes the choice, and the rounding of sums, independent of row order.
        voting = voting.sort_values(["date", "key"], ascending=False)
        by_product = voting.groupby("product")
        # Where nothing is dated, no review is more recent than another.
        counted = (by_product.cumcount() < recent) | (by_product["date"].transform("count") == 0)
    value = voting["score"]
    if settings.use_stars:
        value = ((value + stars_as_score(voting["stars"])) / 2).fillna(value)
    weight = counted * voting["weight"] ** settings.tuning.vote_influence
    return voting[["product"]].assign(value=value, weight=weight, counted=counted)


def all_votes(reviews: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """Each review's `product`, and the `weight` and weighted value (`sum`) of its vote, if any."""
    voting = votes(reviews, settings, recent=None)[["weight", "value"]]
    voting = voting.reindex(reviews.index, fill_value=0)
    weight = voting["weight"]
    return reviews[["product"]].assign(weight=weight, sum=weight * voting["value"])


def rank(sums: pd.DataFrame, category: pd.Series, settings: Settings) -> pd.DataFrame:
    """`score`, `low`, `high`, `reviews`, `counted` and `stars`, by product number."""
    tuning, limit = settings.tuning, METHODS[settings.method].scorer.limit
    weight = sums["weight"]
    mean = sums["sum"] / weight
    squared_errors = (sums["squares"] - weight * mean**2).clip(lower=0)
    freedom = (weight - 1).clip(lower=0).sum()
    pooled_variance = (squared_errors.sum() + tuning.prior_squares) / (freedom + 1)
    # The prior counts as so many more reviews, which vary as those of all products do.
    prior = tuning.prior_reviews
    margin = Z * np.sqrt(squared_errors + prior * pooled_variance) / (weight + prior)
    score = _score(sums, category, tuning)
    low, high = (score - margin).clip(lower=-limit), (score + margin).clip(upper=limit)
    bounds = pd.DataFrame({"score": score, "low": low, "high": high})
    return bounds.join(sums[["reviews", "counted", "stars"]])


def scores_of(totals: pd.DataFrame, category: pd.Series, tuning: Tuning) -> pd.Series:
    """By product number, from any rows with a `product` and its votes' `weight` and `sum`."""
    sums = totals.groupby("product")[["weight", "sum"]].sum()
    return _score(sums[sums["weight"] > 0], category, tuning)


def _score(sums: pd.DataFrame, category: pd.Series, tuning: Tuning) -> pd.Series:
    """A Bayesian average: each product's mean, shrunk toward its category's."""
    weight, prior = sums["weight"], tuning.prior_reviews
    prior_mean = _prior_mean(sums["sum"] / weight, weight, category, tuning)
    return (sums["sum"] + prior * prior_mean) / (weight + prior)


def best_first(table: pd.DataFrame) -> pd.DataFrame:
    """Ties go to the product with more reviews."""
    table = table.assign(score=table["score"].round(9))
    return table.sort_values(["score", "reviews", "product_id"], ascending=[False, False, True])


def _prior_mean(
    mean: pd.Series, weight: pd.Series, category: pd.Series, tuning: Tuning
) -> pd.Series:
    """Each product's category's mean. A small category leans on all, and a small corpus on zero.

    Otherwise a product with 300 reviews would be its category's mean, and lose to any newcomer.
    """
    reliability = weight / (weight + tuning.prior_reviews)
    overall = (reliability * mean).sum() / (reliability.sum() + tuning.prior_products)
    both = pd.DataFrame({"sum": reliability * mean, "reliability": reliability})
    within = both.groupby(category.to_numpy()[mean.index]).transform("sum")
    return (within["sum"] + overall) / (within["reliability"] + 1)
