"""The report's needs. It has no model to ask, so each aspect is scored beforehand."""

import numpy as np
import pandas as pd

from opinion.model import Model
from opinion.needs import quality
from opinion.needs.scores import lowered

SAMPLE = 500  # reviews, to tell their usual length


def scored_aspects(model: Model, products: pd.Index, characters: int) -> pd.DataFrame:
    """A row for each product and aspect, the most discussed of a product first.

    `score` is its mentions' mean, and `estimate` its score as a need. Each has a quote that takes
    its side, as far as the reviews fit in so many `characters`, the most discussed aspects first.
    """
    evidence, catalogue = model.evidence, model.catalogue.numbered
    said = evidence.aspects.named(evidence.by_product, catalogue["category"])
    overall = model.ranking.overall["score"]
    estimates = [_estimated(tally, overall) for _, tally in said.groupby("aspect")]
    rows = pd.concat(estimates) if estimates else said.assign(estimate=0.0, margin=0.0)
    rows = rows[rows["product"].isin(products)].sort_values(
        "mentions", ascending=False, kind="stable"
    )
    rows = rows.reset_index(drop=True).join(catalogue["product_id"], on="product")
    rows = rows.assign(score=rows["verdicts"] / rows["weight"], complaints=rows["complaint"])

    talk = rows.groupby("aspect")["mentions"].transform("sum")
    in_turn = talk.sort_values(ascending=False, kind="stable").index
    quoted = rows.loc[in_turn[: characters // _usual_length(model)]]
    cells = pd.concat(
        {
            name: quoted.assign(side=np.where(quoted[name] < 0, -1, 1))
            for name in ("score", "estimate")
        }
    )
    quotes = evidence.quotes(cells, evidence.shortlists(products)).unstack(0)
    quotes.columns = [f"{name}_{field}" for field, name in quotes.columns]
    return rows.join(quotes).rename(
        columns={"score_quote": "quote", "score_review_id": "review_id"}
    )


def aspects_by_word(model: Model) -> dict[str, str]:
    """So that a search for "quiet" finds the aspect "noise"."""
    found: dict[str, str] = {}
    for name, words in model.evidence.aspects.members.items():
        found |= {word: name for word in words if word not in found}
    return found | {name: name for name in model.evidence.aspects.members}


def _estimated(tally: pd.DataFrame, overall: pd.Series) -> pd.DataFrame:
    counts, table = (
        tally.set_index("product").reindex(overall.index),
        quality.estimate(tally, overall),
    )
    praise = counts["praise"].fillna(0)
    estimate = lowered(table["score"], praise == 0, praise > counts["complaint"], at_most=0)
    return tally.join(table[["margin"]].assign(estimate=estimate), on="product", how="inner")


def _usual_length(model: Model) -> int:
    numbers = model.stored_reviews.ranked.index
    texts = model.stored_reviews.texts(numbers[:: len(numbers) // SAMPLE + 1][:SAMPLE])["text"]
    return int(texts.str.len().mean()) + 1
