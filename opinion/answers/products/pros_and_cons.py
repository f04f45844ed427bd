"""What to say for and against each product, from its tallies and those of its peers."""

import numpy as np
import pandas as pd

MOST_LISTED = 3
FEW_MENTIONS = 20  # of a product; among more, a lone verdict is as likely a misreading
PRO_RATIO = 2.5  # praises per complaint; most reviews praise, so a majority says little
LEAST_TALK = 0.03  # of all a product's mentions; nobody faults "fun", so a ratio is not enough

BEYOND_CHANCE = 1.64  # standard errors above the peers' share of complaints
# Fewer complaints than praises make a con only if they are glaring beside the peers'.
NEARLY_AS_MANY, GLARING, FAR_BEYOND_CHANCE = 2 / 3, 2, 3
CONTINUITY = 0.5  # of a review, so that two complaints in four don't stand out
# A product with few peers is also held against imagined ones, with this share of complaints.
IMAGINED_PEERS, USUAL_COMPLAINTS = 2, 0.25
HALF_PEER = 10  # mentions at which a product has half its say in what is usual


def pros_and_cons(tallies: pd.DataFrame, category: pd.Series) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each product's leading topics on each side. `tallies` are those of all the peers too."""
    talk = tallies.groupby("product")["mentions"].transform("sum")
    praise, complaints, mentions = (tallies[name] for name in ("praise", "complaint", "mentions"))
    is_pro = (praise > PRO_RATIO * complaints) & ((praise > 1) | (talk < FEW_MENTIONS))
    is_pro &= praise >= LEAST_TALK * talk

    usual = _peers_complaints(tallies, category)
    excess = complaints - usual * mentions
    deviations = (excess - CONTINUITY) / np.sqrt(mentions * usual * (1 - usual))
    outnumbering = (complaints >= praise) & (deviations > BEYOND_CHANCE)
    glaring = (complaints > NEARLY_AS_MANY * praise) & (complaints > GLARING * usual * mentions)
    is_con = outnumbering | (glaring & (deviations > FAR_BEYOND_CHANCE))
    force = praise**2 / (praise + complaints)
    return _leading(tallies[is_pro], force), _leading(tallies[is_con], excess)


def _peers_complaints(tallies: pd.DataFrame, category: pd.Series) -> pd.Series:
    """The share of a topic's mentions that complain, among the category's other products."""
    trust = tallies["mentions"] / (tallies["mentions"] + HALF_PEER)
    own = pd.DataFrame({"trust": trust, "sum": trust * tallies["complaint"] / tallies["mentions"]})
    groups = [category.loc[tallies["product"]].to_numpy(), tallies["topic"]]
    others = own.groupby(groups).transform("sum") - own
    return (others["sum"] + IMAGINED_PEERS * USUAL_COMPLAINTS) / (others["trust"] + IMAGINED_PEERS)


def _leading(rows: pd.DataFrame, force: pd.Series) -> pd.DataFrame:
    ranked = rows.loc[force[rows.index].sort_values(ascending=False, kind="stable").index]
    return ranked.groupby("product").head(MOST_LISTED)
