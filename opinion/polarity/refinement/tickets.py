"""Tickets: where hardly any text praises, to bring a thing up is to complain of it.

Such a corpus has no two sides to learn. KMeans and ridge regression would split it by topic, and
call half of its problems praise, so this takes the place of both.
"""

from collections.abc import Iterable

import numpy as np

from corpora.language import Language
from corpora.messages import Notice
from corpora.schemas.surveys.answers import asked_in
from opinion.arrays import Array
from opinion.polarity.corpus import Corpus
from opinion.polarity.opinions import prior_opinions
from opinion.polarity.scorer import Scorer
from opinion.polarity.terms import NEGATED
from opinion.polarity.untrained import SEED_WEIGHT
from opinion.text.readability import foreign_words
from opinion.tuning import Tuning

PLAIN_PRAISE = 0.6  # a prior; below it are "free", "thanks" and "approved", which tickets use too
MOST_PRAISE = 0.002  # of all words; a bank's tickets have 0.0003, and one-star reviews over 0.003
MENTION_WEIGHT = -0.3  # the weight of any other content word: ten of them cancel one "great"
PRAISE_WEIGHT = 3.0  # times its prior, so that a short text that does praise still scores so


def are_tickets(corpus: Corpus, notes: Iterable[str]) -> bool:
    """Whether hardly any text praises.

    They never are if training uses their stars, if the `notes` show answers to a question such as
    "What was good?", or if the language lists too few words of praise to tell.
    """
    asks_for_praise = any(one.side > 0 for note in {*notes} for one in asked_in(note))
    if asks_for_praise or corpus.stars is not None or not corpus.language.praises:
        return False
    return bool(corpus.counts[_praising(corpus), 0].sum() < MOST_PRAISE * len(corpus.term))


def ticket_scorer(corpus: Corpus, tuning: Tuning) -> Scorer:
    """Prior knowledge, and a small complaint in every content word that doesn't praise."""
    praising, vocabulary = _praising(corpus), corpus.vocabulary
    opinions = prior_opinions(corpus.prior, tuning)
    praising[NEGATED] = opinions[NEGATED] > 0  # "no complaints"
    opinions = np.where(praising, opinions, np.minimum(opinions, 0)).astype(np.float32)
    weights = np.zeros(len(vocabulary), np.float32)
    weights[: vocabulary.terms] = np.where(
        praising,
        PRAISE_WEIGHT * opinions,
        SEED_WEIGHT * opinions + MENTION_WEIGHT * corpus.prior.content,
    )
    return Scorer(
        corpus.language,
        tuning,
        vocabulary,
        categories=[],
        foreign=foreign_words(corpus.tokens, corpus.language),
        counts=corpus.counts[:, 0],
        tags=np.sign(opinions).astype(np.int8)[:, None],
        strengths=np.zeros_like(opinions)[:, None],
        opinions=opinions[:, None],
        weights=weights[:, None],
        tickets=True,
    )


def notice(language: Language) -> Notice:
    template = (
        "Hardly any text in {language} praises, so they are read as tickets: "
        "one that doesn't praise counts as a complaint."
    )
    return Notice("tickets", template, language=language.name)


def _praising(corpus: Corpus) -> Array:
    """By term, whether it plainly praises."""
    prior = corpus.prior
    return np.where(prior.own != 0, prior.own > 0, prior.polarity >= PLAIN_PRAISE)
