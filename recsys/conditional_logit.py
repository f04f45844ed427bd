"""Blend weights from past choices: a conditional logit, pulled toward default weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from opinion.arrays import Array


@dataclass(frozen=True)
class Choice:
    """One decision: a row of signals for each candidate, and which of them were chosen."""

    signals: Array
    chosen: Array
    stands_for: Array  # how many candidates each sampled row represents


def fit_weights(choices: Sequence[Choice], default: Array, lowest: Array) -> Array:
    """The weights, none below `lowest`. An L2 penalty keeps them near `default` on few choices."""
    from scipy.optimize import minimize

    if not choices:
        return default
    signals = np.concatenate([choice.signals for choice in choices]).astype(float)
    target = np.concatenate([choice.chosen / choice.chosen.sum() for choice in choices])
    offset = np.log(np.concatenate([choice.stands_for for choice in choices]))
    sizes = np.array([len(choice.chosen) for choice in choices])
    starts = sizes.cumsum() - sizes

    def loss(weights: Array) -> tuple[float, Array]:
        utility = signals @ weights + offset
        utility -= np.repeat(np.maximum.reduceat(utility, starts), sizes)
        odds = np.exp(utility)
        totals = np.add.reduceat(odds, starts)
        drift = weights - default
        value = np.log(totals).sum() - target @ utility + drift @ drift
        return value, (odds / np.repeat(totals, sizes) - target) @ signals + 2 * drift

    return minimize(loss, default, jac=True, bounds=[(low, None) for low in lowest]).x
