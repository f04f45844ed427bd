"""A product's score for a need: a weighted mean of a few signals.

Nearly all hotels serve breakfast, so the question is whose is best. Few take pets, so the question
is which do. Each of those two kinds of need has its weights, which `benchmarks.needs` fits.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from opinion.evidence import tallies
from opinion.needs import signals
from opinion.needs.language_search import Finding
from opinion.needs.segmentation import Need
from opinion.tuning import Tuning

SHARED = {"overall": 0.35, "verdict": 0.55, "themes": 0.1}
RARE = {"overall": 0.05, "presence": 0.8, "balance": 0.15}

JUDGED = (0.015, 0.03)  # the share of reviews that judge a need, over which it becomes shared
MOST_HINTED = 20  # times the counted verdicts
UNEVEN = (0.7, 1.5)  # the unevenness of its mentions, over which it becomes rare again
BY_CHANCE = (0.1, 0.4)  # the same, for a virtue that is seldom judged, such as "romantic"
IMAGINED = 2  # reviews, so that neither one praise nor one complaint decides a presence
NEUTRAL = 0.1  # of a praise; a review that takes no side still suggests that the thing is there
FAINT = 0.5  # of the usual rate, times that unevenness; a product with less hardly has the thing


def for_need(
    need: Need,
    finding: Finding,
    hints: pd.DataFrame,
    members: Callable[[], pd.DataFrame],
    products: pd.DataFrame,
    tuning: Tuning,
) -> pd.DataFrame:
    """`score`, `margin`, the counts, and how far the need is `shared`.

    `products` have their overall `score`, `low` and `high`, their `reviews` and their `family`.
    `members` are those of the themes that the need means, each with a `product` and a `side`.
    """
    said, hints = (t[t["product"].isin(products.index)] for t in (finding.said, hints))
    counts = _counts(said, products)
    judging = _in_family(_speaking(hints[hints["judges"]], products), products)
    counted = _in_family(counts["praise"] + counts["complaint"], products)
    judged = judging.clip(upper=MOST_HINTED * counted) / _in_family(products["reviews"], products)
    expected, unevenness = _spread(counts["mentions"], products)
    shared = _how_shared(judged, unevenness)
    if finding.of_any_product and not need.in_passing:
        # All cars are more or less durable, however few reviews say so.
        shared = shared.clip(lower=np.interp(unevenness, BY_CHANCE, (1, 0)))

    lazily = {
        "verdict": lambda: signals.verdict(said, hints, products, tuning),
        "themes": lambda: signals.balance(members(), products),
        "presence": lambda: _borne_out(signals.presence(hints, products), counts, need.in_passing),
        "balance": lambda: _balance(said, products),
    }
    table = _weighed(lambda name: lazily[name](), shared, products)
    # Two stray words on a pool don't make the best hotel in town the best for a pool.
    has_it = ((counts["mentions"] + 1) / (FAINT * unevenness * expected)).clip(upper=1)
    table["score"] -= table["score"].clip(lower=0) * shared * (1 - has_it**2)
    return counts.join(table).assign(shared=shared)


def for_avoided(finding: Finding, products: pd.DataFrame) -> pd.DataFrame:
    """As `for_need`, by the counted reviews alone: no hint can tell whether the thing is there."""
    said = finding.said[finding.said["product"].isin(products.index)]
    counts, balance = _counts(said, products), _balance(said, products)
    expected, unevenness = _spread(counts["mentions"], products)
    shared = _how_shared(expected / products["reviews"], unevenness)
    table = _weighed(lambda _: balance, shared, products)
    return counts.join(table).assign(shared=shared)


def _weighed(
    signal: Callable[[str], pd.DataFrame], shared: pd.Series, products: pd.DataFrame
) -> pd.DataFrame:
    """A signal without a say is never worked out."""
    overall = products[["score"]].assign(margin=(products["high"] - products["low"]) / 2)
    return sum(
        (overall if name == "overall" else signal(name)).mul(weight * share, axis=0)
        for weights, share in ((SHARED, shared), (RARE, 1 - shared))
        for name, weight in weights.items()
        if share.any()
    )


def _borne_out(presence: pd.DataFrame, counts: pd.DataFrame, by_meaning: bool) -> pd.DataFrame:
    """A presence, as far as the counted reviews bear it out. Only a sentence can do without any."""
    complaints = counts["complaint"]
    praise = counts["praise"] + NEUTRAL * (counts["mentions"] - counts["praise"] - complaints)
    share = (praise + IMAGINED * by_meaning - complaints) / (praise + IMAGINED + complaints)
    return presence.assign(score=presence["score"] * share)


def _counts(said: pd.DataFrame, products: pd.DataFrame) -> pd.DataFrame:
    counts = said.groupby("product")[["mentions", *tallies.SIDES]].sum()
    return counts.reindex(products.index, fill_value=0)


def _balance(said: pd.DataFrame, products: pd.DataFrame) -> pd.DataFrame:
    return signals.balance(said.assign(side=said["praise"] - said["complaint"]), products)


def _speaking(hints: pd.DataFrame, products: pd.DataFrame) -> pd.Series:
    """By their hints, about how many of each product's reviews speak of the need."""
    by_review = signals.hint_weights(hints).groupby([hints["product"], hints["review"]]).max()
    return by_review.groupby("product").sum().reindex(products.index, fill_value=0)


def _in_family(values: pd.Series, products: pd.DataFrame) -> pd.Series:
    return values.groupby(products["family"]).transform("sum")


def _spread(mentions: pd.Series, products: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """The mentions that each product would have at its family's rate, and that rate's unevenness.

    The latter is about the variance of the products' own rates beyond chance, where the mean is 1.
    """
    total = _in_family(mentions, products) + 1
    expected = total * products["reviews"] / _in_family(products["reviews"], products)
    beyond_chance = ((mentions - expected) ** 2 - mentions) / (expected + 1)
    return expected, (_in_family(beyond_chance, products) / total).clip(lower=0)


def _how_shared(judged: pd.Series, unevenness: pd.Series) -> pd.Series:
    """From 0 to 1: how far a need is one that is often judged, and of all products alike."""
    shared = np.interp(judged, JUDGED, (0, 1)) * np.interp(unevenness, UNEVEN, (1, 0))
    return pd.Series(shared, judged.index)
