"""Needs: what reviews say about any topic, and a product's score for it."""

from functools import reduce

import numpy as np
import pandas as pd

from opinion.arrays import Z, sort_key
from opinion.reasons import tallies
from opinion.tuning import Tuning

TOGETHER = 0.1  # of a phrase's rarest word's uses, for the phrase to count only as a whole
HALF_TRUST = 10  # mentions at which a product has half its say in what is usual
# Two imagined mentions, so that a need with a handful still has some noise.
PRIOR_SQUARES, PRIOR_MENTIONS = 0.2, 2
# How far a need follows the overall score. With few products, it stays near the usual slope.
USUAL_SLOPE, SLOPE_EVIDENCE, SLOPES = 0.5, 0.1, (0.05, 1)
# Mentions that the overall score counts for: where products differ most, and where they barely do.
LEAST_PRIOR, MOST_PRIOR = 3, 70
CAUTION = 4.0  # clause verdicts also differ for reasons that are not the product's
_TINY = 1e-9


def tally(
    mentions: pd.DataFrame,
    covers: list[list[int]],
    reviews: pd.DataFrame,
    tuning: Tuning,
    strictly: bool,
) -> pd.DataFrame:
    """A tally for each review that speaks of a need, given the words that cover each of its words.

    "Room service" is met by clauses with both words. If those are rare, as for "quiet bed", the
    rarer word stands for the need, unless `strictly`.
    """
    word = mentions["word"].to_numpy()
    uses = sorted((np.isin(word, cover) for cover in covers), key=np.sum) or [word < 0]
    keep = uses[0]
    if len(uses) > 1:
        clause = sort_key(mentions["row"].to_numpy(), mentions["place"].to_numpy())
        together = keep & np.isin(clause, reduce(np.intersect1d, (clause[use] for use in uses)))
        if strictly or together.sum() > keep.sum() * TOGETHER:
            keep = together
    central = np.isin(word[keep], [cover[0] for cover in covers if cover])
    return tallies.by_review(mentions[keep], np.zeros(keep.sum(), int), central, reviews, tuning)


def estimate(tally: pd.DataFrame, overall: pd.Series) -> pd.DataFrame:
    """`score`, `margin` and `mentions` for each product in `overall`, from one need's tallies.

    A product starts at what its overall score predicts, and moves toward its own mentions: quickly
    if products truly differ on this need, and slowly if the differences look like chance.
    """
    sums = tally.set_index("product")[["mentions", "weight", "verdicts", "squares"]]
    sums = sums.reindex(overall.index, fill_value=0)
    weight = sums["weight"]
    mean = sums["verdicts"] / weight.clip(lower=_TINY)
    within = (sums["squares"] - weight * mean**2).sum()
    noise = (within + PRIOR_SQUARES) / ((weight - 1).clip(lower=0).sum() + PRIOR_MENTIONS)
    usual, expected = _expected(mean, weight, overall)
    between = ((weight * (mean - expected) ** 2).sum() - (weight > 0).sum() * noise) / weight.sum()
    prior = np.clip(CAUTION * noise / max(between, _TINY), LEAST_PRIOR, MOST_PRIOR)

    score = (sums["verdicts"] + prior * expected) / (weight + prior)
    # Silence is never shown as a strength.
    score = score.mask(weight == 0, score.clip(upper=min(usual, 0)))
    margin = Z * np.sqrt(noise / (weight + prior / CAUTION))
    return pd.DataFrame({"score": score, "margin": margin, "mentions": sums["mentions"]})


def _expected(mean: pd.Series, weight: pd.Series, overall: pd.Series) -> tuple[float, pd.Series]:
    """The usual verdict on a need, and the one that each product's overall score predicts."""
    trust = weight / (weight + HALF_TRUST)
    usual, lead = np.average(mean, weights=trust), overall - np.average(overall, weights=trust)
    slope = ((trust * lead * mean).sum() + USUAL_SLOPE * SLOPE_EVIDENCE) / (
        (trust * lead**2).sum() + SLOPE_EVIDENCE
    )
    return usual, (usual + np.clip(slope, *SLOPES) * lead).clip(-1, 1)
