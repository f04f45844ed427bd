"""A saved model, and the questions that it answers."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from os import PathLike

import pandas as pd

from corpora.cells.dates import Moment
from corpora.errors import InputError
from corpora.messages import Parameter
from corpora.reading.sources import Reading, StrPath
from corpora.reading.tables import Source
from corpora.schemas.reviews import ReviewFile
from opinion.answers import comparison, query, ranking
from opinion.answers import product_lookup as search
from opinion.answers import review_scores as scoring
from opinion.meaning.lexicon import Lexicon
from opinion.polarity.methods import METHODS
from opinion.reasons import needs
from opinion.reasons.aspects import Aspects
from opinion.storage import lexicon_files as files
from opinion.storage.model_folder import Store
from opinion.storage.review_store import Parts
from opinion.text.names import need_list, word_list
from opinion.text.tokens import Tokeniser


class Model:
    """Open it once and share it between threads. Each table is read when it is first needed."""

    def __init__(self, folder: StrPath) -> None:
        self.store = Store(folder)
        language, self.settings = files.load_settings(self.store.manifest)
        self.tokeniser = Tokeniser(language, self.settings.tuning)
        self.aspect_words = Aspects(**self.store.manifest["aspects"])
        self.parts = Parts(self.store.read, self.store.manifest["parts"])
        self.evidence = lru_cache(maxsize=32)(self._evidence)
        for name in self.store.manifest["files"]:
            if "-" not in name:  # the numbered parts, which can be large, are checked when read
                self.store.read(name)

    def query(
        self,
        words: str = "",
        *,
        category: str | None = None,
        needs: str | Sequence[str] = (),
        top: int = 10,
        worst: bool = False,
        recent: int = ranking.RECENT,
        min_reviews: int = ranking.FEWEST_REVIEWS,
        since: Moment | None = None,
        until: Moment | None = None,
    ) -> pd.DataFrame:
        """The top products, each with an interval, its pros and cons, and quotes."""
        question = query.Question(
            words, category, need_list(needs), top, worst, recent, min_reviews, since, until
        )
        return query.answer(self, question)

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
        return scoring.score_chunks(self, file, self.category(category), explain, brief)

    def explain(self, text: str, category: str | None = None) -> pd.DataFrame:
        """Every `word` and pair with its `contribution`. The score is tanh of their sum."""
        parts = self.lexicon.scorer.explain([text], [self.category(category) or ""])
        return parts.drop(columns="review")

    def words(
        self, words: str | Sequence[str] = (), *, category: str | None = None, top: int = 15
    ) -> pd.DataFrame:
        """Given words with their neighbours or, given none, the strongest of each side."""
        return self.lexicon.table(list(word_list(words)), self.category(category), top)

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
        named = [products] if isinstance(products, str) else list(products)
        return comparison.aspects(
            self, named, category, need_list(needs), by_category, rising, since
        )

    def category(self, name: str | None) -> str | None:
        """A category as the model spells it, whatever the case, accents and punctuation."""
        return None if name is None else search.find_category(self.products["category"], name)

    @cached_property
    def lexicon(self) -> Lexicon:
        return files.load_lexicon(self.store.read, self.store.manifest)

    @cached_property
    def products(self) -> pd.DataFrame:
        """`title`, `category` and `city` by id. A product's position is its number."""
        return files.read_table(self.store.read("products.parquet")).set_index("product_id")

    @cached_property
    def sums(self) -> pd.DataFrame:
        return files.read_table(self.store.read("sums.parquet")).set_index("product")

    @cached_property
    def ranked(self) -> pd.DataFrame:
        """Every product's overall score, under the default window."""
        return ranking.rank(self.sums, self.products["category"], self.settings)

    @cached_property
    def tallies(self) -> pd.DataFrame:
        return files.read_table(self.store.read("tallies.parquet"))

    @cached_property
    def aspect_evidence(self) -> pd.DataFrame:
        """One tally per review and aspect."""
        vocabulary = self.lexicon.scorer.vocabulary
        words = [word for members in self.aspect_words.members.values() for word in members]
        mentions = self.parts.mentions(vocabulary.number[word] for word in words)
        return self.aspect_words.tally(self.lexicon.scorer, mentions, self.parts.reviews)

    def require_clauses(self) -> None:
        if not METHODS[self.settings.method].scorer.judges_clauses:
            raise InputError(
                "A classic model doesn't judge clauses. Train without {}.",
                Parameter("method", "classic"),
            )

    def _evidence(self, need: str) -> pd.DataFrame:
        """One tally per review that speaks of a need."""
        self.require_clauses()
        return needs.evidence(self.parts, self.lexicon.need(need), self.settings.tuning)
