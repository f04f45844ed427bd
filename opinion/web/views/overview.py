"""The first page, and the help."""

from dataclasses import replace
from operator import itemgetter

import pandas as pd

from opinion.answers.products.query import ProductQuery
from opinion.answers.themes.measures import CSAT, NPS
from opinion.answers.themes.question import ThemeQuery
from opinion.statistics.timeline import trend
from opinion.web.addresses import PAGE, Address
from opinion.web.site import LEADING, Site, View, totals_of
from opinion.web.templating import records
from opinion.web.views.brief import brief
from opinion.web.views.table import by_theme

# The first page shows only the start of each list, and links to the rest.
ASPECTS_SHOWN = 5  # on each side
THEMES_SHOWN = 3  # under each aspect
TABLE_ROWS = 8  # products or groups


def overview(site: Site, at: Address, cells_quoted: bool = False) -> View:
    reviews = site.reviews_of(at)
    trees = {
        side: site.ask(ThemeQuery(side=side, quotes=1, tree=True, **at.filters))
        for side in site.sides
    }
    notices = {one.kind: one for answer in trees.values() for one in answer.notices}
    rising = None
    if site.judges_clauses and reviews["date"].dt.normalize().nunique() > 1:
        rising = site.rows(ThemeQuery(rising=True, top=PAGE, quotes=1, **at.filters))
        rising.sort(key=itemgetter("ongoing", "until"), reverse=True)  # the latest is the news
    return {
        "totals": totals_of(reviews) | {"products": reviews["product"].nunique()},
        "survey": next((notices[one.name] for one in (NPS, CSAT) if one.name in notices), None),
        "brief": brief(site, at) if site.judges_clauses else None,
        "trees": {side: _pruned(answer.rows) for side, answer in trees.items()},
        "notices": [notices[kind] for kind in ("checked", "check_stale") if kind in notices],
        "table": by_theme(site, at, slice(0, TABLE_ROWS), cells_quoted) if trees else None,
        "trend": trend(reviews["date"], reviews["score"]),
        "rising": rising,
        **_best_and_worst(site, at),
    }


def about(site: Site, _: Address) -> View:
    return site.explained


def _pruned(tree: pd.DataFrame) -> list[View]:
    """The aspects of the largest themes, each with its own largest."""
    themes = tree[tree["kind"] == "theme"].sort_values("reviews", ascending=False, kind="stable")
    largest = themes.groupby("aspect", dropna=False).head(THEMES_SHOWN)
    kept = tree.index.isin(largest.index) | (tree["kind"] == "aspect")
    return records(tree[kept & tree["aspect"].isin(themes["aspect"].unique()[:ASPECTS_SHOWN])])


def _best_and_worst(site: Site, at: Address) -> View:
    """The best products and the worst. None is in both."""
    ranked = ProductQuery(top=LEADING, quoted=False, min_reviews=site.frame["fewest"], **at.filters)
    best, worst = site.rows(ranked), site.rows(replace(ranked, worst=True))
    distinct = len({row["product_id"] for row in best + worst})
    best = best[: (distinct + 1) // 2]
    worst = [row for row in worst if all(row["product_id"] != b["product_id"] for b in best)]
    both = site.with_main_complaints(best + worst, at)
    return {"best": both[: len(best)], "worst": both[len(best) :]}
