"""The sample as the learning steps read it: readable reviews, in terms, by category."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from corpora.errors import InputError
from corpora.language import Language
from corpora.messages import Command
from opinion.arrays import Array
from opinion.polarity.features import Features, Vocabulary
from opinion.polarity.prior import (
    Prior,
    known_words,
    own_words,
    prior_of,
    require_both_sides,
    with_own_phrases,
)
from opinion.settings import Settings
from opinion.text.corpus_words import with_words_of
from opinion.text.readability import plainly_native
from opinion.text.tokens import PASSED, Tokeniser, Tokens
from opinion.tuning import Tuning

# With less text, training stops and points to the untrained scorer.
FEWEST_REVIEWS = 20
FEWEST_WORDS = 300


@dataclass(frozen=True)
class Corpus:
    """Column 0 stands for all reviews, and the others for `categories`, which learn their own."""

    language: Language
    tokens: Tokens
    vocabulary: Vocabulary
    prior: Prior
    term: Array  # by token
    categories: list[str]
    columns: Array  # by review, the column that scores it
    product: Array  # by review, its product's number
    category: Array  # by review, its category's number, even if that has no column
    features: Features
    stars: Array | None  # by review, and only if the user asked to learn from them

    @cached_property
    def column_tokens(self) -> list[Array]:
        """For each column, whether each token is a known term of one of its reviews."""
        known, column = self.term >= 0, self.columns[self.tokens.review]
        return [known, *(known & (column == at + 1) for at in range(len(self.categories)))]

    @cached_property
    def counts(self) -> Array:
        """Term × column: its uses."""
        size = self.vocabulary.terms
        counts = [np.bincount(self.term[own], minlength=size) for own in self.column_tokens]
        return np.stack(counts, axis=1)


def read_corpus(sample: pd.DataFrame, language: Language, settings: Settings) -> Corpus:
    """`sample` has `text`, `product` and `category`, in random order, and perhaps `stars`."""
    language = with_own_phrases(with_words_of(sample["text"], language), settings)
    tokens = _native_tokens(sample["text"], language, settings)
    require_both_sides(tokens, language, settings)
    vocabulary = _vocabulary(tokens, language, settings)
    categories = _large_categories(tokens, sample["category"], settings.tuning)
    term = vocabulary.terms_of(tokens)
    category = sample["category"].factorize()[0]
    return Corpus(
        language,
        tokens,
        vocabulary,
        prior_of(vocabulary, language, settings),
        term,
        categories,
        columns=pd.Index(categories, dtype=object).get_indexer(sample["category"]) + 1,
        product=sample.groupby([category, "product"], sort=False).ngroup().to_numpy(),
        category=category,
        features=vocabulary.features(tokens, term, settings.tuning),
        stars=sample["stars"].to_numpy(float) if settings.use_stars else None,
    )


def _native_tokens(texts: pd.Series, language: Language, settings: Settings) -> Tokens:
    tokens = Tokeniser(language, settings.tuning).tokenise(texts)
    native = plainly_native(tokens, language)
    tokens = tokens.where(native[tokens.review]).without_repeats()
    if native.sum() < FEWEST_REVIEWS or len(tokens.word) < FEWEST_WORDS:
        raise InputError(
            "There is too little text to learn from: {} reviews in {} with {} words. Give at least "
            "{} reviews and {} words (a few hundred reviews work well). {} needs none.",
            native.sum(),
            language.name,
            len(tokens.word),
            FEWEST_REVIEWS,
            FEWEST_WORDS,
            Command("score"),
        )
    return tokens


def _vocabulary(tokens: Tokens, language: Language, settings: Settings) -> Vocabulary:
    """The words used twice or more, all that are known in advance, and the common pairs."""
    size = len(tokens.vocabulary)
    counts = np.maximum(*(np.bincount(one, minlength=size) for one in (tokens.word, tokens.sense)))
    seen = {word for word, count in zip(tokens.vocabulary, counts, strict=True) if count > 1}
    own = own_words(language, settings)
    words = Vocabulary(sorted((seen - {PASSED}).union(known_words(language), own)))
    # A pair could outweigh a word whose sign the user has fixed.
    return words.with_pairs(tokens, ~words.among(own), settings.tuning.fewest_pair_uses)


def _large_categories(tokens: Tokens, category: pd.Series, tuning: Tuning) -> list[str]:
    """Those with text enough for vectors of their own. One that is the whole corpus needs none."""
    sizes = pd.Series(tokens.per_review()).groupby(category.to_numpy()).sum()
    large = sizes[(sizes >= tuning.category_words) & (sizes < sizes.sum()) & (sizes.index != "")]
    return sorted(large.nlargest(tuning.most_categories).index)
