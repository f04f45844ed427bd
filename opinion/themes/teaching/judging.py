"""What the classifiers make of some stored reviews, entry by entry."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.themes.classifier import NEVER, Classifier
from opinion.themes.finding.sample import Sample
from opinion.themes.intents import PREFIX
from opinion.themes.passages import Passages
from opinion.themes.teaching import fitting
from opinion.themes.teaching.labels import answers_of
from opinion.themes.theme import HIDDEN
from opinion.themes.topics import Topics

MOST_CHARACTERS = 6_000_000  # of the reviews that are read at once, and so of those that teach


class BestPassages(NamedTuple):
    """Reviews by the numbers in the list of themes."""

    margin: Array  # that of the review's best passage for the entry
    passage: Array  # which passage that is, or -1 if it has none


@dataclass(frozen=True, eq=False)
class Classified:
    """Reviews of one language and family, as its classifier sees them."""

    topics: Topics
    family: int
    reviews: pd.DataFrame  # `text`, `category` and `product_title`

    @property
    def classifier(self) -> Classifier:
        return self.topics.classifiers[self.family]

    @property
    def passages(self) -> Passages:
        return self._read[0]

    @property
    def vectors(self) -> Array:
        return self._read[1]

    @cached_property
    def _read(self) -> tuple[Passages, Array]:
        classifier, lexicon = self.classifier, self.topics.lexicon
        passages = Sample.read(self.reviews, lexicon).passages
        return classifier.prepared(passages, classifier.space.embed(passages, lexicon).passages)

    @cached_property
    def best(self) -> BestPassages:
        listed, classifier, passages = self.topics.themes, self.classifier, self.passages
        shape = len(self.reviews), len(listed.all)
        margin, passage = np.full(shape, NEVER), np.full(shape, -1)
        by_class = classifier.margins(passages, self.vectors)[classifier.listed]
        entries = listed.counted_as[classifier.numbers[classifier.listed]]
        for own, entry in zip(by_class, entries, strict=True):
            if entry != HIDDEN:
                best = np.lexsort((-own, passages.review))[passages.review_starts]
                # Several classes may count as one entry, and the best of them stands.
                best = best[own[best] > margin[passages.review[best], entry]]
                margin[passages.review[best], entry] = own[best]
                passage[passages.review[best], entry] = best
        return BestPassages(margin, passage)

    def points(self, rows: Array, numbers: Array) -> pd.DataFrame:
        """For these reviews and entries: the `place` of the best passage, and its `verdict`."""
        passages, passage = self.passages, self.best.passage[rows, numbers]
        found, own = passage >= 0, passage[passage >= 0]
        points = pd.DataFrame({"place": np.zeros(len(rows), np.int32), "verdict": 0.0})
        points.loc[found, "place"] = passages.places(own)
        points.loc[found, "verdict"] = passages.verdict[own]
        return points


def by_family(topics: Topics, reviews: pd.DataFrame) -> Iterator[Classified]:
    """Those that are in the topics' `language`, in portions. A classic model judges none."""
    if not topics.classifiers:
        return
    own = reviews[reviews["language"] == topics.language]
    for family, alike in own.groupby(topics.families.of(own["category"])):
        portion = alike["text"].str.len().cumsum().shift(fill_value=0) // MOST_CHARACTERS
        yield from (Classified(topics, int(family), one) for _, one in alike.groupby(portion))


def taught(topics: Topics, labelled: pd.DataFrame) -> Topics:
    """With corrections for these reviews' labels, and for no others. The first have priority."""
    if (own := topics.of_intents).classifiers:  # first, since a request counts as a complaint
        fitted = _corrected(own, of_intents(labelled)).classifiers
        pairs = zip(topics.classifiers, fitted, strict=True)
        topics = replace(topics, classifiers=[replace(one, intents=its) for one, its in pairs])
    return _corrected(topics, labelled)


def of_intents(labelled: pd.DataFrame) -> pd.DataFrame:
    """The labels that speak of one."""
    return labelled[labelled["scope"].str.contains(PREFIX, regex=False)]


def _corrected(topics: Topics, labelled: pd.DataFrame) -> Topics:
    untaught = [replace(one, correction=None) for one in topics.classifiers]
    topics = replace(topics, classifiers=untaught)
    for own in by_family(topics, labelled):
        if topics.classifiers[own.family].correction is not None:
            continue  # only one portion of a family teaches
        answers = answers_of(own.reviews, topics.themes)
        correction = fitting.fit(own.classifier, topics.themes, own.passages, own.vectors, answers)
        topics = topics.with_classifier(own.family, replace(own.classifier, correction=correction))
    return topics
