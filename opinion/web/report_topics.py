"""The report's aspects and needs. It has no model to ask, so they are answered beforehand."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import pandas as pd

from corpora.errors import InputError
from opinion.answers.products.query import ProductQuery
from opinion.model import Model
from opinion.web.site import Site, View
from opinion.web.templating import records

# Each quote brings its whole review, so these keep the page near 5 MB.
ASPECT_CHARACTERS, NEED_CHARACTERS = 1_000_000, 4_300_000
MOST_NEEDS, REVIEWS_PER_NEED = 40, 30
SAMPLE = 500  # reviews, to tell their usual length


@dataclass(frozen=True)
class AnsweredNeed:
    wordings: list[str]
    rows: list[View]  # of the products that have a rank for it
    orders: dict[str, list[tuple[str, bool]]]  # "best" and "worst": each id, and if it has a rank


def aspects(model: Model, products: pd.Index) -> pd.DataFrame:
    """A row for each product and aspect. The most discussed come first, and have quotes."""
    evidence, catalogue = model.evidence, model.catalogue.numbered
    rows = evidence.aspects.named(evidence.by_product(catalogue.index), catalogue["category"])
    rows = rows[rows["product"].isin(products)].join(catalogue["product_id"], on="product")
    rows = rows.sort_values("mentions", ascending=False, kind="stable", ignore_index=True)
    rows["score"], rows["complaints"] = rows["verdicts"] / rows["weight"], rows["complaint"]
    rows["words"] = rows["aspect"].map(evidence.aspects.members)
    in_turn = rows.groupby("product").cumcount().sort_values(kind="stable").index
    quoted = rows.loc[in_turn[: ASPECT_CHARACTERS // _usual_length(model)]]
    cells = quoted.assign(side=np.where(quoted["score"] < 0, -1, 1))
    return rows.join(evidence.quotes(cells, evidence.shortlists(products)))


def needs(site: Site, every: ProductQuery) -> dict[str, AnsweredNeed]:
    """As many as there is room for, but none whose word an earlier one counts."""
    model, counted, quoted = site.model, set[str](), set[str]()
    most = min(MOST_NEEDS, len(model.stored_reviews.ranked) // REVIEWS_PER_NEED + 1)
    room = NEED_CHARACTERS // _usual_length(model)
    found: dict[str, AnsweredNeed] = {}
    for name in (name for name in _candidates(site) if name not in counted):
        if len(found) == most or len(quoted) > room:
            break
        with suppress(InputError):  # it is only a verdict, or these products never have it
            question = replace(every, needs=(name,))
            answer = model.answer(question)
            worst = model.answer(replace(question, worst=True, quoted=False))
            orders = {"best": _order(answer.rows), "worst": _order(worst.rows)}
            rows = list(map(_with_one_quote, records(answer.rows.dropna(subset="rank"))))
            said = [one.facts["wordings"] for one in answer.notices if one.kind == "counted"]
            wordings = [word for own in said for word in cast(dict[str, int], own)]
            found[name] = AnsweredNeed(wordings, rows, orders)
            counted.update(found[name].wordings)
            quoted.update(
                row[f"{s}_review_id"] for row in rows for s in ("pro", "con") if row[f"{s}_quote"]
            )
    return found


def _order(rows: pd.DataFrame) -> list[tuple[str, bool]]:
    return list(zip(rows["product_id"], rows["rank"].notna().tolist(), strict=True))


def _candidates(site: Site) -> list[str]:
    """The leading aspects, then what the themes are about, and then the other aspects."""
    if not site.judges_clauses:
        return []
    themes = site.model.theme_store
    largest = themes.listed.shown.loc[themes.members["theme"].value_counts().index]
    words = [own[0] for own in largest["words"] if own]
    return list(dict.fromkeys([*site.topics[: MOST_NEEDS // 4], *words, *site.topics]))


def _with_one_quote(row: View) -> View:
    """The one that takes the side of most of the reviews."""
    net = sum(need["praise"] - need["complaints"] for need in row["need_scores"])
    return row | {"pro_quote" if net < 0 else "con_quote": None}


def _usual_length(model: Model) -> int:
    numbers = model.stored_reviews.ranked.index
    texts = model.stored_reviews.texts(numbers[:: len(numbers) // SAMPLE + 1][:SAMPLE])["text"]
    return int(texts.str.len().mean()) + 1
