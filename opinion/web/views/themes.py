"""The list of themes, and one theme."""

import pandas as pd

from corpora.errors import InputError
from opinion.answers.themes.groups import VERSION, group
from opinion.answers.themes.question import ThemeQuery, theme_rows
from opinion.reasons.timeline import trend
from opinion.web.addresses import PAGE, Address
from opinion.web.site import LEADING, Site, View, paged
from opinion.web.templating import records


def themes(site: Site, at: Address) -> View:
    question = ThemeQuery(
        at.many("product"),
        at.one("side") or "complaint",
        at.flag("rising"),
        VERSION if at.flag("rising") and at.one("by") == VERSION else None,
        sort=at.one("sort") or "reviews",
        top=PAGE + 1,
        quotes=1,
        offset=at.offset,
        **at.filters,
    )
    view = paged(site.ask(question))
    if question.by:  # a rise may last several versions
        reviews, catalogue = site.model.stored_reviews, site.model.catalogue
        versions = group(VERSION, reviews.ranked, catalogue, reviews).values.to_series()
        for row in view["rows"]:
            row["versions"] = [f"{VERSION}={v}" for v in versions[row["since"] : row["until"]]]
    return view | {"side": question.side, "names": site.names(at)}


def theme(site: Site, at: Address) -> View:
    site.model.evidence.require_clauses()
    themes = site.model.theme_store
    number = themes.listed.root(themes.listed.number(at.one("id") or ""))
    if number not in themes.listed.shown.index:
        raise InputError("That theme is hidden.")
    reviews = site.reviews_of(at, at.many("product"))
    members = themes.members[themes.members["theme"] == number].assign(cell=0)
    members = members[members["review"].isin(reviews.index)]
    cell = pd.DataFrame({"theme": [number], "size": len(reviews)})
    having = pd.Series(reviews.index.isin(members["review"]), reviews.index)
    by_product = having.groupby(reviews["product"]).agg(reviews="sum", all="size", share="mean")
    by_product = by_product[by_product["reviews"] > 0].nlargest(2 * LEADING, "reviews")
    by_product = by_product.sort_values("share", ascending=False, kind="stable")
    return {
        "theme": records(theme_rows(cell, members, themes, site.model.evidence, LEADING))[0],
        "total": len(reviews),
        "trend": trend(reviews["date"], having),
        "products": records(by_product.join(site.model.catalogue.numbered)),
        "names": site.names(at),
    }
