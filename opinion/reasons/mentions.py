"""Clause by clause: each use of a content word, with the verdict of the words around it."""

import numpy as np
import pandas as pd

from opinion.arrays import Array, run_starts
from opinion.polarity.scorer import Scorer
from opinion.text.tokens import Tokens, contentless

SENTENCE_SHARE = 0.25  # the most that the rest of its sentence adds to a clause


def verdicts(scorer: Scorer, tokens: Tokens, term: Array, columns: Array) -> Array:
    """For each token, the verdict of its clause, from -1 to 1."""
    column = columns[tokens.review]
    weight = scorer.weights[term, column] * (term >= 0)
    at, pair = scorer.vocabulary.pairs_of(tokens, term)
    weight[at] += scorer.weights[pair, column[at]]
    clause = np.bincount(tokens.clause, weight)[tokens.clause]
    stretch = 2 * tokens.sentence + tokens.conceded  # a sentence, on one side of its "but"
    rest = np.clip(np.bincount(stretch, weight)[stretch] - clause, -2, 2)
    # In "the bed and the pillows were great", the first clause has no verdict but its sentence's.
    return np.tanh((clause + rest * SENTENCE_SHARE * np.exp(-np.abs(clause))) / 2)


def find_mentions(
    scorer: Scorer, tokens: Tokens, term: Array, columns: Array, scored: Array
) -> pd.DataFrame:
    """`word`, `row`, `verdict` (±100), and the `place` and `length` of the clause, in words."""
    small = tokens.among(contentless(scorer.settings.language))
    keep = np.flatnonzero((term >= 0) & ~small & scored[tokens.review])
    clauses, reviews = run_starts(tokens.clause), run_starts(tokens.review)
    lengths = np.diff(clauses, append=len(term))
    places = clauses - reviews[np.searchsorted(reviews, clauses, "right") - 1]
    clause = np.repeat(np.arange(len(clauses)), lengths)[keep]
    return pd.DataFrame(
        {
            "word": term[keep] // 2,
            "row": tokens.review[keep],
            "verdict": np.round(100 * verdicts(scorer, tokens, term, columns)[keep]).astype(
                np.int8
            ),
            "place": places[clause].astype(np.int32),
            "length": np.minimum(lengths, 100)[clause].astype(np.int8),
        }
    )
