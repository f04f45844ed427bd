"""A saved model, and the questions that it answers."""

import logging
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from corpora.cells.dates import Moment
from corpora.errors import InputError
from corpora.intents import Intent
from corpora.messages import Command, Notice
from corpora.reading.locations import StrPath
from corpora.reading.sources import Reading
from corpora.schemas.review_columns import Chosen
from corpora.schemas.reviews import ReviewFile
from opinion.answers import review_lookup, review_scores, scope, text_fields, word_lookup
from opinion.answers.answer import Answer, Side
from opinion.answers.aspects import listing as aspect_listing
from opinion.answers.aspects.listing import AspectQuery
from opinion.answers.brief import query as brief
from opinion.answers.brief.periods import PeriodName
from opinion.answers.brief.query import BriefQuery
from opinion.answers.filters import Filters, Where
from opinion.answers.product_lookup import Catalogue
from opinion.answers.products import query
from opinion.answers.products.need_ranking import NeedRanking
from opinion.answers.products.product_reasons import Reasons
from opinion.answers.products.query import ProductQuery
from opinion.answers.ranking import Ranking
from opinion.answers.review_lookup import ReviewQuery
from opinion.answers.themes import asked, comparison, content_filters, listing
from opinion.answers.themes.checking import Check
from opinion.answers.themes.codebook import Codebook
from opinion.answers.themes.comparison import CompareQuery
from opinion.answers.themes.content_filters import Asked
from opinion.answers.themes.question import Order, ThemeQuery
from opinion.answers.themes.ratings import Ratings
from opinion.answers.themes.totals import Overall, Totals
from opinion.answers.word_lookup import WordQuery
from opinion.embeddings.translations import Translations
from opinion.evidence.evidence import Evidence
from opinion.needs.search import NeedSearch
from opinion.storage.formats import migrations
from opinion.storage.language_store import Languages
from opinion.storage.model_folder import Store
from opinion.storage.review_store import ReviewStore
from opinion.storage.silent import read_silent
from opinion.storage.tables import PRODUCTS, SUMS, TRANSLATIONS, read_table
from opinion.themes.members import ThemeStore
from opinion.words.lexicon import Lexicon

Filtered = scope.Question | BriefQuery  # the questions that take filters and name products
Question = Filtered | WordQuery

REMEMBERED = 8  # sets of parts, each of which holds in memory all that was read from it

_OUTDATED = Notice(
    "outdated",
    "This model is from an earlier release, so its text is indexed on each run. {} does that once.",
    Command("upgrade"),
)

log = logging.getLogger(__name__)


class Model:
    """Open it once and share it between threads. Each table is read when it is first needed.

    `answer` gives rows and notices. The methods that are named after commands give the same as
    flat tables, and log the notices.
    """

    def __init__(self, folder: StrPath) -> None:
        self.store = Store(folder)
        self.contents = migrations.contents_of(self.store)
        self.manifest = self.contents.manifest
        self.settings = self.manifest.settings
        read = self.contents.read
        if not self.contents.indexed:
            from opinion.in_memory import IndexedInMemory  # only this needs SciPy

            read = IndexedInMemory(self.contents).read
        self._read = read
        self.languages = Languages(read, self.manifest)
        self.check = Check(read, self.manifest)
        self._look_at(ReviewStore(read, self.manifest))
        self._of_parts = lru_cache(REMEMBERED)(self._narrowed)

    def answer(self, question: Question) -> Answer:
        if isinstance(question, WordQuery):
            return word_lookup.answer(question, self.catalogue, self.languages)
        if not isinstance(question, Filtered):
            raise TypeError(f"{question!r} is no question that a model answers.")
        ids, notices = self.catalogue.ids_meant(question.products)
        question = replace(question, products=ids)
        found = self._within_reach(question)._answer(question)
        return Answer(found.rows, [*notices, *found.notices])

    def _within_reach(self, question: Filtered) -> "Model":
        """A large model shows a question only the parts that it can touch."""
        stored = self.stored_reviews
        if isinstance(question, scope.Question) and stored.size > scope.LARGE:
            products = scope.products_of(question, self.catalogue)
            if products is not None and len(parts := stored.parts_of(products)) < len(stored.parts):
                return self._of_parts(tuple(parts))
        return self

    def resolved(self, filters: Asked) -> tuple[Asked, list[Notice]]:
        """With places, `about` and `intent` turned into their reviews, and how each was read."""
        self._require_intents(filters)
        filters, placed = self._placed(filters)
        if filters.intent is None and not filters.about:
            return filters, placed
        filters, notices = content_filters.resolved(
            filters, self.catalogue, self.evidence, self.search, self.theme_store
        )
        return filters, placed + notices

    def _placed(self, filters: Asked) -> tuple[Asked, list[Notice]]:
        return content_filters.in_places(filters, lambda: self.search)

    def _require_intents(self, filters: Filters) -> None:
        if filters.intent is not None and self.contents.outdated:
            template = "This model is from an earlier release, and has no intents. First run {}."
            raise InputError(template, Command("upgrade"))

    def _look_at(self, reviews: ReviewStore) -> None:
        self.stored_reviews = reviews
        self.theme_store = themes = ThemeStore(self._read, reviews)
        by_words = self.contents.outdated and self.contents.indexed
        self.evidence = Evidence(self._read, reviews, self.languages, themes, by_words)

    def _narrowed(self, parts: tuple[int, ...]) -> "Model":
        """This model with only some of its parts."""
        model = copy(self)
        # These cached properties hold on to the reviews of all parts.
        for name in ("search", "ranking", "_overall", "entries", "_reasons"):
            vars(model).pop(name, None)
        model._look_at(self.stored_reviews.of_parts(np.array(parts)))
        return model

    def _answer(self, question: Filtered) -> Answer:
        if isinstance(question, ReviewQuery):  # it applies `about` and `intent` itself, to quote
            self._require_intents(question)
            question, understood = self._placed(question)
        else:
            question, understood = self.resolved(question)
        within = asked.answers_under(question.where, self.stored_reviews)
        themes = self.theme_store if within is None else replace(self.theme_store, within=within)
        found = self._dispatch(question, themes)
        outdated = [] if self.contents.indexed else [_OUTDATED]
        return Answer(found.rows, [*outdated, *understood, *found.notices])

    def _dispatch(self, question: Filtered, themes: ThemeStore) -> Answer:
        """Hand the question to its module, with the parts of the model that it needs."""
        catalogue, evidence = self.catalogue, self.evidence
        ratings = Ratings(self.manifest, lambda: self.silent, catalogue, themes)
        match question:
            case ProductQuery():
                return self._rank(question, themes)
            case AspectQuery():
                return aspect_listing.answer(question, catalogue, evidence, self.search)
            case ReviewQuery():
                return review_lookup.answer(question, catalogue, evidence, self.search, themes)
            case ThemeQuery():
                return listing.answer(
                    question, catalogue, evidence, themes, self._overall, self.check, ratings
                )
            case CompareQuery():
                return comparison.answer(question, catalogue, evidence, themes)
            case BriefQuery():
                list_reviews = None if self.contents.outdated else self._answer
                return brief.answer(question, catalogue, evidence, themes, ratings, list_reviews)

    def _rank(self, question: ProductQuery, themes: ThemeStore) -> Answer:
        catalogue, search = self.catalogue, self.search
        large = self.stored_reviews.size > scope.LARGE
        by_needs = NeedRanking(
            search, themes, self._overall, catalogue, self.settings.tuning, large
        )
        return query.answer(
            question, catalogue, self.ranking, self.evidence, search, by_needs, self._reasons
        )

    def keep_ready(self) -> None:
        """Read now what answers would read later, for a process that will give many."""
        self._reasons.keep_ready()
        if self.evidence.judges_clauses:
            self.evidence.keep_ready()
            self.search.keep_ready()

    def query(
        self,
        words: str = "",
        *,
        category: str | None = None,
        needs: str | Sequence[str] = (),
        top: int = 10,
        worst: bool = False,
        recent: int = ProductQuery.recent,
        min_reviews: int = ProductQuery.min_reviews,
        since: Moment | None = None,
        until: Moment | None = None,
        city: str | None = None,
        where: Where | None = None,
        about: str | Sequence[str] = (),
        intent: Intent | None = None,
    ) -> pd.DataFrame:
        """The top products, each with an interval, its pros and cons, and quotes."""
        filters = _filters(category, city, since, until, where, about, intent)
        return self._flat(ProductQuery(words, needs, top, worst, recent, min_reviews, **filters))

    def reviews(
        self,
        products: str | Sequence[str] = (),
        *,
        aspect: str | None = None,
        theme: str | None = None,
        side: Side | None = None,
        scored: bool = False,
        top: int | None = None,
        category: str | None = None,
        city: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        where: Where | None = None,
        about: str | Sequence[str] = (),
        intent: Intent | None = None,
    ) -> pd.DataFrame:
        """The reviews behind a count, one a row. Their aspects and themes are lists."""
        filters = _filters(category, city, since, until, where, about, intent)
        return self._flat(
            ReviewQuery(
                products, aspect=aspect, side=side, scored=scored, top=top, theme=theme, **filters
            )
        )

    def themes(
        self,
        products: str | Sequence[str] = (),
        *,
        side: Side = "complaint",
        rising: bool = False,
        by: str | None = None,
        sort: Order = "reviews",
        tree: bool = False,
        top: int | None = None,
        category: str | None = None,
        city: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        where: Where | None = None,
        about: str | Sequence[str] = (),
        intent: Intent | None = None,
    ) -> pd.DataFrame:
        """What people complain about or praise. `words`, `quotes` and `review_ids` hold lists."""
        filters = _filters(category, city, since, until, where, about, intent)
        return self.answer(
            ThemeQuery(products, side, rising, by, sort, top, tree=tree, **filters)
        ).announced(log)

    def brief(
        self,
        products: str | Sequence[str] = (),
        *,
        period: PeriodName = "month",
        category: str | None = None,
        city: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        where: Where | None = None,
        about: str | Sequence[str] = (),
        intent: Intent | None = None,
    ) -> pd.DataFrame:
        """What changed in the latest whole period, and what to fix first, line by line."""
        filters = _filters(category, city, since, until, where, about, intent)
        return self.answer(BriefQuery(products, period, **filters)).announced(log)

    def codebook(self) -> pd.DataFrame:
        """Every theme and own aspect, as `set_codebook` takes them, with their counts."""
        self.evidence.require_clauses()
        return self.entries.answer().announced(log)

    def compare(
        self,
        products: str | Sequence[str],
        *,
        side: Side | None = None,
        top: int | None = None,
        category: str | None = None,
        city: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        where: Where | None = None,
        about: str | Sequence[str] = (),
        intent: Intent | None = None,
    ) -> pd.DataFrame:
        """What sets products apart from each other, or one from its peers."""
        filters = _filters(category, city, since, until, where, about, intent)
        return self._flat(CompareQuery(products, side, top, **filters))

    def score(
        self,
        reviews: review_scores.Scorable,
        *,
        category: str | None = None,
        explain: bool = False,
        columns: Chosen | None = None,
        reading: Reading = Reading(),
    ) -> pd.DataFrame:
        """A file, a DataFrame or a list of texts, row for row, with `score` and `polarity`."""
        file = ReviewFile(review_scores.as_source(reviews), columns or {}, reading)
        return review_scores.joined(self.score_chunks(file, category, explain), reviews)

    def score_chunks(
        self,
        file: ReviewFile,
        category: str | None = None,
        explain: bool = False,
        brief: bool = False,
    ) -> Iterator[pd.DataFrame]:
        """`score`, a chunk at a time. `brief` keeps just the `review` of the file's columns."""
        polyglot, category = self.languages.polyglot, self.catalogue.category(category)
        for chunk in review_scores.read_chunks(file):
            own = self.catalogue.categories_of(
                chunk.reviews["product_id"], chunk.reviews["category"]
            )
            categories = own if category is None else pd.Series(category, own.index)
            yield review_scores.scored(chunk, polyglot, categories, explain, brief)

    def explain(self, text: str, category: str | None = None) -> pd.DataFrame:
        """Every `word` and pair with its `contribution`. The score is tanh of their sum."""
        parts = self.languages.polyglot.explain([text], [self.catalogue.category(category) or ""])
        return parts.drop(columns="review")

    def words(
        self,
        words: str | Sequence[str] = (),
        *,
        category: str | None = None,
        top: int = 15,
        language: str | None = None,
    ) -> pd.DataFrame:
        """Given words with their neighbours or, given none, the strongest of each side."""
        return self._flat(WordQuery(words, category, top, language))

    def aspects(
        self,
        products: str | Sequence[str] = (),
        *,
        category: str | None = None,
        needs: str | Sequence[str] = (),
        by_category: bool = False,
        rising: bool = False,
        quotes: bool = True,
        since: Moment | None = None,
        until: Moment | None = None,
        city: str | None = None,
        where: Where | None = None,
        about: str | Sequence[str] = (),
        intent: Intent | None = None,
    ) -> pd.DataFrame:
        """Each product's or category's aspects or, with `rising`, its growing complaints."""
        filters = _filters(category, city, since, until, where, about, intent)
        return self._flat(AspectQuery(products, needs, by_category, rising, quotes, **filters))

    @property
    def lexicon(self) -> Lexicon:
        """The main language's."""
        return self.languages.main.lexicon

    @cached_property
    def products(self) -> pd.DataFrame:
        """`title`, `category` and `city` by id. A product's position is its number."""
        return read_table(self.contents.read(PRODUCTS)).set_index("product_id")

    @cached_property
    def silent(self) -> pd.DataFrame:
        """Who gave NPS or CSAT a score and no text: `product`, `date`, `stars`, `kept:NAME`."""
        return read_silent(self.contents.read, self.manifest).drop(columns="id_key")

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.products)

    @cached_property
    def search(self) -> NeedSearch:
        translations = Translations()
        if TRANSLATIONS in self.manifest.files:
            translations = Translations(read_table(self.store.read(TRANSLATIONS)))
        return NeedSearch(self.evidence, self.products, translations)

    @cached_property
    def ranking(self) -> Ranking:
        sums = read_table(self.contents.read(SUMS)).set_index("product")
        return Ranking(sums, self.products["category"], self.stored_reviews, self.settings)

    @property
    def totals(self) -> Totals:
        return self._overall.totals

    @cached_property
    def _overall(self) -> Overall:
        read = None if self.contents.outdated else self._read
        return Overall(read, self.theme_store, self.catalogue.numbered["category"], self.settings)

    @cached_property
    def entries(self) -> Codebook:
        return Codebook(self.theme_store, self.evidence, self.totals, self.check)

    @cached_property
    def _reasons(self) -> Reasons:
        return Reasons(self.catalogue, self.evidence, self.theme_store)

    def _flat(self, question: Question) -> pd.DataFrame:
        return text_fields.flat(self.answer(question).announced(log))


def _filters(
    category: str | None,
    city: str | None,
    since: Moment | None,
    until: Moment | None,
    where: Where | None,
    about: str | Sequence[str],
    intent: Intent | None,
) -> dict[str, Any]:
    """As the keyword arguments of any question."""
    return vars(
        Filters(
            category=category,
            city=city,
            since=since,
            until=until,
            where=where or {},
            about=about,
            intent=intent,
        )
    )
