"""What the stored reviews of one language say: mentions, tallies by aspect, and quotes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from corpora.errors import InputError
from corpora.messages import Parameter
from opinion.arrays import Array
from opinion.polarity.methods import METHODS
from opinion.reasons import quotability, quotes, tallies
from opinion.reasons.aspects import Aspects
from opinion.storage.language_store import LanguageStore
from opinion.storage.review_store import ReviewStore
from opinion.text.names import inflections
from opinion.text.tokens import split_words


class Evidence:
    def __init__(self, reviews: ReviewStore, language: LanguageStore) -> None:
        self.reviews, self._language = reviews, language
        self.aspects = Aspects(**language.entry.aspects)
        self._by_review: pd.DataFrame | None = None

    def keep_ready(self) -> None:
        if self.reviews.keep_ready(self._language.entry.prefix):
            self._by_review = self.by_review()

    @property
    def by_product(self) -> pd.DataFrame:
        """One tally per product and aspect, as training added them up."""
        return self._language.tallies

    @property
    def uses(self) -> pd.Series:
        """By word, its mentions in all reviews."""
        return self._language.uses

    def by_review(self, reviews: pd.Index | None = None, aspect: str | None = None) -> pd.DataFrame:
        """One tally per review and aspect: for some reviews or all, and one aspect or all."""
        if (said := self._by_review) is not None:
            if aspect is not None:
                said = said[said["topic"] == list(self.aspects.members).index(aspect)]
            said = said if reviews is None else said[said["review"].isin(reviews)]
            return said.reset_index(drop=True)
        words = self.aspects.words if aspect is None else self.aspects.members[aspect]
        mentions = self.reviews.mentions(words, self._language.entry.prefix, reviews=reviews)
        return self.aspects.tally(mentions, self.reviews.ranked, self._language.lexicon)

    def shortlists(self, products: Iterable[int]) -> pd.DataFrame:
        """The likeliest quotes for these products' aspects, among all their reviews."""
        return self._language.shortlists(products)

    def quotes(self, cells: pd.DataFrame, shortlists: pd.DataFrame) -> pd.DataFrame:
        """`quote` and `review_id` for each `product`, `topic` and `side` that has one."""
        candidates = cells[quotes.CELL].drop_duplicates().merge(shortlists)
        candidates = candidates.assign(**self.passages(candidates, candidates["mixed"].to_numpy()))
        chosen = quotes.choose(candidates, self._language.tokeniser)
        found = cells[quotes.CELL].merge(chosen, how="left")
        return found[["quote", "review_id"]].astype("str").set_axis(cells.index)

    def passages(self, pointers: pd.DataFrame, by_clause: Array) -> pd.DataFrame:
        """The `quote` around each `place` of a `review`, with its `review_id`."""
        texts = self.reviews.texts(pointers["review"]).set_axis(pointers.index)
        places, tokeniser = pointers["place"].to_numpy(), self._language.tokeniser
        cut = quotes.passages_at(texts["text"].tolist(), places, by_clause, tokeniser)
        return texts[["review_id"]].assign(quote=pd.Series(cut, texts.index, "str"))

    def share_using(self, text: str) -> pd.Series:
        """By product number, the share of its reviews that use all of a text's content words."""
        language, reviews = self._language.tokeniser.language, self.reviews.ranked
        content = [word for word in split_words(text, language) if word not in language.small_words]
        using = np.full(len(reviews), bool(content))
        for word in content:
            rows = self.mentions(inflections(word), ())["row"]
            using &= np.bincount(rows, minlength=len(using)) > 0
        return pd.Series(using).groupby(reviews["product"].to_numpy()).mean()

    @property
    def judges_clauses(self) -> bool:
        return METHODS[self._language.settings.method].scorer.judges_clauses

    def require_clauses(self) -> None:
        if not self.judges_clauses:
            method = self._language.settings.method
            template = "A {} model doesn't judge clauses. Train without {}."
            raise InputError(template, method, Parameter("method", method))

    def mentions(self, words: Iterable[str], columns: Sequence[str] | None = None) -> pd.DataFrame:
        return self.reviews.mentions(words, self._language.entry.prefix, columns)


@dataclass(frozen=True, eq=False)
class AspectTallies:
    """What the reviews of a window, or all, say of the aspects."""

    evidence: Evidence
    window: pd.DataFrame | None

    @cached_property
    def by_review(self) -> pd.DataFrame:
        return self.evidence.by_review(None if self.window is None else self.window.index)

    @property
    def by_product(self) -> pd.DataFrame:
        return self.evidence.by_product if self.window is None else tallies.merge(self.by_review)

    def shortlists(self, products: pd.Index) -> pd.DataFrame:
        if self.window is None:
            return self.evidence.shortlists(products)
        return quotability.pointers(self.by_review[self.by_review["product"].isin(products)])
