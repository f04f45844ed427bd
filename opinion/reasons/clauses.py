"""Clauses as points: the weighted sum of each one's topic words, and which way it leans."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from corpora.language import words
from opinion.arrays import Array, run_numbers, run_starts, sort_key
from opinion.meaning.topic_space import TopicSpace
from opinion.reasons.mentions import STEPS, is_denied, verdicts

IN_NAME = 0.3  # of its weight, for a word that is part of a name here: "Park Hotel"
AROUND = 3  # clauses on each side
# The say of its review's score in a clause's leaning. "They changed the recipe" complains in an
# angry review, and "it is noisy" does in any.
WITH, AGAINST = 0.3, 0.1
FIRM = 0.4  # a score that has the full say; a short review seldom gets a stronger one


@dataclass(frozen=True, eq=False)
class Clauses:
    """Only those with a content word. A clause's number is its place in reading order."""

    mentions: pd.DataFrame  # in reading order
    scores: Array  # by a mention's `row`
    space: TopicSpace

    @classmethod
    def of(cls, mentions: pd.DataFrame, scores: Array, space: TopicSpace) -> Self:
        order = sort_key(mentions["row"].to_numpy(), mentions["place"].to_numpy())
        return cls(mentions.take(np.argsort(order)), np.nan_to_num(scores), space)

    @cached_property
    def word(self) -> Array:
        """By mention, its number among the topic words, or -1."""
        spelled = self.mentions["word"].array
        word = self.space.numbers(spelled.categories.tolist())[spelled.codes]
        # "We were charged" is about the product, and "we were tired" is not.
        adjective = np.append(self.space.words["adjective"].to_numpy(bool), False)[word]
        return np.where(adjective & self.mentions["personal"].to_numpy(), -1, word)

    @cached_property
    def clause(self) -> Array:
        """By mention."""
        return _runs(self.mentions, "into_clause")

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each clause's first mention, with the clause's `verdict`."""
        first = self.mentions.take(run_starts(self.clause)).reset_index(drop=True)
        own, rest = first["clause"].to_numpy() / STEPS, first["rest"].to_numpy() / STEPS
        verdict = verdicts(own, rest, self.space.lexicon.scorer.tuning)
        return first.assign(verdict=verdict)

    @cached_property
    def displeased(self) -> Array:
        """By clause, whether its review falls short of firm praise, as "please fix this" does."""
        return self.scores[self.table["row"]] < FIRM

    def leaning(self, side: int) -> Array:
        """By clause, how far it and its review together take a side."""
        score = self.scores[self.table["row"]]
        # A review without a firm score complains if it names a nuisance: "keeps crashing".
        score = np.where((np.abs(score) < FIRM) & self._names_nuisance, -1, score) * side
        review = np.where(score > 0, WITH * np.minimum(score / FIRM, 1), AGAINST * score)
        return self.table["verdict"].to_numpy() * side + review

    @cached_property
    def _names_nuisance(self) -> Array:
        table, language = self.space.words, self.space.lexicon.language
        nuisance = self.flagged(table["lemma"].isin(words(language.nuisances)))
        return self.having(nuisance & ~is_denied(self.mentions))

    def words(self, factor: Array | bool = True) -> sparse.csr_array:
        """Clauses by topic words: the weight of each word in each, times its mention's `factor`."""
        factor = np.where(self.mentions["name"], np.float32(IN_NAME), np.float32(1)) * factor
        at = np.flatnonzero((self.word >= 0) & (factor > 0))
        weights = self.space.weights[self.word[at]] * factor[at]
        shape = (len(self.table), len(self.space.words))
        return sparse.csr_array((weights, (self.clause[at], self.word[at])), shape)

    @cached_property
    def specific(self) -> Array:
        """By clause, whether it has a word that can be a theme by itself."""
        return self.having(self.flagged(self.space.words["specific"]))

    @cached_property
    def uses(self) -> Array:
        """By topic word."""
        return self.count(self.word >= 0)

    def count(self, marked: Array) -> Array:
        """By topic word, its marked mentions."""
        return np.bincount(self.word[marked & (self.word >= 0)], minlength=len(self.space.words))

    def flagged(self, flag: Array | pd.Series) -> Array:
        """By mention, whether it is a topic word that has a flag."""
        return np.append(np.asarray(flag, bool), False)[self.word]

    def having(self, marked: Array) -> Array:
        """By clause, whether one of its mentions is marked."""
        return np.bincount(self.clause[marked], minlength=len(self.table)) > 0

    def around(self, chosen: Array, weighed: sparse.csr_array) -> sparse.csr_array:
        """For each chosen clause, the words of the clauses beside it in its passage."""
        passage, near = _runs(self.table, "into_passage"), np.arange(-AROUND, AROUND + 1)
        other = chosen[:, None] + near[near != 0]
        inside = (other >= 0) & (other < len(passage))
        own, at = np.nonzero(inside & (passage.take(other, mode="clip") == passage[chosen, None]))
        beside = (np.ones(len(own), np.float32), (own, other[own, at]))
        return sparse.csr_array(beside, (len(chosen), len(passage))) @ weighed


def _runs(mentions: pd.DataFrame, into: str) -> Array:
    start = (mentions["place"] - mentions[into]).to_numpy()
    return run_numbers(sort_key(mentions["row"].to_numpy(), start))
