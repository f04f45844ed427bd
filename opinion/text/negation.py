"""Negation: which words a negator or an unmet wish reaches, and when it is no negation at all."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from opinion.arrays import Array
from opinion.text.kinds import DEGREE, UNDENIABLE, VERDICT, Kind
from opinion.tuning import Tuning

WINDOW = 8  # tokens after a negator, past which nothing is reached
MODAL_REACH = 2  # tokens from "cannot" to its own verb, as in "cannot be improved"

_MARKERS = Kind.NEGATORS | Kind.TRAILING_NEGATORS | Kind.SOFT_NEGATORS | Kind.UNMET


class Negation(NamedTuple):
    negated: Array  # by token
    excusing: Array  # by token: a negator that is spent on a complaint, as in "no problems"
    emphatic: Array  # the positions of negators that deny nothing
    needless: Array  # those of remedies that are not needed, as in "nothing to improve"


@dataclass(frozen=True)
class Ahead:
    """Marker × step: the tokens that follow. Past the end of the clause they are of no kind."""

    at: Array
    inside: Array
    kinds: Array

    @classmethod
    def of(cls, markers: Array, kinds: Array, clause: Array, step: int = 1) -> "Ahead":
        """With a `step` of -1, those that precede."""
        wanted = markers[:, None] + step * np.arange(1, WINDOW + 1)
        at = np.clip(wanted, 0, len(clause) - 1)
        inside = (wanted == at) & (clause[at] == clause[markers, None])
        return cls(at, inside, kinds[at] * inside)

    def within(self, reach: int, free: Kind) -> Array:
        """The tokens up to the `reach`th that is not of a `free` kind."""
        counted = ~free.of(self.kinds)
        return self.inside & (counted.cumsum(axis=1) - counted < reach)


def find_negation(kinds: Array, literal: Array, clause: Array, tuning: Tuning) -> Negation:
    """`kinds` is by token as it is meant, and `literal` as it is written."""
    markers = np.flatnonzero(_MARKERS.of(kinds))
    negators = markers[Kind.NEGATORS.of(kinds[markers])]
    emphatic = _emphatic(negators, kinds, literal, clause, tuning)
    negated, excusing = np.zeros((2, len(kinds)), bool)
    _deny(negators[~emphatic], kinds, clause, tuning, negated, excusing)
    trailing = markers[Kind.TRAILING_NEGATORS.of(kinds[markers])]
    _deny_before(trailing, kinds, clause, tuning, negated, excusing)

    soft = markers[Kind.SOFT_NEGATORS.of(kinds[markers])]
    _deny_softly(soft, kinds, clause, negated, excusing)
    # After a negator a wish is met: "nothing could have been better".
    wishes = markers[Kind.UNMET.of(kinds[markers])]
    latest = _latest(negators, wishes)
    wishes = wishes[(latest < 0) | (clause[latest] != clause[wishes])]
    _leave_unmet(wishes, kinds, clause, negated)
    _carry_over(kinds, clause, negated)
    deniers, needless = _needless(negators[~emphatic], kinds, literal, clause)
    for denier, remedy in zip(deniers.tolist(), needless.tolist(), strict=True):  # they are rare
        negated[denier : remedy + 1] = False
    return Negation(negated, excusing, np.append(negators[emphatic], deniers), needless)


def _latest(negators: Array, positions: Array) -> Array:
    """The last negator before each position, or -1."""
    return np.append(negators, -1)[negators.searchsorted(positions) - 1]


def _needless(negators: Array, kinds: Array, literal: Array, clause: Array) -> tuple[Array, Array]:
    """The negators that deny any need for a remedy, and those remedies.

    "Nothing could be improved" and "no changes needed" do. "Nothing has improved" denies the remedy
    itself, and "nothing could improve this film" says what is beyond help.
    """
    remedies = np.flatnonzero(Kind.REMEDIES.of(literal))
    denier = _latest(negators, remedies)
    near = (denier >= 0) & (clause[denier] == clause[remedies]) & (remedies - denier <= WINDOW + 1)
    remedies, denier = remedies[near], denier[near]
    behind, ahead = (Ahead.of(remedies, literal, clause, step) for step in (-1, 1))
    between = behind.inside & (behind.at > denier[:, None])
    between[:, 0] &= ~Kind.DOING.of(behind.kinds[:, 0])
    free = Kind.SEARCHING | Kind.NEEDING | Kind.MODALS
    unbroken = (free.of(behind.kinds) | ~between).all(axis=1)
    without_object = ((free | Kind.REMEDIES).of(ahead.kinds) | ~ahead.inside).all(axis=1)

    needed = (Kind.NEEDING.of(behind.kinds) & between).any(axis=1)
    needed |= (Kind.NEEDING.of(ahead.kinds) & ~Kind.STOP_WORD.of(ahead.kinds)).any(axis=1)
    # What can't be improved is perfect, but what can't be changed is stuck.
    modal = (Kind.MODALS.of(behind.kinds) & between).any(axis=1)
    modal |= Kind.MODALS.of(literal[np.maximum(denier - 1, 0)]) & (remedies - denier <= MODAL_REACH)
    found = unbroken & without_object & (needed | (modal & VERDICT.of(literal[remedies])))
    return denier[found], remedies[found]


def _deny(
    negators: Array, kinds: Array, clause: Array, tuning: Tuning, negated: Array, excusing: Array
) -> None:
    """A negator is spent on a complaint: in "no problems at all", only "problems" is negated."""
    ahead = Ahead.of(negators, kinds, clause)
    near = ahead.within(tuning.negation_reach, Kind.PASSED)
    far = ahead.within(tuning.negation_reach, Kind.PASSED | Kind.TRANSPARENT | DEGREE)
    # Only a verdict is reached from afar, and only if there is no nearer one.
    verdict = VERDICT.of(ahead.kinds)
    inside = near | (far & verdict & (verdict.cumsum(axis=1) == 1))
    complaints = Kind.COMPLAINT.of(ahead.kinds) & inside
    excusing[negators] = complaints.any(axis=1)
    up_to_complaint = complaints[:, ::-1].cumsum(axis=1)[:, ::-1] > 0
    reached = ahead.at[inside & (up_to_complaint | ~excusing[negators, None])]
    negated[reached] = ~(Kind.NEGATORS | UNDENIABLE).of(kinds[reached])


def _deny_before(
    negators: Array, kinds: Array, clause: Array, tuning: Tuning, negated: Array, excusing: Array
) -> None:
    """The nearest verdict before it, or else the nearest content word: "funktioniert nicht".

    One that can also precede its word looks back only if no verdict follows.
    """
    judging = VERDICT | Kind.ESSENTIALS
    forward = judging.of(Ahead.of(negators, kinds, clause).kinds).any(axis=1)
    negators = negators[~(forward & Kind.NEGATORS.of(kinds[negators]))]
    behind = Ahead.of(negators, kinds, clause, -1)
    passed = Kind.STOP_WORD | Kind.PASSED | Kind.TRANSPARENT | UNDENIABLE | DEGREE
    content = behind.within(tuning.negation_reach, passed) & ~passed.of(behind.kinds)
    content &= ~np.logical_or.accumulate(Kind.TRAILING_NEGATORS.of(behind.kinds), axis=1)
    # In "it is dirty and towels there are none", the dirt stays.
    nearest_complaint = Kind.COMPLAINT.of(behind.kinds) & (content.cumsum(axis=1) == 1)
    preferred = (Kind.PRAISE | Kind.ESSENTIALS).of(behind.kinds) | nearest_complaint
    fit = content * np.where(preferred, 2, 1)
    found = fit.any(axis=1)
    denied = behind.at[found, fit[found].argmax(axis=1)]
    negated[denied] = True
    excusing[negators[found]] |= Kind.COMPLAINT.of(kinds[denied])


def _deny_softly(soft: Array, kinds: Array, clause: Array, negated: Array, excusing: Array) -> None:
    """Turn a verdict that comes next. Two denials cancel: "never had anything but trouble"."""
    ahead = Ahead.of(soft, kinds, clause)
    turned = ahead.within(1, Kind.PASSED | DEGREE) & (VERDICT | Kind.ESSENTIALS).of(ahead.kinds)
    negated[ahead.at[turned]] = ~np.broadcast_to(negated[soft, None], turned.shape)[turned]
    excusing[soft] = (turned & Kind.COMPLAINT.of(ahead.kinds)).any(axis=1)


def _leave_unmet(wishes: Array, kinds: Array, clause: Array, negated: Array) -> None:
    """What is wished for is not so: the virtue is lacking, and the fault is there."""
    ahead = Ahead.of(wishes, kinds, clause)
    complaint = Kind.COMPLAINT.of(ahead.kinds)
    virtue = (Kind.PRAISE | Kind.COMPARATIVES).of(ahead.kinds) & ~complaint
    virtues = ahead.at[virtue & ~Kind.SYMBOL.of(ahead.kinds)]
    negated[virtues] = ~negated[virtues]
    # "It could have been worse" is the one wish in which a fault is not so.
    negated[ahead.at[complaint]] = Kind.COMPARATIVES.of(ahead.kinds[complaint])


def _carry_over(kinds: Array, clause: Array, negated: Array) -> None:
    """In "not clean and tidy", the second praise is denied with the first."""
    denied = np.flatnonzero(negated[:-2])
    link, other = denied + 1, denied + 2
    joined = Kind.COORDINATORS.of(kinds[link]) & (clause[other] - clause[denied] <= 1)
    praising = Kind.PRAISE.of(kinds[denied]) & Kind.PRAISE.of(kinds[other])
    negated[other[joined & praising & ~Kind.SYMBOL.of(kinds[other])]] = True


def _emphatic(
    negators: Array, kinds: Array, literal: Array, clause: Array, tuning: Tuning
) -> Array:
    """ "Could not be happier", "never had a better one" and "never been so happy" deny nothing."""
    ahead = Ahead.of(negators, kinds, clause)
    near = np.arange(WINDOW) < tuning.comparative_reach
    following = np.pad(ahead.kinds[:, 1:], ((0, 0), (0, 1)))
    goes_on = np.pad(ahead.inside[:, 1:], ((0, 0), (0, 1)))
    before_thing = goes_on & ~(Kind.STOP_WORD | Kind.PASSED | VERDICT | DEGREE).of(following)
    after_article = np.pad(Kind.BEFORE_NOUNS.of(ahead.kinds[:, :-1]), ((0, 0), (1, 0)))
    # "Could not get enough sleep" counts a thing, and "cannot recommend this cleaner" names one.
    other_sense = np.where(Kind.QUANTIFIERS.of(ahead.kinds), before_thing, after_article)
    compares = (Kind.COMPARATIVES.of(ahead.kinds) & ~other_sense & near).any(axis=1)

    before = np.maximum(negators - 1, 0)
    modal = Kind.MODALS.of(literal[before]) & (clause[before] == clause[negators])
    modal |= Kind.MODALS.of(literal[ahead.at[:, 0]])
    after_such = (Kind.SUCH.of(ahead.kinds) & near).cumsum(axis=1) > 0
    extreme = (after_such & VERDICT.of(ahead.kinds)).any(axis=1)
    return (modal & compares) | (Kind.EMPHATIC.of(kinds[negators]) & (compares | extreme))
