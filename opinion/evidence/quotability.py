"""Which mentions would make good quotes, as far as can be told without reading the text."""

import numpy as np
import pandas as pd

from opinion.arrays import Array, ranks_within, sort_key
from opinion.evidence.mentions import STEPS

SHORTLIST = 8  # candidates for each product, topic and side; an answer reads each one's text
POINTER = ["product", "topic", "side", "merit", "review", "place", "mixed"]

CLEAR_VERDICT = 0.6  # a stronger one is only more gushing
MIXED_WEIGHT = 0.5  # against its clause in the rest of a passage, which then takes both sides
FULL_BACKING = 0.3  # of the opinion words near a mention, beyond which more adds nothing
TIE_BREAK = 2**20  # a review's key adds under one part in this many

# A mention's merit is the product of these factors. A pair is a curve: values, then factors.
BY_PASSAGE_LENGTH = (1, 4, 16, 30, 60), (0.3, 1, 1, 0.5, 0.2)  # words; whole, yet read at a glance
BY_CLAUSE_LENGTH = (7, 20), (1, 0.4)  # words; the verdict of a long clause may be on anything
BY_BACKING = (0, FULL_BACKING), (0.45, 1)  # without any, no word near it is known to take its side
BY_OTHER_WORD = 0.6  # it speaks of the topic, but not by its name
AS_MODIFIER = 0.7  # its word only modifies the next: "pool bar"
DOUBTFUL = 0.4  # it is only supposed, or shares its passage with the other side
AGAINST_REVIEW = 0.6  # it takes the other side than its review does, so may be misread


def clarity(mentions: pd.DataFrame, side: Array) -> Array:
    """Up to 1: how plainly each takes that side, in a short clause with an opinion word near."""
    backing = mentions["backing"].to_numpy() * side / STEPS
    return (
        np.minimum(mentions["verdict"].to_numpy() * side / CLEAR_VERDICT, 1)
        * np.interp(mentions["clause_length"], *BY_CLAUSE_LENGTH)
        * np.where(mentions["absent"], 1, np.interp(backing, *BY_BACKING))
    )


def of_mentions(mentions: pd.DataFrame, side: Array) -> Array:
    """A good quote clearly takes its side, names its topic, and is a short, whole passage."""
    return (
        clarity(mentions, side)
        * np.interp(mentions["passage_length"], *BY_PASSAGE_LENGTH)
        * np.where(mentions["central"], 1, BY_OTHER_WORD)
        * np.where(mentions["last"], 1, AS_MODIFIER)
        * np.where(mentions["supposed"] | is_mixed(mentions), DOUBTFUL, 1)
    )


def in_review(merit: Array, verdict: Array, review: pd.DataFrame) -> Array:
    """The final merit, which also depends on the mention's review."""
    agreement = np.where(review["score"].to_numpy() * verdict > 0, 1, AGAINST_REVIEW)
    return merit * agreement + tie_break(review["key"].to_numpy())


def tie_break(keys: Array) -> Array:
    """A review's key breaks ties of merit, so that the order of the input doesn't."""
    return keys % TIE_BREAK / TIE_BREAK**2


def is_mixed(mentions: pd.DataFrame) -> Array:
    """Whether the rest of each one's passage takes the other side."""
    agreeing = mentions["rest"].to_numpy() * np.sign(mentions["verdict"].to_numpy())
    return agreeing < -MIXED_WEIGHT * STEPS


def pointers(tallies: pd.DataFrame) -> pd.DataFrame:
    """The shortlists from tallies by review. `side` is 1 or -1."""
    sided = tallies.assign(side=tallies["praise"] - tallies["complaint"])
    return shortlist(sided.loc[sided["side"] != 0, POINTER])


def shortlist(candidates: pd.DataFrame) -> pd.DataFrame:
    """The best few of each product, topic and side, the best first."""
    product, topic, side = (candidates[name].to_numpy() for name in ("product", "topic", "side"))
    by_merit = np.argsort(-candidates["merit"].to_numpy(), kind="stable")
    rank = ranks_within(sort_key(product, topic, (side > 0).astype(int))[by_merit])
    return candidates.take(by_merit[rank < SHORTLIST]).reset_index(drop=True)
