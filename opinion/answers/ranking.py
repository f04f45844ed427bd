"""From review scores to product scores, each with an interval."""

import numpy as np
import pandas as pd

from opinion.settings import Settings

RECENT = 200
FEWEST_REVIEWS = 3
PRIOR_REVIEWS = 20  # how many reviews the category's mean counts for
Z = 1.96


def summarise(reviews: pd.DataFrame, settings: Settings, recent: int = RECENT) -> pd.DataFrame:
    """By product number, the sums that `rank` needs. A review without a score doesn't vote."""
    stars = reviews.groupby("product")["stars"].mean()
    voting = reviews[reviews["score"].notna()]
    # Sorting by key too makes the choice, and the rounding of sums, independent of row order.
    voting = voting.sort_values(["date", "key"], ascending=False)
    by_product = voting.groupby("product")
    # Where nothing is dated, no review is more recent than another.
    counted = (by_product.cumcount() < recent) | (by_product["date"].transform("count") == 0)
    value, weight = voting["score"], voting["weight"]
    if settings.use_stars:
        value = ((value + (voting["stars"] - 3) / 2) / 2).fillna(value)
    weight = counted * (1.0 if settings.method == "classic" else weight)
    terms = {"reviews": 1, "counted": counted, "weight": weight, "sum": weight * value}
    sums = pd.DataFrame(terms | {"squares": weight * value**2}).groupby(voting["product"]).sum()
    return sums.assign(stars=stars)


def rank(sums: pd.DataFrame, category: pd.Series, settings: Settings) -> pd.DataFrame:
    """`score`, `low`, `high`, `reviews`, `counted` and `stars`, by product number."""
    weight, mean = sums["weight"], sums["sum"] / sums["weight"]
    spread = (sums["squares"] - weight * mean**2).clip(lower=0)
    variance = (spread.sum() + 0.5) / ((weight - 1).clip(lower=0).sum() + 1)
    if settings.method == "classic":
        score, margin = mean, Z * np.sqrt(spread) / weight
        low, high = score - margin, score + margin
    else:
        score = (sums["sum"] + PRIOR_REVIEWS * _typical(mean, weight, category)) / (
            weight + PRIOR_REVIEWS
        )
        margin = Z * np.sqrt(spread + PRIOR_REVIEWS * variance) / (weight + PRIOR_REVIEWS)
        low, high = (score - margin).clip(lower=-1), (score + margin).clip(upper=1)
    bounds = pd.DataFrame({"score": score, "low": low, "high": high})
    return bounds.join(sums[["reviews", "counted", "stars"]])


def best_first(table: pd.DataFrame) -> pd.DataFrame:
    """Ties go to the product with more reviews."""
    table = table.assign(score=table["score"].round(9))
    return table.sort_values(["score", "reviews", "product_id"], ascending=[False, False, True])


def _typical(mean: pd.Series, weight: pd.Series, category: pd.Series) -> pd.Series:
    """Each product's category's mean. A small category leans on all, and a small corpus on zero.

    Otherwise a product with 300 reviews would be its category's mean, and lose to any newcomer.
    """
    trust = weight / (weight + PRIOR_REVIEWS)
    overall = (trust * mean).sum() / (trust.sum() + 2)
    both = pd.DataFrame({"sum": trust * mean, "trust": trust})
    within = both.groupby(category.to_numpy()[mean.index]).transform("sum")
    return (within["sum"] + overall) / (within["trust"] + 1)
