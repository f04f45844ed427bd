"""A sample of one family's reviews, read as passages: what themes and aspects are learned from."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from opinion.arrays import Array
from opinion.evidence.mentions import find_mentions
from opinion.text.pieces.cleaning import wordings
from opinion.themes.finding.topic_words import find_topic_words
from opinion.themes.passages import COMPLAINT, Passages
from opinion.words.lexicon import Lexicon

COMPLAINT_SHARE = 0.7  # of the passages that the encoder reads; they are what users come for


@dataclass(frozen=True, eq=False)
class Sample:
    reviews: pd.DataFrame  # `text`, `product_title` and `category`, shuffled
    lexicon: Lexicon
    passages: Passages
    spans: Array  # by token, where its piece starts and ends in its review's text

    @classmethod
    def read(cls, reviews: pd.DataFrame, lexicon: Lexicon) -> Self:
        scorer = lexicon.scorer
        tokens, spans = scorer.tokeniser.locate(reviews["text"].tolist(), reviews.get("answers"))
        term, columns = scorer.vocabulary.terms_of(tokens), scorer.columns(reviews["category"])
        scores, legible = scorer.judge(tokens, term, columns, bool(scorer.language.code))
        mentions = find_mentions(scorer, tokens, term, columns, legible)
        passages = Passages(scorer, tokens, term, mentions, scores)
        return cls(reviews.reset_index(drop=True), lexicon, passages, spans)

    @cached_property
    def words(self) -> pd.DataFrame:
        """As `find_topic_words` gives them."""
        return find_topic_words(self.passages.tokens, self.reviews, self.lexicon.language)

    def using(self, spelled: Iterable[str], passages: Array) -> Array:
        """For each of these passages, whether it has one of the words."""
        tokens = self.passages.tokens
        numbers = [tokens.vocabulary[word] for word in spelled if word in tokens.vocabulary]
        return self._words[passages][:, numbers].sum(axis=1) > 0

    @cached_property
    def _words(self) -> sparse.csr_array:
        tokens = self.passages.tokens
        cells = np.ones(len(tokens.word), np.int8), tokens.word, self.passages.bounds
        return sparse.csr_array(cells, (len(self.passages), len(tokens.vocabulary)))

    def nouns_among(self, spelled: Iterable[str]) -> list[str]:
        nouns, number = self.words["noun"].to_numpy(), self.passages.tokens.vocabulary
        return [word for word in spelled if nouns[number[word]]]

    def to_encode(self, most: int) -> Array:
        """The numbers of some passages, spread over all the reviews."""
        complaints = _spread(self.passages.on_side(COMPLAINT), round(COMPLAINT_SHARE * most))
        others = np.setdiff1d(self.passages.with_content(), complaints)
        return np.union1d(complaints, _spread(others, most - len(complaints)))

    def written(self, first: Array, last: Array) -> list[str]:
        """The text from each first token to its last."""
        texts = self.reviews["text"].iloc[self.passages.tokens.review[first]]
        ends = zip(texts, self.spans[first, 0].tolist(), self.spans[last, 1].tolist(), strict=True)
        return wordings(text[start:end] for text, start, end in ends)

    def texts(self, passages: Array) -> list[str]:
        bounds = self.passages.bounds
        return self.written(bounds[passages], bounds[passages + 1] - 1)


def _spread(numbers: Array, most: int) -> Array:
    return numbers[np.linspace(0, len(numbers) - 1, min(most, len(numbers))).astype(int)]
