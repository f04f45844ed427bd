"""A sample of a model's stored reviews, to learn themes from."""

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.storage.review_store import ReviewStore

MOST_REVIEWS = 20_000  # of one language, since all their texts are held in memory
MOST_CHARACTERS = 5_000  # of each, so that a few long ones don't fill the sample


def choose_stored(
    stored: ReviewStore,
    products: pd.DataFrame,
    language: str,
    among: Array | slice = slice(None),
    most: int = MOST_REVIEWS,
) -> pd.DataFrame:
    """Rows for a sample, but for their text, from `among` the stored reviews of a language.

    Keys are hashes, so the lowest are a random draw. The categories take turns, so that a small
    one keeps all its reviews.
    """
    reviews = stored.in_languages(stored.ranked[among], [language])
    reviews = reviews.sort_values("key")[["product", "date"]]
    reviews = reviews.assign(**labels(products, reviews["product"]))
    turn = reviews.groupby("category").cumcount().to_numpy()
    return reviews.iloc[np.sort(np.argsort(turn, kind="stable")[:most])]


def with_text(chosen: pd.DataFrame, stored: ReviewStore) -> pd.DataFrame:
    texts = stored.texts(chosen.index)
    return chosen.assign(text=texts["text"].str[:MOST_CHARACTERS], answers=texts["answers"])


def labels(products: pd.DataFrame, numbers: pd.Series) -> dict[str, pd.Series]:
    """The `category` and the `product_title` of these products. An id may be a name too."""
    numbered = products if "product_id" in products else products.reset_index()
    own = numbered.loc[numbers].set_axis(numbers.index)
    title = own["title"].mask(own["title"] == "", own["product_id"])
    return {"category": own["category"], "product_title": title}
