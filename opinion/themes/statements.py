"""Statements: the clauses that find a fault or a virtue, and the words that make them do so.

An angry review also narrates. "I called the desk" leans toward complaint, but states none.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from corpora.language import words
from opinion.arrays import Array
from opinion.reasons.clauses import Clauses
from opinion.reasons.mentions import is_denied
from opinion.themes.forces import LEANS, known_sides, plain_faults

# The say of the rest of its passage in a statement, and in one without a noun: "it broke".
CONTEXT, CONTEXT_OF_BARE = 0.25, 0.5
FORCEFUL = 0.5
REACH, FAR = 3, 0.5  # content words from one that takes the side, and the weight of those beyond
# By its force, a factor of a quality's weight. "Dirty" is a point, but "hard" needs its "bed".
FORCES, EMPHASES = (0.3, 0.7), (0.6, 1.5)


@dataclass(frozen=True, eq=False)
class Statements:
    """The clauses that lean to a side, have a word that takes it, and have a topic."""

    clauses: Clauses
    side: int
    most: int | None = None

    @cached_property
    def numbers(self) -> Array:
        clauses = self.clauses
        leaning = clauses.leaning(self.side) > LEANS
        if self.side < 0:
            blaming = clauses.scores[clauses.table["row"]] <= 0
            leaning |= clauses.having(self._trouble) & clauses.displeased
            leaning |= clauses.having(self._forceful) & blaming
            leaning &= blaming | ~self._denies_trouble
        # "Too loud" or "noisy" complains, in however glad a review.
        leaning = np.where(self._plainly_complains, self.side < 0, leaning)
        return np.flatnonzero(leaning & clauses.having(self.taking) & clauses.specific)[: self.most]

    @cached_property
    def table(self) -> pd.DataFrame:
        leaning = self.clauses.leaning(self.side)[self.numbers]
        return self.clauses.table.take(self.numbers).assign(leaning=leaning)

    @cached_property
    def row(self) -> Array:
        return self.table["row"].to_numpy()

    @cached_property
    def words(self) -> sparse.csr_array:
        return self._weighed[self.numbers]

    @cached_property
    def denied(self) -> sparse.csr_array:
        """Those of `words` that are negated, or said to be absent."""
        return self.clauses.words(is_denied(self.clauses.mentions))[self.numbers]

    @cached_property
    def affirmed(self) -> sparse.csr_array:
        return self.clauses.words(~is_denied(self.clauses.mentions))[self.numbers]

    @cached_property
    def points(self) -> Array:
        vectors, rest = self.clauses.space.vectors, self.clauses.around(self.numbers, self._weighed)
        has_noun = self.words @ (self.clauses.space.words["part"] == "n").to_numpy() > 0
        context = np.where(has_noun, CONTEXT, CONTEXT_OF_BARE)
        points, beside = _to_length(self.words @ vectors, 1), np.flatnonzero(rest.sum(axis=1))
        points[beside] += _to_length(rest[beside] @ vectors, context[beside])
        return _to_length(points, 1)

    @cached_property
    def taking(self) -> Array:
        """By mention, whether it takes the side: "dirty", "not clean" and "too warm" complain."""
        clauses, mentions = self.clauses, self.clauses.mentions
        learned = np.append(np.sign(clauses.space.words["force"]), 0)[clauses.word]
        own = np.where(clauses.word >= 0, learned, self._known)
        denied, is_fault = is_denied(mentions), self._known < 0
        stated = (own == self.side) & ~denied & ~mentions["supposed"].to_numpy()
        if self.side > 0:
            return stated | (denied & is_fault)
        return stated | (denied & ~is_fault) | self._too | self._trouble

    @cached_property
    def doubted(self) -> Array:
        """By statement, whether its review takes the other side and its clause has a negation.

        That may reach further than was marked: "nothing about this ice cream tastes artificial".
        """
        negation = self.clauses.having(is_denied(self.clauses.mentions))[self.numbers]
        return negation & (self.clauses.scores[self.row] * self.side < 0)

    @cached_property
    def opposed(self) -> Array:
        """By statement, whether it also has a word of the other side: "who doesn't love it"."""
        return self.clauses.having(self._known == -self.side)[self.numbers]

    @cached_property
    def _known(self) -> Array:
        spelled = self.clauses.mentions["word"].array
        return known_sides(spelled.categories, self.clauses.space.lexicon.language)[spelled.codes]

    @cached_property
    def _trouble(self) -> Array:
        return self.clauses.flagged(self.clauses.space.words["trouble"])

    @cached_property
    def _forceful(self) -> Array:
        """By mention: "late" complains, even beside a "delivery" that most reviews praise."""
        table = self.clauses.space.words
        return self.taking & self.clauses.flagged(
            table["adjective"] & (table["force"] <= -FORCEFUL)
        )

    @cached_property
    def _denies_trouble(self) -> Array:
        """By clause: "never had any engine or gearbox problems", where a negation falls short."""
        mentions, language = self.clauses.mentions, self.clauses.space.lexicon.language
        problem = mentions["word"].isin(words(language.troubles)).to_numpy()
        return self.clauses.having(problem) & self.clauses.having(is_denied(mentions))

    @cached_property
    def _too(self) -> Array:
        too = self._follows(self.clauses.space.lexicon.language.excess)
        return too & ~is_denied(self.clauses.mentions)

    def _follows(self, listed: str) -> Array:
        numbers = np.flatnonzero(self.clauses.space.lexicon.vocabulary.among(words(listed)))
        return self.clauses.mentions["before"].isin(numbers).to_numpy()

    @cached_property
    def _plainly_complains(self) -> Array:
        """By clause. Not if it also has a virtue or a negation, as "too cute" does."""
        clauses, language = self.clauses, self.clauses.space.lexicon.language
        # "More expensive cars" are other cars.
        fault = clauses.flagged(plain_faults(clauses.space.words, language)) & ~self._follows(
            language.comparatives
        )
        doubt = (
            (self._known > 0)
            | is_denied(clauses.mentions)
            | clauses.mentions["supposed"].to_numpy()
        )
        return clauses.having(fault | self._too) & ~clauses.having(doubt)

    @cached_property
    def _weighed(self) -> sparse.csr_array:
        """With more weight on what takes the side, and less on the words that are far from it."""
        clauses, table, at = self.clauses, self.clauses.space.words, np.flatnonzero(self.taking)
        weight = np.full(len(clauses.clause), FAR, np.float32)
        for gap in range(-REACH, REACH + 1):
            other = np.clip(at + gap, 0, len(weight) - 1)
            weight[other[clauses.clause[other] == clauses.clause[at]]] = 1
        emphasis = np.interp(table["force"] * self.side, FORCES, EMPHASES)
        emphasis = np.append(np.where(table["part"] == "a", emphasis, 1), 1)
        stated = at[~is_denied(clauses.mentions)[at]]
        weight[stated] = emphasis[clauses.word[stated]]
        return clauses.words(weight)


def _to_length(vectors: Array, length: Array | float) -> Array:
    """In place, for these are the largest arrays of all."""
    norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    vectors *= (length / np.maximum(norms, 1e-9)).astype(np.float32)[:, None]
    return vectors
