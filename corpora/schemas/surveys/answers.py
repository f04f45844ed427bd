"""The note that says which lines of a respondent's text answer which question."""

from functools import lru_cache
from typing import NamedTuple

import pandas as pd

from corpora.schemas.surveys.wording import side_of

_FIELD, _END = "\x1f", "\x1e"  # white space to Python, so that no tidied header holds them


class Asked(NamedTuple):
    question: str
    side: int  # the one that the question asks for: -1, 1, or 0 for neither
    line: int  # of the text, from 0, at which its answer starts


def noted(question: str, before: pd.Series, answers: pd.Series) -> pd.Series:
    """What to add to each note when these answers go on a new line after the texts `before`."""
    line = (before.str.count("\n") + 1).mask(before == "", 0).astype("str")
    entry = f"{' '.join(question.split())}{_FIELD}{side_of(question)}{_FIELD}" + line + _END
    return entry.mask(answers == "", "")


@lru_cache(4_096)
def asked_in(note: str) -> tuple[Asked, ...]:
    """The questions that were answered, in the order of the text."""
    entries = (entry.split(_FIELD) for entry in note.split(_END)[:-1])
    return tuple(Asked(question, int(side), int(line)) for question, side, line in entries)
