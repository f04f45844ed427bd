"""The published recipe, kept as a baseline: KMeans over all words, and a plain sum of ±1."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits
from unidecode import unidecode

from corpora.errors import InputError
from corpora.messages import Parameter
from opinion.arrays import unit
from opinion.meaning import word_relations
from opinion.meaning.lexicon import Lexicon
from opinion.polarity.features import Vocabulary
from opinion.polarity.scorer import Scorer
from opinion.polarity.word2vec import Space, word2vec
from opinion.settings import Settings

FEWEST_REVIEWS = 100  # of a product


def learn_classic(sample: pd.DataFrame, settings: Settings) -> Lexicon:
    from gensim.parsing.preprocessing import STOPWORDS
    from gensim.utils import simple_preprocess
    from sklearn.cluster import KMeans

    texts = [simple_preprocess(unidecode(text)) for text in sample["text"]]
    used = {word for text in texts for word in text} - STOPWORDS
    vocabulary = Vocabulary(sorted(word for word in used if word_relations.lemmas(word)))
    number = vocabulary.number
    coded = pd.Series([np.array([2 * number[w] for w in t if w in number], int) for t in texts])
    seeds = np.repeat([settings.language.seeds.get(word, 0) for word in vocabulary.words], 2)

    found: dict[str, tuple[Space, np.ndarray]] = {}
    for category, own in coded.groupby(sample["category"].to_numpy()):
        with threadpool_limits(1):
            terms, vectors = word2vec(
                list(own), settings.seed, sg=0, vector_size=300, window=12, epochs=30
            )
            if len(terms) < 2:
                continue
            cluster = KMeans(2, n_init=10, random_state=settings.seed).fit_predict(vectors)
        praising = np.argmax(np.bincount(cluster, seeds[terms], minlength=2))
        found[category] = Space(terms, unit(vectors)), np.where(cluster == praising, 1, -1)
    if not found:
        raise InputError(
            "There is too little text to learn from with {}.", Parameter("method", "classic")
        )

    tags = np.zeros((vocabulary.terms, 1 + len(found)), np.int8)
    for column, (space, signs) in enumerate(found.values(), 1):
        tags[space.terms, column] = tags[space.terms + 1, column] = signs  # it knows no negation
    tags[:, 0] = np.sign(tags.sum(axis=1))
    counts = np.bincount(np.concatenate(list(coded)), minlength=vocabulary.terms)
    weights = tags.astype(np.float32)
    scorer = Scorer(
        settings, vocabulary, list(found), frozenset(), counts, tags, abs(weights), weights, weights
    )
    return Lexicon(scorer, max((space for space, _ in found.values()), key=lambda s: len(s.terms)))
