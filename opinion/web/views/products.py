"""The ranking, one product, and several side by side."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

import pandas as pd

from corpora.errors import InputError
from opinion.answers.comparison import AspectQuery
from opinion.answers.products.query import ProductQuery
from opinion.answers.themes.contrast import FALSE_DISCOVERIES, CompareQuery
from opinion.arrays import Array
from opinion.reasons.timeline import trend
from opinion.web.addresses import PAGE, Address
from opinion.web.site import MOST_CHOICES, Site, View, paged, totals_of
from opinion.web.templating import records

DIFFERENCES = 8
SUGGESTIONS = 16
COMPARED_ASPECTS = 12
MOST_COMPARED = 8


def products(site: Site, at: Address) -> View:
    """A need that nobody mentions is no dead end: the page says what people do discuss."""
    needs, words = at.many("for"), at.one("words") or ""
    question = ProductQuery(
        words,
        needs,
        PAGE + 1,
        at.flag("worst"),
        min_reviews=site.frame["fewest"],
        offset=at.offset,
        **at.filters,
    )
    view = {"suggestions": site.topics[:SUGGESTIONS], "namesakes": 0}
    if len(needs) == 1 and not words:
        view["namesakes"] = int(_called(site, needs[0]).sum())
    try:
        return view | paged(site.ask(question)) | {"refusal": None}
    except InputError as error:
        site.reviews_of(at)  # a mistake in the filters is that, and not the need's
        return view | {"rows": [], "notices": [], "more": False, "refusal": error.message}


def product(site: Site, at: Address) -> View:
    (row,) = _named(site, at, [at.one("id") or ""])
    own = (row["product_id"],)
    reviews = site.reviews_of(at, own)
    return {
        "product": row,
        "needed": _needed(site, at, own),
        "totals": totals_of(reviews),
        "trend": trend(reviews["date"], reviews["score"]),
        "leading": site.leading_themes(at, own),
        "aspects": site.rows(AspectQuery(own, **at.filters)) if site.judges_clauses else [],
        "differences": _differences(site, at, own),
    }


def compare(site: Site, at: Address) -> View:
    """A name that is not one product's is no dead end: the page offers those that match."""
    catalogue, names, unclear = site.model.catalogue, [], {}
    for name in at.many("product")[:MOST_COMPARED]:
        try:
            catalogue.number(name)
            names.append(name)
        except InputError:
            unclear[name] = records(catalogue.numbered[_called(site, name)][:PAGE])
    products = _named(site, at, names)
    ids = tuple(row["product_id"] for row in products)
    aspects: dict[str, dict[str, View]] = {}
    if len(ids) > 1 and site.judges_clauses:
        for row in site.rows(AspectQuery(ids, **at.filters)):
            aspects.setdefault(row["aspect"], {})[row["product_id"]] = row
    known = site.model.ranking.overall["reviews"].nlargest(MOST_CHOICES).index
    return {
        "products": products,
        "needed": _needed(site, at, ids),
        "unclear": unclear,
        "left_out": len(at.many("product")[MOST_COMPARED:]),
        "aspects": dict(islice(aspects.items(), COMPARED_ASPECTS)),
        "differences": _differences(site, at, ids) if len(ids) > 1 else None,
        "known": records(site.model.catalogue.numbered.loc[known]),
    }


def _named(site: Site, at: Address, names: Sequence[str]) -> list[View]:
    """As a ranking has them, in the order given."""
    catalogue = site.model.catalogue
    ids = tuple(catalogue.products.index[[*dict.fromkeys(map(catalogue.number, names))]])
    question = ProductQuery(top=MOST_COMPARED, min_reviews=1, products=ids, **at.filters)
    rows = {row["product_id"]: row for row in site.rows(question)} if ids else {}
    if missing := [one for one in ids if one not in rows]:
        raise InputError("No review of {!r} has a score and passes the filters.", missing[0])
    return [rows[one] for one in ids]


def _called(site: Site, words: str) -> Array:
    """By their names and places alone."""
    return site.model.catalogue.matching(words, lambda _: pd.Series(dtype=float))


def _needed(site: Site, at: Address, ids: Sequence[str]) -> list[View]:
    """These products for the need that led here, if there is one and they have a say on it."""
    if not (ids and at.many("for")):
        return []
    question = ProductQuery(needs=at.many("for"), min_reviews=1, products=ids, **at.filters)
    with suppress(InputError):
        return site.rows(question)
    return []


def _differences(site: Site, at: Address, products: Sequence[str]) -> list[list[View]] | None:
    """Each point that is beyond chance, with a row for each product. None without peers."""
    try:
        rows = site.rows(CompareQuery(products, top=DIFFERENCES, **at.filters))
    except InputError:
        return None
    points = [rows[at : at + len(products)] for at in range(0, len(rows), len(products))]
    return [own for own in points if min(row["chance"] for row in own) <= FALSE_DISCOVERIES]
