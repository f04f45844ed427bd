"""Refinement: from one venue to similar ones that are cheaper, less known, nearer and so on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from corpora.errors import InputError
from corpora.messages import Notice, Parameter
from opinion.arrays import Array
from recsys.base import best
from recsys.reasons import reason
from recsys.venues.ranking import RankedVenue, VenueRequest
from recsys.venues.signals import COLUMN, Taste, VenueSignals
from recsys.venues.wishes import FeatureMatcher

WAYS = "cheaper, pricier, popular, hidden, nearer, more FEATURE or less FEATURE"
_SYNONYMS = {"more popular": "popular", "less known": "hidden", "less popular": "hidden"}
MOST_STEPS = 6  # the search grows with `_TRIES` to this power
CONTENT_BOOST = 2  # the blend asks where people go next, but here the venues are to be alike
_TRIES = 4  # venues tried at each step before the chain is given up


@dataclass(frozen=True)
class Refinement:
    """A venue moves this way if its `value` is higher."""

    label: str
    axis: str
    value: Array


def read_steps(
    refine: str | Sequence[str], signals: VenueSignals, features: FeatureMatcher, km: Array | None
) -> tuple[list[Refinement], list[Notice]]:
    known = {
        "cheaper": Refinement("cheaper", "price", -signals.prices.price),
        "pricier": Refinement("pricier", "price", signals.prices.price),
        "popular": Refinement("more popular", "visits", signals.visitors),
        "hidden": Refinement("less known", "visits", -signals.visitors),
    }
    if km is not None:
        known["nearer"] = Refinement("nearer", "distance", -km)
    listed = refine if isinstance(refine, str) else ",".join(refine)
    ways = list(filter(None, map(str.strip, listed.split(","))))
    if len(ways) > MOST_STEPS:
        raise InputError("{} takes up to {} steps.", Parameter("refine"), MOST_STEPS)
    steps, notices = [], []
    for way in (way.lower().replace(":", " ") for way in ways):
        way = _SYNONYMS.get(way, way)
        amount, _, feature = way.partition(" ")
        if way in known:
            steps.append(known[way])
        elif way == "nearer":
            raise InputError(
                "{} needs {}.", Parameter("refine", "nearer"), Parameter("near", "LAT,LON")
            )
        elif amount in ("more", "less") and feature:
            wishes, read = features.read(feature, "refine")
            notices += read
            for wish in wishes:
                value = wish.met * (1.0 if amount == "more" else -1.0)
                steps.append(Refinement(f"{amount} {wish.label}", wish.label, value))
        else:
            raise InputError("{} takes {}, not {!r}.", Parameter("refine"), WAYS, way)
    return steps, notices


def refined(
    request: VenueRequest, origin: int, taste: Taste, steps: Sequence[Refinement], top: int
) -> list[RankedVenue]:
    def similarity(venue: int) -> Array:
        matrix = next(request.signals.of([Taste([venue], taste.disliked)]))
        scores = request.scores(Taste([venue]), matrix)
        if request.method != "default":
            return scores
        return scores + CONTENT_BOOST * matrix[:, COLUMN["content"]]

    last, scores = _walk(origin, steps, request.allowed, similarity)
    rows = request.rows(scores, Taste([last]), next(request.signals.of([Taste([last])])), top)
    moved = [reason("steps", steps=list(dict.fromkeys(step.label for step in steps)))]
    return [row._replace(reasons=moved + row.reasons) for row in rows] if steps else rows


def _walk(
    start: int, steps: Sequence[Refinement], allowed: Array, similarity: Callable[[int], Array]
) -> tuple[int, Array]:
    """The venue that the last step leaves from, and every venue's score (-inf unless it qualifies).

    Each step leaves from the best result of the one before. It keeps the ground that earlier steps
    gained, unless it turns back on one of them.
    """

    def onward(
        here: int, ahead: Sequence[Refinement], taken: list[tuple[Refinement, float]]
    ) -> tuple[int, Array]:
        if not ahead:
            return here, np.where(allowed, similarity(here), -np.inf)
        step = ahead[0]
        turns = any(old.axis == step.axis and old.label != step.label for old, _ in taken)
        bar = step.value[here] if turns else np.fmax(step.value[here], step.value[start])
        taken = [*(t for t in taken if t[0].axis != step.axis), (step, bar)]
        moved = np.logical_and.reduce([old.value > passed for old, passed in taken])
        scores = np.where(allowed & moved, similarity(here), -np.inf)
        if len(ahead) == 1:
            return here, scores
        # A venue that is already at the far end of the next step would be a dead end.
        following = ahead[1].value
        room = following < np.nanmax(following[scores > -np.inf], initial=-np.inf)
        for venue in best(np.where(room | ~room.any(), scores, -np.inf), _TRIES):
            last, found = onward(int(venue), ahead[1:], taken)
            if (found > -np.inf).any():
                return last, found
        return here, np.full(len(scores), -np.inf)

    return onward(start, steps, [])
