"""The list of themes, and one theme."""

import pandas as pd

from corpora.errors import InputError
from opinion.answers.themes.groups import VERSION, group
from opinion.answers.themes.question import ThemeQuery, theme_rows
from opinion.statistics.timeline import trend
from opinion.web.addresses import PAGE, Address
from opinion.web.site import FEWEST_SAYING, LEADING, Site, View, paged
from opinion.web.templating import records

MOST_PRODUCTS = 10  # where a theme comes up most


def themes(site: Site, at: Address) -> View:
    """A tree has all the themes on one page, so that no aspect is cut in two."""
    rising, tree = at.flag("rising"), at.flag("tree")
    question = ThemeQuery(
        at.many("product"),
        at.one("side") or "complaint",
        rising,
        VERSION if rising and at.one("by") == VERSION else None,
        sort=at.one("sort") or "reviews",
        top=None if tree else PAGE + 1,
        quotes=1,
        offset=0 if tree else at.offset,
        tree=tree,
        **at.filters,
    )
    answer = site.ask(question)
    view: View = paged(answer)
    if tree:
        view |= {"rows": records(answer.rows), "more": False}
    if question.by:  # a rise may last several versions
        reviews = site.reviews_of(at.with_off([*at.many("off"), "since"]), question.products)
        groups = group(VERSION, reviews, site.model.catalogue, site.model.stored_reviews)
        for row in view["rows"]:
            versions = groups.values.to_series()[row["since"] : row["until"]]
            row["versions"] = [f"{VERSION}={one}" for one in versions]
    whole = site.themes_of(at).within is None  # one question's themes need not explain a review
    return view | {"side": question.side, "names": site.names(at), "of_whole_reviews": whole}


def theme(site: Site, at: Address) -> View:
    site.model.evidence.require_clauses()
    themes = site.themes_of(at)
    products = at.many("product")
    number = themes.listed.root(themes.listed.number(at.one("id") or ""))
    if number not in themes.listed.shown.index:
        raise InputError("That theme is hidden.")
    reviews = site.reviews_of(at, products)
    members = themes.members[themes.members["theme"] == number].assign(cell=0)
    members = members[members["review"].isin(reviews.index)]
    cell = pd.DataFrame({"theme": [number], "size": len(reviews)})
    (row,) = records(theme_rows(cell, members, themes, site.model.evidence, LEADING))
    # The list has its gain and its estimate, which are found for all the themes together.
    listed = site.ask(ThemeQuery(products, row["side"], quotes=0, **at.filters))
    figures = records(listed.rows[listed.rows["theme_id"] == row["theme_id"]])
    having = pd.Series(reviews.index.isin(members["review"]), reviews.index)
    return {
        "theme": (figures[0] if figures else {}) | row,
        "notices": [one for one in listed.notices if one.kind in ("checked", "check_stale")],
        "total": len(reviews),
        "trend": trend(reviews["date"], having),
        "products": records(_highest_shares(having, reviews).join(site.model.catalogue.numbered)),
        "names": site.names(at),
    }


def _highest_shares(having: pd.Series, reviews: pd.DataFrame) -> pd.DataFrame:
    """By product. One review in two would be the highest of all, so a share needs a few."""
    own = having.groupby(reviews["product"]).agg(reviews="sum", all="size", share="mean")
    fewest = max(min(FEWEST_SAYING, own["reviews"].max()), 1)
    enough = own[(own["reviews"] >= fewest) & (len(own) > 1)]
    return enough.nlargest(MOST_PRODUCTS, ["share", "reviews"])
