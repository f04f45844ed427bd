"""What the stored reviews say: mentions, tallies by aspect, and quotes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import pandas as pd
import pyarrow as pa

from corpora.errors import InputError
from corpora.messages import Parameter
from opinion.arrays import Array
from opinion.evidence import quotability, quotes, tallies
from opinion.evidence.aspects import AllAspects
from opinion.evidence.mentions import uses_in
from opinion.polarity.methods import METHODS
from opinion.storage.language_store import Languages, LanguageStore
from opinion.storage.model_folder import Read
from opinion.storage.review_store import ReviewStore
from opinion.storage.tables import (
    ASPECTS,
    NUMBERS_PER_PART,
    SHORTLISTS,
    TALLIES,
    USES,
    SortedTable,
    part_name,
    read_table,
)
from opinion.text.names import inflections
from opinion.text.tokens import split_words

MOST_WEIGHED = 100_000  # candidates for quotes, each of which is cut from its text and compared


class Themes(Protocol):
    """An aspect has the reviews of its themes too."""

    def with_members(
        self, said: pd.DataFrame, reviews: pd.Index, aspects: AllAspects
    ) -> pd.DataFrame: ...


class Evidence:
    def __init__(
        self,
        read: Read,
        reviews: ReviewStore,
        languages: Languages,
        themes: Themes,
        by_words_alone: bool = False,
    ) -> None:
        """Format 2 stores no tallies by review, so it is read `by_words_alone`."""
        self._read, self.reviews, self.languages = read, reviews, languages
        self._themes, self._by_words_alone = themes, by_words_alone
        self.aspects = AllAspects(languages)
        self._by_review: pd.DataFrame | None = None

    def keep_ready(self) -> None:
        if self.reviews.word_index.keep_ready():
            self._by_review = self.by_review()

    def by_product(self, products: pd.Index) -> pd.DataFrame:
        """One tally for each of these products and each aspect, as training added them up."""
        parts = self.reviews.parts_of(products).tolist()
        said = SortedTable(self._read(TALLIES)).rows_with(parts).drop_columns("part").to_pandas()
        said = said[said["product"].isin(products)]
        return said.sort_values("product", kind="stable", ignore_index=True)

    @cached_property
    def _uses(self) -> pd.DataFrame:
        return read_table(self._read(USES))

    def uses(self, language: LanguageStore) -> pd.Series:
        """By word, its mentions in all reviews."""
        return uses_in(self._uses, language.entry.prefix)

    def by_review(self, reviews: pd.Index | None = None, aspect: str | None = None) -> pd.DataFrame:
        """The tallies by review and aspect: for some reviews or all, and one aspect or all."""
        if (said := self._by_review) is None:
            said = self._stored(self.reviews.ranked.index if reviews is None else reviews)
        elif reviews is not None:
            said = said[said["review"].isin(reviews)]
        if aspect is not None:
            said = said[said["topic"] == list(self.aspects.members).index(aspect)]
        return said.reset_index(drop=True)

    def _stored(self, reviews: pd.Index) -> pd.DataFrame:
        parts = np.union1d(reviews // NUMBERS_PER_PART, self.reviews.parts[:1])
        own = (
            self.reviews if len(parts) == len(self.reviews.parts) else self.reviews.of_parts(parts)
        )
        if self._by_words_alone:
            mentions = own.mentions(self.aspects.stored_words)
            mentions = mentions[own.ranked.index.isin(reviews)[mentions["row"]]]
            return self.aspects.tally(self.aspects.by_their_words(mentions), own.ranked)
        stored, sizes = own.stacked(ASPECTS)
        stored["row"] += np.repeat(own.firsts, sizes)
        said = tallies.unpacked(stored[own.ranked.index.isin(reviews)[stored["row"]]], own.ranked)
        return self._themes.with_members(said, reviews, self.aspects)

    def shortlists(self, products: Iterable[int]) -> pd.DataFrame:
        """The likeliest quotes for these products' aspects, among all their reviews."""
        wanted = sorted(set(products))
        files = (self._read(part_name(SHORTLISTS, part)) for part in self.reviews.parts_of(wanted))
        table = pa.concat_tables(SortedTable(file).rows_with(wanted) for file in files).to_pandas()
        return quotability.shortlist(table.assign(product=np.array(wanted, int)[table["product"]]))

    def quotes(self, cells: pd.DataFrame, shortlists: pd.DataFrame) -> pd.DataFrame:
        """`quote` and `review_id` for each `product`, `topic` and `side` that has one."""
        candidates = cells[quotes.CELL].drop_duplicates().merge(shortlists)
        if many := len(candidates) > MOST_WEIGHED:
            candidates = candidates.drop_duplicates(quotes.CELL)  # a shortlist has its best first
        candidates = candidates.assign(**self.passages(candidates, candidates["mixed"].to_numpy()))
        chosen = candidates if many else quotes.choose(candidates, self.languages.main.tokeniser)
        found = cells[quotes.CELL].merge(chosen, how="left")
        return found[["quote", "review_id"]].astype("str").set_axis(cells.index)

    def passages(self, pointers: pd.DataFrame, by_clause: Array) -> pd.DataFrame:
        """The `quote` around each `place` of a `review`, with its `review_id`."""
        texts = self.reviews.texts(pointers["review"]).set_axis(pointers.index)
        places, cut = pointers["place"].to_numpy(), np.empty(len(texts), object)
        for language, own in self._by_language(pointers["review"]):
            found = texts["text"][own].tolist(), places[own], by_clause[own]
            cut[own] = quotes.passages_at(*found, language.tokeniser)
        return texts[["review_id"]].assign(quote=pd.Series(cut, texts.index, "str"))

    def share_using(self, text: str) -> pd.Series:
        """By product number, the share of its reviews that use all of a text's content words."""
        reviews = self.reviews.ranked
        using = np.zeros(len(reviews), bool)
        for store in self.languages.all:
            language = store.tokeniser.language
            content = [w for w in split_words(text, language) if w not in language.stop_words]
            found = (self.reviews.mentions(inflections(w), store.entry.prefix, ()) for w in content)
            holding = [np.bincount(own["row"], minlength=len(using)) > 0 for own in found]
            using |= bool(content) & np.all(holding, axis=0)
        return pd.Series(using).groupby(reviews["product"].to_numpy()).mean()

    @property
    def judges_clauses(self) -> bool:
        return METHODS[self.languages.settings.method].scorer.judges_clauses

    def require_clauses(self) -> None:
        if not self.judges_clauses:
            method = self.languages.settings.method
            template = "A {} model doesn't judge clauses. Train without {}."
            raise InputError(template, method, Parameter("method", method))

    def _by_language(self, reviews: pd.Series) -> Iterator[tuple[LanguageStore, Array]]:
        """Each language, and which of these reviews are in it."""
        if not self.reviews.mixed:
            yield self.languages.main, np.ones(len(reviews), bool)
            return
        spoken = self.reviews.languages_of(reviews)
        for name in spoken.unique():
            yield self.languages.by_name.get(name, self.languages.main), (spoken == name).to_numpy()


@dataclass(frozen=True, eq=False)
class AspectTallies:
    """What the reviews of a window, or all, say of the aspects."""

    evidence: Evidence
    window: pd.DataFrame | None

    @cached_property
    def by_review(self) -> pd.DataFrame:
        return self.evidence.by_review(None if self.window is None else self.window.index)

    def by_product(self, products: pd.Index) -> pd.DataFrame:
        if self.window is None:
            return self.evidence.by_product(products)
        return tallies.merge(self.by_review[self.by_review["product"].isin(products)])

    def shortlists(self, products: pd.Index) -> pd.DataFrame:
        if self.window is None:
            return self.evidence.shortlists(products)
        return quotability.pointers(self.by_review[self.by_review["product"].isin(products)])
