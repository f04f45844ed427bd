"""Thin evidence doesn't win: a city with a mention or two stands below those with more."""

import numpy as np

from opinion.arrays import Array

ENOUGH = 3  # endorsements or passages; fewer may be chance
GAP = 0.01  # in score, between a tier's best city and the last one of the tier above


def is_thin(evidence: Array) -> Array:
    return (evidence > 0) & (evidence < ENOUGH)


def in_tiers(score: Array, evidence: Array, allowed: Array) -> Array:
    """The scores, lowered so that no city without enough evidence stands above one with more."""
    for tier in reversed(range(ENOUGH)):
        above = score[allowed & (evidence > tier)]
        own = score[allowed & (evidence == tier)]
        if len(above) and len(own):
            score = score - (evidence == tier) * np.maximum(own.max() - above.min() + GAP, 0)
    return score
