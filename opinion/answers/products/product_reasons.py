"""Why a product stands where it does: its pros and cons, and a quote for each side."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from opinion.answers.filters import Selection
from opinion.answers.product_lookup import Catalogue
from opinion.answers.products.pros_and_cons import pros_and_cons
from opinion.answers.products.top_themes import top_themes_of, with_themes
from opinion.answers.understanding import Understanding
from opinion.evidence import quotability, tallies
from opinion.evidence.evidence import AspectTallies, Evidence
from opinion.evidence.quotes import CELL
from opinion.evidence.tallies import SIDES
from opinion.storage.review_store import key_of
from opinion.themes.members import ThemeStore

REMEMBERED = 8  # selections; a few users' worth of filters
MOST_READY = 20_000  # products, whose pros and cons are listed ahead, in a few seconds
MOST_READY_FILTERED = 1_000  # the same under a filter, where a request waits for them


class _Listed(NamedTuple):
    """For some or all of the products of a selection."""

    tallies: AspectTallies
    cells: pd.DataFrame  # the first pro and the first con of each
    counts: dict[str, dict[int, list[dict[str, Any]]]]  # by side and product


class Reasons:
    def __init__(self, catalogue: Catalogue, evidence: Evidence, themes: ThemeStore) -> None:
        self._category = catalogue.numbered["category"]
        self._evidence, self._themes = evidence, themes
        self._listed = lru_cache(REMEMBERED)(self._list)
        self._ready = False

    def keep_ready(self) -> None:
        """From now on, list all products' pros and cons at once, and remember them."""
        if len(self._category) <= MOST_READY and self._evidence.judges_clauses:
            self._listed(None, None)
        self._ready = True

    def of(
        self, products: pd.Index, asked: Understanding | None, selection: Selection, quoted: bool
    ) -> pd.DataFrame:
        """Pros and cons with counts, and a quote for each side: about a need, if any were asked."""
        evidence = self._evidence
        most = MOST_READY if selection.window is None else MOST_READY_FILTERED
        lists_all = self._ready and len(self._category) <= most
        among = None if lists_all else tuple(products)
        listed = self._listed(key_of(selection.window), among)
        if not quoted:
            cells = listed.cells[:0].assign(quote="", review_id="")
        elif asked is None:
            cells = listed.cells[listed.cells["product"].isin(products)]
            cells = _quoted(cells, listed.tallies.shortlists(products), evidence)
        else:
            cells, shortlists = _quotable_needs(asked, products)
            cells = _firsts(cells)
            cells = cells.join(evidence.quotes(cells, shortlists))
        cells = cells.dropna(subset="quote")

        reasons = {}
        for label, (side, sign) in zip(("pro", "con"), SIDES.items(), strict=True):
            # These are copies, since the remembered ones must not change with an answer's rows.
            counts = [list(map(dict, listed.counts[side].get(one, ()))) for one in products]
            reasons[f"{label}_counts"] = pd.Series(counts, products, object)
            sided = cells[cells["side"] == sign].set_index("product").reindex(products)
            reasons |= {f"{label}_{name}": sided[name] for name in ("aspect", "quote", "review_id")}
        return pd.DataFrame(reasons)

    def _list(self, window_key: bytes | None, among: tuple[int, ...] | None) -> _Listed:
        category, evidence, themes = self._category, self._evidence, self._themes
        window = None if window_key is None else evidence.reviews.by_key(window_key)
        products = category.index if among is None else among
        with_peers = category.index[category.isin(category.loc[list(products)])]
        tallied = AspectTallies(evidence, window)
        named = evidence.aspects.named(tallied.by_product(with_peers), category)
        top = themes.top_themes if window is None else top_themes_of(themes, window, category)
        top = top[top["product"].isin(products)].join(themes.listed.shown, on="theme")
        listed = {
            side: with_themes(rows[rows["product"].isin(products)], top[top["side"] == side], side)
            for side, rows in zip(SIDES, pros_and_cons(named, category), strict=True)
        }
        cells = pd.concat(rows.assign(side=SIDES[side]) for side, rows in listed.items())
        counts = {side: _counts(rows) for side, rows in listed.items()}
        return _Listed(tallied, _firsts(cells), counts)


def _firsts(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.drop_duplicates(["product", "side"]).reset_index(drop=True)


def _quoted(cells: pd.DataFrame, shortlists: pd.DataFrame, evidence: Evidence) -> pd.DataFrame:
    """An aspect's quote is chosen from its shortlist, and a theme brings its own."""
    aspects = cells[cells["theme_id"].isna()].astype({"topic": int})
    themes = cells[cells["theme_id"].notna()].astype({"review": int, "place": int})
    own = evidence.passages(themes, themes["mixed"].to_numpy(bool))
    return cells.join(pd.concat([evidence.quotes(aspects, shortlists), own]))


def _quotable_needs(asked: Understanding, products: pd.Index) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The needs that have reviews on a side, those with most reviews first, and shortlists."""
    tallied = asked.all_tallies[asked.all_tallies["product"].isin(products)]
    shortlists = quotability.pointers(tallied)
    counts = asked.named(tallies.merge(tallied))
    cells = pd.concat(
        counts.sort_values(side, ascending=False, kind="stable").assign(side=sign)
        for side, sign in SIDES.items()
    )
    return cells.merge(shortlists[CELL].drop_duplicates()), shortlists


def _counts(listed: pd.DataFrame) -> dict[int, list[dict[str, Any]]]:
    """For each product, what is listed on one side: how many `reviews` of how many `mentions`."""
    fields = listed[["aspect", "reviews", "mentions", "theme_id"]].astype(object)
    records = fields.replace({np.nan: None}).to_dict("records")
    counts: dict[int, list[dict[str, Any]]] = {}
    for product, record in zip(listed["product"], records, strict=True):
        counts.setdefault(product, []).append(record)
    return counts
