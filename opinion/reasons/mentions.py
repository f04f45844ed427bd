"""Clause by clause: each use of a content word, with the verdict of the words around it."""

import numpy as np
import pandas as pd

from opinion.arrays import Array, run_starts
from opinion.polarity.scorer import Scorer
from opinion.polarity.terms import word_of
from opinion.text.tokens import Tokens, contentless

VERDICT_STEPS = 100  # a stored verdict is a whole number of these
LONGEST = 100  # words; a stored length says no more than this


def verdicts(scorer: Scorer, tokens: Tokens, term: Array, columns: Array) -> Array:
    """For each token, the verdict of its clause, from -1 to 1."""
    column = columns[tokens.review]
    weight = scorer.weights[term, column] * (term >= 0)
    at, pair = scorer.vocabulary.pairs_of(tokens, term)
    weight[at] += scorer.weights[pair, column[at]]
    clause = np.bincount(tokens.clause, weight)[tokens.clause]
    passage, tuning = tokens.passage, scorer.tuning
    rest = np.bincount(passage, weight)[passage] - clause
    rest = np.clip(rest, -tuning.passage_limit, tuning.passage_limit)
    # In "the bed and the pillows were great", the first clause has no verdict but its passage's.
    borrowed = rest * tuning.passage_share * np.exp(-np.abs(clause))
    return np.tanh((clause + borrowed) / tuning.verdict_scale)


def find_mentions(
    scorer: Scorer, tokens: Tokens, term: Array, columns: Array, scored: Array
) -> pd.DataFrame:
    """`word`, `row`, `verdict` (±100), and the `place` and `length` of the clause, in words."""
    small = tokens.among(contentless(scorer.language))
    keep = np.flatnonzero((term >= 0) & ~small & scored[tokens.review])
    clauses, reviews = run_starts(tokens.clause), run_starts(tokens.review)
    lengths = np.diff(clauses, append=len(term))
    places = clauses - reviews[np.searchsorted(reviews, clauses, "right") - 1]
    clause = np.repeat(np.arange(len(clauses)), lengths)[keep]
    return pd.DataFrame(
        {
            "word": word_of(term[keep]),
            "row": tokens.review[keep],
            "verdict": np.round(
                VERDICT_STEPS * verdicts(scorer, tokens, term, columns)[keep]
            ).astype(np.int8),
            "place": places[clause].astype(np.int32),
            "length": np.minimum(lengths, LONGEST)[clause].astype(np.int8),
        }
    )
