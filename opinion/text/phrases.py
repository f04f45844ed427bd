"""Phrases that are read as one word: "fed up", "far from", "five stars"."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product

import numpy as np

from corpora.language import JOINER
from opinion.arrays import Array
from opinion.text.pieces.cleaning import DIGITS, NUMBER

_ROOT, _NO_STATE = 1, 0


class PhraseFinder:
    """A trie as a table of states by words, which all tokens of a batch walk at once."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._words: dict[str, int] = {}  # from 1, since 0 is for any other word
        self._ending: dict[int, str] = {}
        steps: dict[tuple[int, int], int] = {}
        # Of two that match alike, the one that spells its number out comes later, and holds.
        for phrase in sorted(phrases):
            for spelling in _spellings(phrase):
                state = _ROOT
                for word in spelling:
                    number = self._words.setdefault(word, len(self._words) + 1)
                    state = steps.setdefault((state, number), len(steps) + _ROOT + 1)
                self._ending[state] = phrase
        self._steps = np.zeros((len(steps) + _ROOT + 1, len(self._words) + 1), np.int32)
        self._steps[tuple(np.array(list(steps), int).reshape(-1, 2).T)] = list(steps.values())
        self._ends = np.zeros(len(self._steps), bool)
        self._ends[list(self._ending)] = True

    def find(
        self, token: Array, opens: Array, vocabulary: dict[str, int]
    ) -> tuple[Array, Array, Array]:
        """The first and last token of each phrase, and its number, which the vocabulary gains.

        `opens` marks each text's first token. Of phrases that overlap, the first counts, and of
        those that start together the longest.
        """
        own = np.zeros(len(vocabulary), np.int32)
        for word in self._words.keys() & vocabulary.keys():
            own[vocabulary[word]] = self._words[word]
        # Many tokens could open a phrase, but few are followed by a word that could be its second.
        opening = self._steps[_ROOT].take(own) * self._steps.shape[1]
        paired = self._steps.take(opening.take(token[:-1]) + own.take(token[1:]))
        first = np.flatnonzero(paired != _NO_STATE)
        state = self._steps[_ROOT, own[token[first]]]
        last, ending = first.copy(), np.zeros(len(first), np.int32)
        walking, length = np.arange(len(first)), 0
        while len(walking):
            length += 1
            at = np.minimum(first[walking] + length, len(token) - 1)
            inside = (at == first[walking] + length) & ~opens[at]
            state = self._steps[state, own[token[at]] * inside]
            ended = self._ends[state]
            last[walking[ended]], ending[walking[ended]] = at[ended], state[ended]
            walking, state = walking[state != _NO_STATE], state[state != _NO_STATE]

        first, last, ending = (values[ending != _NO_STATE] for values in (first, last, ending))
        clear = first > np.maximum.accumulate(np.append(-1, last[:-1]))[: len(first)]
        states, which = np.unique(ending[clear], return_inverse=True)
        numbers = [vocabulary.setdefault(self._ending[one], len(vocabulary)) for one in states]
        return first[clear], last[clear], np.array(numbers, np.int32)[which]


@lru_cache(maxsize=32)
def finder_of(phrases: frozenset[str]) -> PhraseFinder:
    return PhraseFinder(phrases)


def _spellings(phrase: str) -> Iterable[tuple[str, ...]]:
    choices = ([NUMBER, *DIGITS] if word == NUMBER else [word] for word in phrase.split(JOINER))
    return product(*choices)
