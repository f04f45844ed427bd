"""A nearest-centroid classifier of passages. Each theme and aspect is a centre and a threshold.

A passage's margin for a class is its similarity to the centre, less the threshold. A discovered
theme takes every passage of its side whose margin is 0 or more. The entries of a codebook also
compete: a passage loses margin for one entry as far as it is nearer to another.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np
import pandas as pd
from safetensors.numpy import load, save

from corpora.intents import INTENTS
from opinion.arrays import Array, run_starts, unit
from opinion.storage.model_folder import Content
from opinion.themes.correction import Correction, Weights
from opinion.themes.passages import COMPLAINT, HashedPassages, Passages
from opinion.themes.space import Embedded, PassageSpace

ASPECT = 0  # the side of an aspect, which is counted on both
LEANING_WEIGHT = 0.1  # a passage that takes its side more clearly needs a little less similarity
USUAL_LEANING = 0.5  # at which that neither adds nor takes off
OFF_SIDE_PENALTY = (
    0.15  # off the margin of a passage of another side; finite, so labels can undo it
)
NEVER = -9.0  # the margin of a passage without content, far below any that a cosine gives

# For the codebook's entries, from a logistic fit to answer keys. A user's complaint is often told
# without a word of blame, so the side only weighs in, and bars nothing.
VERDICT_WEIGHT = 0.17  # of the passage's verdict, beside its cosine
SCORE_WEIGHT = 0.09  # of the whole review's score
USUAL_TONE = 0.5  # the verdict and the score at which those two cost nothing
PASSAGE_GAP_WEIGHT = 0.5  # of how much nearer the passage is to another entry, which is taken off
REVIEW_GAP_WEIGHT = 0.35  # the same, for the whole review
FEW_ENTRIES_PENALTY = 0.15  # divided by the entries plus 2; among few, being nearest says less
ASPECT_PENALTY = 0.04  # off an aspect's margin, since a passage of any side can have it
COSINE_CAP = 0.55  # so that being right on the topic cannot outweigh the wrong side or a rival

_BY_CLASS = ("centres", "thresholds", "sides", "numbers", "kinds")
_OF_SPACE = ("projection", "features", "feature_vectors", "mean", "slack")
_OF_CORRECTION = ("classes", "entries", "features", "idf")
_OF_EXAMPLES = "examples."  # before the stored names of their correction
_AS_FLOAT16 = ("centres", "projection", "feature_vectors", "mean")  # the large ones


class ClassKind(IntEnum):
    """Entries of one kind and side compete for a passage. Discovered classes don't."""

    DISCOVERED = 0
    ENTRY = 1  # made from the user's words
    PARENT = 2  # such an aspect, with others under it


@dataclass(frozen=True, eq=False)
class Classifier:
    """For one family of categories, in one language. Its arrays have a row for each class."""

    space: PassageSpace
    centres: Array
    thresholds: Array
    sides: Array  # of a theme, or `ASPECT`
    numbers: Array  # in the model's list of themes or, for a discovered aspect, its language's
    kinds: Array
    correction: Correction | None = None
    intents: "Classifier | None" = None  # in the same space, with the numbers of their own list
    examples: Correction | None = None  # of the intents' classifier, from the bundled passages

    @classmethod
    def empty(cls, space: PassageSpace) -> Self:
        none = np.zeros(0, np.int32)
        return cls(space, space.projection[:0], np.zeros(0, np.float32), none, none, none)

    @property
    def described(self) -> Array:
        return self.kinds != ClassKind.DISCOVERED

    @property
    def listed(self) -> Array:
        """By class, whether its number is in the list of themes."""
        return self.described | (self.sides != ASPECT)

    def with_class(
        self,
        centre: Array,
        threshold: float,
        side: int,
        number: int,
        kind: ClassKind = ClassKind.DISCOVERED,
    ) -> Self:
        return replace(
            self,
            centres=np.vstack([self.centres, centre.astype(np.float16)]),
            thresholds=np.append(self.thresholds, np.float32(threshold)),
            sides=np.append(self.sides, np.int32(side)),
            numbers=np.append(self.numbers, np.int32(number)),
            kinds=np.append(self.kinds, np.int32(kind)),
        )

    def only(self, kept: Array) -> Self:
        """With these classes, and without what labels have taught."""
        arrays = {name: getattr(self, name)[kept] for name in _BY_CLASS}
        return replace(self, correction=None, **arrays)

    def prepared(self, passages: Passages, vectors: Array) -> tuple[Passages, Array]:
        """As `margins` needs them: hashed for the intents, and with their requests for themes."""
        if self.examples is not None:
            return hashed(passages, vectors)
        if self.intents is not None:
            margins = self.intents.margins(*hashed(passages, vectors))
            passages = passages.with_requests(self.intents.requests(margins))
        return passages, vectors

    def requests(self, margins: Array) -> Array:
        """By passage, whether it asks for something. Only the intents' classifier can tell."""
        return np.any(margins[self.numbers == INTENTS.index("request")] >= 0, axis=0)

    def margins(self, passages: Passages, vectors: Array) -> Array:
        """Classes by passages: how far past its threshold each is. From zero on, it is a member."""
        margins = self.centres @ vectors.T
        if not len(passages):
            return margins
        reviews = unit(passages.by_review(vectors)) if self.described.any() else vectors[:0]
        for side, kind in {*zip(self.sides.tolist(), self.kinds.tolist(), strict=True)}:
            own = (self.sides == side) & (self.kinds == kind)
            cosines, thresholds = margins[own], self.thresholds[own, None]
            if kind == ClassKind.DISCOVERED:
                margins[own] = _on_side(cosines - thresholds, passages, side)
            else:
                of_reviews = self.centres[own] @ reviews.T
                margins[own] = _competing(cosines, of_reviews, passages, side) - thresholds
        if self.examples is not None and isinstance(passages, HashedPassages):
            margins += self.examples.shifts(margins, passages.as_reviews, vectors)
        if self.correction is not None:
            margins[self.correction.classes] += self.correction.shifts(margins, passages, vectors)
        margins[:, passages.empty] = NEVER
        return margins

    def classify(self, passages: Passages, embedded: Embedded) -> pd.DataFrame:
        """A row for each passage and class that it has, with its `similarity` and a `mention`.

        That is the mention which speaks most for the class, and so says where the point is made.
        """
        _, words, vectors = embedded
        margins = self.margins(passages, vectors)
        own, passage = np.nonzero(margins >= 0)
        hits = {
            "similarity": np.minimum(margins[own, passage] + self.thresholds[own], 1),
            "side": self.sides[own],
            "number": self.numbers[own],
            "described": self.described[own],
            "mention": _strongest_mentions(passages, words @ self.centres.T, passage, own),
        }
        return pd.DataFrame(hits)


def hashed(passages: Passages, vectors: Array) -> tuple[HashedPassages, Array]:
    """One without a content word has no direction, or all such passages would look alike."""
    return HashedPassages.of(passages), vectors * ~passages.empty[:, None]


def leaning_bonus(passages: Passages, side: int) -> Array:
    """By passage, what is added to its cosine with a discovered class of this side."""
    if side == ASPECT:
        return np.zeros(len(passages), np.float32)
    bonus = LEANING_WEIGHT * (passages.leaning * side - USUAL_LEANING)
    if side == COMPLAINT:  # a request loses nothing by being polite
        bonus = np.where(passages.is_request, np.maximum(bonus, 0), bonus)
    return bonus.astype(np.float32)


def _on_side(margins: Array, passages: Passages, side: int) -> Array:
    """The margins of discovered classes, which stay below 0 for the passages of another side."""
    if side == ASPECT:
        return margins
    taking = np.zeros(len(passages), bool)
    taking[passages.on_side(side)] = True
    margins += leaning_bonus(passages, side)
    return np.where(taking, margins, np.minimum(margins, 0) - OFF_SIDE_PENALTY)


def _competing(cosines: Array, of_reviews: Array, passages: Passages, side: int) -> Array:
    """The similarities to entries of one side and kind, from the passages' and reviews' cosines."""
    nearest = cosines.max(axis=0)
    scores = np.minimum(nearest, COSINE_CAP) - (1 + PASSAGE_GAP_WEIGHT) * (nearest - cosines)
    scores -= REVIEW_GAP_WEIGHT * (of_reviews.max(axis=0) - of_reviews)[:, passages.review_run]
    scores -= FEW_ENTRIES_PENALTY / (len(cosines) + 2)
    if side == ASPECT:
        scores -= ASPECT_PENALTY
    else:
        tone = VERDICT_WEIGHT * (passages.verdict * side - USUAL_TONE)
        tone += SCORE_WEIGHT * (passages.review_score * side - USUAL_TONE)
        scores += tone.astype(np.float32)
    return scores


def classifiers_file(by_family: Sequence[Classifier]) -> Content:
    arrays: dict[str, Array] = {}

    def add(prefix: str, own: dict[str, Array]) -> None:
        for name, array in own.items():
            stored = array.astype(np.float16) if name in _AS_FLOAT16 else array
            arrays[f"{prefix}.{name}"] = np.ascontiguousarray(stored)

    def add_classes(prefix: str, one: Classifier) -> None:
        add(prefix, {name: getattr(one, name) for name in _BY_CLASS})
        for place, fitted in (("", one.correction), (_OF_EXAMPLES, one.examples)):
            if fitted is not None:
                add(f"{prefix}.{place}taught", {n: getattr(fitted, n) for n in _OF_CORRECTION})
                add(f"{prefix}.{place}weights", fitted.weights._asdict())
        if one.intents is not None:
            add_classes(f"{prefix}.intents", one.intents)

    for family, one in enumerate(by_family):
        add(str(family), vars(one.space))
        add_classes(str(family), one)
    return save(arrays)


def read_classifiers(content: Content) -> list[Classifier]:
    """By family."""
    arrays = load(bytes(content))

    def own(prefix: str, names: Sequence[str]) -> dict[str, Array]:
        stored = {name: arrays[f"{prefix}.{name}"] for name in names}
        return {n: one.astype(np.float32) if n in _AS_FLOAT16 else one for n, one in stored.items()}

    def correction(prefix: str) -> Correction | None:
        if f"{prefix}taught.classes" not in arrays:
            return None
        weights = Weights(**own(f"{prefix}weights", Weights._fields))
        return Correction(**own(f"{prefix}taught", _OF_CORRECTION), weights=weights)

    def classes(prefix: str, space: PassageSpace) -> Classifier:
        inner = f"{prefix}.intents"
        return Classifier(
            space,
            **own(prefix, _BY_CLASS),
            correction=correction(f"{prefix}."),
            intents=classes(inner, space) if f"{inner}.centres" in arrays else None,
            examples=correction(f"{prefix}.{_OF_EXAMPLES}"),
        )

    families = map(str, range(sum(name.endswith(".projection") for name in arrays)))
    return [classes(family, PassageSpace(**own(family, _OF_SPACE))) for family in families]


def _strongest_mentions(passages: Passages, weights: Array, passage: Array, own: Array) -> Array:
    """For each passage and class, the mention whose word has the largest of the class's weights."""
    if not len(passage):
        return passage
    starts, sizes = passages.mention_bounds[passage], np.diff(passages.mention_bounds)[passage]
    hit, firsts = np.repeat(np.arange(len(passage)), sizes), sizes.cumsum() - sizes
    mention = np.arange(len(hit)) + (starts - firsts)[hit]
    weight = weights[passages.tokens.word[passages.mention_tokens[mention]], own[hit]]
    largest = np.flatnonzero(weight == np.maximum.reduceat(weight, firsts)[hit])
    return mention[largest[run_starts(hit[largest])]]
