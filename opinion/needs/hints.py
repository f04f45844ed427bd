"""Hints: passages that come near a need in meaning. They help to rank, and are never counted."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from opinion.arrays import Array, run_starts, sort_key
from opinion.evidence.mentions import STEPS, verdicts
from opinion.storage.review_store import ReviewStore
from opinion.words.thesaurus import Thesaurus

NEAREST = 60  # words; the likeness of all others to a need is noise
SURE = 0.55  # the least likeness of a word that is counted
NEAR_ENOUGH = 0.35  # the likeness from which a passage can stand in for a counted one
PADDING = 4  # words, so that the shortest passages don't always come nearest
LEADING = 6  # of a topic's words, which say what it is about
LATER_WORD = 0.93  # of the say of the word before it
_READ = ["place", "into_passage", "passage_length", "clause_length"]
_READ += ["clause", "rest", "absent", "backing"]


def find_hints(
    phrases: Sequence[Sequence[str]],
    struck: frozenset[str],
    thesaurus: Thesaurus,
    stored: ReviewStore,
    prefix: str,
) -> pd.DataFrame:
    """A row for each passage that holds a word like those of any of the phrases.

    `nearness` is the passage's own: its words' likeness, each by its weight, over the root of its
    length. The rest is of its nearest word, which `judges` if it is or has an opinion word near.
    """
    each = [
        np.average([_likeness(word, thesaurus) for word in words], 0, thesaurus.weights(words))
        for words in phrases
    ]
    likeness = np.max(each, axis=0)
    # A mean of several unit vectors is shorter than one. This is about its length.
    length_of_mean = np.sqrt(likeness.max(initial=1 / len(phrases[0])))
    ranked = pd.Series(likeness, thesaurus.words).drop(list(struck), errors="ignore")
    ranked = ranked.nlargest(min(NEAREST, len(ranked) // 2 + 1))
    found = stored.mentions(ranked.index[ranked > max(ranked.min(), 0)], prefix, _READ)
    found = found[~found["absent"]]

    spelled, code = found["word"].cat.categories, found["word"].cat.codes.to_numpy()
    like = ranked[spelled].to_numpy()
    share = ((like - ranked.min()) * thesaurus.weights(spelled))[code]
    passage = sort_key(found["row"].to_numpy(), (found["place"] - found["into_passage"]).to_numpy())
    order = np.argsort(sort_key(passage, (-like).argsort().argsort()[code]))
    starts = run_starts(passage[order])
    nearest, reviews = found.take(order[starts]), stored.ranked
    length = nearest["passage_length"].to_numpy(float)
    clause, rest = (nearest[name].to_numpy() / STEPS for name in ("clause", "rest"))
    judging = np.array([word in thesaurus.language.prior for word in spelled], bool)
    hints = {
        "review": reviews.index[nearest["row"]],
        "passage": (nearest["place"] - nearest["into_passage"]).to_numpy(),
        "product": reviews["product"].to_numpy()[nearest["row"]],
        "nearness": np.add.reduceat(share[order], starts) / np.sqrt(length + PADDING),
        "likeness": like[code[order[starts]]] / length_of_mean,
        "verdict": verdicts(clause, rest, thesaurus.lexicon.scorer.tuning),
        "judges": (nearest["backing"].to_numpy() != 0) | judging[code[order[starts]]],
        **{name: nearest[name].to_numpy() for name in ("place", "clause_length", "passage_length")},
    }
    return pd.DataFrame(hints)


def padded(hints: pd.DataFrame, padding: int) -> pd.Series:
    """Their nearness, if every passage had so many more words."""
    length = hints["passage_length"].to_numpy(float)
    return hints["nearness"] * np.sqrt((length + PADDING) / (length + padding))


def faded(merit: pd.Series, owner: pd.Series, fading: int) -> pd.Series:
    """Each owner's next best passage counts for less, by e for every `fading` of them."""
    rank = merit.groupby(owner).rank(method="first", ascending=False) - 1
    return merit * np.exp(-rank / fading)


def likeness_to_topics(
    phrase: Sequence[str], topics: Sequence[Sequence[str]], thesaurus: Thesaurus
) -> Array:
    """For each topic, given by its words: how well the first few match those of the phrase."""
    leading = [[*words, *[""] * LEADING][:LEADING] for words in topics]
    at = pd.Index(thesaurus.words).get_indexer(np.ravel(leading)).reshape(-1, LEADING)
    say = (at >= 0) * LATER_WORD ** np.arange(LEADING)
    each = [(_likeness(word, thesaurus)[at] * say).max(axis=1) for word in phrase]
    return np.average(each, 0, thesaurus.weights(phrase))


def _likeness(word: str, thesaurus: Thesaurus) -> Array:
    """Vectors can miss what the dictionary knows, as that "clean" is about cleanliness."""
    sure = thesaurus.uses.index[: len(thesaurus.words)].isin(list(thesaurus.expansion(word)))
    return np.maximum(thesaurus.likeness(word), np.where(sure, SURE, -1))
