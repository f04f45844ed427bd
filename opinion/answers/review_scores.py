"""Scores for the rows of any export, beside the export's own columns."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from os import PathLike
from typing import TypeAlias

import numpy as np
import pandas as pd

from corpora.language import DEFAULT_CODE, bundled
from corpora.reading.tables import Source
from corpora.schemas import review_findings
from corpora.schemas.reviews import ReviewFile
from opinion.answers import text_fields
from opinion.arrays import Array
from opinion.polarity.polyglot import Polyglot
from opinion.polarity.untrained import untrained
from opinion.settings import Settings

SHOWN = 8  # words of an explanation, which has to fit in a cell
DEFAULT_SHARE = 0.3  # the default language's prior, where there is no corpus to go by

Scorable: TypeAlias = Source | Sequence[str] | pd.Series

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ScoringChunk:
    rows: pd.DataFrame  # with the export's own columns
    reviews: pd.DataFrame  # their `text`, `answers`, `product_id` and `category`


def as_source(reviews: Scorable) -> Source:
    if isinstance(reviews, str | PathLike | pd.DataFrame):
        return reviews
    return pd.DataFrame({"text": list(reviews)}, dtype=object)


def joined(chunks: Iterable[pd.DataFrame], reviews: Scorable) -> pd.DataFrame:
    """One table, with the index that the caller's own had."""
    table = pd.concat(chunks, ignore_index=True)
    return table.set_axis(reviews.index) if isinstance(reviews, pd.DataFrame | pd.Series) else table


def read_chunks(file: ReviewFile, announce: bool = True) -> Iterator[ScoringChunk]:
    for table in file.tables():
        for number, (rows, flat) in enumerate(table.chunks()):
            if announce and number == 0 and not isinstance(file.source, pd.DataFrame):
                for notice in review_findings.notices([table.findings], product_given=True):
                    notice.log(log)
            yield ScoringChunk(rows, table.products(flat).assign(**table.texts(flat)))


def scored(
    chunk: ScoringChunk, polyglot: Polyglot, categories: pd.Series, explain: bool, brief: bool
) -> pd.DataFrame:
    """`brief` keeps just the `review` of the file's columns."""
    texts, answers = chunk.reviews["text"], chunk.reviews.get("answers")
    score = polyglot.score(texts, categories, answers)
    added = {"score": score, "polarity": np.sign(np.nan_to_num(score)).astype(int)}
    if explain:
        parts = polyglot.explain(texts, categories, answers).groupby("review").head(SHOWN)
        added["why"] = text_fields.contributions(parts, len(texts)).to_numpy()
    rows = texts.to_frame("review") if brief else chunk.rows
    return rows.rename(columns=_clashes(list(rows.columns), list(added))).assign(**added)


def lexicon_scores(texts: Sequence[str]) -> Array:
    """With nothing learned, so that the same texts settle a scale alike for every model."""
    return any_language().score(texts)


@cache
def any_language() -> Polyglot:
    scorer = untrained(bundled(DEFAULT_CODE), Settings())
    return Polyglot([scorer], Settings(), {DEFAULT_CODE: DEFAULT_SHARE})


def _clashes(own: list[str], added: list[str]) -> dict[str, str]:
    """Spreadsheets and databases don't tell `Score` from `score`, so both count as clashes."""
    renamed: dict[str, str] = {}
    for column in (column for column in own if column.lower() in added):
        name = column
        while name in (*own, *renamed.values()):
            name = f"input_{name}"
        renamed[column] = name
    return renamed
