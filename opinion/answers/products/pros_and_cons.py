"""What to say for and against each product, from its tallies and those of its peers."""

import numpy as np
import pandas as pd

MOST_LISTED = 3  # on each side, so that they fit on a line
FEW_MENTIONS = 20  # of a product; among more, a lone verdict is as likely a misreading
PRO_RATIO = 2.5  # praises per complaint; most reviews praise, so a majority says little
PRO_SHARE = 0.03  # of all a product's mentions; nobody faults "fun", so a ratio is not enough

CON_Z_SCORE = 1.64  # standard errors above the peers' share of complaints: one-sided, at 5%
CONTINUITY = 0.5  # of a review, so that two complaints in four don't stand out
# Fewer complaints than praises make a con only if they pass all three of these.
GLARING_RATIO = 2 / 3  # complaints per praise
GLARING_TIMES_PEERS = 2  # times the peers' share of complaints
GLARING_Z_SCORE = 3  # standard errors above that share

PSEUDO_PEERS = 2  # products added to the peers, so that one with few or none has a baseline
PRIOR_COMPLAINTS = 0.25  # the share of their mentions that complain
HALF_WEIGHT = 10  # mentions at which a peer has half its full weight in the baseline


def pros_and_cons(tallies: pd.DataFrame, category: pd.Series) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each product's strongest topics on each side. `tallies` are those of all the peers too."""
    return _pros(tallies), _cons(tallies, category)


def _pros(tallies: pd.DataFrame) -> pd.DataFrame:
    praise, complaints = tallies["praise"], tallies["complaint"]
    all_mentions = tallies.groupby("product")["mentions"].transform("sum")
    one_sided = praise > PRO_RATIO * complaints
    credible = (praise > 1) | (all_mentions < FEW_MENTIONS)
    common = praise >= PRO_SHARE * all_mentions
    strength = praise**2 / (praise + complaints)  # its praises, times their share of both sides
    return _strongest(tallies[one_sided & credible & common], strength)


def _cons(tallies: pd.DataFrame, category: pd.Series) -> pd.DataFrame:
    praise, complaints = tallies["praise"], tallies["complaint"]
    baseline = _peers_complaints(tallies, category)
    expected = baseline * tallies["mentions"]
    excess = complaints - expected
    z_score = (excess - CONTINUITY) / np.sqrt(expected * (1 - baseline))
    outnumbering = (complaints >= praise) & (z_score > CON_Z_SCORE)
    glaring = (
        (complaints > GLARING_RATIO * praise)
        & (complaints > GLARING_TIMES_PEERS * expected)
        & (z_score > GLARING_Z_SCORE)
    )
    return _strongest(tallies[outnumbering | glaring], excess)


def _peers_complaints(tallies: pd.DataFrame, category: pd.Series) -> pd.Series:
    """The share of a topic's mentions that complain, among the category's other products."""
    mentions = tallies["mentions"]
    weight = mentions / (mentions + HALF_WEIGHT)
    own = pd.DataFrame({"weight": weight, "sum": weight * tallies["complaint"] / mentions})
    groups = [category.loc[tallies["product"]].to_numpy(), tallies["topic"]]
    others = own.groupby(groups).transform("sum") - own
    return (others["sum"] + PSEUDO_PEERS * PRIOR_COMPLAINTS) / (others["weight"] + PSEUDO_PEERS)


def _strongest(rows: pd.DataFrame, strength: pd.Series) -> pd.DataFrame:
    ranked = rows.loc[strength[rows.index].sort_values(ascending=False, kind="stable").index]
    return ranked.groupby("product").head(MOST_LISTED)
