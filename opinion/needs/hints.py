"""Hints: passages that come near a need in meaning. They help to rank, and are never counted."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from opinion.arrays import Array, ranks_within, run_starts, sort_key
from opinion.evidence.mentions import STEPS, verdicts
from opinion.storage.review_store import ReviewStore
from opinion.words.thesaurus import Thesaurus

NEAREST = 60  # words; the similarity of all others to a need is noise
SURE = 0.55  # the least similarity of a word that is counted, whatever its vectors say
NEAR_ENOUGH = 0.35  # the similarity from which a passage can stand in for a counted one
PADDING = 4  # words, so that the shortest passages don't always come nearest
TOP_WORDS = 6  # of a topic's words, which say what it is about
LATER_WORD = 0.93  # of the say of the word before it, since the commonest come first

_READ = ["place", "into_passage", "passage_length", "clause_length"]
_READ += ["clause", "rest", "absent", "backing"]


def find_hints(
    phrases: Sequence[Sequence[str]],
    struck: frozenset[str],
    thesaurus: Thesaurus,
    stored: ReviewStore,
    prefix: str,
) -> pd.DataFrame:
    """In order of review, a row for each passage with a word like those of any of the phrases.

    `relevance` is the passage's own: its words' similarity, each by its weight, over the root of
    its length. The rest is of its nearest word, which `judges` if an opinion word is at hand.
    """
    each = [
        np.average([_similarity(word, thesaurus) for word in words], 0, thesaurus.weights(words))
        for words in phrases
    ]
    similarity = np.max(each, axis=0)
    # A mean of several unit vectors is shorter than one. This is about its length.
    length_of_mean = np.sqrt(similarity.max(initial=1 / len(phrases[0])))
    similar, floor = _most_similar(similarity, struck, thesaurus)
    words = sorted(similar)
    of_word = np.array([similar[word] for word in words], float)

    table = stored.mentions(words, prefix, _READ)
    found = {name: table[name].to_numpy() for name in ("row", *_READ)}
    word, passage = table["word"].array.codes, found["place"] - found["into_passage"]
    present = np.flatnonzero(~found["absent"])
    cell = sort_key(found["row"][present], passage[present])
    rank = (-of_word).argsort().argsort()
    order = np.argsort(sort_key(cell, rank[word[present]]), kind="stable")
    starts, order = run_starts(cell[order]), present[order]
    nearest = order[starts]  # each passage's mention of the most similar word

    row, length = found["row"][nearest], found["passage_length"][nearest]
    relevance = ((of_word - floor) * thesaurus.weights(words))[word[order]]
    clause, rest = (found[name][nearest] / STEPS for name in ("clause", "rest"))
    judging = np.array([one in thesaurus.language.prior for one in words], bool)
    hints = {
        "review": stored.ranked.index.to_numpy()[row],
        "passage": passage[nearest],
        "product": stored.ranked["product"].to_numpy()[row],
        "relevance": np.add.reduceat(relevance, starts) / np.sqrt(length + float(PADDING)),
        "similarity": of_word[word[nearest]] / length_of_mean,
        "verdict": verdicts(clause, rest, thesaurus.lexicon.scorer.tuning),
        "judges": (found["backing"][nearest] != 0) | judging[word[nearest]],
        "place": found["place"][nearest],
        "clause_length": found["clause_length"][nearest],
        "passage_length": length,
    }
    return pd.DataFrame(hints, copy=False)


def padded(hints: pd.DataFrame, padding: int) -> Array:
    """Their relevance, if every passage had so many more words."""
    length = hints["passage_length"].to_numpy(float)
    return hints["relevance"].to_numpy() * np.sqrt((length + PADDING) / (length + padding))


def decayed(merit: Array, owner: Array, decay: int) -> Array:
    """Each owner's next best passage counts for less, by e for every `decay` of them."""
    order, rank = np.argsort(-merit), np.empty(len(merit))
    rank[order] = ranks_within(owner[order])
    return merit * np.exp(-rank / decay)


def similarity_to_topics(
    phrase: Sequence[str], topics: Sequence[Sequence[str]], thesaurus: Thesaurus
) -> Array:
    """For each topic, given by its words: how well the first few match those of the phrase."""
    top_words = [[*words, *[""] * TOP_WORDS][:TOP_WORDS] for words in topics]
    at = _positions(np.ravel(top_words), thesaurus).reshape(-1, TOP_WORDS)
    say = (at >= 0) * LATER_WORD ** np.arange(TOP_WORDS)
    each = [(_similarity(word, thesaurus)[at] * say).max(axis=1) for word in phrase]
    return np.average(each, 0, thesaurus.weights(phrase))


def _most_similar(
    similarity: Array, struck: frozenset[str], thesaurus: Thesaurus
) -> tuple[dict[str, float], float]:
    """The nearest of the thesaurus's words, and the similarity of the first that is left out."""
    allowed = np.setdiff1d(np.arange(len(similarity)), _positions(list(struck), thesaurus), True)
    count = min(NEAREST, len(allowed) // 2 + 1)
    nearest = allowed[np.argsort(-similarity[allowed])[:count]]
    floor = similarity[nearest].min(initial=1)
    nearest = nearest[similarity[nearest] > max(floor, 0)]
    return {thesaurus.words[at]: similarity[at] for at in nearest}, floor


def _similarity(word: str, thesaurus: Thesaurus) -> Array:
    """Vectors can miss what the dictionary knows, as that "clean" is about cleanliness."""
    similarity = thesaurus.similarity(word).copy()
    sure = _positions(list(thesaurus.expansion(word)), thesaurus)
    sure = sure[sure >= 0]
    similarity[sure] = np.maximum(similarity[sure], SURE)
    return similarity


def _positions(words: Sequence[str] | Array, thesaurus: Thesaurus) -> Array:
    """Among the thesaurus's words, or -1."""
    return np.array([thesaurus.position.get(word, -1) for word in words], int)
