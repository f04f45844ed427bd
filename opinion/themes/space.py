"""A vector for each passage, as a sum over its words and word pairs.

The sum starts from the static vectors and the corpus's Word2Vec. If a sentence encoder has read
some of the passages, ridge regression teaches the sum to give the encoder's vectors too. After
that, the encoder is not needed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from corpora.language import JOINER
from opinion.arrays import TINY, Array, unit
from opinion.embeddings.static_vectors import space_of
from opinion.polarity.terms import term_of
from opinion.text.tokens import contentless, topicless
from opinion.themes.passages import COMPLAINT, Passages
from opinion.words.lexicon import Lexicon
from opinion.words.similarity import HALF_WORDS, WORD2VEC_SHARE
from opinion.words.word_families import antonyms
from opinion.words.word_relations import senses, spell

DIMENSIONS = 224  # fewer blur themes together, and more only slow the counting
ENCODER_DIMENSIONS = 160  # its principal components that are learned; the rest is mostly noise
PCA_PASSAGES = 20_000  # from which the principal components are estimated; more only take longer

SIF_FREQUENCY = 4e-3  # at which a word weighs half (Arora's smooth inverse frequency)
PSEUDO_WORDS = 100_000  # added to a corpus's size, or in a small one every topic would look common
TOPICLESS_WEIGHT = 0.15  # a factor for bare verdicts and narration, which say little of the topic
FOREIGN_OWN_SHARE = 0.7  # Word2Vec's share where the static vectors know only a word's spelling
ENCODER_SHARE = 0.8  # of a vector's squared length; the rest serves words that it never read
WHITENING = 0.06  # how far the commonest directions, which tell products apart, are flattened
FULLY_WHITENED = 10_000  # passages; among a few, those directions are the topics themselves
LENGTH_DAMPING = 0.25  # added to a squared length, so that a passage of few words stays short
NO_ENCODER_SLACK = 0.07  # how much smaller the cosines of like passages are without an encoder

ANTONYM_PUSH = 0.6  # times the step from its antonym to a word, which is added to that word
ANTONYM_WORDS = 1_500  # the commonest, whose antonyms are looked up; each look-up takes time

FEWEST_USES = 2  # among the encoded passages, for a term or a pair to get a vector of its own
IDF_SCALE = 0.1  # brings a feature's inverse document frequency to the size of a word's weight
WORD_PENALTY = 2.0  # ridge's, on the map from the word vectors
FEATURE_PENALTY = 1.0  # ridge's, on the features' own vectors
RIDGE_STEPS = 12  # of conjugate gradients, after which the vectors hardly move


class Encoded(NamedTuple):
    """Some passages as a sentence encoder reads them."""

    passages: Array  # their numbers
    vectors: Array


@dataclass(frozen=True, eq=False)
class PassageSpace:
    projection: Array  # from a word's static and Word2Vec vectors
    features: Array  # the scorer's terms and pairs that have a vector of their own, in order
    feature_vectors: Array
    mean: Array  # what the passages share, which says only that they are from these reviews
    slack: Array  # one number, by which thresholds are lower in this space

    @classmethod
    def fit(cls, passages: Passages, lexicon: Lexicon, encoded: Encoded | None) -> Self:
        words = _word_vectors(list(passages.tokens.vocabulary), lexicon)
        counts = _word_counts(passages)
        projection = np.eye(words.shape[1], dtype=np.float32)
        features, feature_vectors = np.zeros(0, int), projection[:0]
        if encoded is not None:
            sums = counts[encoded.passages] @ words
            learned, features, feature_vectors = _distilled(passages, sums, encoded)
            # The dimensions that imitate the encoder come first, and the plain ones after them.
            of_encoder, of_words = np.sqrt([ENCODER_SHARE, 1 - ENCODER_SHARE], dtype=np.float32)
            projection = np.hstack([learned * of_encoder, projection * of_words])
            feature_vectors = np.pad(feature_vectors * of_encoder, [(0, 0), (0, words.shape[1])])

        if lexicon.dictionary:
            terms, pushes = _away_from_opposites(lexicon)
            features, feature_vectors = _summed_by_feature(
                np.append(features, terms), np.vstack([feature_vectors, pushes @ projection])
            )

        # Complaints are the fewer, and have to be told apart as well as the rest.
        half = PCA_PASSAGES // 2
        chosen = np.append(passages.on_side(COMPLAINT)[:half], passages.with_content()[:half])
        sums = counts[chosen] @ (words @ projection)
        sums += passages.counts_of(features)[chosen] @ feature_vectors
        whitening = _whitening(_softly_unit(sums))
        # Rounded as they are stored, so that training and later updates read a passage alike.
        return cls(
            projection=_rounded(projection @ whitening),
            features=features,
            feature_vectors=_rounded(feature_vectors @ whitening),
            mean=_rounded(_softly_unit(sums @ whitening).mean(axis=0)),
            slack=np.array([NO_ENCODER_SLACK if encoded is None else 0], np.float32),
        )

    def embed(self, passages: Passages, lexicon: Lexicon) -> "Embedded":
        """Their words need not have been met in training."""
        words, sums = self._sums(passages, lexicon)
        return Embedded(self, words, self.centred(sums))

    def embed_texts(self, passages: Passages, lexicon: Lexicon) -> Array:
        """A unit vector for each text, or zero for one without a content word.

        It is not centred, or a text about nothing in these reviews would match their odd passages.
        """
        vectors = np.zeros((len(passages.scores), len(self.mean)), np.float32)
        np.add.at(vectors, passages.review, self._sums(passages, lexicon)[1])
        return unit(vectors)

    def _sums(self, passages: Passages, lexicon: Lexicon) -> tuple[Array, Array]:
        words = _word_vectors(list(passages.tokens.vocabulary), lexicon) @ self.projection
        sums = _word_counts(passages) @ words
        if len(self.features):
            sums += passages.counts_of(self.features) @ self.feature_vectors
        return words, sums

    def centred(self, sums: Array) -> Array:
        """Less the mean, and at unit length. It overwrites `sums`."""
        sums = _softly_unit(sums)
        sums -= self.mean
        return _softly_unit(sums, damping=1e-6)  # only enough to keep a zero vector zero


class Embedded(NamedTuple):
    """Some passages in a space."""

    space: PassageSpace
    words: Array  # what each of their vocabulary adds to a sum
    passages: Array

    def of_phrases(self, words: sparse.csr_array) -> Array:
        """As if each were a passage. `words` has the phrases by that vocabulary."""
        return self.space.centred(words @ self.words)


def _word_vectors(words: Sequence[str], lexicon: Lexicon) -> Array:
    """The two spaces side by side. Word2Vec's share grows with the text that it has seen."""
    language, size = lexicon.language, float(lexicon.counts.sum())
    full_share = WORD2VEC_SHARE if language.resources.vectors else FOREIGN_OWN_SHARE
    share = full_share * size / (size + HALF_WORDS)
    spelled = pd.Index(words, dtype=object)
    number = np.array([lexicon.vocabulary.number.get(word, -1) for word in words], int)
    known = number >= 0
    frequency = lexicon.counts[number] * known / (size + PSEUDO_WORDS)
    weight = SIF_FREQUENCY / (SIF_FREQUENCY + frequency)
    weight *= np.where(spelled.isin(topicless(language)), TOPICLESS_WEIGHT, 1)
    weight *= ~spelled.isin(contentless(language))
    static, own = (
        space_of(words, language).vectors,
        lexicon.topical_vectors[number] * known[:, None],
    )
    joined = np.hstack([static * (1 - share) ** 0.5, own * share**0.5], dtype=np.float32)
    return joined * weight.astype(np.float32)[:, None]


def _away_from_opposites(lexicon: Lexicon) -> tuple[Array, Array]:
    """Terms, and what to add to each. Any model of meaning puts "big" beside "small"."""
    opposites = common_opposites(lexicon)
    words = list(opposites)
    steps = _word_vectors(words, lexicon) - _word_vectors(list(opposites.values()), lexicon)
    numbers = np.array([lexicon.vocabulary.number[word] for word in words], int)
    return term_of(numbers), ANTONYM_PUSH * steps


def _summed_by_feature(features: Array, vectors: Array) -> tuple[Array, Array]:
    """The distinct features in order, each with the sum of its vectors."""
    distinct, at = np.unique(features, return_inverse=True)
    sums = np.zeros((len(distinct), vectors.shape[1]), vectors.dtype)
    np.add.at(sums, at, vectors)
    return distinct, sums


def common_opposites(lexicon: Lexicon) -> dict[str, str]:
    """For each common English word that has one, the commonest of its opposites."""
    order = np.argsort(-lexicon.counts, kind="stable")[:ANTONYM_WORDS]
    rank = {lexicon.vocabulary.words[at]: rank for rank, at in enumerate(order)}
    found = {word: _opposites(word) & rank.keys() for word in rank}
    return {word: min(others, key=rank.__getitem__) for word, others in found.items() if others}


def _opposites(word: str) -> set[str]:
    """With their synonyms: WordNet opposes "big" to "little" alone, and reviewers say "small"."""
    before, joiner, last = word.rpartition(JOINER)  # "too big" is one word to the scorer
    meanings = (one for other in antonyms(last) for one in senses(other, 1, "a"))
    found = {*antonyms(last), *(spell(entry) for one in meanings for entry in one.lemmas())}
    return {before + joiner + other for other in found}


def _word_counts(passages: Passages) -> sparse.csr_array:
    """Passages by the words of their vocabulary. Stop words weigh nothing, and are left out."""
    word = passages.tokens.word[passages.mention_tokens]
    shape = (len(passages), len(passages.tokens.vocabulary))
    return sparse.csr_array((np.ones(len(word), np.float32), word, passages.mention_bounds), shape)


def _distilled(passages: Passages, sums: Array, encoded: Encoded) -> tuple[Array, Array, Array]:
    """A linear map from word vectors to the encoder's, then the features that are fitted to its
    residuals, and their vectors. `sums` has the word vectors' sum for each encoded passage."""
    targets = encoded.vectors - encoded.vectors.mean(axis=0)
    targets = targets @ np.linalg.eigh(targets.T @ targets)[1][:, -ENCODER_DIMENSIONS:]
    scale = 1 / np.sqrt(np.square(sums).sum(axis=1, keepdims=True) + LENGTH_DAMPING)
    points = sums * scale
    gram = points.T @ points + WORD_PENALTY * np.eye(points.shape[1], dtype=np.float32)
    learned = np.linalg.solve(gram, points.T @ targets)

    counts = passages.counts_of(np.arange(len(passages.scorer.vocabulary)))[encoded.passages]
    uses = np.bincount(counts.indices, minlength=counts.shape[1])
    features = np.flatnonzero(uses >= FEWEST_USES)
    weights = (IDF_SCALE * np.log(len(sums) / uses[features])).astype(np.float32)
    design = sparse.csr_array(counts[:, features] * weights * scale)
    return learned, features, _ridge(design, targets - points @ learned) * weights[:, None]


def _ridge(design: sparse.csr_array, targets: Array) -> Array:
    """Conjugate gradients on all targets at once, which scikit-learn would take one by one."""
    transposed = design.T.tocsr()
    residual = transposed @ targets
    solution, direction = np.zeros_like(residual), residual.copy()
    error = np.square(residual).sum(axis=0)
    for _ in range(RIDGE_STEPS):
        change = transposed @ (design @ direction) + FEATURE_PENALTY * direction
        length = error / np.maximum((direction * change).sum(axis=0), 1e-12)
        solution += length * direction
        residual -= length * change
        error, before = np.square(residual).sum(axis=0), error
        direction = residual + error / np.maximum(before, 1e-12) * direction
    return solution


def _whitening(points: Array) -> Array:
    """To the principal components, of which the strongest are weakened."""
    centred = points - points.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    relative = np.maximum(variances, 0) / max(variances.mean(), TINY)
    strength = WHITENING * min(len(points) / FULLY_WHITENED, 1)
    return (axes / np.sqrt(1 + strength * relative))[:, -DIMENSIONS:]


def _softly_unit(sums: Array, damping: float = LENGTH_DAMPING) -> Array:
    """Long rows get nearly unit length. It works in place, for these are the largest arrays."""
    sums /= np.sqrt(np.einsum("ij,ij->i", sums, sums) + damping)[:, None]
    return sums


def _rounded(values: Array) -> Array:
    return values.astype(np.float16).astype(np.float32)
