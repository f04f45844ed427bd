"""KMeans' tags and prior knowledge become each term's opinion, in each category.

The less text there is, the more an opinion is shrunk towards the prior. Every matrix here is
term × column, where column 0 is for all reviews.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from opinion.arrays import Array
from opinion.polarity.kmeans import Tags
from opinion.polarity.prior import Prior
from opinion.polarity.terms import NEGATED, PLAIN
from opinion.tuning import Tuning


@dataclass(frozen=True)
class Polarities:
    tags: Array  # ±1 from KMeans or, for a term without a vector, from the prior; else 0
    strengths: Array  # distance along the seed axis, 0 unless it is an opinion word
    opinions: Array  # tags and prior together: a term's weight before refinement


def form_opinions(found: Sequence[Tags], counts: Array, prior: Prior, tuning: Tuning) -> Polarities:
    """`found` has the tags of each column, and `counts` each term's uses there."""
    clusters = np.stack([one.tag for one in found], axis=1)
    distances = np.stack([one.tag * one.strength * prior.content for one in found], axis=1)
    seed_uses = _rarer_side_uses(counts, prior)

    learned = _shrunk_to_all_reviews(distances, clusters != 0, seed_uses, tuning)
    blended = _with_prior(learned, seed_uses[0], prior, tuning)
    opinions = _with_complaints_weighed(_with_negation(blended, tuning), tuning)
    tags = _first_nonzero(prior.own[:, None], learned, clusters, clusters[:, :1], opinions)
    return Polarities(np.sign(tags).astype(np.int8), np.abs(learned), opinions)


def prior_opinions(prior: Prior, tuning: Tuning) -> Array:
    """By term, the opinions when nothing has been learned."""
    blended = _with_prior(np.zeros((len(prior.own), 1)), 0, prior, tuning)
    return _with_complaints_weighed(_with_negation(blended, tuning), tuning)[:, 0]


def _rarer_side_uses(counts: Array, prior: Prior) -> Array:
    """By column. The seed axis is only as sure as the pole that has less text behind it."""
    return np.minimum(counts[prior.pull > 0].sum(axis=0), counts[prior.pull < 0].sum(axis=0))


def _shrunk_to_all_reviews(
    distances: Array, has_vector: Array, seed_uses: Array, tuning: Tuning
) -> Array:
    """A category departs from the shared column only where it clearly differs."""
    shared = distances[:, :1]
    trust = has_vector * seed_uses / (seed_uses + tuning.category_half_trust)
    departure = distances - shared
    return shared + trust * departure * (np.abs(departure) > tuning.category_difference)


def _with_prior(learned: Array, seed_uses: int, prior: Prior, tuning: Tuning) -> Array:
    """The sum of both, except that the user's own words are what the user says."""
    trust = seed_uses / (seed_uses + tuning.half_trust)
    summed = trust * learned / tuning.seed_strength + prior.polarity[:, None]
    return _first_nonzero(tuning.own_opinion * prior.own[:, None], summed)


def _with_negation(opinions: Array, tuning: Tuning) -> Array:
    """A negated term is partly what was learned of it, and partly its plain term reversed."""
    plain, opinions = opinions[PLAIN], opinions.copy()
    reversed_plain = plain * np.where(plain > 0, tuning.not_good, tuning.not_bad)
    opinions[NEGATED] = tuning.negated_share * opinions[NEGATED] + reversed_plain
    return opinions


def _with_complaints_weighed(opinions: Array, tuning: Tuning) -> Array:
    return np.where(opinions < 0, tuning.complaint_weight * opinions, opinions)


def _first_nonzero(*choices: Array) -> Array:
    return np.select([choice != 0 for choice in choices], choices)
