"""A model as the pages see it: what they all know of it, and the answers that they share."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import pandas as pd

from corpora.errors import InputError
from opinion import agreement, evaluation
from opinion.answers.answer import Answer, Side
from opinion.answers.filters import Filters, cells_of, of_products, select
from opinion.answers.ranking import FEWEST_REVIEWS
from opinion.answers.themes.asked import answers_under
from opinion.answers.themes.totals import theme_counts
from opinion.evidence.quotes import Highlights, highlighted
from opinion.model import Model, Question
from opinion.storage.tables import THEMES
from opinion.themes.members import ThemeStore
from opinion.web import charts
from opinion.web.addresses import PAGE, Address
from opinion.web.templating import records

View = dict[str, Any]

LEADING = 5  # themes or products in a short list
FEWEST_SAYING = 3  # reviews, for a theme to lead beside a larger one
MOST_CHOICES = 500  # values in a filter's menu, which every page carries
CACHE_SIZE = 256  # answers, and as many views; it trades memory for quick returns to a page


class Site:
    """A model, with what its pages have asked of it."""

    def __init__(self, model: Model) -> None:
        if not model.contents.indexed:
            # Index it before threads share it. In Python 3.11 all instances share the lock of a
            # cached property, so a thread that waits for the index can block the one making it.
            model.theme_store.read(THEMES)
        self.model = model
        self.ask = lru_cache(CACHE_SIZE)(model.answer)
        self.view = lru_cache(CACHE_SIZE)(lambda view, at: view(self, at))
        self.judges_clauses = model.evidence.judges_clauses
        self.sides: list[Side] = ["complaint", "praise"] if self.judges_clauses else []

    @cached_property
    def choices(self) -> dict[str, list[str]]:
        """By column, its commonest values in order, if it has several."""
        catalogue, stored = self.model.catalogue, self.model.stored_reviews
        found = {"category": sorted(catalogue.by_label, key=str.casefold)[:MOST_CHOICES]}
        columns = ["city", "stars", *stored.kept_columns]
        if stored.mixed:
            columns.append("language")
        for column in dict.fromkeys(columns):
            with suppress(InputError):  # no review names a city
                cells = cells_of(column, catalogue, stored)
                counts = cells.value_counts().drop("", errors="ignore")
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
            "labels": dict(
                zip(self.model.products.index, self.model.catalogue.labels, strict=True)
            ),
            "has_themes": self.judges_clauses,
            "highlighted": self.highlighted,
            "fewest": int(min(FEWEST_REVIEWS, ranked["reviews"].max() if len(ranked) else 1)),
        }

    @cached_property
    def topics(self) -> list[str]:
        """The aspects, the most discussed first."""
        if not self.judges_clauses:
            return []
        evidence, products = self.model.evidence, self.model.catalogue.numbered
        said = evidence.aspects.named(evidence.by_product(products.index), products["category"])
        return list(said.groupby("aspect")["mentions"].sum().sort_values(ascending=False).index)

    @cached_property
    def explained(self) -> View:
        """What the help page shows of how the model scores."""
        model = self.model
        agreed = None
        rated = agreement.fair_reviews(model)
        if agreement.has_both_sides(rated):
            agreed = agreement.agreement(rated["score"].to_numpy(), rated) | {
                "confusion": records(evaluation.confusion(rated)),
                "held_out": model.settings.use_stars,
            }
        return {"words": charts.word_map(model.lexicon), "agreement": agreed}

    def highlighted(self, quote: str, category: str) -> Highlights:
        return highlighted([quote], [category], self.model.languages.polyglot)[0]

    def reviews_of(self, at: Address, products: Sequence[str] = ()) -> pd.DataFrame:
        catalogue, stored = self.model.catalogue, self.model.stored_reviews
        selection = select(self.model.resolved(Filters(**at.filters))[0], catalogue, stored)
        ids, _ = catalogue.ids_meant(products)
        reviews = of_products(ids, selection, catalogue).reviews(stored)
        if reviews.empty:
            raise InputError("No review passes all of those filters. Leave one of them out.")
        return reviews

    def themes_of(self, at: Address) -> ThemeStore:
        """A filter on a survey's question also chooses the answers whose themes count."""
        within = answers_under(at.filters["where"], self.model.stored_reviews)
        themes = self.model.theme_store
        return themes if within is None else replace(themes, within=within)

    def rows(self, question: Question) -> list[View]:
        return records(self.ask(question).rows)

    def names(self, at: Address) -> list[View]:
        catalogue = self.model.catalogue
        return records(catalogue.numbered.loc[[*map(catalogue.meant, at.many("product"))]])

    def with_main_complaints(self, products: list[View], at: Address) -> list[View]:
        """Cons are what sets a product apart, so its commonest complaint is put before them."""
        if not (products and self.judges_clauses):
            return products
        themes = self.themes_of(at)
        ids = [row["product_id"] for row in products]
        members = themes.of(self.reviews_of(at, ids).index, "complaint")
        counts = theme_counts(members)
        counts = counts.sort_values("reviews", ascending=False, kind="stable")
        largest = counts[counts["reviews"] >= FEWEST_SAYING].drop_duplicates("product")
        largest = largest.join(themes.listed.shown[["theme_id", "name"]], on="theme")
        by_id = dict(
            zip(self.model.products.index[largest["product"]], records(largest), strict=True)
        )
        return [_with_con(row, by_id.get(row["product_id"])) for row in products]


def _with_con(product: View, theme: View | None) -> View:
    if theme is None:
        return product
    cons = [one for one in product["con_counts"] if one["aspect"] != theme["name"]]
    main = {"aspect": theme["name"], "reviews": theme["reviews"], "theme_id": theme["theme_id"]}
    return product | {"con_counts": [main, *cons]}


def totals_of(reviews: pd.DataFrame) -> View:
    dates, stars = reviews["date"].dropna(), reviews["stars"].dropna()
    return {
        "reviews": len(reviews),
        "complaining": int((reviews["score"] < 0).sum()),
        "praising": int((reviews["score"] > 0).sum()),
        "stars": stars.mean() if len(stars) else None,
        "dates": (dates.min(), dates.max()) if len(dates) else None,
    }


def paged(answer: Answer) -> View:
    """The question asked for one row more than a page holds."""
    return {
        "rows": records(answer.rows[:PAGE]),
        "notices": answer.notices,
        "more": len(answer.rows) > PAGE,
    }
