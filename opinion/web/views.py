"""What each page shows: the answers to a few questions, for the state in its address."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import islice
from operator import itemgetter
from typing import Any

import pandas as pd

from corpora.errors import InputError
from corpora.messages import Notice
from opinion import agreement, evaluation
from opinion.answers.answer import Answer, Side
from opinion.answers.comparison import AspectQuery
from opinion.answers.filters import Filters, cells_of, of_products, select
from opinion.answers.products.query import ProductQuery
from opinion.answers.ranking import FEWEST_REVIEWS
from opinion.answers.review_lookup import ReviewQuery
from opinion.answers.themes.contrast import FALSE_DISCOVERIES, CompareQuery
from opinion.answers.themes.groups import VERSION, group
from opinion.answers.themes.question import ThemeQuery, theme_rows
from opinion.arrays import Array
from opinion.model import Model, Question
from opinion.reasons.quotes import highlighted
from opinion.reasons.timeline import trend
from opinion.web import charts
from opinion.web.addresses import PAGE, Address
from opinion.web.templating import records

View = dict[str, Any]

LEADING = 5  # themes or products in a short list
DIFFERENCES, SUGGESTIONS, COMPARED_ASPECTS = 8, 16, 12
FEWEST_SAYING = 3  # reviews, for a theme to lead beside a larger one
MOST_COMPARED = 8
MOST_CHOICES = 500  # of a filter's values
REMEMBERED = 256  # answers


class Site:
    """A model, with what its pages have asked of it."""

    def __init__(self, model: Model) -> None:
        self.model, self.ask = model, lru_cache(REMEMBERED)(model.answer)
        self.judges_clauses = model.evidence.judges_clauses
        self.sides: list[Side] = ["complaint", "praise"] if self.judges_clauses else []

    @cached_property
    def choices(self) -> dict[str, list[str]]:
        """By column, its commonest values in order, if it has several."""
        catalogue, stored = self.model.catalogue, self.model.stored_reviews
        found = {"category": sorted(catalogue.by_label, key=str.casefold)[:MOST_CHOICES]}
        for column in dict.fromkeys(
            ["city", "stars", *stored.kept_columns, *["language"] * stored.mixed]
        ):
            with suppress(InputError):  # no review names a city
                counts = (
                    cells_of(column, catalogue, stored).value_counts().drop("", errors="ignore")
                )
                found.setdefault(column, sorted(counts.index[:MOST_CHOICES], key=str.casefold))
        return {column: values for column, values in found.items() if len(values) > 1}

    @cached_property
    def frame(self) -> View:
        """What every page knows of the model."""
        reviews, ranked = self.model.stored_reviews.ranked, self.model.ranking.overall
        return {
            "choices": self.choices,
            "dated": bool(reviews["date"].notna().any()),
            "reach": max(1.0, ranked[["low", "high"]].abs().max(axis=None)),
            "has_themes": self.judges_clauses,
            "highlighted": partial(highlighted, polyglot=self.model.languages.polyglot),
            "fewest": int(min(FEWEST_REVIEWS, ranked["reviews"].max() if len(ranked) else 1)),
        }

    def overview(self, at: Address) -> View:
        reviews = self.reviews_of(at)
        products = reviews["product"].nunique()
        ranked = ProductQuery(
            top=LEADING, quoted=False, min_reviews=self.frame["fewest"], **at.filters
        )
        best = self._rows(ranked)
        worst = self._rows(replace(ranked, worst=True)) if products > 1 else []
        half = (len({row["product_id"] for row in best + worst}) + 1) // 2
        best = best[:half]
        rising = None
        if self.judges_clauses and reviews["date"].dt.normalize().nunique() > 1:
            rising = self._rows(ThemeQuery(rising=True, top=PAGE, quotes=1, **at.filters))
            rising.sort(key=itemgetter("ongoing", "until"), reverse=True)  # the latest is the news
        return {
            "totals": totals_of(reviews) | {"products": products},
            "trend": trend(reviews["date"], reviews["score"]),
            "rising": rising,
            "leading": self._leading_themes(at),
            "best": best,
            "worst": [
                row for row in worst if all(row["product_id"] != b["product_id"] for b in best)
            ],
        }

    def products(self, at: Address) -> View:
        """A need that nobody mentions is no dead end: the page says what people do discuss."""
        needs, words = at.many("for"), at.one("words") or ""
        question = ProductQuery(
            words,
            needs,
            PAGE + 1,
            at.flag("worst"),
            min_reviews=self.frame["fewest"],
            offset=at.offset,
            **at.filters,
        )
        view = {"suggestions": self.topics[:SUGGESTIONS], "namesakes": 0}
        if len(needs) == 1 and not words:
            view["namesakes"] = int(self._called(needs[0]).sum())
        try:
            return view | _paged(self.ask(question)) | {"refusal": None}
        except InputError as error:
            self.reviews_of(at)  # a mistake in the filters is that, and not the need's
            return view | {"rows": [], "notices": [], "more": False, "refusal": error.message}

    def product(self, at: Address) -> View:
        (row,) = self._named(at, [at.one("id") or ""])
        own = (row["product_id"],)
        reviews = self.reviews_of(at, own)
        return {
            "product": row,
            "needed": self._needed(at, own),
            "totals": totals_of(reviews),
            "trend": trend(reviews["date"], reviews["score"]),
            "leading": self._leading_themes(at, own),
            "aspects": self._rows(AspectQuery(own, **at.filters)) if self.judges_clauses else [],
            "differences": self._differences(at, own),
        }

    def compare(self, at: Address) -> View:
        """A name that is not one product's is no dead end: the page offers those that match."""
        catalogue, names, unclear = self.model.catalogue, [], {}
        for name in at.many("product")[:MOST_COMPARED]:
            try:
                catalogue.number(name)
                names.append(name)
            except InputError:
                unclear[name] = records(catalogue.numbered[self._called(name)][:PAGE])
        products = self._named(at, names)
        ids = tuple(row["product_id"] for row in products)
        aspects: dict[str, dict[str, View]] = {}
        if len(ids) > 1 and self.judges_clauses:
            for row in self._rows(AspectQuery(ids, **at.filters)):
                aspects.setdefault(row["aspect"], {})[row["product_id"]] = row
        known = self.model.ranking.overall["reviews"].nlargest(MOST_CHOICES).index
        return {
            "products": products,
            "needed": self._needed(at, ids),
            "unclear": unclear,
            "left_out": len(at.many("product")[MOST_COMPARED:]),
            "aspects": dict(islice(aspects.items(), COMPARED_ASPECTS)),
            "differences": self._differences(at, ids) if len(ids) > 1 else None,
            "known": records(self.model.catalogue.numbered.loc[known]),
        }

    def themes(self, at: Address) -> View:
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
        view = _paged(self.ask(question))
        if question.by:  # a rise may last several versions
            reviews, catalogue = self.model.stored_reviews, self.model.catalogue
            versions = group(VERSION, reviews.ranked, catalogue, reviews).values.to_series()
            for row in view["rows"]:
                row["versions"] = [f"{VERSION}={v}" for v in versions[row["since"] : row["until"]]]
        return view | {"side": question.side, "names": self._names(at)}

    def theme(self, at: Address) -> View:
        self.model.evidence.require_clauses()
        themes = self.model.theme_store
        number = themes.listed.root(themes.listed.number(at.one("id") or ""))
        if number not in themes.listed.shown.index:
            raise InputError("That theme is hidden.")
        reviews = self.reviews_of(at, at.many("product"))
        members = themes.members[themes.members["theme"] == number].assign(cell=0)
        members = members[members["review"].isin(reviews.index)]
        cell = pd.DataFrame({"theme": [number], "size": len(reviews)})
        having = pd.Series(reviews.index.isin(members["review"]), reviews.index)
        by_product = having.groupby(reviews["product"]).agg(reviews="sum", all="size", share="mean")
        by_product = by_product[by_product["reviews"] > 0].nlargest(2 * LEADING, "reviews")
        by_product = by_product.sort_values("share", ascending=False, kind="stable")
        return {
            "theme": records(theme_rows(cell, members, themes, self.model.evidence, LEADING))[0],
            "total": len(reviews),
            "trend": trend(reviews["date"], having),
            "products": records(by_product.join(self.model.catalogue.numbered)),
            "names": self._names(at),
        }

    def reviews(self, at: Address) -> View:
        question = ReviewQuery(
            at.many("product"),
            at.many("about"),
            at.one("aspect"),
            at.one("side"),
            at.flag("scored"),
            PAGE,
            at.one("theme"),
            at.many("review"),
            at.offset,
            **at.filters,
        )
        answer, listed = self.ask(question), self.model.theme_store.listed
        *notices, total = answer.notices
        theme = question.theme and listed.all[listed.meant(question.theme)[0]]
        return {
            "rows": records(answer.rows),
            "notices": notices,
            "total": total.facts["reviews"],
            "more": at.offset + PAGE < int(str(total.facts["reviews"])),
            "theme": {"theme_id": theme.id, "name": theme.name, "side": theme.side}
            if theme
            else None,
            "topics": list(filter(None, [theme and theme.name, question.aspect, *question.about])),
            "names": self._names(at),
            "columns": self.model.stored_reviews.kept_columns,
        }

    def about(self, _: Address) -> View:
        return self._about

    @cached_property
    def topics(self) -> list[str]:
        """The aspects, the most discussed first."""
        if not self.judges_clauses:
            return []
        evidence = self.model.evidence
        said = evidence.aspects.named(
            evidence.by_product(self.model.catalogue.numbered.index),
            self.model.catalogue.numbered["category"],
        )
        return list(said.groupby("aspect")["mentions"].sum().sort_values(ascending=False).index)

    def reviews_of(self, at: Address, products: Sequence[str] = ()) -> pd.DataFrame:
        catalogue, stored = self.model.catalogue, self.model.stored_reviews
        selection = select(self.model.resolved(Filters(**at.filters))[0], catalogue, stored)
        reviews = of_products(products, selection, catalogue).reviews(stored)
        if reviews.empty:
            raise InputError("No review passes all of those filters. Leave one of them out.")
        return reviews

    @cached_property
    def _about(self) -> View:
        model, agreed = self.model, None
        rated = agreement.fair_reviews(model)
        if agreement.has_both_sides(rated):
            agreed = agreement.agreement(rated["score"].to_numpy(), rated) | {
                "confusion": records(evaluation.confusion(rated)),
                "held_out": model.settings.use_stars,
            }
        return {"words": charts.word_map(model.lexicon), "agreement": agreed}

    def _rows(self, question: Question) -> list[View]:
        return records(self.ask(question).rows)

    def _names(self, at: Address) -> list[View]:
        catalogue = self.model.catalogue
        return records(catalogue.numbered.loc[[*map(catalogue.number, at.many("product"))]])

    def _named(self, at: Address, names: Sequence[str]) -> list[View]:
        """As a ranking has them, in the order given."""
        catalogue = self.model.catalogue
        ids = tuple(catalogue.products.index[[*dict.fromkeys(map(catalogue.number, names))]])
        question = ProductQuery(top=MOST_COMPARED, min_reviews=1, products=ids, **at.filters)
        rows = {row["product_id"]: row for row in self._rows(question)} if ids else {}
        if missing := [one for one in ids if one not in rows]:
            raise InputError("No review of {!r} has a score and passes the filters.", missing[0])
        return [rows[one] for one in ids]

    def _called(self, words: str) -> Array:
        """By their names and places alone."""
        return self.model.catalogue.matching(words, lambda _: pd.Series(dtype=float))

    def _needed(self, at: Address, ids: Sequence[str]) -> list[View]:
        """These products for the need that led here, if there is one and they have a say on it."""
        if not (ids and at.many("for")):
            return []
        question = ProductQuery(needs=at.many("for"), min_reviews=1, products=ids, **at.filters)
        with suppress(InputError):
            return self._rows(question)
        return []

    def _leading_themes(self, at: Address, products: Sequence[str] = ()) -> dict[Side, list[View]]:
        leading = {}
        for side in self.sides:
            rows = self._rows(ThemeQuery(products, side, top=LEADING, quotes=1, **at.filters))
            leading[side] = [
                row for row in rows if row["reviews"] >= min(FEWEST_SAYING, rows[0]["reviews"])
            ]
        return leading

    def _differences(self, at: Address, products: Sequence[str]) -> list[list[View]] | None:
        """Each point that is beyond chance, with a row for each product. None without peers."""
        try:
            rows = self._rows(CompareQuery(products, top=DIFFERENCES, **at.filters))
        except InputError:
            return None
        points = [rows[at : at + len(products)] for at in range(0, len(rows), len(products))]
        return [own for own in points if min(row["chance"] for row in own) <= FALSE_DISCOVERIES]


def totals_of(reviews: pd.DataFrame) -> View:
    dates, stars = reviews["date"].dropna(), reviews["stars"].dropna()
    return {
        "reviews": len(reviews),
        "complaining": int((reviews["score"] < 0).sum()),
        "praising": int((reviews["score"] > 0).sum()),
        "stars": stars.mean() if len(stars) else None,
        "dates": (dates.min(), dates.max()) if len(dates) else None,
    }


def _paged(answer: Answer) -> View:
    """The question asked for one row more than a page holds."""
    notices: Sequence[Notice] = answer.notices
    return {
        "rows": records(answer.rows[:PAGE]),
        "notices": notices,
        "more": len(answer.rows) > PAGE,
    }
