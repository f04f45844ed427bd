"""The geometry of the charts. Most is in percent, so that text keeps its size on any screen."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from opinion.arrays import unit
from opinion.statistics.timeline import Trend
from opinion.words.lexicon import Lexicon

# The map of words, in pixels.
MAP_WIDTH = 360  # that of a phone
MAP_HEIGHT = 440
_SIDE_MARGIN = 45
_TOP_MARGIN = 16
_BOTTOM_MARGIN = 26  # with room for the axis's labels
_LETTER_WIDTH = 6.6
_LINE_HEIGHT = 13

# A trend's plot.
TOP = 10  # pixels
BOTTOM = 140
_STEPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 50, 100)
MOST_STEPS = 4  # between ticks; more would crowd their labels
_ROUNDING = 1e-9  # so that an end that lies on a tick adds no further one


def across(score: float, reach: float = 1) -> float:
    """A score's place, in percent, on the scale of ±`reach` that all products share."""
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
    first, last = int(np.floor(low / step + _ROUNDING)), int(np.ceil(high / step - _ROUNDING))
    return Axis([step * n for n in range(first, last + 1)])


def word_map(lexicon: Lexicon, most: int = 45) -> list[dict[str, Any]]:
    """Each cluster's leading words: x is polarity, and y the next principal component."""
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
    ranks = down.argsort().argsort()  # which spread the words evenly
    xs = np.interp(along, (along.min(), along.max()), (_SIDE_MARGIN, MAP_WIDTH - _SIDE_MARGIN))
    ys = np.interp(ranks, (0, len(down)), (_TOP_MARGIN, MAP_HEIGHT - _BOTTOM_MARGIN))

    placed: list[dict[str, Any]] = []
    for at, x, y in zip(chosen, xs, ys, strict=True):
        word = scorer.vocabulary.name(space.terms[at]).replace("_", " ")
        half = _LETTER_WIDTH * (len(word) + 1) / 2  # with its sign
        x = np.clip(x, half, MAP_WIDTH - half)
        on_its_line = [other for other in placed if abs(y - other["y"]) < _LINE_HEIGHT]
        if all(abs(x - other["x"]) >= half + other["half"] for other in on_its_line):
            placed.append({"word": word, "x": x, "y": y, "half": half, "praise": tag[at] > 0})
    return placed
