"""Aspects: the broad topics of all passages, whichever side those take."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from corpora.language import words
from opinion.arrays import TINY, Array, unit
from opinion.themes.finding.grouping import Grouper, kmeans
from opinion.themes.finding.phrases import Phrases
from opinion.themes.finding.sample import Sample
from opinion.themes.space import Embedded

MOST_PASSAGES = 40_000  # that are read; broad topics are common, so more only take longer
MOST_ASPECTS = 30  # what an owner will read
KEY_WORDS = 400  # that are grouped; rarer ones name no broad topic
SAME_TOPIC = 0.3  # the mean cosine down to which two groups join; lower gives broader aspects
THRESHOLD = 0.3  # the similarity from which a passage has an aspect; it trades recall for precision
KMEANS_ROUNDS = 2  # few, so that a centre stays near the words that it came from
SELDOM_JUDGED = 0.6  # times the usual strength of verdicts: a word below this only narrates
LEAST_SIMILARITY = 0.55  # the cosine to an aspect's centre from which a noun can name it
FREQUENCY_WEIGHT = 0.1  # what each doubling of a noun's uses adds to that, in the choice among them
NAME_WEIGHT = 0.5  # of that noun's vector in the centre, so that the mentions fit the name
MOST_WORDS = 30  # that are stored with an aspect
COMPOUND_SHARE = 0.5  # of a noun's uses follow one word, which then joins the name: "front desk"


class AspectCandidate(NamedTuple):
    """An aspect before it has a class."""

    name: str
    words: list[str]
    centre: Array


def discover(
    sample: Sample, embedded: Embedded, threshold: float, taken: Collection[str]
) -> list[AspectCandidate]:
    """The largest first. The `taken` words are the user's own, and lead no aspect."""
    rows = sample.passages.with_content()[:MOST_PASSAGES]
    vectors = embedded.passages[rows]
    phrases = Phrases.of(sample, rows, longest=1)
    spelled_as = sample.passages.tokens.word[phrases.table["first"]]
    word = sample.words.iloc[spelled_as].reset_index(drop=True)  # by phrase
    word["uses"] = phrases.table["uses"]

    strength = np.abs(sample.passages.verdict[rows])
    judged = phrases.passages @ strength / word["uses"] / max(strength.mean(), TINY)
    allowed = ~word["in_title"] & ~word["word"].isin(taken) & (judged >= SELDOM_JUDGED)
    grouper = Grouper(phrases, vectors, embedded)
    ranked = grouper.ranked((judged * allowed).to_numpy(float))
    groups = grouper.linked(ranked[:KEY_WORDS], SAME_TOPIC)

    language = sample.lexicon.language
    found, heads = [], []
    judging = word["word"].isin(language.prior.keys() - words(language.nuisances))
    for group in groups:
        own = word.iloc[group.phrases]
        nouns = own[own["noun"] & ~judging[own.index]]
        similarity = embedded.of_phrases(phrases.words[nouns.index]) @ group.centre
        # Without a noun that fits them, the words are qualities of anything.
        if similarity.max(initial=0) >= LEAST_SIMILARITY:
            merit = similarity + FREQUENCY_WEIGHT * np.log2(nouns["uses"])
            noun = merit[similarity >= LEAST_SIMILARITY].idxmax()
            heads.append(noun)
            spelled = list(dict.fromkeys([own["word"][noun], *own["word"][:MOST_WORDS]]))
            found.append(AspectCandidate(_with_modifier(spelled[0], sample), spelled, group.centre))
    found = found[:MOST_ASPECTS]
    centres = np.array([one.centre for one in found], np.float32).reshape(-1, vectors.shape[1])
    centres = kmeans(vectors, centres, threshold, KMEANS_ROUNDS)
    names = embedded.of_phrases(phrases.words[np.array(heads[:MOST_ASPECTS], int)])
    centres = unit(centres + NAME_WEIGHT * names)
    return [one._replace(centre=centre) for one, centre in zip(found, centres, strict=True)]


def _with_modifier(noun: str, sample: Sample) -> str:
    tokens, language = sample.passages.tokens, sample.lexicon.language
    if language.spelling.stemmer:  # the usual forms of two words need not agree
        return noun
    at = np.flatnonzero(tokens.word == tokens.vocabulary[noun])
    in_its_clause = tokens.clause[at - 1] == tokens.clause[at]
    before = np.bincount(tokens.word[at - 1][in_its_clause], minlength=1)
    modifier = sample.words["word"][before.argmax()]
    is_stop_word = modifier in language.listed - words(language.filler)
    if before.max() < COMPOUND_SHARE * len(at) or is_stop_word:
        return noun
    return modifier + noun if language.spelling.unspaced else f"{modifier} {noun}"
