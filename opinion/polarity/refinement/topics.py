"""Topics stay neutral: a word of a few products says what was reviewed, not how it went.

If one dull sight has a legend, "legend" stands mostly in poor reviews, and is still no complaint.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from opinion.arrays import TINY, Array
from opinion.polarity.features import Features
from opinion.tuning import Tuning

STANDARD_ERRORS = 2  # taken off an effect, so that a rare word shows none by chance


def generality(
    features: Features, known: Array, product: Array, category: Array, tuning: Tuning
) -> Array:
    """By feature, from 0 for a mere topic to 1: the share of what is learned of it that it keeps.

    `known` is each feature's weight before learning. `product` and `category` are by review.
    """
    from scipy.sparse import csr_array

    filled = np.diff(features.bounds) > 0
    features = replace(features, bounds=np.unique(features.bounds))
    product, category = product[filled], category[filled]
    shape = features.reviews, len(known)
    holds = csr_array((np.ones(len(features.feature)), features.feature, features.bounds), shape).T
    spread = (1 - _concentration(holds.tocsr(), product, category)) ** tuning.topic_power

    # A fault of one product, such as "rusty", also parts that product's bad reviews from its good.
    verdicts = np.tanh(features.total(known[:, None], np.zeros(features.reviews, int)))
    residual = verdicts - pd.Series(verdicts).groupby(product).transform("mean").to_numpy()
    holders = np.maximum(holds.sum(axis=1), 1)
    effect = np.abs(holds @ residual) / holders / max(residual.std(), TINY)
    effect -= STANDARD_ERRORS / np.sqrt(holders)
    return np.maximum(spread, np.minimum(effect / tuning.opinion_effect, 1))


def _concentration(holds: Array, product: Array, category: Array) -> Array:
    """By feature, how often two of a category's reviews that hold it are of one product.

    It is corrected for chance as a kappa is: 0 is what chance gives, and 1 is always.
    """
    from scipy.sparse import csr_array

    def pairs(counts: Array) -> Array:
        return counts * counts - counts

    reviews = np.arange(len(product))
    of_product, of_category = (
        csr_array((np.ones(len(group)), (reviews, group))) for group in (product, category)
    )
    expected = pairs(of_product.T @ of_category).sum(axis=0)
    expected /= np.maximum(pairs(of_category.sum(axis=0)), 1)
    possible = pairs(holds @ of_category)
    excess = pairs(holds @ of_product).sum(axis=1) - possible @ expected
    return np.clip(excess / np.maximum(possible @ (1 - expected), 1), 0, 1)
