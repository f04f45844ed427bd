"""The blend: its signals, and their weights fitted on the last windows of the log."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import islice
from typing import Self

import numpy as np
import pandas as pd

from opinion.arrays import Array
from recsys.base import best
from recsys.conditional_logit import Choice, fit_weights
from recsys.events.content import Content
from recsys.events.history import TEXTS, History
from recsys.events.signals import Candidates, LeaveOut, Own, Query, Signals
from recsys.events.snapshot import Snapshot

WINDOWS = 6  # the last ones of the log; each takes a snapshot of its own
QUERIES = 1_500  # from those windows, for the usual blend; fitting time grows with them
FEWEST_CHOICES = 1_000  # below which each user's own last events make up the number
STRANGER_QUERIES = 300  # queries, for the blend that serves users without a history
GIVEN_QUERIES = 300  # queries, for the blend that ranks given items
CONTENDERS = 150  # of a query's candidates, so that the fit attends to the top of the list
# Name: the weights that serve without evidence, by column, and the least that fitting may give.
SIGNALS = {
    "viewed": ([1.0], -np.inf),
    "recent views": ([0.0, 1.5, 0.5, 0.0], 0.0),
    "liked": ([1.0], -np.inf),
    "recent likes": ([0.0, 0.5, 1.0, 0.5], 0.0),
    "loyalty": ([0.0], 0.0),
    "trending": ([0.1, 0.2, 0.4, 0.1], 0.01),
    "together": ([0.5], 0.0),
    "related": ([1.0, 0.2], 0.0),
    "related by its fans": ([0.0], -np.inf),
    "fans": ([0.0], 0.0),
    "age": ([0.0], -np.inf),
    # A saved blend has its weights in this order, so a further signal goes last.
    "newcomers": ([0.0, 0.0], -np.inf),
    "lift": ([0.5], 0.0),
    # Large quantities of groceries foretell little, so how much they count is left to the fit.
    "confidence": ([1.0, 1.0], 0.2),
}
DEFAULT = np.concatenate([weights for weights, _ in SIGNALS.values()])
LOWEST = np.concatenate([[lowest] * len(weights) for weights, lowest in SIGNALS.values()])
# The amounts below which the logarithms level off.
FLOOR = 0.02  # of decayed numbers of users, and of `related`
WALK_FLOOR = 0.007  # of `together`
AGE_FLOOR = 0.1  # horizons


class Blend(IntEnum):
    """Each has weights of its own."""

    USER = 0
    STRANGER = 1
    GIVEN = 2  # Weights that suit the top of a list rank obscure items worse than popularity does.


def matrix(found: Candidates) -> Array:
    """Candidate × signal."""
    related = np.log1p(found.related / FLOOR)
    untried = found.likes == 0  # what foretells a first choice misleads about a repeat
    columns = {
        "viewed": found.views > 0,
        "recent views": np.log1p(found.recent_views),
        "liked": found.likes > 0,
        "recent likes": np.log1p(found.recent_likes),
        "loyalty": found.loyalty * (found.likes > 0),
        "trending": np.log(found.trending + FLOOR),
        "together": np.log1p(found.together / WALK_FLOOR),
        "related": np.column_stack([found.related, related]),
        "related by its fans": np.log1p(found.fans) * related / np.log1p(1 / FLOOR),
        "fans": np.log1p(found.fans),
        "age": np.log(found.age + AGE_FLOOR),
        "newcomers": np.log(found.newcomers + FLOOR) * untried[:, None],
        "lift": found.lift * untried,
        "confidence": np.column_stack([found.confidence, found.own_confidence]),
    }
    return np.column_stack([columns[name] for name in SIGNALS])


@dataclass(frozen=True, eq=False)
class Past:
    """A log up to some moment, and the likes that followed. What is derived from it is kept."""

    relating: bool  # whether item-to-item weights are learned
    content: Content
    history: History
    liked: pd.DataFrame | None = None

    @classmethod
    def whole(cls, history: History, relating: bool) -> Self:
        """Unless it is `relating`, no item resembles another."""
        content = Content.none(len(history.items))
        if relating:
            events = np.bincount(history.events["item"], minlength=len(history.items))
            content = Content.of(history.items[TEXTS], events)
        return cls(relating, content, history)

    @cached_property
    def signals(self) -> Signals:
        snapshot = Snapshot.of(self.history, self.relating, self.content)
        return Signals(snapshot, self.history.items)

    @cached_property
    def before_last_events(self) -> Self:
        return self._earlier(*self.history.before_last_events())

    @cached_property
    def _before_window(self) -> Self | None:
        cut = self.history.before_window()
        return cut and self._earlier(*cut)

    def _earlier(self, history: History, liked: pd.DataFrame) -> Self:
        """The list of items doesn't say since when each was on offer, so none was new then."""
        content = self.content._replace(new=self.content.new[:0])
        return replace(self, content=content, history=history, liked=liked)

    def windows(self, most: int) -> Iterator[Self]:
        """Going back a horizon at a time."""
        if most and (earlier := self._before_window):
            yield earlier
            yield from earlier.windows(most - 1)


def queries(
    windows: Iterable[Past], had: LeaveOut, by_category: bool, enough: int
) -> Iterator[tuple[Past, Query, Array]]:
    """What users asked in effect, with the items that they went on to like."""
    for past in windows:
        assert past.liked is not None
        category = past.signals.category[past.liked["item"]] if by_category else 0
        liked = past.liked.assign(category=category).query("category != -1")
        answers = liked.groupby(["user", "category"])["item"].unique()
        answers = answers.sample(min(enough, len(answers)), random_state=0)
        for (user, category), items in answers.items():
            if len(items := np.setdiff1d(items, Own.of(past.signals.snapshot, user).barred(had))):
                yield past, Query(user, (category,) if by_category else (), had), items
        if (enough := enough - len(answers)) <= 0:
            return


def tune(now: Past, had: LeaveOut, by_category: bool) -> Array:
    """The weights under which past likes were likeliest, for each `Blend`."""
    asked = list(queries(now.windows(WINDOWS), had, by_category, QUERIES))
    known = _choices(asked, personal=True)
    more = []
    # People who rate films come once, so few of them have both a history and a later window.
    if not by_category and len(known) < FEWEST_CHOICES:
        missing = FEWEST_CHOICES - len(known)
        more = list(queries([now.before_last_events], had, by_category, missing))
        known += _choices(more, personal=True)
    nobody = len(now.history.users)
    strangers = ((past, replace(query, user=nobody), liked) for past, query, liked in asked)
    unknown = _choices(islice(strangers, STRANGER_QUERIES), personal=False)
    given = _choices_among_all((more + asked)[:GIVEN_QUERIES])
    return np.stack([fit_weights(past, DEFAULT, LOWEST) for past in (known, unknown, given)])


def blend(found: Candidates, weights: Array, given: bool = False) -> Array:
    usual = Blend.USER if found.personal.any() else Blend.STRANGER
    return matrix(found) @ weights[Blend.GIVEN if given else usual]


def _choices(asked: Iterable[tuple[Past, Query, Array]], personal: bool) -> list[Choice]:
    choices = []
    for past, query, liked in asked:
        found = past.signals.candidates(query)
        rows = matrix(found)
        top = best(rows @ DEFAULT, CONTENDERS)
        if (chosen := np.isin(found.items[top], liked)).any() and found.personal.any() == personal:
            choices.append(Choice(rows[top], chosen, np.ones(len(top))))
    return choices


def _choices_among_all(asked: Iterable[tuple[Past, Query, Array]]) -> list[Choice]:
    choices = []
    for past, query, liked in asked:
        found, stands_for = past.signals.sampled(query, also=liked)
        if (chosen := np.isin(found.items, liked)[found.known]).any():
            choices.append(Choice(matrix(found)[found.known], chosen, stands_for[found.known]))
    return choices
