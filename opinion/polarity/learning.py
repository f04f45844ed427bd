"""From a sample of reviews to a scorer: Word2Vec, KMeans, prior knowledge, refinement."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from corpora.language import Language
from corpora.progress import Report, no_report, split
from opinion.arrays import Array
from opinion.polarity.corpus import Corpus, read_corpus
from opinion.polarity.kmeans import Tags, tag_terms
from opinion.polarity.opinions import form_opinions, prior_opinions
from opinion.polarity.refinement import ridge, topics
from opinion.polarity.refinement.tickets import are_tickets, ticket_scorer
from opinion.polarity.scorer import Scorer
from opinion.polarity.word2vec import WordVectors, embed
from opinion.settings import Settings
from opinion.text.readability import foreign_words
from opinion.tuning import Tuning

EMBEDDING_THREADS = 2  # one for all the reviews, and one for the categories, which have as many
_EFFORT = (15, 75, 2, 8)  # of tokenising, Word2Vec, KMeans and refinement, roughly, for progress


@dataclass(frozen=True)
class Learned:
    scorer: Scorer
    space: WordVectors


def learn(
    sample: pd.DataFrame, language: Language, settings: Settings, report: Report = no_report
) -> Learned:
    """`sample` has `text`, `product` and `category`, in random order, and perhaps `stars`."""
    tokenising, embedding, tagging, refining = split(report, _EFFORT)
    with repeatable_sums():
        corpus = read_corpus(sample, language, settings)
        tokenising(1)
        if are_tickets(corpus, sample.get("answers", ())):
            spaces = embed_columns(replace(corpus, categories=[]), settings, embedding)
            tagging(1)  # tickets have no two sides to cluster
            scorer = ticket_scorer(corpus, settings.tuning)
        else:
            spaces = embed_columns(corpus, settings, embedding)
            tags = [tag_terms(space, corpus.prior.pull, settings.tuning) for space in spaces]
            tagging(1)
            scorer = fit_scorer(corpus, tags, settings.tuning)
    refining(1)
    return Learned(scorer, spaces[0])


def embed_columns(
    corpus: Corpus, settings: Settings, report: Report = no_report
) -> list[WordVectors]:
    """Vectors from all reviews, then from each large category, in proportion to its text."""
    shares = [own.sum() / corpus.column_tokens[0].sum() for own in corpus.column_tokens]

    def embed_tokens(own: Array, share: float, report: Report) -> WordVectors:
        review = corpus.tokens.review[own]
        return embed(corpus.term[own], review, share, settings.seed, settings.tuning, report)

    with ThreadPoolExecutor(EMBEDDING_THREADS) as pool:
        return list(pool.map(embed_tokens, corpus.column_tokens, shares, split(report, shares)))


def fit_scorer(corpus: Corpus, tags: Sequence[Tags], tuning: Tuning) -> Scorer:
    terms = corpus.vocabulary.terms
    known = np.pad(prior_opinions(corpus.prior, tuning), (0, len(corpus.vocabulary) - terms))
    general = topics.generality(corpus.features, known, corpus.product, corpus.category, tuning)
    tags = [replace(one, strength=one.strength * general[:terms]) for one in tags]
    polarities = form_opinions(tags, corpus.counts, corpus.prior, tuning)
    weights = ridge.refine(corpus, polarities.opinions, general, tuning)
    return Scorer(
        corpus.language,
        tuning,
        corpus.vocabulary,
        corpus.categories,
        foreign=foreign_words(corpus.tokens, corpus.language),
        counts=corpus.counts[:, 0],
        tags=polarities.tags,
        strengths=polarities.strengths.astype(np.float32),
        opinions=polarities.opinions.astype(np.float32),
        weights=weights.astype(np.float32),
    )


@contextmanager
def repeatable_sums() -> Iterator[None]:
    """Sums in BLAS and OpenMP depend on the number of threads. The model must not."""
    import gensim  # noqa: F401  # threadpool_limits reaches only the libraries that are loaded
    import sklearn.cluster  # noqa: F401

    with threadpool_limits(1):
        yield
