"""Verdicts within a review: each passage's own, and each content word's from its clause."""

import numpy as np
import pandas as pd

from opinion.arrays import Array, run_starts
from opinion.polarity.scorer import Scorer
from opinion.polarity.terms import word_of
from opinion.text.tokens import Tokens, contentless
from opinion.tuning import Tuning

VERDICT_STEPS = 100  # a stored verdict is a whole number of these
LONGEST = 100  # words; a mention's length says no more than this


def token_weights(scorer: Scorer, tokens: Tokens, term: Array, columns: Array) -> Array:
    """Each token's weight, with that of the pair that it opens."""
    column = columns[tokens.review]
    weights = scorer.weights[term, column] * (term >= 0)
    at, pair = scorer.vocabulary.pairs_of(tokens, term)
    weights[at] += scorer.weights[pair, column[at]]
    return weights


def clause_verdicts(tokens: Tokens, weights: Array, tuning: Tuning) -> Array:
    """For each token, the verdict of its clause, from -1 to 1."""
    clause, passage = np.bincount(tokens.clause, weights)[tokens.clause], tokens.passage
    rest = np.bincount(passage, weights)[passage] - clause
    rest = np.clip(rest, -tuning.passage_limit, tuning.passage_limit)
    # In "the bed and the pillows were great", the first clause has no verdict but its passage's.
    borrowed = rest * tuning.passage_share * np.exp(-np.abs(clause))
    return np.tanh((clause + borrowed) / tuning.verdict_scale)


def find_passages(tokens: Tokens, weights: Array, chosen: Array, tuning: Tuning) -> pd.DataFrame:
    """`row`, `verdict`, and the `place` and `length` in words, for the `chosen` reviews."""
    starts, places, lengths = _stretches(tokens, tokens.passage)
    verdicts = np.tanh(np.add.reduceat(weights, starts) / tuning.verdict_scale)
    row = tokens.review[starts]
    table = {"row": row, "verdict": _in_steps(verdicts), "place": places, "length": lengths}
    return pd.DataFrame(table)[chosen[row]]


def find_mentions(
    scorer: Scorer, tokens: Tokens, term: Array, weights: Array, chosen: Array
) -> pd.DataFrame:
    """`word`, `row`, and the `verdict`, `place` and `length` of its clause."""
    small = tokens.among(contentless(scorer.language))
    keep = np.flatnonzero((term >= 0) & ~small & chosen[tokens.review])
    starts, places, lengths = _stretches(tokens, tokens.clause)
    clause = np.repeat(np.arange(len(starts)), lengths)[keep]
    return pd.DataFrame(
        {
            "word": word_of(term[keep]),
            "row": tokens.review[keep],
            "verdict": _in_steps(clause_verdicts(tokens, weights, scorer.tuning)[keep]),
            "place": places[clause],
            "length": np.minimum(lengths, LONGEST)[clause].astype(np.int8),
        }
    )


def _stretches(tokens: Tokens, number: Array) -> tuple[Array, Array, Array]:
    """Where each run of one number starts, in the batch and in its review, and its length."""
    starts = run_starts(number)
    places = starts - tokens.bounds[tokens.review[starts]]
    return starts, places.astype(np.int32), np.diff(starts, append=len(number)).astype(np.int32)


def _in_steps(verdicts: Array) -> Array:
    return np.round(VERDICT_STEPS * verdicts).astype(np.int8)
