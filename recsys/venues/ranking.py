"""One request's scores and reasons, for any taste."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from opinion.arrays import Array
from recsys.base import best
from recsys.venues.signals import COLUMN, Signals, Taste
from recsys.venues.tuning import DEFAULT
from recsys.venues.wishes import Wanted

MUST, PREFER, BONUS = 3.0, 2.0, 0.75
NEAR = 0.5  # the cost of each e-fold of kilometres
_LOGITS = 10  # about the blend's range, so that stated wishes outweigh it


class Row(NamedTuple):
    venue: int
    score: float
    why: str
    fallback: bool


@dataclass(frozen=True)
class Request:
    """`matrix` is always the taste's venue × signal matrix."""

    signals: Signals
    method: str
    weights: Callable[[], Array]  # fitted only if a taste needs them
    wishes: list[tuple[float, Wanted]]
    km: Array | None

    def scores(self, taste: Taste, matrix: Array) -> Array:
        if self.method == "default":
            scores = matrix @ (self.weights() if taste.liked else DEFAULT) / _LOGITS
            scores = scores + sum(level * w.met for level, w in self.wishes if level != MUST)
        elif taste.liked or self.wishes:
            scores = cosines(self.signals, taste, self.wishes)
            if self.method == "dot":
                scores = scores * (1 + np.log1p(self.signals.visitors))
        else:
            scores = np.log1p(self.signals.fans) / _LOGITS
        if self.km is None:
            return scores
        return scores - NEAR * np.log1p(np.nan_to_num(self.km, nan=20_000))

    def rows(self, scores: Array, taste: Taste, matrix: Array, top: int) -> list[Row]:
        scores[[*taste.liked, *taste.disliked]] = -np.inf
        signals, rows = self.signals, []
        liked = {feature for venue in taste.liked for feature in signals.features_of(venue)}
        for venue in best(scores, top):
            reasons = [self._how(wish, venue) for _, wish in self.wishes if wish.met[venue]]
            shared = [feature for feature in signals.features_of(venue) if feature in liked]
            if rarest := sorted(shared, key=lambda feature: -signals.rarity[feature])[:3]:
                reasons.append("shares " + ", ".join(signals.names[f] for f in rarest))
            together = round(np.expm1(matrix[venue, COLUMN["liked next"]]))
            if together and self.method == "default":
                reasons.append(f"liked by people with this taste ({together})")
            if self.km is not None and np.isfinite(self.km[venue]):
                reasons.append(f"{self.km[venue]:.1f} km away")
            fallback = not reasons
            if signals.fans[venue] and (fallback or self.method != "classic"):
                reasons.append(f"{signals.fans[venue]:,.0f} like it")
            rows.append(
                Row(venue, scores[venue], "; ".join(reasons) or "nothing to go by", fallback)
            )
        return rows

    def _how(self, wish: Wanted, venue: int) -> str:
        """The venue's own features that meet a wish."""
        own = [
            f for f in self.signals.features_of(venue) if f in wish.features and not wish.against
        ]
        return ", ".join(self.signals.names[f] for f in own) or wish.label


def cosines(signals: Signals, taste: Taste, wishes: list[tuple[float, Wanted]]) -> Array:
    """The classic score. The profile is the sum of the liked venues' features and the wishes."""
    profile = signals.features[list(taste.liked)].sum(axis=0).astype(float)
    for level, wish in wishes:
        profile[wish.features] += -level if wish.against else level
    lengths = np.sqrt(np.diff(signals.features.indptr)) * np.linalg.norm(profile)
    return (signals.features @ profile / np.maximum(lengths, 1e-9)).round(12)
