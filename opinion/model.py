"""A saved model, and the questions that it answers."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from os import PathLike

import pandas as pd

from corpora.cells.dates import Moment
from corpora.reading.sources import Reading, StrPath
from corpora.reading.tables import Source
from corpora.schemas.reviews import ReviewFile
from opinion.answers import comparison, query, review_scores, text_fields, word_lookup
from opinion.answers.answer import Answer
from opinion.answers.comparison import AspectQuery
from opinion.answers.product_lookup import Catalogue
from opinion.answers.query import ProductQuery
from opinion.answers.ranking import Ranking
from opinion.answers.word_lookup import WordQuery
from opinion.meaning.lexicon import Lexicon
from opinion.reasons.evidence import Evidence
from opinion.storage import migrations
from opinion.storage.language_store import LanguageStore
from opinion.storage.model_folder import Store
from opinion.storage.review_store import ReviewStore
from opinion.storage.tables import PRODUCTS, SUMS, read_table

Question = ProductQuery | AspectQuery | WordQuery

log = logging.getLogger(__name__)


class Model:
    """Open it once and share it between threads. Each table is read when it is first needed.

    `answer` gives rows and notices. `query`, `aspects` and `words` give the same as flat tables,
    and log the notices.
    """

    def __init__(self, folder: StrPath) -> None:
        self.store = Store(folder)
        self.contents = migrations.contents_of(self.store)
        self.manifest = self.contents.manifest
        self.settings = self.manifest.settings
        self.stored_reviews = ReviewStore(self.contents.read, self.manifest.parts)
        self._language = LanguageStore(
            self.contents.read, self.manifest.languages[0], self.settings
        )
        self.evidence = Evidence(self.stored_reviews, self._language)

    def answer(self, question: Question) -> Answer:
        match question:
            case ProductQuery():
                return query.answer(question, self.catalogue, self.ranking, self.evidence)
            case AspectQuery():
                return comparison.answer(question, self.catalogue, self.evidence)
            case WordQuery():
                return word_lookup.answer(question, self.catalogue, self.lexicon)
        raise TypeError(f"{question!r} is no ProductQuery, AspectQuery or WordQuery.")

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
    ) -> pd.DataFrame:
        """The top products, each with an interval, its pros and cons, and quotes."""
        return self._flat(
            ProductQuery(words, category, needs, top, worst, recent, min_reviews, since, until)
        )

    def score(
        self,
        reviews: Source | Sequence[str],
        *,
        category: str | None = None,
        explain: bool = False,
        columns: Mapping[str, str] | None = None,
        reading: Reading = Reading(),
    ) -> pd.DataFrame:
        """A file, a DataFrame or a list of texts, row for row, with `score` and `polarity`."""
        index = reviews.index if isinstance(reviews, pd.DataFrame | pd.Series) else None
        if not isinstance(reviews, str | PathLike | pd.DataFrame):
            reviews = pd.DataFrame({"text": list(reviews)}, dtype=object)
        chunks = self.score_chunks(ReviewFile(reviews, columns or {}, reading), category, explain)
        table = pd.concat(chunks, ignore_index=True)
        return table if index is None else table.set_axis(index)

    def score_chunks(
        self,
        file: ReviewFile,
        category: str | None = None,
        explain: bool = False,
        brief: bool = False,
    ) -> Iterator[pd.DataFrame]:
        """`score`, a chunk at a time. `brief` keeps just the `review` of the file's columns."""
        scorer, category = self.lexicon.scorer, self.catalogue.category(category)
        return review_scores.score_chunks(file, scorer, self.catalogue, category, explain, brief)

    def explain(self, text: str, category: str | None = None) -> pd.DataFrame:
        """Every `word` and pair with its `contribution`. The score is tanh of their sum."""
        parts = self.lexicon.scorer.explain([text], [self.catalogue.category(category) or ""])
        return parts.drop(columns="review")

    def words(
        self, words: str | Sequence[str] = (), *, category: str | None = None, top: int = 15
    ) -> pd.DataFrame:
        """Given words with their neighbours or, given none, the strongest of each side."""
        return self._flat(WordQuery(words, category, top))

    def aspects(
        self,
        products: str | Sequence[str] = (),
        *,
        category: str | None = None,
        needs: str | Sequence[str] = (),
        by_category: bool = False,
        rising: bool = False,
        since: Moment | None = None,
    ) -> pd.DataFrame:
        """Each product's or category's aspects or, with `rising`, its growing complaints."""
        return self._flat(AspectQuery(products, category, needs, by_category, rising, since))

    @property
    def lexicon(self) -> Lexicon:
        return self._language.lexicon

    @cached_property
    def products(self) -> pd.DataFrame:
        """`title`, `category` and `city` by id. A product's position is its number."""
        return read_table(self.contents.read(PRODUCTS)).set_index("product_id")

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.products)

    @cached_property
    def ranking(self) -> Ranking:
        sums = read_table(self.contents.read(SUMS)).set_index("product")
        return Ranking(sums, self.products["category"], self.stored_reviews, self.settings)

    def _flat(self, question: Question) -> pd.DataFrame:
        return text_fields.flat(self.answer(question).announced(log))
