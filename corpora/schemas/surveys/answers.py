"""The note that says which lines of a respondent's text answer which question."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corpora.schemas.surveys.wording import side_of

# ASCII's separators are white space to Python, so no tidied header holds them.
_FIELD = "\x1f"
_END = "\x1e"
_LAST_BIT = 62  # of a signed 64-bit number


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


def split(texts: Iterable[str], notes: Iterable[str]) -> pd.DataFrame:
    """A row for each answer: its `text`, its `review`'s position, and where it starts in that.

    `number` counts a note's questions from 1. It is 0 for a headline, and for a text without notes.
    """
    rows = []
    for review, (text, note) in enumerate(zip(texts, notes, strict=True)):
        asked = asked_in(note)
        lines = [0, *accumulate(len(line) + 1 for line in text.split("\n"))] if asked else []
        # A sample's text may have been cut short.
        starts = [0, *(lines[min(one.line, len(lines) - 1)] for one in asked), len(text)]
        for number, side in enumerate((0, *(one.side for one in asked))):
            start, end = starts[number : number + 2]
            if start < end or not asked:
                rows.append((text[start:end], review, start, number, side))
    return pd.DataFrame(rows, columns=["text", "review", "start", "number", "side"])


def bit_of(number: Any) -> Any:
    """An answer in a set of a review's answers. The last bit stands for all the later ones."""
    return np.int64(1) << np.minimum(number, _LAST_BIT).astype(np.int64)
