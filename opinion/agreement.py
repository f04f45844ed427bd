"""How far scores agree with stars: 1 and 2 stars are complaints, 4 and 5 are praise."""

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.model import Model
from opinion.storage.keys import KEYS

PRODUCT_REVIEWS = 50  # that a product needs to count in the rank agreement, where enough have
ENOUGH_PRODUCTS, FEWEST_REVIEWS = 10, 5  # where fewer have, this many reviews will do
SHARP_STARS, SHARP_ERRORS = 0.75, 4  # a product's gap that is large, and in standard errors sure
BANDS, BAND_REVIEWS = 20, 30  # of scores, the most; and the fewest reviews in each
MOST_RATED = 1_000_000


def agreement(scores: Array, reviews: pd.DataFrame) -> dict[str, float]:
    """A review without a score counts as zero, and doesn't vote for its product."""
    from sklearn.metrics import roc_auc_score

    stars, filled = reviews["stars"].to_numpy(), np.nan_to_num(scores)
    good, bad = stars >= 4, stars <= 2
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
    return {
        "auc": roc_auc_score(good[good | bad], filled[good | bad]),
        "balanced_accuracy": (
            cells["true_positive"] / good.sum() + cells["true_negative"] / bad.sum()
        )
        / 2,
        "product_spearman": means.corr("spearman", min_periods=3).iloc[0, 1],
        "reviews": int((good | bad).sum()),
    } | cells


def disagreeing(reviews: pd.DataFrame) -> pd.DataFrame:
    """By product, the sharpest first: its mean `stars`, and what its texts would usually `earn`."""
    reviews = reviews[reviews["score"].notna()]
    bands = int(np.clip(len(reviews) // BAND_REVIEWS, 2, BANDS))
    band = np.ceil(reviews["score"].rank(pct=True) * bands)
    # By the median, so that a product with wrong stars doesn't set what is usual.
    usual = reviews.groupby([band, "product_id"])["stars"].mean().groupby(level=0).median()
    reviews = reviews.assign(earn=band.map(usual))
    found = reviews.groupby("product_id").agg(
        stars=("stars", "mean"), earn=("earn", "mean"), reviews=("stars", "size")
    )
    gap = (found["stars"] - found["earn"]).abs()
    error = (reviews["stars"] - reviews["earn"]).std() / np.sqrt(found["reviews"])
    sharp = (gap >= np.maximum(SHARP_STARS, SHARP_ERRORS * error)) & (
        found["reviews"] >= FEWEST_REVIEWS
    )
    return found.loc[gap[sharp].sort_values(ascending=False).index]


def has_both_sides(reviews: pd.DataFrame) -> bool:
    return bool((reviews["stars"] <= 2).any() and (reviews["stars"] >= 4).any())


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
