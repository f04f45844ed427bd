"""The geometry of the report's charts."""

from typing import Any

import numpy as np
import pandas as pd

from opinion.arrays import unit
from opinion.meaning.lexicon import Lexicon

MAP_WIDTH, MAP_HEIGHT = 360, 440
PERIODS = 10
_LETTER, _LINE = 6.6, 13  # the room that a word takes on the map


def trends(reviews: pd.DataFrame) -> dict[int, dict[str, Any]]:
    """By product, its mean score over time, in periods that hold equal numbers of reviews."""
    found = {}
    for product, own in reviews.dropna(subset=["date", "score"]).groupby("product"):
        own = own.sort_values(["date", "key"])
        period = np.arange(len(own)) * min(len(own) // 4, PERIODS) // len(own)
        means = own.groupby(period)[["date", "score"]].mean()
        if means["date"].nunique() > 1:
            along = (means["date"] - means["date"].min()) / (
                means["date"].max() - means["date"].min()
            )
            points = zip(4 + 232 * along, 32 - 28 * means["score"].clip(-1, 1), strict=True)
            found[product] = {
                "points": " ".join(f"{x:.0f},{y:.0f}" for x, y in points),
                "ends": [
                    (f"{row.date:%b %Y}", row.score) for row in means.iloc[[0, -1]].itertuples()
                ],
            }
    return found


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
    axis = unit(space.vectors[sides[0]].mean(axis=0) - space.vectors[sides[1]].mean(axis=0))
    across = vectors @ axis
    down = np.linalg.svd(vectors - np.outer(across, axis), full_matrices=False)[0][:, 0]
    xs = np.interp(across, (across.min(), across.max()), (45, MAP_WIDTH - 45))
    ys = np.interp(down.argsort().argsort(), (0, len(down)), (16, MAP_HEIGHT - 26))

    placed: list[dict[str, Any]] = []
    for at, x, y in zip(chosen, xs, ys, strict=True):
        word = scorer.vocabulary.name(space.terms[at]).replace("_", " ")
        half = _LETTER * (len(word) + 1) / 2
        x = np.clip(x, half, MAP_WIDTH - half)
        if all(abs(y - p["y"]) >= _LINE or abs(x - p["x"]) >= half + p["half"] for p in placed):
            placed.append({"word": word, "x": x, "y": y, "half": half, "praise": tag[at] > 0})
    return placed
