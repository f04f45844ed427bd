"""Negation: which words a negator reaches, and when it is no negation at all."""

from dataclasses import dataclass

import numpy as np

from opinion.arrays import Array
from opinion.tuning import Tuning


@dataclass(frozen=True)
class WordKinds:
    """For each word of a vocabulary, whether it is of that kind."""

    negator: Array
    modal: Array
    comparative: Array
    complaint: Array
    emoji: Array


def find_negation(
    word: Array, clause: Array, kinds: WordKinds, tuning: Tuning
) -> tuple[Array, Array]:
    """For each token, whether it is negated, and whether it is a negator that excuses.

    A negator that reaches a complaint is spent on it: in "no problems at all", only "problems"
    is negated.
    """
    negators = np.flatnonzero(kinds.negator.take(word))
    negators = negators[~_emphatic(negators, word, clause, kinds, tuning.comparative_reach)]
    ahead, inside = _ahead(negators, clause, tuning.negation_reach)

    complaints = kinds.complaint[word[ahead]] & inside
    excusing = np.zeros(len(word), bool)
    excusing[negators] = complaints.any(axis=1)
    up_to_complaint = complaints[:, ::-1].cumsum(axis=1)[:, ::-1] > 0
    reached = ahead[np.where(excusing[negators, None], up_to_complaint, inside)]

    negated = np.zeros(len(word), bool)
    negated[reached] = ~(kinds.negator | kinds.emoji)[word[reached]]
    return negated, excusing


def _emphatic(negators: Array, word: Array, clause: Array, kinds: WordKinds, reach: int) -> Array:
    """A negated modal before a comparative is emphasis: "could not be happier"."""
    ahead, inside = _ahead(negators, clause, reach)
    before = np.maximum(negators - 1, 0)
    after_modal = kinds.modal[word[before]] & (clause[before] == clause[negators])
    before_modal = kinds.modal[word[ahead[:, 0]]]
    return (after_modal | before_modal) & (kinds.comparative[word[ahead]] & inside).any(axis=1)


def _ahead(negators: Array, clause: Array, steps: int) -> tuple[Array, Array]:
    """Negator × step: the positions that follow, and whether each is still in the same clause."""
    wanted = negators[:, None] + np.arange(1, steps + 1)
    ahead = np.minimum(wanted, len(clause) - 1)
    return ahead, (wanted == ahead) & (clause[ahead] == clause[negators, None])
