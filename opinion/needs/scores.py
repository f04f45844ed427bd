"""A product's score for a need: by presence if few products meet it, by quality if all do."""

import numpy as np
import pandas as pd

from opinion.arrays import Z
from opinion.needs import quality
from opinion.needs.language_search import Finding
from opinion.reasons import tallies
from opinion.tuning import Tuning

HINT_LIKENESS = (0.25, 0.6)  # from which a hint's verdict begins to count, and counts in full
SHARPNESS = 2  # which side a review takes says more than how strongly
# The share of reviews that judge a need: up to one it goes by presence, from the other by quality.
SHARED = (0.03, 0.045)
OF_ANY_PRODUCT = 3  # times more widely shared than it is discussed, for a need such as "durable"
# The unevenness of praise, from which it begins to go by presence again, and does so wholly.
UNEVEN = (0.5, 1.5)
MOST_HINTED = 20  # times the counted verdicts
FAINT = 0.3  # of the usual rate of praise; a product with less hardly has the thing
OPTIONAL = 0.3  # of the reviews must be of such products, or all have it and some leave it unsaid

FADING = 15  # passages; a product's next best one adds less, by e for every so many
PRAISED = 0.04  # more nearness, in a review that is counted as praise
IMAGINED_PRAISE = 2  # so that one complaint doesn't wipe a presence out
PRESENT = 2.0  # the sum of nearness that scores tanh(1)
OVERALL = 0.1  # the overall score's share in a score by presence or by faults
IMAGINED_REVIEWS = 20  # at the usual rate of a fault

BELOW = 1e-3  # how far the best of the others lies below the last product that meets a need
SQUEEZE = 0.5  # of the differences between those others


def for_need(
    finding: Finding, hints: pd.DataFrame, products: pd.DataFrame, tuning: Tuning
) -> pd.DataFrame:
    """`score`, `margin`, the share of the score that is `by_presence`, and the counts.

    `products` have their overall `score` and their number of `reviews`.
    """
    said, hints = (t[t["product"].isin(products.index)] for t in (finding.said, hints))
    counts = _counts(said, products)
    shared = _how_shared(finding, hints, counts, products["reviews"])
    table = pd.DataFrame({"score": 0.0, "margin": 0.0}, products.index)
    if shared > 0:
        table += shared * _by_quality(_verdicts(said, hints, tuning), counts, products)
    if shared < 1:
        table += (1 - shared) * _by_presence(said, hints, counts, products)
    return _with_evidence_first(table.assign(by_presence=1 - shared), counts)


def for_avoided(finding: Finding, products: pd.DataFrame) -> pd.DataFrame:
    """As `for_need`, for a thing to avoid. Only counted reviews have a say, and no hints."""
    counts = _counts(finding.said, products)
    return _with_evidence_first(_by_faults(counts, products).assign(by_presence=0.0), counts)


def by_meaning(hints: pd.DataFrame, products: pd.DataFrame) -> pd.Series:
    """A score by presence, from hints alone."""
    return _with_overall(_presence(hints, _nearness(hints), products), products)


def lowered(score: pd.Series, lower: pd.Series, upper: pd.Series, at_most: float = 1) -> pd.Series:
    """The scores, with all of the `lower` products below all of the `upper`, in the same order."""
    ceiling = np.fmin(score[upper].min() - BELOW, at_most)
    squeezed = ceiling - SQUEEZE * (score[lower].max() - score)
    return score.mask(lower, np.minimum(score, squeezed).clip(lower=-1))


def faded(merit: pd.Series, owner: pd.Series, fading: int) -> pd.Series:
    """Each owner's next best passage counts for less, by e for every `fading` of them."""
    rank = merit.groupby(owner).rank(method="first", ascending=False) - 1
    return merit * np.exp(-rank / fading)


def _counts(said: pd.DataFrame, products: pd.DataFrame) -> pd.DataFrame:
    counts = said.groupby("product")[["mentions", *tallies.SIDES]].sum()
    return counts.reindex(products.index, fill_value=0)


def _with_evidence_first(table: pd.DataFrame, counts: pd.DataFrame) -> pd.DataFrame:
    unpraised, met = counts["praise"] == 0, counts["praise"] > counts["complaint"]
    return table.assign(score=lowered(table["score"], unpraised, met, at_most=0)).join(counts)


def _how_shared(
    finding: Finding, hints: pd.DataFrame, counts: pd.DataFrame, size: pd.Series
) -> float:
    """From 0 to 1: how far a need is one that is often judged, and of all products alike."""
    hints = hints[hints["judges"]]
    judging = _hint_weights(hints).groupby(hints["review"]).max().sum()
    if finding.of_any_product:
        judging *= OF_ANY_PRODUCT
    else:
        judging = min(judging, MOST_HINTED * (counts["praise"] + counts["complaint"]).sum())
    even = np.interp(_unevenness(counts["praise"], size), UNEVEN, (1, 0))
    return even * np.interp(judging / size.sum(), SHARED, (0, 1))


def _hint_weights(hints: pd.DataFrame) -> pd.Series:
    return pd.Series(np.interp(hints["likeness"], HINT_LIKENESS, (0, 1)) ** 2, hints.index)


def _unevenness(praise: pd.Series, size: pd.Series) -> float:
    """About the variance of the products' rates of praise beyond chance, where the mean is 1."""
    expected = size * (praise.sum() + 1) / size.sum()
    beyond_chance = ((praise - expected) ** 2 - praise) / (expected + 1)
    return beyond_chance.sum() / (praise.sum() + 1)


def _verdicts(said: pd.DataFrame, hints: pd.DataFrame, tuning: Tuning) -> pd.DataFrame:
    """One weighed verdict for each review: the counted one, or else that of its hints."""
    hints = hints[(hints["likeness"] > HINT_LIKENESS[0]) & ~hints["review"].isin(said["review"])]
    weight = _hint_weights(hints) * tallies.sureness(hints["clause_length"].to_numpy(), tuning)
    hinted = (
        hints.assign(weight=weight, verdicts=weight * hints["verdict"])
        .groupby(["review", "product"], as_index=False)
        .agg(weight=("weight", "max"), total=("weight", "sum"), verdicts=("verdicts", "sum"))
    )
    both = pd.concat([said.assign(total=said["weight"]), hinted], join="inner")
    verdict = np.tanh(SHARPNESS * both["verdicts"] / both["total"])
    both = both.assign(verdicts=both["weight"] * verdict, squares=both["weight"] * verdict**2)
    return both[["product", "weight", "verdicts", "squares"]]


def _by_quality(
    verdicts: pd.DataFrame, counts: pd.DataFrame, products: pd.DataFrame
) -> pd.DataFrame:
    """Two stray words on a pool don't make the best hotel in town the best for a pool."""
    table = quality.estimate(verdicts.groupby("product", as_index=False).sum(), products["score"])
    size = products["reviews"]
    enough = FAINT * size * counts["praise"].sum() / size.sum()
    if size[counts["praise"] + 1 < enough].sum() < OPTIONAL * size.sum():
        return table
    net = counts["praise"] - counts["complaint"]
    faint = net + 1 < enough
    return table.assign(score=lowered(table["score"], faint, ~faint & (net > 0)))


def _by_presence(
    said: pd.DataFrame, hints: pd.DataFrame, counts: pd.DataFrame, products: pd.DataFrame
) -> pd.DataFrame:
    """By a product's nearest passages, as far as they don't complain."""
    side = hints["review"].map((said["praise"] - said["complaint"]).set_axis(said["review"]))
    nearness = _nearness(hints)
    nearness = nearness.mask(side > 0, nearness + PRAISED).mask(side < 0, 0)
    praise = counts["praise"] + IMAGINED_PRAISE
    present = _presence(hints, nearness, products) * praise / (praise + counts["complaint"])
    margin = present / np.sqrt(counts["praise"] + 1)
    return pd.DataFrame({"score": _with_overall(present, products), "margin": margin})


def _nearness(hints: pd.DataFrame) -> pd.Series:
    return hints["nearness"] * (1 + hints["verdict"].clip(upper=0))


def _presence(hints: pd.DataFrame, nearness: pd.Series, products: pd.DataFrame) -> pd.Series:
    total = faded(nearness, hints["product"], FADING).groupby(hints["product"]).sum()
    return np.tanh(total.reindex(products.index, fill_value=0) / PRESENT)


def _by_faults(counts: pd.DataFrame, products: pd.DataFrame) -> pd.DataFrame:
    """By denials less complaints per review, where the most extreme product has 1 or -1."""
    net, size = counts["praise"] - counts["complaint"], products["reviews"]
    rate = (net + IMAGINED_REVIEWS * net.sum() / size.sum()) / (size + IMAGINED_REVIEWS)
    scale = rate.abs().max() or 1
    margin = Z * np.sqrt(counts["mentions"] + 1) / (size + IMAGINED_REVIEWS) / scale
    score = _with_overall(rate / scale, products)
    return pd.DataFrame({"score": score, "margin": margin.clip(upper=1)})


def _with_overall(score: pd.Series, products: pd.DataFrame) -> pd.Series:
    return (1 - OVERALL) * score + OVERALL * products["score"]
