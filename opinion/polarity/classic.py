"""The published recipe, kept as a baseline: KMeans over all words, and a plain sum of ±1."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from unidecode import unidecode

from corpora import wordnet
from corpora.errors import InputError
from corpora.language import Language
from corpora.messages import Parameter
from corpora.progress import Report, no_report, split
from opinion.arrays import Array, unit
from opinion.polarity.features import Features, Vocabulary
from opinion.polarity.kmeans import signed_by_seeds
from opinion.polarity.learning import Learned, repeatable_sums
from opinion.polarity.scorer import Judged, Scorer
from opinion.polarity.terms import NEGATED, PLAIN, term_of
from opinion.polarity.word2vec import WordVectors, word2vec
from opinion.settings import Settings
from opinion.text.tokens import Tokens
from opinion.tuning import Tuning

# The recipe's own figures. A product is the plain mean of its reviews.
TUNING = Tuning(
    dimensions=300, window=12, fewest_product_reviews=100, prior_reviews=0, vote_influence=0
)
EPOCHS = 30


class ClassicScorer(Scorer):
    """Every tagged word counts each time, whatever the language, the clause or the negation."""

    limit = np.inf
    judges_clauses = False

    def judge(self, tokens: Tokens, term: Array, columns: Array, certain: Array | bool) -> Judged:
        features = self.features(tokens, term)
        tagged = self.weights.any(axis=1).take(term) & (term >= 0)
        scores = np.where(tokens.per_review(tagged), features.total(self.weights, columns), np.nan)
        return Judged(scores, np.ones(tokens.reviews, bool))

    def features(self, tokens: Tokens, term: Array) -> Features:
        known = term >= 0
        return Features(tokens.where(known).bounds, term[known], np.ones(known.sum()))


def learn(
    sample: pd.DataFrame, language: Language, settings: Settings, report: Report = no_report
) -> Learned:
    vocabulary, texts = _dictionary_words(sample["text"])
    seeds = vocabulary.by_term(language.seeds)
    by_category = texts.groupby(sample["category"].to_numpy())
    reports = split(report, by_category.size())
    with repeatable_sums():
        found = {
            category: clustered
            for (category, own), own_report in zip(by_category, reports, strict=True)
            if (clustered := _cluster(list(own), seeds, settings, own_report))
        }
    if not found:
        classic = Parameter("method", "classic")
        raise InputError("There is too little text to learn from with {}.", classic)

    tags = np.zeros((vocabulary.terms, 1 + len(found)), np.int8)
    for column, (space, signs) in enumerate(found.values(), 1):
        tags[space.terms, column] = signs
    tags[NEGATED] = tags[PLAIN]
    tags[:, 0] = np.sign(tags.sum(axis=1))
    weights = tags.astype(np.float32)
    scorer = ClassicScorer(
        replace(language, code=""),  # so that no review is told by its language
        settings.tuning,
        vocabulary,
        categories=list(found),
        foreign=frozenset(),
        counts=np.bincount(np.concatenate(list(texts)), minlength=vocabulary.terms),
        tags=tags,
        strengths=abs(weights),
        opinions=weights,
        weights=weights,
    )
    largest = max((space for space, _ in found.values()), key=lambda space: len(space.terms))
    return Learned(scorer, largest)


def _dictionary_words(texts: pd.Series) -> tuple[Vocabulary, pd.Series]:
    """The words that are in WordNet but not in gensim's stop list, and each text as their terms."""
    from gensim.parsing.preprocessing import STOPWORDS
    from gensim.utils import simple_preprocess

    tokens = [simple_preprocess(unidecode(text)) for text in texts]
    used = {word for text in tokens for word in text} - STOPWORDS
    vocabulary = Vocabulary(sorted(filter(wordnet.has, used)))
    number = vocabulary.number
    coded = [term_of(np.array([number[w] for w in text if w in number], int)) for text in tokens]
    return vocabulary, pd.Series(coded)


def _cluster(
    texts: Sequence[Array], seeds: Array, settings: Settings, report: Report
) -> tuple[WordVectors, Array] | None:
    """One category's vectors and their signs, unless it has too few words for two clusters."""
    from sklearn.cluster import KMeans

    terms, vectors = word2vec(texts, settings.seed, settings.tuning, report, sg=0, epochs=EPOCHS)
    if len(terms) < 2:
        return None
    cluster = KMeans(2, n_init=10, random_state=settings.seed).fit_predict(vectors)
    return WordVectors(terms, unit(vectors)), signed_by_seeds(cluster, seeds[terms])
