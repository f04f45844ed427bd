"""What the reviews tell of each product for one need. Each signal lies between -1 and 1.

`products` have their overall `score` and their number of `reviews`. A signal comes as a table of
their `score` and its `margin`.
"""

import numpy as np
import pandas as pd

from opinion.arrays import Z
from opinion.evidence import tallies
from opinion.needs import quality
from opinion.needs.hints import faded, padded
from opinion.tuning import Tuning

HINT_LIKENESS = (0.25, 0.6)  # from which a hint's verdict begins to count, and counts in full
SHARPNESS = 2  # which side a review takes says more than how strongly
IMAGINED_REVIEWS = 20  # at the usual rate

FADING = 15  # passages; a product's next best one adds less, by e for every so many
PADDING = 40  # words; the shortest passages are headings and asides, which say little
ENTHUSIASM = 2  # what the warmest verdict adds to a passage's nearness, in multiples of it
SIZE_POWER = 0.1  # of its reviews, by which a presence is divided: many say more of everything


def verdict(
    said: pd.DataFrame, hints: pd.DataFrame, products: pd.DataFrame, tuning: Tuning
) -> pd.DataFrame:
    """How pleased those are who speak of it. A review that is not counted goes by its hints."""
    hints = hints[(hints["likeness"] > HINT_LIKENESS[0]) & ~hints["review"].isin(said["review"])]
    weight = hint_weights(hints) * tallies.sureness(hints["clause_length"].to_numpy(), tuning)
    hinted = (
        hints.assign(weight=weight, verdicts=weight * hints["verdict"])
        .groupby(["review", "product"], as_index=False)
        .agg(weight=("weight", "max"), total=("weight", "sum"), verdicts=("verdicts", "sum"))
    )
    both = pd.concat([said.assign(total=said["weight"]), hinted], join="inner")
    own = np.tanh(SHARPNESS * both["verdicts"] / both["total"])
    both = both.assign(verdicts=both["weight"] * own, squares=both["weight"] * own**2)
    sums = both.groupby("product", as_index=False)[["weight", "verdicts", "squares"]].sum()
    return quality.estimate(sums, products["score"])


def balance(said: pd.DataFrame, products: pd.DataFrame) -> pd.DataFrame:
    """Praise less complaints per review, where the most extreme product has 1 or -1.

    Each row has a `product` and a `side`, which is above zero if it praises.
    """
    sums = pd.DataFrame({"net": said["side"], "squares": said["side"] ** 2})
    sums = sums.groupby(said["product"]).sum().reindex(products.index, fill_value=0)
    usual, size = sums["net"].sum() / products["reviews"].sum(), products["reviews"]
    rate = (sums["net"] + IMAGINED_REVIEWS * usual) / (size + IMAGINED_REVIEWS)
    margin = Z * np.sqrt(sums["squares"] + 1) / (size + IMAGINED_REVIEWS)
    if not (scale := rate.abs().max()):
        return pd.DataFrame({"score": rate, "margin": 0.0})
    return pd.DataFrame({"score": rate / scale, "margin": (margin / scale).clip(upper=1)})


def presence(hints: pd.DataFrame, products: pd.DataFrame) -> pd.DataFrame:
    """How near and how warm its best passages are, where the best product has 1."""
    warmth = 1 + hints["verdict"] * np.where(hints["verdict"] > 0, ENTHUSIASM, 1)
    merit = faded(padded(hints, PADDING) * warmth, hints["product"], FADING)
    sums = pd.DataFrame({"score": merit, "squares": merit**2}).groupby(hints["product"]).sum()
    sums = sums.reindex(products.index, fill_value=0)
    table = pd.DataFrame({"score": sums["score"], "margin": Z * np.sqrt(sums["squares"])})
    table = table.div((products["reviews"] + IMAGINED_REVIEWS) ** SIZE_POWER, axis=0)
    return (table / (table["score"].max() or 1)).clip(upper=1)


def hint_weights(hints: pd.DataFrame) -> pd.Series:
    """From 0 to 1: how surely each is about the need."""
    return pd.Series(np.interp(hints["likeness"], HINT_LIKENESS, (0, 1)) ** 2, hints.index)
