"""The ad blend: its half-lives and weights, fitted on the last days of the log."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from opinion.arrays import Array
from recsys.conditional_logit import Choice, fit_weights
from recsys.events.signals import HALF_LIVES, Candidates

# Name: the weight that serves without evidence, and the least that fitting may give.
SIGNALS = {
    "viewed": (1.0, 0.0),
    "own views": (2.0, 0.2),
    "trending": (1.0, 0.1),
    "together": (0.5, 0.1),
    "messaged": (0.0, -9.0),
    "age": (0.0, -9.0),
}
DEFAULT, LOWEST = np.array(list(SIGNALS.values())).T


@dataclass(frozen=True)
class Blend:
    own_life: int = 2  # positions in HALF_LIVES
    trending_life: int = 2
    weights: tuple[float, ...] = tuple(DEFAULT)

    def signals(self, found: Candidates) -> Array:
        columns = (
            found.views > 0,
            np.log1p(found.own[:, self.own_life]),
            np.log(found.trending[:, self.trending_life] + 0.02),
            np.log1p(found.together / 0.02),
            np.log1p(found.messaged),
            np.log(found.age + 0.1),
        )
        return np.stack(columns, axis=1)

    def scores(self, found: Candidates) -> Array:
        return self.signals(found) @ np.array(self.weights)


def tune(past: Iterable[tuple[Candidates, set[int]]]) -> Blend:
    """The blend under which past messages were likeliest, one half-life at a time."""
    decided = [
        (c, chosen) for c, answers in past if (chosen := np.isin(c.ads, list(answers))).any()
    ]

    def likeliest(blends: Sequence[Blend]) -> Blend:
        fits = [
            fit_weights(
                [Choice(b.signals(c), chosen, np.ones(len(chosen))) for c, chosen in decided],
                DEFAULT,
                LOWEST,
            )
            for b in blends
        ]
        # Leaving the middle half-life takes some evidence.
        losses = [
            loss + (abs(b.own_life - 2) + abs(b.trending_life - 2)) / 2
            for b, (_, loss) in zip(blends, fits, strict=True)
        ]
        at = int(np.argmin(losses))
        return Blend(blends[at].own_life, blends[at].trending_life, tuple(fits[at][0]))

    lives = range(len(HALF_LIVES))
    trending = likeliest([Blend(trending_life=life) for life in lives]).trending_life
    return likeliest([Blend(life, trending) for life in lives])
