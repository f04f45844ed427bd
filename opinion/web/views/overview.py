"""The first page, and the help."""

from dataclasses import replace
from operator import itemgetter

from opinion.answers.products.query import ProductQuery
from opinion.answers.themes.question import ThemeQuery
from opinion.reasons.timeline import trend
from opinion.web.addresses import PAGE, Address
from opinion.web.site import LEADING, Site, View, totals_of


def overview(site: Site, at: Address) -> View:
    reviews = site.reviews_of(at)
    products = reviews["product"].nunique()
    ranked = ProductQuery(top=LEADING, quoted=False, min_reviews=site.frame["fewest"], **at.filters)
    best = site.rows(ranked)
    worst = site.rows(replace(ranked, worst=True)) if products > 1 else []
    half = (len({row["product_id"] for row in best + worst}) + 1) // 2
    best = best[:half]
    rising = None
    if site.judges_clauses and reviews["date"].dt.normalize().nunique() > 1:
        rising = site.rows(ThemeQuery(rising=True, top=PAGE, quotes=1, **at.filters))
        rising.sort(key=itemgetter("ongoing", "until"), reverse=True)  # the latest is the news
    return {
        "totals": totals_of(reviews) | {"products": products},
        "trend": trend(reviews["date"], reviews["score"]),
        "rising": rising,
        "leading": site.leading_themes(at),
        "best": best,
        "worst": [row for row in worst if all(row["product_id"] != b["product_id"] for b in best)],
    }


def about(site: Site, _: Address) -> View:
    return site.explained
