"""One self-contained HTML page, made of the app's own parts."""

import gzip
import hashlib
import json
from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import numpy as np
import pandas as pd

from corpora.errors import InputError
from corpora.output import check_output, write_whole
from corpora.reading.locations import StrPath
from opinion.answers import ranking
from opinion.answers.products.query import ProductQuery
from opinion.answers.review_lookup import ReviewQuery
from opinion.answers.themes.question import ThemeQuery
from opinion.evidence.quotes import Highlights, highlighted
from opinion.model import Model
from opinion.statistics.timeline import trend
from opinion.web import report_topics, templating
from opinion.web.addresses import Address
from opinion.web.site import Site, View, totals_of
from opinion.web.templating import records, render
from opinion.web.views.overview import about, overview
from opinion.web.views.table import by_theme
from opinion.web.views.themes import theme

# These keep the page near 5 MB.
MOST_PRODUCTS = 500
MOST_THEMES = 30  # on each side
COMPRESSION = 5  # of gzip's nine levels; the highest is several times as slow, for a few percent
TOP_PER_BOTTOM = 3  # where a category is cut, its best get more room than its worst


@dataclass(frozen=True)
class _Anchors(Address):
    """Links within the page. They note which themes and reviews it must therefore hold."""

    products: frozenset[str] = frozenset()
    themes: dict[str, None] = field(default_factory=dict)
    passages: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by review

    def page(self, path: str, **parameters: Any) -> str | None:
        if path == "/theme":
            self.themes[parameters["id"]] = None
        if path == "/theme" or (path == "/product" and parameters["id"] in self.products):
            return f"#{path[1:]}?{urlencode({'id': parameters['id']})}"
        if path == "/products":
            return "#products?worst=true" if parameters["worst"] else "#products"
        if path == "/table":
            return "#table"
        return "#themes" if path == "/themes" and "side" in parameters else None

    def changed(self, **parameters: Any) -> None:
        return None

    def csv(self, command: str, name: str, **parameters: Any) -> None:
        return None

    def quote(self, review_id: str, passage: str, **topic: Any) -> str:
        if passage not in (own := self.passages[review_id]):
            own.append(passage)
        return f"#review?{urlencode({'id': review_id, 'passage': own.index(passage)})}"


def report(model: Model, out: StrPath) -> None:
    """Write the page to `out`, whole or not at all."""
    check_output(out, model.store.paths)
    if Path(out).suffix.lower() not in (".html", ".htm") and Path(out).is_file():
        raise InputError(f"{out} exists and is not a page, so it was left alone. Use a .html name.")
    site = Site(model)
    model.keep_ready()
    shown, ranked = _shown(site)
    at = _Anchors(products=frozenset(shown["product_id"]))
    context = {"at": at, **site.frame}
    question = ProductQuery(top=MOST_PRODUCTS, min_reviews=1, products=tuple(at.products))
    products = site.with_main_complaints(site.rows(question), at)
    aspects = report_topics.aspects(model, shown.index)
    themes = {
        one: site.rows(ThemeQuery(side=one, top=MOST_THEMES, tree=True)) for one in site.sides
    }
    table = by_theme(site, at, slice(0, MOST_PRODUCTS), with_quotes=True) if themes else None
    asked, ui = (
        report_topics.needs(site, question),
        templating.parts("parts/products.html", **context),
    )
    needs = {
        name: {"rows": {row["product_id"]: ui.ranked(row) for row in need.rows}, **need.orders}
        for name, need in asked.items()
    }
    sections = {
        "overview": render(
            "sections/overview.html", **context, **overview(site, at, cells_quoted=True)
        ),
        "products": render(
            "report/products.html", **context, products=products, needs=needs, ranked=ranked
        ),
        "themes": render("report/themes.html", **context, themes=themes),
        "table": render("report/table.html", **context, table=table),
        "about": render("sections/about.html", **context, **about(site, at)),
    }
    # Each kind of page may link to those after it.
    pages = {"product": _product_pages(site, products, aspects, context)}
    pages["theme"] = {
        one: render("sections/theme.html", **context, **theme(site, Address(pairs=[("id", one)])))
        for one in list(at.themes)
    }
    pages["review"] = _review_pages(model, at.passages, context)
    words = {word: name for name in reversed(asked) for word in (*asked[name].wordings, name)}
    packed = {"pages": pages, "passages": at.passages, "needs": needs, "words": words}
    style, script = templating.asset("style.css"), templating.asset("report/report.js")
    page = render(
        "report/page.html",
        **context,
        sections=sections,
        style=style,
        script=script,
        hashes=[
            b64encode(hashlib.sha256(one.encode()).digest()).decode() for one in (style, script)
        ],
        packed=b64encode(gzip.compress(json.dumps(packed).encode(), COMPRESSION, mtime=0)).decode(),
    )
    write_whole(out, page)


def _shown(site: Site) -> tuple[pd.DataFrame, int]:
    """The products at the ends of their categories, and how many are ranked in all."""
    table = site.model.ranking.overall.join(site.model.catalogue.numbered)
    table = ranking.best_first(table[table["reviews"] >= site.frame["fewest"]])
    within = table.groupby("category")
    from_an_end = np.minimum(within.cumcount(), TOP_PER_BOTTOM * within.cumcount(ascending=False))
    return table[from_an_end.rank(method="first") <= MOST_PRODUCTS], len(table)


def _product_pages(
    site: Site, products: list[View], aspects: pd.DataFrame, context: View
) -> dict[str, str]:
    reviews, own = site.model.stored_reviews.ranked.groupby("product"), defaultdict(list)
    for row in records(aspects):
        own[row["product_id"]].append(row)
    context, pages = context | {"highlighted": _highlighter(site.model, products)}, {}
    for product in products:
        said = reviews.get_group(site.model.catalogue.number(product["product_id"]))
        pages[product["product_id"]] = render(
            "report/product.html",
            **context,
            product=product,
            totals=totals_of(said),
            trend=trend(said["date"], said["score"]),
            aspects=own[product["product_id"]],
        )
    return pages


def _highlighter(model: Model, products: list[View]) -> Callable[[str, str], Highlights]:
    """`Site.highlighted` for the products' quotes, which are read together to save time."""
    asked = [
        (quote, product["category"] or "")
        for product in products
        for quote in (product["pro_quote"], product["con_quote"])
        if quote
    ]
    quotes, categories = [quote for quote, _ in asked], [category for _, category in asked]
    found = dict(zip(asked, highlighted(quotes, categories, model.languages.polyglot), strict=True))
    return lambda quote, category: found[quote, category]


def _review_pages(model: Model, passages: dict[str, list[str]], context: View) -> dict[str, str]:
    """Products may share an id, and then its passages tell which reviews are meant."""
    ui, pages = templating.parts("parts.html", **context), defaultdict[str, str](str)
    rows = records(model.answer(ReviewQuery(ids=tuple(passages))).rows) if passages else []
    sharing = Counter(row["review_id"] for row in rows)
    for row in rows:
        own = row["review_id"]
        if sharing[own] == 1 or any(passage in row["text"] for passage in passages[own]):
            pages[own] += str(ui.review(row, whole=True))
    return pages
