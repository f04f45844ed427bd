"""Why a product stands where it does: its pros and cons, and a quote for each side."""

from typing import Any

import numpy as np
import pandas as pd

from opinion.answers.filters import Selection
from opinion.answers.product_lookup import Catalogue
from opinion.answers.understanding import Understanding
from opinion.reasons import quotability, tallies
from opinion.reasons.evidence import AspectTallies, Evidence
from opinion.reasons.pros_and_cons import pros_and_cons
from opinion.reasons.quotes import CELL
from opinion.reasons.tallies import SIDES
from opinion.themes.leads import find_leads, with_themes
from opinion.themes.members import ThemeStore


def reasons_for(
    products: pd.Index,
    asked: Understanding | None,
    selection: Selection,
    catalogue: Catalogue,
    evidence: Evidence,
    themes: ThemeStore,
) -> pd.DataFrame:
    """Pros and cons with counts, and a quote for each side: about a need, if any were asked."""
    category = catalogue.numbered["category"]
    tallied = AspectTallies(evidence, selection.window)
    leading = pros_and_cons(evidence.aspects.named(tallied.by_product, category), category)
    leads = (
        themes.leads if selection.window is None else find_leads(themes, selection.window, category)
    )
    leads = leads[leads["product"].isin(products)].join(themes.listed.shown, on="theme")
    listed = {
        side: with_themes(rows[rows["product"].isin(products)], leads[leads["side"] == side], side)
        for side, rows in zip(SIDES, leading, strict=True)
    }
    if asked is None:
        cells = pd.concat(rows.assign(side=SIDES[side]) for side, rows in listed.items())
        cells = _quoted(_firsts(cells), tallied.shortlists(products), evidence)
    else:
        cells, shortlists = _quotable_needs(asked, products)
        cells = _firsts(cells)
        cells = cells.join(evidence.quotes(cells, shortlists))
    cells = cells.dropna(subset="quote")

    reasons = pd.DataFrame(index=products)
    for label, (side, sign) in zip(("pro", "con"), SIDES.items(), strict=True):
        quoted = cells[cells["side"] == sign].set_index("product")
        reasons[f"{label}_counts"] = _counts(listed[side], products)
        for name in ("aspect", "quote", "review_id"):
            reasons[f"{label}_{name}"] = quoted[name]
    return reasons


def _firsts(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.drop_duplicates(["product", "side"]).reset_index(drop=True)


def _quoted(cells: pd.DataFrame, shortlists: pd.DataFrame, evidence: Evidence) -> pd.DataFrame:
    """An aspect's quote is chosen from its shortlist, and a theme brings its own."""
    aspects = cells[cells["theme_id"].isna()].astype({"topic": int})
    themes = cells[cells["theme_id"].notna()].astype({"review": int, "place": int})
    own = evidence.passages(themes, themes["mixed"].to_numpy(bool))
    return cells.join(pd.concat([evidence.quotes(aspects, shortlists), own]))


def _quotable_needs(asked: Understanding, products: pd.Index) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The needs with a clear quote on a side, those with most reviews first, and shortlists."""
    said = asked.all_said[asked.all_said["product"].isin(products)]
    shortlists = quotability.pointers(said)
    shortlists = shortlists[shortlists["merit"] >= quotability.WORTH_QUOTING]
    counts = asked.named(tallies.merge(said))
    cells = pd.concat(
        counts.sort_values(side, ascending=False, kind="stable").assign(side=sign)
        for side, sign in SIDES.items()
    )
    return cells.merge(shortlists[CELL].drop_duplicates()), shortlists


def _counts(leading: pd.DataFrame, products: pd.Index) -> pd.Series:
    """For each product, what is listed on one side: how many `reviews` of how many `mentions`."""
    counts: dict[int, list[dict[str, Any]]] = {product: [] for product in products}
    listed = (
        leading[["aspect", "reviews", "mentions", "theme_id"]]
        .astype(object)
        .replace({np.nan: None})
    )
    for product, count in zip(leading["product"], listed.to_dict("records"), strict=True):
        counts[product].append(count)
    return pd.Series(counts, products, object)
