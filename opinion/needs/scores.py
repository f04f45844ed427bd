"""A product's score for a need: a weighted mean of a few signals.

Nearly all hotels serve breakfast, so the question is whose is best. Few take pets, so the question
is which do. Each of those two kinds of need has its weights, which `benchmarks.needs` fits.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.needs import signals
from opinion.needs.language_search import Finding
from opinion.needs.quality import Signal
from opinion.needs.segmentation import Need
from opinion.needs.signals import Products
from opinion.tuning import Tuning

SHARED = {"overall": 0.35, "verdict": 0.55, "themes": 0.1}
RARE = {"overall": 0.05, "presence": 0.8, "balance": 0.15}

JUDGED = (0.015, 0.03)  # the share of reviews that judge a need, over which it becomes shared
MOST_HINTED = 20  # times the counted verdicts; hints alone don't make a need shared
DISPERSED = (0.7, 1.5)  # the dispersion of its mentions, over which it becomes rare again
DISPERSED_VIRTUE = (0.1, 0.4)  # the same, for a virtue that is seldom judged, such as "romantic"
PSEUDO_REVIEWS = 2  # so that neither one praise nor one complaint decides a presence
NEUTRAL = 0.1  # of a praise; a review that takes no side still suggests that the thing is there
FAINT = 0.5  # of the usual rate, times the dispersion; a product with less hardly has the thing


class Counts(NamedTuple):
    """By product, the reviews that are counted for a need."""

    mentions: Array
    praise: Array
    complaint: Array


class Scores(NamedTuple):
    """By product."""

    score: Array
    margin: Array
    counts: Counts
    shared: Array  # from 0 to 1: how far all products of its family have the thing


def for_need(
    need: Need,
    finding: Finding,
    hints: pd.DataFrame,
    by_themes: Callable[[], Signal],
    products: Products,
    tuning: Tuning,
) -> Scores:
    """`by_themes` gives the balance of the themes that the need means."""
    said, counts = finding.tallies, _counts(finding.tallies, products)
    judging = signals.speaking(hints, signals.hint_weights(hints) * hints["judges"].to_numpy())
    hinted = products.in_family(products.sums(*judging))
    counted = products.in_family(counts.praise + counts.complaint)
    judged = np.minimum(hinted, MOST_HINTED * counted) / products.in_family(products.reviews)
    expected, dispersion = _dispersion(counts.mentions, products)
    shared = _how_shared(judged, dispersion)
    if finding.of_any_product and not need.in_passing:
        # All cars are more or less durable, however few reviews say so.
        shared = np.maximum(shared, np.interp(dispersion, DISPERSED_VIRTUE, (1, 0)))

    lazily = {
        "verdict": lambda: signals.verdict(said, hints, products, tuning),
        "themes": by_themes,
        "presence": lambda: _borne_out(signals.presence(hints, products), counts, need.in_passing),
        "balance": lambda: _balance(said, products),
    }
    score, margin = _weighed(lambda name: lazily[name](), shared, products)

    # Two stray words on a pool don't make the best hotel in town the best for a pool.
    has_it = 1 / np.maximum(FAINT * dispersion * expected / (counts.mentions + 1), 1)
    score = score - np.maximum(score, 0) * shared * (1 - has_it**2)
    return Scores(score, margin, counts, shared)


def for_avoided(finding: Finding, products: Products) -> Scores:
    """As `for_need`, by the counted reviews alone: no hint can tell whether the thing is there."""
    counts, balance = _counts(finding.tallies, products), _balance(finding.tallies, products)
    expected, dispersion = _dispersion(counts.mentions, products)
    shared = _how_shared(expected / products.reviews, dispersion)
    return Scores(*_weighed(lambda _: balance, shared, products), counts, shared)


def _weighed(signal: Callable[[str], Signal], shared: Array, products: Products) -> Signal:
    """A signal without a say is never worked out."""
    total = np.zeros((len(Signal._fields), len(shared)))
    for weights, share in ((SHARED, shared), (RARE, 1 - shared)):
        for name, weight in weights.items() if share.any() else ():
            own = products.overall if name == "overall" else signal(name)
            total += np.array(own) * (weight * share)
    return Signal(*total)


def _borne_out(presence: Signal, counts: Counts, by_meaning: bool) -> Signal:
    """A presence, as far as the counted reviews bear it out. Only a sentence can do without any."""
    praise = counts.praise + NEUTRAL * (counts.mentions - counts.praise - counts.complaint)
    net = praise - counts.complaint + (PSEUDO_REVIEWS if by_meaning else 0)
    return presence._replace(
        score=presence.score * net / (praise + counts.complaint + PSEUDO_REVIEWS)
    )


def _counts(said: pd.DataFrame, products: Products) -> Counts:
    sums = (products.sums(said["product"], said[name]) for name in Counts._fields)
    return Counts(*(one.astype(int) for one in sums))


def _balance(said: pd.DataFrame, products: Products) -> Signal:
    side = said["praise"].to_numpy() - said["complaint"].to_numpy()
    return signals.balance(said["product"], side, 1, products)


def _dispersion(mentions: Array, products: Products) -> tuple[Array, Array]:
    """The mentions that each product would have at its family's rate, and their overdispersion.

    The latter is about the variance of the products' own rates beyond chance, where the mean is 1.
    """
    total = products.in_family(mentions) + 1
    expected = total * products.reviews / products.in_family(products.reviews)
    beyond_chance = ((mentions - expected) ** 2 - mentions) / (expected + 1)
    return expected, np.maximum(products.in_family(beyond_chance) / total, 0)


def _how_shared(judged: Array, dispersion: Array) -> Array:
    """From 0 to 1: how far a need is one that is often judged, and of all products alike."""
    return np.interp(judged, JUDGED, (0, 1)) * np.interp(dispersion, DISPERSED, (1, 0))
