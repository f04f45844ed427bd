"""Scores for the rows of any export, beside the export's own columns."""

import logging
from collections.abc import Iterator

import numpy as np
import pandas as pd

from corpora.schemas import review_findings
from corpora.schemas.reviews import ReviewFile, ReviewTable
from opinion.answers import text_fields
from opinion.answers.product_lookup import Catalogue
from opinion.polarity.scorer import Scorer

SHOWN = 8  # words of an explanation

log = logging.getLogger(__name__)


def score_chunks(
    file: ReviewFile,
    scorer: Scorer,
    catalogue: Catalogue,
    category: str | None,
    explain: bool,
    brief: bool,
) -> Iterator[pd.DataFrame]:
    """`category` stands for every row's. `brief` keeps just the `review` of the file's columns."""
    for table, chunk, flat in _chunks(file):
        texts, products = table.texts(flat), table.products(flat)
        categories = catalogue.categories_of(products["product_id"], products["category"])
        if category is not None:
            categories = pd.Series(category, chunk.index)
        score = scorer.score(texts, categories)
        added = {"score": score, "polarity": np.sign(np.nan_to_num(score)).astype(int)}
        if explain:
            parts = scorer.explain(texts, categories).groupby("review").head(SHOWN)
            added["why"] = text_fields.contributions(parts, len(chunk)).to_numpy()
        chunk = texts.to_frame("review") if brief else chunk
        yield chunk.rename(columns=_clashes(list(chunk.columns), list(added))).assign(**added)


def _chunks(file: ReviewFile) -> Iterator[tuple[ReviewTable, pd.DataFrame, pd.DataFrame]]:
    for table in file.tables():
        for number, (chunk, flat) in enumerate(table.chunks()):
            if not number and not isinstance(file.source, pd.DataFrame):
                for notice in review_findings.notices([table.findings], product_given=True):
                    notice.log(log)
            yield table, chunk, flat


def _clashes(own: list[str], added: list[str]) -> dict[str, str]:
    """Spreadsheets and databases don't tell `Score` from `score`, so both count as clashes."""
    renamed: dict[str, str] = {}
    for column in (column for column in own if column.lower() in added):
        name = column
        while name in (*own, *renamed.values()):
            name = f"input_{name}"
        renamed[column] = name
    return renamed
