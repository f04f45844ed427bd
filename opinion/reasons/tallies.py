"""Mentions added up: how many reviews praise or fault a topic, and which says it best.

A tally of one review and a tally of many have the same columns, so parts merge in any grouping.
"""

import numpy as np
import pandas as pd

from opinion.arrays import Array, run_starts, sort_key
from opinion.reasons.mentions import VERDICT_STEPS
from opinion.tuning import Tuning

SIDES = {"praise": 1, "complaint": -1}
_COUNTS = ["mentions", "weight", "verdicts", "squares", "praise", "complaint"]

# What makes a good quote, as factors of its verdict.
BY_OTHER_WORD = 0.4  # it speaks of the topic, but not by its name
AGAINST_REVIEW = 0.7  # it takes the other side than its review does, so may be misread
QUOTABLE_WORDS, READABLE_WORDS = (3, 12), 20
READABLE, RAMBLING = 0.6, 0.3  # a length that is not quotable, and one past readable
TIE_BREAK = 2**20  # a review's key adds under one part in this many

PRO_RATIO = 2.5  # praises per complaint; most reviews praise, so a majority says little
FEW_MENTIONS = 20  # of a product; among more, a lone verdict is as likely a misreading
MOST_LISTED = 3


def by_review(
    mentions: pd.DataFrame, topic: Array, central: Array, reviews: pd.DataFrame, tuning: Tuning
) -> pd.DataFrame:
    """One tally per review and topic. `central` marks mentions that use the topic's own name."""
    clauses = _distinct_clauses(mentions.assign(topic=topic, central=central))
    group = sort_key(clauses["row"].to_numpy(), clauses["topic"].to_numpy())
    starts = run_starts(group)
    said = clauses["verdict"].to_numpy() / VERDICT_STEPS
    # The longer a clause, the less its verdict is about any one word in it.
    sureness = np.minimum(tuning.short_clause / clauses["length"].to_numpy(), 1) ** 2
    verdict = np.add.reduceat(said * sureness, starts) / np.add.reduceat(sureness, starts)
    weight = np.maximum.reduceat(sureness, starts)
    review = reviews[["product", "score", "key"]].take(clauses["row"].to_numpy()[starts])

    on_its_side = said * np.repeat(np.sign(verdict), np.diff(starts, append=len(group)))
    merits = _quote_merits(on_its_side, clauses)
    best = np.lexsort((-merits, group))[starts]
    merit = merits[best] * np.where(review["score"].to_numpy() * verdict > 0, 1, AGAINST_REVIEW)
    # The review's key breaks ties, so that the order of the input doesn't.
    tie = review["key"].to_numpy() % TIE_BREAK / TIE_BREAK**2

    tally = {
        "product": review["product"].to_numpy(),
        "topic": clauses["topic"].to_numpy()[starts],
        "mentions": 1,
        "weight": weight,
        "verdicts": weight * verdict,
        "squares": weight * verdict**2,
    }
    for side, sign in SIDES.items():
        tally[side] = (sign * verdict >= tuning.decided_verdict).astype(int)
        tally[f"{side}_merit"] = np.where(sign * verdict >= 0, 1 + merit + tie, 0)
        tally[f"{side}_review"] = review.index.to_numpy()
        tally[f"{side}_place"] = clauses["place"].to_numpy(np.int64)[best]
    return pd.DataFrame(tally)


def _distinct_clauses(mentions: pd.DataFrame) -> pd.DataFrame:
    """In order of review, topic and place. A clause counts once, and as central if it can."""
    clause = sort_key(*(mentions[name].to_numpy() for name in ("row", "topic", "place")))
    order = np.argsort(sort_key(clause, ~mentions["central"].to_numpy()))
    return mentions.take(order[run_starts(clause[order])])


def _quote_merits(decided: Array, clauses: pd.DataFrame) -> Array:
    """A good quote is decided, names its topic, and is short without being a fragment."""
    length = clauses["length"]
    fit = np.select(
        [length.between(*QUOTABLE_WORDS), length <= READABLE_WORDS], [1, READABLE], RAMBLING
    )
    return decided * np.where(clauses["central"], 1, BY_OTHER_WORD) * fit


def merge(tallies: pd.DataFrame) -> pd.DataFrame:
    tallies = tallies.reset_index(drop=True)
    groups = tallies.groupby(["product", "topic"])
    merged = groups[_COUNTS].sum().round(9)
    for side in SIDES:
        quote = [f"{side}_{part}" for part in ("merit", "review", "place")]
        best = tallies.loc[groups[quote[0]].idxmax(), quote]
        merged[quote] = best.set_axis(merged.index)
    return merged.reset_index()


def pros_and_cons(tallies: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each product's leading topics on each side: often said, and seldom contradicted."""
    talk = tallies.groupby("product")["mentions"].transform("sum")

    def leading(rows: pd.DataFrame, side: str) -> pd.DataFrame:
        force = rows[side] ** 2 / (rows["praise"] + rows["complaint"])
        force = force.where((rows[side] > 1) | (talk.loc[rows.index] < FEW_MENTIONS), 0)
        ranked = rows.loc[force[force > 0].sort_values(ascending=False, kind="stable").index]
        return ranked.groupby("product").head(MOST_LISTED)

    pros = leading(tallies[tallies["praise"] > PRO_RATIO * tallies["complaint"]], "praise")
    return pros, leading(tallies.drop(pros.index), "complaint")
