"""How good each product is at a need that they all share, such as hotels' rooms.

It is an empirical Bayes estimate, whose prior is what the product's overall score predicts.
"""

from typing import NamedTuple

import numpy as np

from opinion.arrays import TINY, Array, Z

HALF_TRUST = 10  # mentions at which a product has half its say in what is usual
PSEUDO_MENTIONS = 2  # so that a need with a handful of mentions still has some variance
PSEUDO_SQUARES = 0.2  # their sum of squares
USUAL_SLOPE = 0.5  # of a need's verdicts on the overall score, where there are few products
SLOPE_PENALTY = 0.1  # ridge's, toward that slope
SLOPE_RANGE = (0.5, 1)  # whoever likes a product judges each part well, but no more than the whole
PRIOR_RANGE = (10, 150)  # mentions that the prior counts for: if products differ much, or barely
CAUTION = 4.0  # times the prior's weight: verdicts also differ for reasons not the product's
# A departure from what is expected counts for more once it is stark, or the overall score, which
# has a say of its own, would let a fine hotel score above zero for a noise that all complain of.
ORDINARY = 0.3  # on the scale of verdicts
STARK = 3  # times more, for the part beyond that


class Signal(NamedTuple):
    """By product."""

    score: Array
    margin: Array  # half of its 95% interval


def estimate(weight: Array, verdicts: Array, squares: Array, overall: Array) -> Signal:
    """From each product's sums of weights, weighted verdicts and their squares, and its score.

    A product starts at what its overall score predicts, and moves toward its own mentions: quickly
    if products truly differ on this need, and slowly if the differences look like chance.
    """
    if not weight.any():
        return Signal(overall, np.ones(len(overall)))
    mean = verdicts / np.maximum(weight, TINY)
    freedom = np.maximum(weight - 1, 0).sum() + PSEUDO_MENTIONS
    within = ((squares - weight * mean**2).sum() + PSEUDO_SQUARES) / freedom
    expected = _expected(mean, weight, overall)
    excess = (weight * (mean - expected) ** 2).sum() - np.count_nonzero(weight) * within
    between = max(excess / weight.sum(), TINY)

    prior = np.clip(CAUTION * within / between, *PRIOR_RANGE)
    score = (verdicts + prior * expected) / (weight + prior)
    stark = score - score.clip(expected - ORDINARY, expected + ORDINARY)
    margin = Z * np.sqrt(within / (weight + prior / CAUTION))
    return Signal((score + STARK * stark).clip(-1, 1), margin)


def _expected(mean: Array, weight: Array, overall: Array) -> Array:
    """The verdict on a need that each product's overall score predicts."""
    trust = weight / (weight + HALF_TRUST)
    centred = overall - np.average(overall, weights=trust)
    covariance = (trust * centred * mean).sum() + SLOPE_PENALTY * USUAL_SLOPE
    slope = covariance / ((trust * centred**2).sum() + SLOPE_PENALTY)
    return (np.average(mean, weights=trust) + np.clip(slope, *SLOPE_RANGE) * centred).clip(-1, 1)
