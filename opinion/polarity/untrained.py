"""A scorer that has learned nothing: a language's seeds and lexicon, with its grammar."""

import numpy as np

from corpora.language import Language
from opinion.polarity.features import Vocabulary
from opinion.polarity.opinions import prior_opinions
from opinion.polarity.prior import known_words, prior_of, with_own_phrases
from opinion.polarity.scorer import Scorer
from opinion.settings import Settings
from opinion.text.readability import markers

SEED_WEIGHT = 1.5  # about what a seed comes to weigh in training, so that scores are comparable


def untrained(language: Language, settings: Settings) -> Scorer:
    language = with_own_phrases(language, settings)
    vocabulary = Vocabulary(sorted(known_words(language)))
    opinions = prior_opinions(prior_of(vocabulary, language, settings), settings.tuning)
    opinions = opinions.astype(np.float32)[:, None]
    return Scorer(
        language,
        settings.tuning,
        vocabulary,
        categories=[],
        foreign=markers(language),
        counts=np.zeros(vocabulary.terms, int),
        tags=np.sign(opinions).astype(np.int8),
        strengths=np.zeros_like(opinions),
        opinions=opinions,
        weights=SEED_WEIGHT * opinions,
    )
