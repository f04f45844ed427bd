"""One request's scores and reasons, for any taste."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corpora.messages import Notice
from opinion.arrays import TINY, Array
from recsys.base import best
from recsys.reasons import Reason, reason
from recsys.venues.signals import COLUMN, Taste, VenueSignals
from recsys.venues.tuning import DEFAULT
from recsys.venues.wishes import MatchedWish

# The weights of wishes, beside a taste's score of about 1 at most.
MUST = 3.0  # it only filters, except in the classic methods' profile
PREFER = 2.0  # more than any taste
BONUS = 0.75  # less than a strong taste
DISTANCE_COST = 0.5  # of each e-fold of kilometres
FARTHEST_KM = 20_000  # half way round the Earth, for a venue without a position
SHARED_SHOWN = 3  # the rarest shared features that a reason names
_LOGITS = 10  # about the blend's range, so that stated wishes outweigh it


class RankedVenue(NamedTuple):
    venue: int
    score: float
    reasons: list[Reason]
    fallback: bool


@dataclass(frozen=True)
class VenueRequest:
    """`matrix` is always the taste's venue × signal matrix."""

    signals: VenueSignals
    method: str
    weights: Array  # for a taste that has likes
    wishes: list[tuple[float, MatchedWish]]
    km: Array | None
    allowed: Array  # by venue: whether it passes every filter
    notices: list[Notice]  # how the wishes were understood

    def scores(self, taste: Taste, matrix: Array) -> Array:
        if self.method == "default":
            scores = matrix @ (self.weights if taste.liked else DEFAULT) / _LOGITS
            scores = scores + sum(level * w.met for level, w in self.wishes if level != MUST)
        elif taste.liked or self.wishes:
            scores = cosines(self.signals, taste, self.wishes)
            if self.method == "dot":
                scores = scores * (1 + np.log1p(self.signals.visitors))
        else:
            scores = np.log1p(self.signals.fans) / _LOGITS
        if self.km is None:
            return scores
        return scores - DISTANCE_COST * np.log1p(np.nan_to_num(self.km, nan=FARTHEST_KM))

    def lists(self, tastes: list[Taste], top: int) -> list[list[RankedVenue]]:
        return [
            self.rows(
                np.where(self.allowed, self.scores(taste, matrix), -np.inf), taste, matrix, top
            )
            for taste, matrix in zip(tastes, self.signals.of(tastes), strict=True)
        ]

    def rows(self, scores: Array, taste: Taste, matrix: Array, top: int) -> list[RankedVenue]:
        scores[[*taste.liked, *taste.disliked]] = -np.inf
        liked = {feature for venue in taste.liked for feature in self.signals.features_of(venue)}
        rows = []
        for venue in best(scores, top):
            reasons = self._reasons(venue, liked, matrix)
            fallback = not reasons
            fans = int(self.signals.fans[venue])
            if fans and (fallback or self.method != "classic"):
                reasons.append(reason("fans", people=fans))
            if np.isfinite(rating := self.signals.rating[venue]) and self.method == "default":
                reasons.append(reason("rated", rating=float(rating)))
            rows.append(RankedVenue(venue, scores[venue], reasons or [reason("nothing")], fallback))
        return rows

    def _reasons(self, venue: int, liked: set[int], matrix: Array) -> list[Reason]:
        """All that speaks for a venue but its popularity. `liked` has the taste's features."""
        own, names = self.signals.features_of(venue), self.signals.names
        reasons = [
            reason(
                "wish",
                wish=wish.label,
                features=[names[f] for f in own if f in wish.features and not wish.against],
            )
            for _, wish in self.wishes
            if wish.met[venue]
        ]
        shared = sorted((f for f in own if f in liked), key=lambda f: -self.signals.idf[f])
        if shared:
            reasons.append(
                reason("shared_features", features=[names[f] for f in shared[:SHARED_SHOWN]])
            )
        together = round(np.expm1(matrix[venue, COLUMN["liked next"]]))
        if together and self.method == "default":
            reasons.append(reason("same_taste", people=together))
        if self.km is not None and np.isfinite(self.km[venue]):
            reasons.append(reason("distance", km=float(self.km[venue])))
        return reasons


def cosines(signals: VenueSignals, taste: Taste, wishes: list[tuple[float, MatchedWish]]) -> Array:
    """The classic score. The profile is the sum of the liked venues' features and the wishes."""
    profile = signals.features[list(taste.liked)].sum(axis=0).astype(float)
    for level, wish in wishes:
        profile[wish.features] += -level if wish.against else level
    lengths = np.sqrt(np.diff(signals.features.indptr)) * np.linalg.norm(profile)
    return (signals.features @ profile / np.maximum(lengths, TINY)).round(12)
