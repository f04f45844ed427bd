"""What the stored reviews of one language say: tallies by aspect or by need, and quotes."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from corpora.errors import InputError
from corpora.messages import Parameter
from opinion.meaning.lexicon import MOST_NEIGHBOURS
from opinion.polarity.methods import METHODS
from opinion.reasons import needs, quotes
from opinion.reasons.aspects import Aspects
from opinion.storage.language_store import LanguageStore
from opinion.storage.review_store import ReviewStore
from opinion.text.tokens import split_words

REMEMBERED_NEEDS = 32


class Evidence:
    def __init__(self, reviews: ReviewStore, language: LanguageStore) -> None:
        self.reviews, self._language = reviews, language
        self.aspects = Aspects(**language.entry.aspects)
        self._remembered = lru_cache(REMEMBERED_NEEDS)(self._tally_need)

    @property
    def by_product(self) -> pd.DataFrame:
        """One tally per product and aspect, as training added them up."""
        return self._language.tallies

    @cached_property
    def by_review(self) -> pd.DataFrame:
        """One tally per review and aspect."""
        scorer = self._language.lexicon.scorer
        words = [word for members in self.aspects.members.values() for word in members]
        mentions = self._mentions(scorer.vocabulary.number[word] for word in words)
        return self.aspects.tally(scorer, mentions, self.reviews.ranked)

    def for_need(self, need: str, literally: bool = False) -> pd.DataFrame:
        """One tally per review that speaks of a need or, `literally`, of all its own words."""
        self.require_clauses()
        return self._remembered(need, literally)

    def quotes(self, reviews: Iterable[int], places: Iterable[int]) -> pd.DataFrame:
        """`quote` and `review_id` for each review number and place of a clause."""
        texts, tokeniser = self.reviews.texts(reviews), self._language.tokeniser
        pointers = zip(texts["text"], places, strict=True)
        cut = [quotes.clause_at(text, place, tokeniser) for text, place in pointers]
        return pd.DataFrame({"quote": cut, "review_id": texts["review_id"].to_numpy()}, dtype="str")

    def share_using(self, text: str) -> pd.Series:
        """By product number, the share of its reviews that use all of a text's content words."""
        lexicon, reviews = self._language.lexicon, self.reviews.ranked
        said = split_words(text, lexicon.language)
        content = [word for word in said if word not in lexicon.language.small_words]
        using = np.full(len(reviews), bool(content))
        for word in content:
            rows = self._mentions(lexicon.forms(word))["row"]
            using &= np.bincount(rows, minlength=len(using)) > 0
        return pd.Series(using).groupby(reviews["product"].to_numpy()).mean()

    def require_clauses(self) -> None:
        method = self._language.settings.method
        if not METHODS[method].scorer.judges_clauses:
            template = "A {} model doesn't judge clauses. Train without {}."
            raise InputError(template, method, Parameter("method", method))

    def _tally_need(self, need: str, literally: bool) -> pd.DataFrame:
        lexicon = self._language.lexicon
        covers = lexicon.need(need, neighbours=0 if literally else MOST_NEIGHBOURS)
        mentions = self._mentions(word for cover in covers for word in cover)
        return needs.tally(mentions, covers, self.reviews.ranked, lexicon.scorer.tuning, literally)

    def _mentions(self, words: Iterable[int]) -> pd.DataFrame:
        return self.reviews.mentions(words, self._language.entry.prefix)
