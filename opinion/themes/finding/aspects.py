"""Aspects: the broad topics of all passages, whichever side those take."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from corpora.language import words
from opinion.arrays import Array, unit
from opinion.themes.finding.grouping import Grouper, kmeans
from opinion.themes.finding.phrases import Phrases
from opinion.themes.finding.sample import Sample
from opinion.themes.space import Embedded

MOST_PASSAGES = 40_000
MOST_ASPECTS = 30
KEY_WORDS = 400  # that are grouped
SAME_TOPIC = 0.3  # the mean cosine of the passages of two groups of key words
THRESHOLD = 0.3  # the similarity from which a passage has an aspect
ROUNDS = 2  # of KMeans
SELDOM_JUDGED = 0.6  # times the usual strength of verdicts: a word below this only narrates
LEAST_TRUTH = 0.55  # the cosine of the noun that names an aspect to its centre
COMMON = 0.1  # what each doubling of a noun's uses adds to that, in the choice among them
NAME_SHARE = 0.5  # the say of that noun in the centre, so that the mentions fit the name
MOST_WORDS = 30
COMPOUND = 0.5  # of a noun's uses lie in one pair of nouns, which then names it: "front desk"


class AspectCandidate(NamedTuple):
    """An aspect in the making."""

    name: str
    words: list[str]
    centre: Array


def discover(
    sample: Sample, embedded: Embedded, least: float, taken: Collection[str]
) -> list[AspectCandidate]:
    """The largest first. The `taken` words are the user's own, and lead no aspect.

    `least` is the similarity from which a passage has an aspect.
    """
    rows = sample.passages.with_content()[:MOST_PASSAGES]
    vectors = embedded.passages[rows]
    phrases, table = Phrases.of(sample, rows, longest=1), sample.words
    word = table.iloc[sample.passages.tokens.word[phrases.table["first"]]].reset_index(drop=True)
    word["uses"] = phrases.table["uses"]

    strength = np.abs(sample.passages.verdict[rows])
    judged = phrases.passages @ strength / word["uses"] / max(strength.mean(), 1e-9)
    allowed = ~word["in_title"] & ~word["word"].isin(taken) & (judged >= SELDOM_JUDGED)
    grouper = Grouper(phrases, vectors, embedded)
    ranked = grouper.ranked((judged * allowed).to_numpy(float))
    groups = grouper.linked(ranked[:KEY_WORDS], SAME_TOPIC)

    language, found, heads = sample.lexicon.language, [], []
    judging = word["word"].isin(language.prior.keys() - words(language.nuisances))
    for group in groups:
        own = word.iloc[group.phrases]
        nouns = own[own["noun"] & ~judging[own.index]]
        truth = embedded.of_phrases(phrases.words[nouns.index]) @ group.centre
        # Without a noun that fits them, the words are qualities of anything.
        if truth.max(initial=0) >= LEAST_TRUTH:
            noun = (truth + COMMON * np.log2(nouns["uses"]))[truth >= LEAST_TRUTH].idxmax()
            heads.append(noun)
            spelled = list(dict.fromkeys([own["word"][noun], *own["word"][:MOST_WORDS]]))
            found.append(AspectCandidate(_with_modifier(spelled[0], sample), spelled, group.centre))
    found = found[:MOST_ASPECTS]
    centres = np.array([one.centre for one in found], np.float32).reshape(-1, vectors.shape[1])
    centres = kmeans(vectors, centres, least, ROUNDS)
    centres = unit(
        centres
        + NAME_SHARE * embedded.of_phrases(phrases.words[np.array(heads[:MOST_ASPECTS], int)])
    )
    return [one._replace(centre=centre) for one, centre in zip(found, centres, strict=True)]


def _with_modifier(noun: str, sample: Sample) -> str:
    tokens, language = sample.passages.tokens, sample.lexicon.language
    if language.spelling.stemmer:  # the usual forms of two words need not agree
        return noun
    at = np.flatnonzero(tokens.word == tokens.vocabulary[noun])
    before = np.bincount(
        tokens.word[at - 1][tokens.clause[at - 1] == tokens.clause[at]], minlength=1
    )
    other = sample.words["word"][before.argmax()]
    if before.max() < COMPOUND * len(at) or other in language.listed - words(language.filler):
        return noun
    return other + " " * (not language.spelling.unspaced) + noun
