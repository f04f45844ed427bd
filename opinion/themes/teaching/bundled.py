"""A family's classifier of intents. The bundled examples give its classes, and its first labels.

Some of the family's own passages are negatives, or whatever it talks of most would pass for an
intent. Those that may well have one are left out, as in learning from positive and unlabelled data.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from corpora.intents import INTENTS, bundled
from opinion.arrays import Array, unit
from opinion.evidence.tallies import SIDES
from opinion.themes.classifier import ASPECT, Classifier, Kind, hashed
from opinion.themes.finding.sample import Sample
from opinion.themes.passages import HashedPassages
from opinion.themes.space import Space
from opinion.themes.teaching import fitting
from opinion.themes.teaching.labels import Answers

THRESHOLD = 0.4  # where the fit starts from; its biases make up for any other
NEGATIVES = 3_000  # of the family's passages; 8,000 ranked no better
STEPS = 10  # of each fit; forty ranked no better
SUSPECT = 0.0  # the margin, by the examples alone, from which one of those is left out
# In logits, as `fitting` has them. A passage is its own review here, and may have several intents.
SCALES = {"passages": 3.0, "reviews": 0.0, "bags": 9.0, "bias": 2.0, "tone": 0.0, "exclusion": 0.0}
SIDE = {"request": ASPECT, "leaving": SIDES["complaint"], "danger": SIDES["complaint"]}
_NONE, _UNLABELLED = -1, -2  # in the place of an entry's number


def fit_intents(sample: Sample, space: Space) -> Classifier:
    entries, classifier = bundled().entries, Classifier.empty(space)
    passages, vectors, label = _examples(sample, space)
    others = vectors[label == _NONE].mean(axis=0, keepdims=True)
    for at, entry in enumerate(entries):
        centre = unit(vectors[label == at].mean(axis=0) - others)[0]
        side, number = SIDE[entry.intent], INTENTS.index(entry.intent)
        classifier = classifier.with_class(centre, THRESHOLD, side, number, Kind.ENTRY)

    classes, prior = np.arange(len(entries)), classifier.margins(passages, vectors)
    siblings = classifier.numbers[:, None] == classifier.numbers
    has = label[:, None] == classes
    covers = has | ~(has @ siblings)  # an example says nothing of its intent's other entries
    unlabelled = (label == _UNLABELLED)[:, None]
    first = fitting.fit_margins(
        prior,
        classes,
        classes,
        passages,
        vectors,
        Answers(has, covers & ~unlabelled),
        SCALES,
        STEPS,
    )
    suspect = (prior + first.shifts(prior, passages, vectors) > SUSPECT).T @ siblings
    answers = Answers(has, covers & ~(unlabelled & suspect))
    fitted = fitting.fit_margins(prior, classes, classes, passages, vectors, answers, SCALES, STEPS)
    stricter = np.array([entry.stricter for entry in entries], np.float32)
    return replace(classifier, thresholds=classifier.thresholds + stricter, examples=fitted)


def _examples(sample: Sample, space: Space) -> tuple[HashedPassages, Array, Array]:
    """The passages to learn from, with their vectors and the number of each one's entry."""
    entries, others = bundled()
    rows = [
        (text, at) for at, one in enumerate(entries) for text in (one.description, *one.examples)
    ]
    rows += [(text, _NONE) for text in others]
    rows += [(text, _UNLABELLED) for text in sample.texts(sample.to_encode(NEGATIVES))]
    table = pd.DataFrame(rows, columns=["text", "label"]).assign(category="", product_title="")
    read = Sample.read(table, sample.lexicon).passages
    passages, vectors = hashed(read, space.embed(read, sample.lexicon).passages)
    return passages.as_reviews, vectors, table["label"].to_numpy()[read.review]
