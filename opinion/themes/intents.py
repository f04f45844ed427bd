"""Intents: whether a review makes a request, says that its author is leaving, or tells of danger.

They are entries of a bundled codebook. They have a list of their own, and a classifier beside each
family's, so that they neither show among its themes nor compete with them.
"""

import numpy as np
import pandas as pd

from corpora.intents import INTENTS
from opinion.arrays import Array, run_starts, sort_key
from opinion.themes.classifier import Classifier
from opinion.themes.members import ANY_ANSWER, COLUMNS, PERCENT
from opinion.themes.passages import Passages
from opinion.themes.theme import Theme, ThemeList

PREFIX = "intent:"  # of their ids in stored labels; no id of a codebook has a colon
LISTED = ThemeList(
    [Theme.unmatched(PREFIX + name, name, "complaint", language="") for name in INTENTS]
)


def members_of(classifier: Classifier, passages: Passages, margins: Array) -> pd.DataFrame:
    """One row for each review and intent, with the passage that shows it most clearly."""
    own, passage = np.nonzero(margins >= 0)
    cell = sort_key(passages.review[passage], classifier.numbers[own].astype(int))
    order = np.lexsort((-margins[own, passage], cell))
    best = order[run_starts(cell[order])]
    own, passage = own[best], passage[best]
    strength = (PERCENT * np.minimum(margins[own, passage], 1)).round()
    members = {
        "row": passages.review[passage],
        "theme": classifier.numbers[own],
        "place": passages.places(passage),
        "verdict": (PERCENT * passages.verdict[passage]).round(),
        "strength": strength,
        "merit": strength,
        "mixed": False,
        "answers": ANY_ANSWER,
        "quoted": ANY_ANSWER,
    }
    return pd.DataFrame(members).astype(COLUMNS)


def complemented(members: pd.DataFrame) -> pd.DataFrame:
    """To or from their stored form: among the themes' members, with numbers below zero."""
    return members.assign(theme=~members["theme"])
