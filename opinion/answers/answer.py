"""An answer is data. The terminal, a page and a plain DataFrame are views of it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from corpora.messages import Notice


@dataclass(frozen=True, eq=False)
class Answer:
    rows: pd.DataFrame  # a cell is text, a number, or a list of those or of dictionaries
    notices: Sequence[Notice] = ()  # what was understood, and what was left out

    def announced(self, logger: logging.Logger) -> pd.DataFrame:
        """The rows, once the notices have gone to the log."""
        for notice in self.notices:
            notice.log(logger)
        return self.rows
