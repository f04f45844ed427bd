"""Mentions added up: how many reviews praise or fault a topic, and which says it best.

A tally of one review and a tally of many have the same columns, so parts merge in any grouping.
"""

import numpy as np
import pandas as pd

from opinion.arrays import Array, run_starts

DECIDED = 0.2  # a verdict nearer to zero than this is neither praise nor complaint
SHORT = 8  # words
SIDES = {"praise": 1, "complaint": -1}
_COUNTS = ["mentions", "weight", "verdicts", "squares", "praise", "complaint"]


def by_review(
    mentions: pd.DataFrame, topic: Array, central: Array, reviews: pd.DataFrame
) -> pd.DataFrame:
    """One tally per review and topic. `central` marks mentions that use the topic's own name."""
    row, place = mentions["row"].to_numpy(np.int64), mentions["place"].to_numpy(np.int64)
    group = row << 12 | topic
    order = np.argsort(group << 22 | place << 1 | ~central)
    order = order[run_starts((group << 22 | place)[order])]  # a clause counts once
    starts = run_starts(group[order])
    sizes = np.diff(starts, append=len(order))
    said = mentions["verdict"].to_numpy()[order] / 100
    # The longer a clause, the less its verdict is about any one word in it.
    length = mentions["length"].to_numpy()[order]
    sureness = np.minimum(SHORT / length, 1) ** 2
    verdict = np.add.reduceat(said * sureness, starts) / np.add.reduceat(sureness, starts)
    weight = np.maximum.reduceat(sureness, starts)
    first = order[starts]

    # A good quote is decided, short, on the topic by name, and in keeping with its review.
    merit = said * np.repeat(np.sign(verdict), sizes) * np.where(central[order], 1, 0.4)
    merit *= np.where((length >= 3) & (length <= 12), 1, np.where(length <= 20, 0.6, 0.3))
    best = np.lexsort((-merit, group[order]))[starts]
    merit = merit[best] * np.where(reviews["score"].to_numpy()[row[first]] * verdict > 0, 1, 0.7)
    tally = {"topic": topic[first], "mentions": 1, "weight": weight}
    tally |= {"verdicts": weight * verdict, "squares": weight * verdict**2}
    for side, sign in SIDES.items():
        tally[side] = (sign * verdict >= DECIDED).astype(int)
        # The review's key breaks ties, so that the order of the input doesn't.
        tie = reviews["key"].to_numpy()[row[first]] % 2**20 / 2**40
        tally[f"{side}_merit"] = np.where(sign * verdict >= 0, 1 + merit + tie, 0)
        tally[f"{side}_review"] = reviews.index.to_numpy()[row[first]]
        tally[f"{side}_place"] = place[order][best]
    return pd.DataFrame({"product": reviews["product"].to_numpy()[row[first]]} | tally)


def merge(tallies: pd.DataFrame) -> pd.DataFrame:
    tallies = tallies.reset_index(drop=True)
    groups = tallies.groupby(["product", "topic"])
    merged = groups[_COUNTS].sum().round(9)
    for side in SIDES:
        quote = [f"{side}_{part}" for part in ("merit", "review", "place")]
        best = tallies.loc[groups[quote[0]].idxmax(), quote]
        merged[quote] = best.set_axis(merged.index)
    return merged.reset_index()


def pros_and_cons(tallies: pd.DataFrame, most: int = 3) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each product's leading topics on each side: often said, and seldom contradicted."""
    talk = tallies.groupby("product")["mentions"].transform("sum")

    def leading(rows: pd.DataFrame, side: str) -> pd.DataFrame:
        force = rows[side] ** 2 / (rows["praise"] + rows["complaint"])
        # Among many mentions, a lone verdict is as likely a misreading as a finding.
        force = force.where((rows[side] > 1) | (talk.loc[rows.index] < 20), 0)
        ranked = rows.loc[force[force > 0].sort_values(ascending=False, kind="stable").index]
        return ranked.groupby("product").head(most)

    pros = leading(tallies[tallies["praise"] > 2.5 * tallies["complaint"]], "praise")
    return pros, leading(tallies.drop(pros.index), "complaint")
