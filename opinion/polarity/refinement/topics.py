"""Topics stay neutral: a word of a few products says what was reviewed, not how it went.

If one dull sight has a legend, "legend" stands mostly in poor reviews, and is still no complaint.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.polarity.features import Features
from opinion.tuning import Tuning

DOUBT = 2  # standard errors, which are taken off a difference


def generality(
    features: Features, known: Array, product: Array, category: Array, tuning: Tuning
) -> Array:
    """By feature, from 0 for a mere topic to 1: the share of what is learned of it that it keeps.

    `known` is each feature's weight before learning. `product` and `category` number the reviews'.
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
    apart = verdicts - pd.Series(verdicts).groupby(product).transform("mean").to_numpy()
    holders = np.maximum(holds.sum(axis=1), 1)
    effect = np.abs(holds @ apart) / holders / max(apart.std(), 1e-9) - DOUBT / np.sqrt(holders)
    return np.maximum(spread, np.minimum(effect / tuning.opinion_effect, 1))


def _concentration(holds: Array, product: Array, category: Array) -> Array:
    """How often two holders of one category are of one product: 0 is by chance, and 1 always."""
    from scipy.sparse import csr_array

    def pairs(counts: Array) -> Array:
        return counts * counts - counts

    reviews = np.arange(len(product))
    of_product, of_category = (
        csr_array((np.ones(len(group)), (reviews, group))) for group in (product, category)
    )
    chance = pairs(of_product.T @ of_category).sum(axis=0)
    chance /= np.maximum(pairs(of_category.sum(axis=0)), 1)
    possible = pairs(holds @ of_category)
    excess = pairs(holds @ of_product).sum(axis=1) - possible @ chance
    return np.clip(excess / np.maximum(possible @ (1 - chance), 1), 0, 1)
