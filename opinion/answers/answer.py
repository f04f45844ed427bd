"""An answer is data. The terminal, a page and a plain DataFrame are views of it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import pandas as pd

from corpora.errors import InputError
from corpora.messages import Notice, Parameter

Side = Literal["praise", "complaint"]


def check_side(side: str | None) -> None:
    if side not in (None, *get_args(Side)):
        raise InputError("{} is praise or complaint, not {!r}.", Parameter("side"), side)


@dataclass(frozen=True, eq=False)
class Answer:
    rows: pd.DataFrame  # a cell is text, a number, or a list of those or of dictionaries
    notices: Sequence[Notice] = ()  # what was understood, and what was left out

    def announced(self, logger: logging.Logger) -> pd.DataFrame:
        """The rows, once the notices have gone to the log."""
        for notice in self.notices:
            notice.log(logger)
        return self.rows
