"""Why a product stands where it does: its pros and cons, and a quote for each side."""

from typing import Any

import pandas as pd

from opinion.answers.filters import Selection
from opinion.answers.product_lookup import Catalogue
from opinion.answers.understanding import Understanding
from opinion.reasons import quotability, tallies
from opinion.reasons.evidence import AspectTallies, Evidence
from opinion.reasons.pros_and_cons import pros_and_cons
from opinion.reasons.quotes import CELL
from opinion.reasons.tallies import SIDES


def reasons_for(
    products: pd.Index,
    asked: Understanding | None,
    selection: Selection,
    catalogue: Catalogue,
    evidence: Evidence,
) -> pd.DataFrame:
    """Pros and cons with counts, and a quote for each side: about a need, where there is one."""
    category = catalogue.numbered["category"]
    tallied = AspectTallies(evidence, selection.window)
    said, shortlists = tallied.by_product, tallied.shortlists(products)
    leading = pros_and_cons(evidence.aspects.named(said, category), category)
    leading = tuple(rows[rows["product"].isin(products)] for rows in leading)
    cells = pd.concat(
        rows.assign(side=sign) for rows, sign in zip(leading, SIDES.values(), strict=True)
    )
    if asked is not None:
        # Needs are numbered below the aspects, so that both can be quoted together.
        by_need = asked.all_said.assign(topic=lambda own: -1 - own["topic"])
        by_need = by_need[by_need["product"].isin(products)]
        pointers = quotability.pointers(by_need)
        pointers = pointers[pointers["merit"] >= quotability.WORTH_QUOTING]
        shortlists = pd.concat([pointers, shortlists])
        cells = pd.concat(
            [
                _most_said(tallies.merge(by_need), asked.names).merge(
                    pointers[CELL].drop_duplicates()
                ),
                cells,
            ]
        )
    cells = cells.drop_duplicates(["product", "side"]).reset_index(drop=True)
    cells = cells.join(evidence.quotes(cells, shortlists)).dropna(subset="quote")

    reasons = pd.DataFrame(index=products)
    for label, rows, (side, sign) in zip(("pro", "con"), leading, SIDES.items(), strict=True):
        quoted = cells[cells["side"] == sign].set_index("product")
        reasons[f"{label}_counts"] = _counts(rows, side, products)
        for name in ("aspect", "quote", "review_id"):
            reasons[f"{label}_{name}"] = quoted[name]
    return reasons


def _most_said(by_need: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """For each side, the needs that have reviews on it, those with the most first."""
    by_need = by_need.assign(aspect=pd.array(names, "str")[-1 - by_need["topic"].to_numpy()])
    return pd.concat(
        by_need[by_need[side] > 0]
        .sort_values(side, ascending=False, kind="stable")
        .assign(side=sign)
        for side, sign in SIDES.items()
    )


def _counts(leading: pd.DataFrame, side: str, products: pd.Index) -> pd.Series:
    """For each product, its aspects on one side: how many `reviews` of how many `mentions`."""
    counts: dict[int, list[dict[str, Any]]] = {product: [] for product in products}
    listed = leading.rename(columns={side: "reviews"})[["aspect", "reviews", "mentions"]]
    for product, count in zip(leading["product"], listed.to_dict("records"), strict=True):
        counts[product].append(count)
    return pd.Series(counts, products, object)
