"""A sample of reviews, read for what they are about: what aspects and themes are learned from."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.meaning.lexicon import Lexicon
from opinion.meaning.topic_space import TopicSpace
from opinion.meaning.topic_words import find_topic_words
from opinion.reasons.clauses import Clauses
from opinion.reasons.families import Families
from opinion.reasons.mentions import find_mentions
from opinion.storage.review_store import ReviewStore
from opinion.text.tokens import Tokens

STORED_REVIEWS, STORED_CHARACTERS = 20_000, 5_000  # the most of them, and of each


@dataclass(frozen=True, eq=False)
class Sample:
    reviews: pd.DataFrame  # `text`, `product`, `product_title`, `category` and `date`, shuffled
    tokens: Tokens
    clauses: Clauses

    @classmethod
    def read(cls, reviews: pd.DataFrame, tokens: Tokens, lexicon: Lexicon) -> Self:
        scorer = lexicon.scorer
        term, columns = scorer.vocabulary.terms_of(tokens), scorer.columns(reviews["category"])
        scores, readable = scorer.judge(tokens, term, columns, bool(scorer.language.code))
        mentions = find_mentions(scorer, tokens, term, columns, readable)
        words = find_topic_words(tokens.of_reviews(readable), reviews[readable], lexicon)
        clauses = Clauses(mentions, np.nan_to_num(scores), TopicSpace.of(words, lexicon))
        return cls(reviews.reset_index(drop=True), tokens, clauses)


@dataclass(frozen=True, eq=False)
class Samples:
    """One for each family that has reviews here."""

    families: Families
    by_family: dict[int, Sample]

    @classmethod
    def read(
        cls,
        reviews: pd.DataFrame,
        lexicon: Lexicon,
        tokens: Tokens | None = None,
        known: Families | None = None,
    ) -> Self:
        """There are none for a method that judges no clauses."""
        if not lexicon.scorer.judges_clauses:
            return cls(Families(), {})
        if tokens is None:
            tokens = lexicon.scorer.tokeniser.tokenise(reviews["text"]).without_repeats()
        families = (known or Families()).with_those_of(
            tokens, reviews["category"], lexicon.language
        )
        family = families.of(reviews["category"])
        chosen = {int(number): family == number for number in np.unique(family)}
        samples = {
            n: Sample.read(reviews[own], tokens.of_reviews(own), lexicon)
            for n, own in chosen.items()
        }
        return cls(families, samples)


def choose_stored(
    stored: ReviewStore, products: pd.DataFrame, language: str, among: Array | slice = slice(None)
) -> pd.DataFrame:
    """Rows for a `Sample`, but for their text, from `among` the stored reviews of a language.

    Keys are hashes, so the lowest are a random draw. Every category has its turn.
    """
    reviews = stored.in_languages(stored.ranked[among], [language]).sort_values("key")[
        ["product", "date"]
    ]
    reviews = reviews.assign(**labels(products, reviews["product"]))
    turn = reviews.groupby("category").cumcount().to_numpy()
    return reviews.iloc[np.sort(np.argsort(turn, kind="stable")[:STORED_REVIEWS])]


def with_text(chosen: pd.DataFrame, stored: ReviewStore) -> pd.DataFrame:
    return chosen.assign(text=stored.texts(chosen.index)["text"].str[:STORED_CHARACTERS])


def labels(products: pd.DataFrame, numbers: pd.Series) -> dict[str, pd.Series]:
    """The `category` and the `product_title` of these products. An id may be a name too."""
    numbered = products if "product_id" in products else products.reset_index()
    own = numbered.loc[numbers].set_axis(numbers.index)
    title = own["title"].mask(own["title"] == "", own["product_id"])
    return {"category": own["category"], "product_title": title}
