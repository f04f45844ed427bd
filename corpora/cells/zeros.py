"""What a rating of 0 means: the worst on some sites, and "not rated" on others. The texts tell."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import ceil, log
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from corpora.cells.scales import FIVE, OUTLIER_SHARE, Scale

TEXTS = 100  # sampled for each rating
CHARACTERS = 1_000  # of each
USUAL_COMPLAINTS = 0.75  # the share of one-star texts that a lexicon reads as complaints
PSEUDO_COUNT = 10  # texts that this share counts as, beside the file's own lowest ratings
DECISIVE = log(20)  # log odds that settle it
OVERWHELMING = log(1e6)  # log odds that outweigh what was settled for the column before

# Below 0 for a complaint, and NaN for a text that takes no side.
TextScorer: TypeAlias = Callable[[Sequence[str]], NDArray[np.float64]]


@dataclass
class RatedTexts:
    """The first texts of each rating, and how many there were."""

    texts: dict[int, list[str]] = field(default_factory=dict)
    counts: Counter[int] = field(default_factory=Counter)

    def add(self, ratings: pd.Series, texts: pd.Series) -> None:
        # Ratings above 10 go by tens, so that the sample is bounded.
        ratings = ratings.where(ratings.between(0, 100) & (texts != "")).to_numpy()
        levels = np.where(ratings > 10, 10 * np.ceil(ratings / 10), np.ceil(ratings))
        for level in np.unique(levels[~np.isnan(levels)]).astype(int).tolist():
            rows = np.flatnonzero(levels == level)
            own = self.texts.setdefault(level, [])
            own += [text[:CHARACTERS] for text in texts.iloc[rows[: TEXTS - len(own)]]]
            self.counts[level] += len(rows)

    def close(self) -> None:
        """Without zeros, the texts need not travel with the findings."""
        if not self.counts[0]:
            self.texts.clear()


def settle(
    usual: Scale, rated: RatedTexts, before: Scale | None, score: TextScorer
) -> Scale | None:
    """The scale from 0 if its zeros are the worst, or from 1. None if nothing tells.

    `before` is what was settled for the column earlier.
    """
    evidence = _log_odds(rated, usual.high, score)
    if abs(evidence) >= (OVERWHELMING if before else DECISIVE):
        return Scale(0 if evidence > 0 else 1, usual.high)
    return before


def matter(usual: Scale, rated: RatedTexts) -> bool:
    """Whether unexplained zeros put the scale in doubt. Longer scales usually do start at 0."""
    return usual == FIVE and rated.counts[0] > OUTLIER_SHARE * rated.counts.total()


def _log_odds(rated: RatedTexts, top: float, score: TextScorer) -> float:
    """The log odds that the zeros' texts complain as the lowest ratings' do, not as all others."""
    levels = np.repeat(list(rated.texts), [len(own) for own in rated.texts.values()])
    scores = score([text for own in rated.texts.values() for text in own])
    complains, judged = scores < 0, ~np.isnan(scores)
    zero, others = judged & (levels == 0), judged & (levels > 0)
    if not others.any():
        return 0
    lowest = others & (levels <= ceil(top / FIVE.high))
    weights = [rated.counts[level] / len(rated.texts[level]) for level in levels[others].tolist()]
    # Smoothed by Laplace's rule, since a share of 0 would make one complaint a proof.
    share = np.average(complains[others], weights=weights)
    if_unrated = (share * others.sum() + 1) / (others.sum() + 2)
    if_worst = complains[lowest].sum() + USUAL_COMPLAINTS * PSEUDO_COUNT
    if_worst = max(if_worst / (lowest.sum() + PSEUDO_COUNT), if_unrated)
    odds = np.where(complains[zero], if_worst / if_unrated, (1 - if_worst) / (1 - if_unrated))
    return float(np.log(odds).sum())
