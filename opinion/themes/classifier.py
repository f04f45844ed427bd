"""What passages are about. Each theme and aspect is a direction in the space, and a threshold."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
import pandas as pd
from safetensors.numpy import load, save

from opinion.arrays import Array, run_starts
from opinion.meaning.lexicon import Lexicon
from opinion.storage.model_folder import Content
from opinion.themes.passages import Passages
from opinion.themes.space import Space

ASPECT = 0  # the side of an aspect, which is counted on both
LEANING_SHARE = 0.1  # a passage that takes its side more clearly needs to be a little less alike
USUAL_LEANING = 0.5

_EXACT = ("sides", "numbers", "thresholds", "features", "slack")  # others are stored as halves


@dataclass(frozen=True, eq=False)
class Classifier:
    """For one family of categories, in one language. Its arrays have a row for each class."""

    space: Space
    centres: Array
    thresholds: Array
    sides: Array  # of a theme, or `ASPECT`
    numbers: Array  # a theme's in the model, or an aspect's in its language

    @classmethod
    def empty(cls, space: Space) -> Self:
        none = np.zeros(0, np.int32)
        return cls(space, space.projection[:0], np.zeros(0, np.float32), none, none)

    def with_class(self, centre: Array, threshold: float, side: int, number: int) -> Self:
        return replace(
            self,
            centres=np.vstack([self.centres, centre.astype(np.float16)]),
            thresholds=np.append(self.thresholds, np.float32(threshold)),
            sides=np.append(self.sides, np.int32(side)),
            numbers=np.append(self.numbers, np.int32(number)),
        )

    def classify(self, passages: Passages, lexicon: Lexicon) -> pd.DataFrame:
        """A row for each passage and class that it has: `side`, `number`, `likeness` and `mention`.

        That is the mention which speaks most for the class, and so says where the point is made.
        """
        (_, words, vectors), found = self.space.read(passages, lexicon), []
        for side in (ASPECT, -1, 1):
            own, rows = np.flatnonzero(self.sides == side), passages.taking(side)
            scores = likeness(vectors[rows], self.centres[own], passages.leaning[rows] * side, side)
            row, column = np.nonzero(scores >= self.thresholds[own])
            hits = {"passage": rows[row], "class": own[column], "likeness": scores[row, column]}
            found.append(pd.DataFrame(hits))
        table = pd.concat(found, ignore_index=True)
        passage, own = table["passage"].to_numpy(), table["class"].to_numpy()
        return table[["likeness"]].assign(
            side=self.sides[own],
            number=self.numbers[own],
            mention=_strongest_mentions(passages, words @ self.centres.T, passage, own),
        )


def likeness(vectors: Array, centres: Array, leaning: Array, side: int) -> Array:
    """Passages by classes. `leaning` is toward the classes' side."""
    scores = vectors @ centres.T
    if side != ASPECT:
        scores += (LEANING_SHARE * (leaning - USUAL_LEANING)).astype(np.float32)[:, None]
    return scores


def classifiers_file(by_family: Sequence[Classifier]) -> Content:
    arrays = {}
    for family, one in enumerate(by_family):
        for name, array in (vars(one.space) | vars(one)).items():
            if name != "space":
                stored = array if name in _EXACT else array.astype(np.float16)
                arrays[f"{family}.{name}"] = np.ascontiguousarray(stored)
    return save(arrays)


def read_classifiers(content: Content) -> list[Classifier]:
    """By family."""
    arrays = load(bytes(content))

    def own(family: int, kind: type) -> dict[str, Array]:
        names = (one.name for one in fields(kind) if one.name != "space")
        stored = {name: arrays[f"{family}.{name}"] for name in names}
        return {n: one if n in _EXACT else one.astype(np.float32) for n, one in stored.items()}

    families = range(sum(name.endswith(".centres") for name in arrays))
    return [Classifier(Space(**own(at, Space)), **own(at, Classifier)) for at in families]


def _strongest_mentions(passages: Passages, weights: Array, passage: Array, own: Array) -> Array:
    """For each passage and class, the mention whose word has the largest of the class's weights."""
    starts, sizes = passages.mention_bounds[passage], np.diff(passages.mention_bounds)[passage]
    hit, firsts = np.repeat(np.arange(len(passage)), sizes), sizes.cumsum() - sizes
    mention = np.arange(len(hit)) + (starts - firsts)[hit]
    weight = weights[passages.tokens.word[passages.mention_tokens[mention]], own[hit]]
    largest = (
        np.flatnonzero(weight == np.maximum.reduceat(weight, firsts)[hit]) if len(hit) else hit
    )
    return mention[largest[run_starts(hit[largest])]]
