"""Mentions added up: each review's verdict on a topic, and how many reviews take each side.

Tallies are sums, so those of a model's parts merge in any grouping.
"""

import numpy as np
import pandas as pd

from opinion.arrays import Array, run_starts, sort_key
from opinion.evidence import quotability
from opinion.storage.model_folder import Content
from opinion.storage.tables import TALLIES, to_parquet
from opinion.tuning import Tuning

SIDES = {"praise": 1, "complaint": -1}
AGAINST_REVIEW = 1.5  # times the usual threshold, for a verdict that goes against its review's
# Reviews, the sums of their weights, weighted verdicts and squares, and those on each side.
COUNTS = ["mentions", "weight", "verdicts", "squares", "praise", "complaint"]
TALLY_GROUP = 32_768  # rows; a query reads only the groups of its products
PER_MILLE = 1_000  # a part's fractions are stored in thousandths
_FRACTIONS = ["verdict", "weight", "merit", "strength"]
_PACKED = {"row": "int32", "topic": "int16", "place": "int32", "side": "int8", "mixed": "bool"}
_PACKED |= dict.fromkeys(_FRACTIONS, "int16")


def by_review(mentions: pd.DataFrame, reviews: pd.DataFrame, tuning: Tuning) -> pd.DataFrame:
    """One tally per review and topic, with the mention that says it best.

    `mentions` also have a `topic` and a `verdict`, and are `central` if they use its own name.
    """
    clauses = _distinct_clauses(mentions)
    group = sort_key(clauses["row"].to_numpy(), clauses["topic"].to_numpy())
    starts = run_starts(group)
    sizes = np.diff(starts, append=len(group))
    of_clause = clauses["verdict"].to_numpy()
    sure = sureness(clauses["clause_length"].to_numpy(), tuning)
    verdict = np.add.reduceat(of_clause * sure, starts) / np.add.reduceat(sure, starts)
    weight = np.maximum.reduceat(sure, starts)
    review = reviews[["product", "score", "key"]].take(clauses["row"].to_numpy()[starts])

    against = review["score"].to_numpy() * verdict < 0
    threshold = tuning.decided_verdict * np.where(against, AGAINST_REVIEW, 1)
    merits = quotability.of_mentions(clauses, np.repeat(np.sign(verdict), sizes))
    best = np.lexsort((-merits, group))[starts]
    tally = {
        "review": review.index.to_numpy(),
        "product": review["product"].to_numpy(),
        "topic": clauses["topic"].to_numpy()[starts],
        **counts_of(verdict, weight, np.sign(verdict) * (np.abs(verdict) >= threshold)),
        "merit": quotability.in_review(merits[best], verdict, review),
        "place": clauses["place"].to_numpy()[best],
        "mixed": quotability.is_mixed(clauses)[best],
    }
    return pd.DataFrame(tally)


def packed(tallies: pd.DataFrame, reviews: pd.Index) -> pd.DataFrame:
    """Tallies by review as a part stores them. `reviews` are the part's."""
    tallies = tallies.assign(
        row=reviews.get_indexer(tallies["review"]),
        side=tallies["praise"] - tallies["complaint"],
        verdict=tallies["verdicts"] / tallies["weight"],
    )
    fractions = (tallies[_FRACTIONS] * PER_MILLE).round().clip(upper=np.iinfo(np.int16).max)
    return tallies.assign(**fractions)[list(_PACKED)].astype(_PACKED)


def unpacked(stored: pd.DataFrame, reviews: pd.DataFrame) -> pd.DataFrame:
    """The reverse of `packed`. Each `row` is a position in `reviews`."""
    verdict, weight, merit, strength = (stored[name].to_numpy() / PER_MILLE for name in _FRACTIONS)
    row = stored["row"].to_numpy()
    tallies = {
        "review": reviews.index.to_numpy()[row],
        "product": reviews["product"].to_numpy()[row],
        "topic": stored["topic"].to_numpy(int),
        **counts_of(verdict, weight, stored["side"].to_numpy()),
        "merit": merit + quotability.tie_break(reviews["key"].to_numpy()[row]),
        "place": stored["place"].to_numpy(),
        "mixed": stored["mixed"].to_numpy(),
        "strength": strength,
    }
    return pd.DataFrame(tallies, copy=False)


def counts_of(verdict: Array, weight: Array, side: Array) -> dict[str, Array]:
    """The `COUNTS` of tallies of one review each."""
    sums = {"weight": weight, "verdicts": weight * verdict, "squares": weight * verdict**2}
    sides = {name: (side == sign).astype(int) for name, sign in SIDES.items()}
    return {"mentions": np.ones(len(side), int)} | sums | sides


def tallies_file(by_product: pd.DataFrame, placement: pd.DataFrame) -> dict[str, Content]:
    """In the order of their product's first part, so that peers are neighbours."""
    first = placement.groupby("product")["part"].min().loc[by_product["product"]]
    tallies = by_product.assign(part=first.to_numpy())[["part", *by_product.columns]]
    return {TALLIES: to_parquet(tallies.sort_values(["part", "product", "topic"]), TALLY_GROUP)}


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
