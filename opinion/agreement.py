"""How far scores agree with stars: 1 and 2 stars are complaints, 4 and 5 are praise."""

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.model import Model
from opinion.storage.keys import KEYS

GOOD_STARS = 4  # or more
BAD_STARS = 2  # or fewer
PRODUCT_REVIEWS = 50  # for a product's mean to be steady enough for the rank correlation
ENOUGH_PRODUCTS = 10  # of that size; with fewer, those with `FEWEST_REVIEWS` count too
FEWEST_REVIEWS = 5  # for a product's mean to be compared at all
SHARP_STARS = 0.75  # a smaller gap between a product's stars and its texts isn't worth a warning
SHARP_ERRORS = 4  # standard errors, so that among thousands of products few pass by chance
MOST_BINS = 20  # quantiles of the score, each of which has its usual stars
BIN_REVIEWS = 30  # the fewest in a bin, for those to be steady
MOST_RATED = 1_000_000  # reviews; of more, a sample gives the same figures in bounded memory


def agreement(scores: Array, reviews: pd.DataFrame) -> dict[str, float]:
    """A review without a score counts as zero, and doesn't vote for its product."""
    stars, filled = reviews["stars"].to_numpy(), np.nan_to_num(scores)
    good, bad = stars >= GOOD_STARS, stars <= BAD_STARS
    cells = {
        "true_positive": int((good & (filled > 0)).sum()),
        "false_negative": int((good & (filled <= 0)).sum()),
        "false_positive": int((bad & (filled > 0)).sum()),
        "true_negative": int((bad & (filled <= 0)).sum()),
    }
    by_product = reviews.assign(score=scores).groupby("product_id")
    means, sizes = by_product[["score", "stars"]].mean(), by_product.size()
    large = sizes >= PRODUCT_REVIEWS
    means = means[large if large.sum() >= ENOUGH_PRODUCTS else sizes >= FEWEST_REVIEWS]
    sensitivity = cells["true_positive"] / good.sum()
    specificity = cells["true_negative"] / bad.sum()
    return {
        "auc": _auc(filled[good], filled[bad]),
        "balanced_accuracy": (sensitivity + specificity) / 2,
        "product_spearman": means.corr("spearman", min_periods=3).iloc[0, 1],
        "reviews": int((good | bad).sum()),
    } | cells


def _auc(good: Array, bad: Array) -> float:
    """How often a good review outscores a bad one. It spares a page the import of scikit-learn."""
    bad = np.sort(bad)
    outscored = (bad.searchsorted(good, "left") + bad.searchsorted(good, "right")) / 2
    return float(outscored.mean() / len(bad))


def disagreeing(reviews: pd.DataFrame) -> pd.DataFrame:
    """By product, the sharpest first: its mean `stars`, and what its texts would usually `earn`."""
    reviews = reviews[reviews["score"].notna()]
    bins = int(np.clip(len(reviews) // BIN_REVIEWS, 2, MOST_BINS))
    quantile = np.ceil(reviews["score"].rank(pct=True) * bins)
    # By the median, so that a product with wrong stars doesn't set what is usual.
    usual = reviews.groupby([quantile, "product_id"])["stars"].mean().groupby(level=0).median()
    reviews = reviews.assign(earn=quantile.map(usual))
    found = reviews.groupby("product_id").agg(
        stars=("stars", "mean"), earn=("earn", "mean"), reviews=("stars", "size")
    )
    gap = (found["stars"] - found["earn"]).abs()
    error = (reviews["stars"] - reviews["earn"]).std() / np.sqrt(found["reviews"])
    threshold = np.maximum(SHARP_STARS, SHARP_ERRORS * error)
    sharp = (gap >= threshold) & (found["reviews"] >= FEWEST_REVIEWS)
    return found.loc[gap[sharp].sort_values(ascending=False).index]


def has_both_sides(reviews: pd.DataFrame) -> bool:
    return bool((reviews["stars"] <= BAD_STARS).any() and (reviews["stars"] >= GOOD_STARS).any())


def fair_reviews(model: Model) -> pd.DataFrame:
    """The stored reviews that have stars which training never saw or, of very many, a sample.

    Their `product_id` is the product's number.
    """
    stored = model.stored_reviews
    share = MOST_RATED / stored.size

    def is_fair(part: pd.DataFrame) -> Array:
        unseen = part["held_out"] | (not model.settings.use_stars)
        return (part["stars"].notna() & unseen & (part["key"] / KEYS <= share)).to_numpy()

    rated = stored.scores(["key", "held_out", "product", "stars", "score", "language"], is_fair)
    return rated.assign(product_id=rated["product"])
