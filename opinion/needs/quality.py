"""How good each product is at a need that they all share, such as hotels' rooms."""

import numpy as np
import pandas as pd

from opinion.arrays import Z

HALF_TRUST = 10  # mentions at which a product has half its say in what is usual
# Two imagined mentions, so that a need with a handful still has some noise.
PRIOR_SQUARES, PRIOR_MENTIONS = 0.2, 2
# How far a need follows the overall score. With few products, it stays near the usual slope.
USUAL_SLOPE, SLOPE_EVIDENCE, SLOPES = 0.5, 0.1, (0.5, 1)
# Mentions that the overall score counts for: where products differ most, and where they barely do.
LEAST_PRIOR, MOST_PRIOR = 10, 150
CAUTION = 4.0  # clause verdicts also differ for reasons that are not the product's
# A departure from what is expected counts for more once it is stark, or the overall score, which
# has a say of its own, would let a fine hotel score above zero for a noise that all complain of.
ORDINARY = 0.3  # on the scale of verdicts
STARK = 3  # times more, for the part beyond that
_TINY = 1e-9


def estimate(tally: pd.DataFrame, overall: pd.Series) -> pd.DataFrame:
    """`score` and `margin` for each product in `overall`, from one need's tallies.

    A product starts at what its overall score predicts, and moves toward its own mentions: quickly
    if products truly differ on this need, and slowly if the differences look like chance.
    """
    sums = tally.set_index("product")[["weight", "verdicts", "squares"]]
    sums = sums.reindex(overall.index, fill_value=0)
    weight = sums["weight"]
    if not weight.any():
        return pd.DataFrame({"score": overall, "margin": 1.0})
    mean = sums["verdicts"] / weight.clip(lower=_TINY)
    within = (sums["squares"] - weight * mean**2).sum()
    noise = (within + PRIOR_SQUARES) / ((weight - 1).clip(lower=0).sum() + PRIOR_MENTIONS)
    expected = _expected(mean, weight, overall)
    between = ((weight * (mean - expected) ** 2).sum() - (weight > 0).sum() * noise) / weight.sum()
    prior = np.clip(CAUTION * noise / max(between, _TINY), LEAST_PRIOR, MOST_PRIOR)

    score = (sums["verdicts"] + prior * expected) / (weight + prior)
    stark = score - score.clip(expected - ORDINARY, expected + ORDINARY)
    score = (score + STARK * stark).clip(-1, 1)
    margin = Z * np.sqrt(noise / (weight + prior / CAUTION))
    return pd.DataFrame({"score": score, "margin": margin})


def _expected(mean: pd.Series, weight: pd.Series, overall: pd.Series) -> pd.Series:
    """The verdict on a need that each product's overall score predicts."""
    trust = weight / (weight + HALF_TRUST)
    usual, lead = np.average(mean, weights=trust), overall - np.average(overall, weights=trust)
    slope = ((trust * lead * mean).sum() + USUAL_SLOPE * SLOPE_EVIDENCE) / (
        (trust * lead**2).sum() + SLOPE_EVIDENCE
    )
    return (usual + np.clip(slope, *SLOPES) * lead).clip(-1, 1)
