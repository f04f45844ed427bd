"""The ranking, one product, and several side by side."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import pandas as pd

from corpora.errors import InputError
from opinion.answers.answer import Answer, Side
from opinion.answers.aspects.listing import AspectQuery
from opinion.answers.products.query import ProductQuery
from opinion.answers.themes.comparison import FALSE_DISCOVERIES, CompareQuery
from opinion.answers.themes.question import ThemeQuery
from opinion.statistics.timeline import trend
from opinion.web.addresses import FILTERS, PAGE, Address
from opinion.web.site import FEWEST_SAYING, LEADING, MOST_CHOICES, Site, View, paged, totals_of
from opinion.web.templating import records
from opinion.web.views.requests import understood

DIFFERENCES = 8  # points that set products apart, on one page
SUGGESTIONS = 16  # aspects that are offered as needs
COMPARED_ASPECTS = 12  # rows of a comparison
MOST_COMPARED = 8  # products, each of which takes a column


def products(site: Site, at: Address) -> View:
    """A need that nobody mentions is no dead end: the page says what people do discuss."""
    catalogue = site.model.catalogue
    needs = at.many("for")
    words = at.one("words") or ""
    question = ProductQuery(
        words,
        needs,
        top=PAGE + 1,
        worst=at.flag("worst"),
        min_reviews=site.frame["fewest"],
        offset=at.offset,
        **at.filters,
    )
    view: View = {
        "suggestions": site.topics[:SUGGESTIONS],
        "is_a_name": len(needs) == 1 and not words and catalogue.matching(needs[0]).any(),
        "ticked": [one for one in at.many("product") if one in catalogue.products.index],
        "refusal": None,
    }
    try:
        answer = site.ask(question)
        if any(one.kind == "too_few_reviews" for one in answer.notices):  # better a few than none
            question = replace(question, min_reviews=1)
            answer = site.ask(question)
    except InputError as error:
        site.reviews_of(at)  # a mistake in the filters is that, and not the need's
        answer = Answer(pd.DataFrame())
        view["refusal"] = error.message
    view |= paged(answer) | {"needs": understood(answer.notices), "fewest": question.min_reviews}
    return view if needs else view | {"rows": site.with_main_complaints(view["rows"], at)}


def product(site: Site, at: Address) -> View:
    own, _ = site.model.catalogue.ids_meant(at.one("id") or "")
    at = _admitting(site, at, own)
    if not (rows := _ranked(site, at, own)):
        raise InputError("No review of {!r} has a score.", own[0])
    reviews = site.reviews_of(at, own)
    return {
        "at": at,
        "product": rows[0],
        "needed": _needed(site, at, own),
        "totals": totals_of(reviews),
        "trend": trend(reviews["date"], reviews["score"]),
        "leading": {side: _leading_themes(site, at, own, side) for side in site.sides},
        "aspects": site.rows(AspectQuery(own, **at.filters)) if site.judges_clauses else [],
        "differences": _differences(site, at, own),
    }


def compare(site: Site, at: Address) -> View:
    """A name that is not one product's is no dead end: the page offers those that match."""
    catalogue = site.model.catalogue
    found = {name: catalogue.candidates(name) for name in at.many("product")[:MOST_COMPARED]}
    numbers = dict.fromkeys(own[0] for own in found.values() if len(own) == 1)
    scored = [number for number in numbers if number in site.model.ranking.overall.index]
    ids = tuple(catalogue.products.index[scored])
    at = _admitting(site, at, ids)
    aspects: dict[str, dict[str, View]] = {}
    if len(ids) > 1 and site.judges_clauses:
        for row in site.rows(AspectQuery(ids, **at.filters)):
            aspects.setdefault(row["aspect"], {})[row["product_id"]] = row
    known = site.model.ranking.overall["reviews"].nlargest(MOST_CHOICES).index
    return {
        "at": at,
        "products": _ranked(site, at, ids),
        "needed": _needed(site, at, ids),
        "unclear": {
            name: records(catalogue.numbered.loc[own[:PAGE]])
            for name, own in found.items()
            if len(own) != 1
        },
        "unscored": [one for one in catalogue.products.index[[*numbers]] if one not in ids],
        "left_out": len(at.many("product")[MOST_COMPARED:]),
        "aspects": dict(islice(aspects.items(), COMPARED_ASPECTS)),
        "differences": _differences(site, at, ids) if len(ids) > 1 else None,
        "known": records(catalogue.numbered.loc[known]),
    }


def _admitting(site: Site, at: Address, ids: Sequence[str]) -> Address:
    """Turn off the filters that would leave one of these products without a scored review.

    All are turned off, and then each is turned on again in order, if every product can bear it.
    """

    def admits(off: Sequence[str]) -> bool:
        try:
            reviews = site.reviews_of(at.with_off(off), ids)
        except InputError:
            return False
        return bool(reviews["product"][reviews["score"].notna()].nunique() == len(ids))

    if not ids or admits([]):
        return at.with_off([])
    site.reviews_of(at.with_off([]))  # a mistake in the filters is still that
    off = [name for name in FILTERS if at.many(name)]
    for name in list(off):
        if admits(fewer := [one for one in off if one != name]):
            off = fewer
    return at.with_off(off)


def _ranked(site: Site, at: Address, ids: Sequence[str]) -> list[View]:
    """As a ranking has them, in the order given."""
    question = ProductQuery(top=MOST_COMPARED, min_reviews=1, products=ids, **at.filters)
    rows = sorted(site.rows(question), key=lambda row: ids.index(row["product_id"])) if ids else []
    return site.with_main_complaints(rows, at)


def _leading_themes(site: Site, at: Address, ids: Sequence[str], side: Side) -> list[View]:
    rows = site.rows(ThemeQuery(ids, side, top=LEADING, quotes=1, **at.filters))
    return [row for row in rows if row["reviews"] >= min(FEWEST_SAYING, rows[0]["reviews"])]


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
