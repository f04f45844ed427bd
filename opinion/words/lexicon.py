"""The model's words: their sides, and their vectors in the corpus's own Word2Vec."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corpora.language import Language, words
from opinion.arrays import Array, unit
from opinion.polarity.features import Vocabulary
from opinion.polarity.scorer import Scorer
from opinion.polarity.terms import is_negated, per_word, term_of, word_of
from opinion.polarity.word2vec import WordVectors
from opinion.text.tokens import contentless
from opinion.words.dictionary import Dictionary, dictionary_of

FEWEST_TERMS = 2_000  # with fewer vectors, all nouns share their contexts and look alike
FEWEST_USES = 30  # of a word; a rarer one's vector and weight are mostly noise
OPINION_PRIOR = 0.45  # a word with a stronger prior is a verdict, not a thing
SURE_PRAISE = 0.5  # the weight from which a word praises, and does not just lean that way
SURE_COMPLAINT = -0.6  # the weight that shows a bad second sense, as "cheap" has


@dataclass(frozen=True)
class Lexicon:
    scorer: Scorer
    space: WordVectors

    @property
    def language(self) -> Language:
        return self.scorer.language

    @property
    def vocabulary(self) -> Vocabulary:
        return self.scorer.vocabulary

    @property
    def dictionary(self) -> Dictionary:
        return dictionary_of(self.language)

    @cached_property
    def counts(self) -> Array:
        """By word, negated or not."""
        return per_word(self.scorer.counts)

    def settled(self, chosen: Sequence[str]) -> Array:
        """Their vectors, polarity aside, or zero for a word that is too rare to tell."""
        number = np.array([self.vocabulary.number.get(word, -1) for word in chosen], int)
        is_common = (number >= 0) & (self.counts[number] >= FEWEST_USES)
        return self.topical_vectors[number] * is_common[:, None]

    def describes(self, word: str) -> bool:
        """Whether a word is a quality, which is a verdict in itself, and not a thing."""
        prior = abs(self.language.prior.get(word, 0))
        if self.dictionary:
            return prior > OPINION_PRIOR or self.dictionary.is_adjective(word)
        return prior > 0

    def side(self, word: str) -> int:
        """1 for a virtue, -1 for a fault, and 0 for a plain thing or a neutral quality."""
        judges = self.is_fault(word) or self.describes(word) or not self.dictionary
        return self.leaning(word) if judges else 0

    def leaning(self, word: str) -> int:
        """The side that a word mostly stands on, whether it judges or not."""
        weight = self._weight(word)
        learned = int(np.sign(weight)) if abs(weight) >= self.scorer.tuning.evident_weight else 0
        return self.known_side(word) or learned

    def is_praise(self, word: str) -> bool:
        """Whether a word surely praises, where `side` takes a slight leaning for enough."""
        return self.known_side(word) > 0 or (
            self.side(word) > 0 and self._weight(word) > SURE_PRAISE
        )

    def known_side(self, word: str) -> int:
        """The side that a word takes whatever these reviews do. A fault's opposite is a virtue."""
        if self.is_fault(word):
            return -1
        if not self.describes(word):
            return 0
        if word in self.language.prior:
            return 1
        opposites = self.dictionary.antonyms(word)
        return int(any(map(self.is_fault, opposites)) and self._weight(word) > SURE_COMPLAINT)

    def is_fault(self, word: str) -> bool:
        return self.language.prior.get(word, 0) < 0 or word in words(self.language.nuisances)

    def _weight(self, word: str) -> float:
        if (number := self.vocabulary.number.get(word)) is None:
            return 0
        opinion = self.scorer.opinions[term_of(number), 0]
        # In tickets every word weighs against its text, which makes no fault of it.
        return opinion if self.scorer.tickets else opinion + self.scorer.weights[term_of(number), 0]

    @cached_property
    def content(self) -> Array:
        """By word, whether it is a content word that the reviews use."""
        return ~self.vocabulary.among(contentless(self.language)) & (self.counts > 0)

    @cached_property
    def topical_vectors(self) -> Array:
        """A vector for each word, polarity aside, so that "quiet" is like "noisy"."""
        terms, vectors = self.space.terms, self.space.vectors
        axis = unit((self.scorer.tags * self.scorer.strengths)[terms, 0] @ vectors)
        topics = np.zeros((len(self.counts), vectors.shape[1]), np.float32)
        plain = ~is_negated(terms)
        topics[word_of(terms[plain])] = unit(vectors - np.outer(vectors @ axis, axis))[plain]
        is_reliable = self.content & (len(terms) >= FEWEST_TERMS)
        return topics * is_reliable[:, None]
