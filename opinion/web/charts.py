"""The geometry of the charts. Most is in percent, so that text keeps its size on any screen."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from opinion.arrays import unit
from opinion.statistics.timeline import Trend
from opinion.words.lexicon import Lexicon

MAP_WIDTH, MAP_HEIGHT = 360, 440
_LETTER, _LINE = 6.6, 13  # the room that a word takes on the map
TOP, BOTTOM = 10, 140  # pixels, of a trend's plot
_STEPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 50, 100)
MOST_STEPS = 4


def across(score: float, reach: float = 1) -> float:
    """A score's place on the one scale that all products share."""
    return round(50 + 50 * min(max(score / reach, -1), 1), 1)


def theme_bars(themes: list[dict[str, Any]], by_effect: bool) -> list[float]:
    """From 0 to 1. An effect against a theme's side, as chance may give, has no length."""
    fields = ("nps_gain", "stars_gain", "impact") if by_effect else ()
    field = next((name for name in fields if any(one[name] for one in themes)), "share")
    sign = -1 if field != "share" and themes[0]["side"] == "praise" else 1
    sizes = [max(sign * (one[field] or 0), 0) for one in themes]
    return [size / (max(sizes) or 1) for size in sizes]


@dataclass(frozen=True)
class Axis:
    ticks: list[float]

    def y(self, value: float) -> int:
        return round(np.interp(value, (self.ticks[0], self.ticks[-1]), (BOTTOM, TOP)))


def axis(trend: Trend) -> Axis:
    """Round ticks that hold zero and every interval."""
    low = min(0, *(period.low for period in trend.periods))
    high = max(_STEPS[0], *(period.high for period in trend.periods))
    step = next((step for step in _STEPS if (high - low) / step <= MOST_STEPS), high - low)
    first, last = int(np.floor(low / step + 1e-9)), int(np.ceil(high / step - 1e-9))
    return Axis([step * n for n in range(first, last + 1)])


def word_map(lexicon: Lexicon, most: int = 45) -> list[dict[str, Any]]:
    """Each cluster's leading words: polarity runs across, and their main other difference down."""
    scorer, space = lexicon.scorer, lexicon.space
    tag = scorer.tags[space.terms, 0]
    weight = tag * scorer.weights[space.terms, 0] * (scorer.strengths[space.terms, 0] > 0)
    order = np.argsort(-weight * np.log1p(scorer.counts[space.terms]), kind="stable")
    sides = [order[(tag[order] == side) & (weight[order] > 0)][:most] for side in (1, -1)]
    if min(map(len, sides)) < 2:
        return []
    chosen = np.concatenate(sides)
    vectors = space.vectors[chosen] - space.vectors[chosen].mean(axis=0)
    polarity = unit(space.vectors[sides[0]].mean(axis=0) - space.vectors[sides[1]].mean(axis=0))
    along = vectors @ polarity
    down = np.linalg.svd(vectors - np.outer(along, polarity), full_matrices=False)[0][:, 0]
    xs = np.interp(along, (along.min(), along.max()), (45, MAP_WIDTH - 45))
    ys = np.interp(down.argsort().argsort(), (0, len(down)), (16, MAP_HEIGHT - 26))

    placed: list[dict[str, Any]] = []
    for at, x, y in zip(chosen, xs, ys, strict=True):
        word = scorer.vocabulary.name(space.terms[at]).replace("_", " ")
        half = _LETTER * (len(word) + 1) / 2
        x = np.clip(x, half, MAP_WIDTH - half)
        if all(abs(y - p["y"]) >= _LINE or abs(x - p["x"]) >= half + p["half"] for p in placed):
            placed.append({"word": word, "x": x, "y": y, "half": half, "praise": tag[at] > 0})
    return placed
