"""What every recommender has: the verbs `fit`, `recommend` and `evaluate`, and one result shape."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any, ClassVar, ParamSpec, Self

import numpy as np
import pandas as pd

from corpora.errors import InputError, check_top
from corpora.reading.sources import Reading
from opinion.answers.answer import Answer
from opinion.answers.text_fields import flat
from opinion.arrays import Array
from recsys.reasons import TEXT_FIELDS, Reason

Query = ParamSpec("Query")

log = logging.getLogger(__name__)


class Recommender(ABC):
    """Fit it once and share it between threads."""

    item: ClassVar[str]  # the column that names what is recommended
    recommend: Callable[..., pd.DataFrame]  # each has `as_table(answer)`
    methods: ClassVar[tuple[str, ...]] = ("default", "classic")

    def __init__(self, method: str) -> None:
        if method not in self.methods:
            raise InputError(f"The method is one of {', '.join(self.methods)}, not {method!r}.")
        self.method = method

    @classmethod
    @abstractmethod
    def fit(
        cls, data: Any = None, *, method: str = "default", reading: Reading = Reading()
    ) -> Self:
        """Learn from files or DataFrames or, given none, from the bundled sample."""

    @abstractmethod
    def answer(self, *query: Any, **details: Any) -> Answer:
        """The `top` rows of `rank`, the item, `score`, `reasons` and `fallback`. Never padded."""

    @abstractmethod
    def evaluate(self) -> pd.DataFrame:
        """One row per `method`, the default beside its baselines, on a split of the data."""

    def _result(
        self,
        items: Any,
        scores: Array,
        reasons: Sequence[list[Reason]],
        fallback: Any,
        details: Mapping[str, Any] | None = None,
    ) -> pd.DataFrame:
        columns = {"rank": np.arange(1, len(scores) + 1), self.item: pd.array(items, "str")}
        last = {
            "reasons": pd.Series(reasons, dtype=object),
            "fallback": np.broadcast_to(fallback, len(scores)).astype(bool),
        }
        return pd.DataFrame(columns | {"score": scores} | dict(details or {}) | last)


def as_table(answer: Callable[Query, Answer]) -> Callable[Query, pd.DataFrame]:
    """The `recommend` of an `answer`, with the same parameters."""

    @wraps(answer, assigned=())
    def recommend(*query: Query.args, **details: Query.kwargs) -> pd.DataFrame:
        """`answer` as a flat table, with `why` for the reasons. The notices go to the log."""
        return flat(answer(*query, **details).announced(log), TEXT_FIELDS)

    return recommend


def best(scores: Array, top: int) -> Array:
    """Positions of the highest scores. Ties go to the earlier; -inf marks what may not be shown."""
    floor = np.partition(scores, -top)[-top] if check_top(top) < len(scores) else -np.inf
    chosen = np.flatnonzero((scores >= floor) & (scores > -np.inf))
    return chosen[np.argsort(-scores[chosen], kind="stable")][:top]
