"""Scores for the rows of any export, beside the export's own columns."""

import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from corpora.schemas.reviews import ReviewFile

if TYPE_CHECKING:
    from opinion.model import Model

SHOWN = 8  # words of an explanation

log = logging.getLogger(__name__)


def score_chunks(
    model: "Model", file: ReviewFile, category: str | None, explain: bool, brief: bool
) -> Iterator[pd.DataFrame]:
    scorer = model.lexicon.scorer
    for number, chunk in enumerate(file.chunks()):
        if not number and not isinstance(file.source, pd.DataFrame):
            file.mapping.notice(file.name).log(log)
        texts = file.texts(chunk)
        categories = categories_of(model, file.product_ids(chunk), file.categories(chunk))
        if category is not None:
            categories = pd.Series(category, chunk.index)
        score = scorer.score(texts, categories)
        added = {"score": score, "polarity": np.sign(np.nan_to_num(score)).astype(int)}
        if explain:
            parts = scorer.explain(texts, categories).groupby("review").head(SHOWN)
            said = parts["word"].astype("str") + parts["contribution"].map(
                " {:+.2f}".format
            ).astype("str")
            why = said.groupby(parts["review"]).agg(", ".join)
            added["why"] = why.reindex(range(len(chunk))).fillna("no evidence").to_numpy()
        chunk = texts.to_frame("review") if brief else chunk
        yield chunk.rename(columns=_clashes(list(chunk.columns), list(added))).assign(**added)


def categories_of(model: "Model", product_ids: pd.Series, stated: pd.Series) -> pd.Series:
    """As in training, a known product's category outranks what a row says."""
    known = product_ids.map(model.products["category"]).fillna("")
    return known.mask(known == "", stated)


def _clashes(own: list[str], added: list[str]) -> dict[str, str]:
    """Spreadsheets and databases don't tell `Score` from `score`, so both count as clashes."""
    renamed: dict[str, str] = {}
    for column in (column for column in own if column.lower() in added):
        name = column
        while name in (*own, *renamed.values()):
            name = f"input_{name}"
        renamed[column] = name
    return renamed
