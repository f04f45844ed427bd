"""Mentions added up: each review's verdict on a topic, and how many reviews take each side.

Tallies are sums, so those of a model's parts merge in any grouping.
"""

import numpy as np
import pandas as pd

from opinion.arrays import Array, run_starts, sort_key
from opinion.reasons import quotability
from opinion.tuning import Tuning

SIDES = {"praise": 1, "complaint": -1}
AGAINST_REVIEW = 1.5  # times as decided, for a verdict to count that goes against its review's
COUNTS = ["mentions", "weight", "verdicts", "squares", "praise", "complaint"]


def by_review(mentions: pd.DataFrame, reviews: pd.DataFrame, tuning: Tuning) -> pd.DataFrame:
    """One tally per review and topic, with the mention that says it best.

    `mentions` also have a `topic` and a `verdict`, and are `central` if they use its own name.
    """
    clauses = _distinct_clauses(mentions)
    group = sort_key(clauses["row"].to_numpy(), clauses["topic"].to_numpy())
    starts = run_starts(group)
    sizes = np.diff(starts, append=len(group))
    said = clauses["verdict"].to_numpy()
    sure = sureness(clauses["clause_length"].to_numpy(), tuning)
    verdict = np.add.reduceat(said * sure, starts) / np.add.reduceat(sure, starts)
    weight = np.maximum.reduceat(sure, starts)
    review = reviews[["product", "score", "key"]].take(clauses["row"].to_numpy()[starts])

    against = review["score"].to_numpy() * verdict < 0
    decided = tuning.decided_verdict * np.where(against, AGAINST_REVIEW, 1)
    merits = quotability.of_mentions(clauses, np.repeat(np.sign(verdict), sizes))
    best = np.lexsort((-merits, group))[starts]
    tally = {
        "review": review.index.to_numpy(),
        "product": review["product"].to_numpy(),
        "topic": clauses["topic"].to_numpy()[starts],
        "mentions": 1,
        "weight": weight,
        "verdicts": weight * verdict,
        "squares": weight * verdict**2,
        **{side: (sign * verdict >= decided).astype(int) for side, sign in SIDES.items()},
        "merit": quotability.in_review(merits[best], verdict, review),
        "place": clauses["place"].to_numpy()[best],
        "mixed": quotability.is_mixed(clauses)[best],
    }
    return pd.DataFrame(tally)


def sureness(clause_length: Array, tuning: Tuning) -> Array:
    """The longer a clause, the less its verdict is about any one word in it."""
    return np.minimum(tuning.short_clause / clause_length, 1) ** 2


def merge(tallies: pd.DataFrame) -> pd.DataFrame:
    """One tally per product and topic."""
    return tallies.groupby(["product", "topic"])[COUNTS].sum().round(9).reset_index()


def _distinct_clauses(mentions: pd.DataFrame) -> pd.DataFrame:
    """In order of review, topic and place. A clause counts once, and as central if it can."""
    start = (mentions["place"] - mentions["into_clause"]).to_numpy()
    clause = sort_key(mentions["row"].to_numpy(), mentions["topic"].to_numpy(), start)
    order = np.lexsort((mentions["place"], ~mentions["central"], clause))
    return mentions.take(order[run_starts(clause[order])])
