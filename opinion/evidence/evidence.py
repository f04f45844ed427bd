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
    read_in_threads,
    read_table,
)
from opinion.text.names import inflections
from opinion.text.tokens import split_words

MOST_CANDIDATES = 100_000  # for quotes; of more, it takes too long to cut and compare them all


class ThemeMembers(Protocol):
    """Adds to an aspect's tallies the reviews of its themes, which lie a layer above this."""

    def with_members(
        self, tallied: pd.DataFrame, reviews: pd.Index, aspects: AllAspects
    ) -> pd.DataFrame: ...


class Evidence:
    def __init__(
        self,
        read: Read,
        reviews: ReviewStore,
        languages: Languages,
        themes: ThemeMembers,
        by_words_alone: bool = False,
    ) -> None:
        """Format 2 stores no tallies by review, so it is read `by_words_alone`."""
        self._read, self.reviews, self.languages = read, reviews, languages
        self._themes, self._by_words_alone = themes, by_words_alone
        self.aspects = AllAspects(languages)
        self._by_review: pd.DataFrame | None = None

    def keep_ready(self) -> None:
        if self.reviews.keep_ready():
            self._by_review = self.by_review()

    def by_product(self, products: pd.Index) -> pd.DataFrame:
        """One tally for each of these products and each aspect, as training added them up."""
        parts = self.reviews.parts_of(products).tolist()
        tallied = SortedTable(self._read(TALLIES)).rows_with(parts).drop_columns("part").to_pandas()
        tallied = tallied[tallied["product"].isin(products)]
        return tallied.sort_values("product", kind="stable", ignore_index=True)

    @cached_property
    def _uses(self) -> pd.DataFrame:
        return read_table(self._read(USES))

    def uses(self, language: LanguageStore) -> pd.Series:
        """By word, its mentions in all reviews."""
        return uses_in(self._uses, language.entry.prefix)

    def by_review(self, reviews: pd.Index | None = None, aspect: str | None = None) -> pd.DataFrame:
        """The tallies by review and aspect: for some reviews or all, and one aspect or all."""
        tallied = self._by_review
        if tallied is None:
            tallied = self._stored(self.reviews.ranked.index if reviews is None else reviews)
        elif reviews is not None:
            tallied = tallied[tallied["review"].isin(reviews)]
        if aspect is not None:
            tallied = tallied[tallied["topic"] == list(self.aspects.members).index(aspect)]
        return tallied.reset_index(drop=True)

    def _stored(self, reviews: pd.Index) -> pd.DataFrame:
        store = self.reviews
        # The first part gives the columns, even if there is no review.
        parts = np.union1d(reviews // NUMBERS_PER_PART, store.parts[:1])
        if len(parts) != len(store.parts):
            store = store.of_parts(parts)
        wanted = store.ranked.index.isin(reviews)
        if self._by_words_alone:
            mentions = store.mentions(self.aspects.stored_words)
            mentions = mentions[wanted[mentions["row"]]]
            return self.aspects.tally(self.aspects.by_their_words(mentions), store.ranked)
        packed, sizes = store.stacked(ASPECTS)
        packed["row"] += np.repeat(store.firsts, sizes)
        tallied = tallies.unpacked(packed[wanted[packed["row"]]], store.ranked)
        return self._themes.with_members(tallied, reviews, self.aspects)

    def shortlists(self, products: Iterable[int]) -> pd.DataFrame:
        """The likeliest quotes for these products' aspects, among all their reviews."""
        wanted = sorted(set(products))
        files = (self._read(part_name(SHORTLISTS, part)) for part in self.reviews.parts_of(wanted))
        tables = read_in_threads(lambda file: SortedTable(file).rows_with(wanted), files)
        table = pa.concat_tables(tables).to_pandas()
        table["product"] = np.array(wanted, int)[table["product"]]
        # A product that is spread over several parts has a shortlist from each.
        placed = self.reviews.placement["product"]
        spread = table["product"].isin(placed[placed.duplicated()])
        return pd.concat([table[~spread], quotability.shortlist(table[spread])], ignore_index=True)

    def quotes(self, cells: pd.DataFrame, shortlists: pd.DataFrame) -> pd.DataFrame:
        """`quote` and `review_id` for each `product`, `topic` and `side` that has one."""
        candidates = cells[quotes.CELL].drop_duplicates().merge(shortlists)
        if too_many := len(candidates) > MOST_CANDIDATES:
            candidates = candidates.drop_duplicates(quotes.CELL)  # a shortlist has its best first
        candidates = candidates.assign(**self.passages(candidates, candidates["mixed"].to_numpy()))
        chosen = (
            candidates if too_many else quotes.choose(candidates, self.languages.main.tokeniser)
        )
        found = cells[quotes.CELL].merge(chosen, how="left")
        return found[["quote", "review_id"]].astype("str").set_axis(cells.index)

    def passages(self, pointers: pd.DataFrame, by_clause: Array) -> pd.DataFrame:
        """The `quote` around each `place` of a `review`, with its `review_id`."""
        distinct, review = np.unique(pointers["review"], return_inverse=True)
        texts, places = self.reviews.texts(distinct), pointers["place"].to_numpy()
        cut = np.empty(len(pointers), object)
        for language, own in self._by_language(pointers["review"]):
            cut[own] = quotes.passages_at(
                texts["text"], review[own], places[own], by_clause[own], language.tokeniser
            )
        ids = texts[["review_id"]].take(review).set_axis(pointers.index)
        return ids.assign(quote=pd.Series(cut, pointers.index, "str"))

    def share_using(self, text: str) -> pd.Series:
        """By product number, the share of its reviews that use all of a text's content words."""
        reviews = self.reviews.ranked
        using = np.zeros(len(reviews), bool)
        for store in self.languages.all:
            language = store.tokeniser.language
            content = [w for w in split_words(text, language) if w not in language.stop_words]
            found = (self.reviews.mentions(inflections(w), store.entry.prefix, ()) for w in content)
            holding = [np.bincount(own["row"], minlength=len(using)) > 0 for own in found]
            if content:
                using |= np.all(holding, axis=0)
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
