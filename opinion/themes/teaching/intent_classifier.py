"""A family's classifier of intents. The bundled examples give its classes, and its first labels.

Some of the family's own passages are negatives, or whatever it talks of most would pass for an
intent. Those that may well have one are left out, as in learning from positive and unlabelled data.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from corpora.intents import INTENTS, bundled
from opinion.arrays import Array, unit
from opinion.themes.classifier import ASPECT, Classifier, ClassKind, hashed
from opinion.themes.correction import Correction
from opinion.themes.finding.sample import Sample
from opinion.themes.passages import COMPLAINT, HashedPassages
from opinion.themes.space import PassageSpace
from opinion.themes.teaching import fitting
from opinion.themes.teaching.labels import Answers

THRESHOLD = 0.4  # where the fit starts from; its biases make up for any other
NEGATIVES = 3_000  # of the family's passages; 8,000 ranked no better
STEPS = 10  # of each fit; forty ranked no better
# In logits, as `fitting` has them. A passage is its own review here, and may have several intents.
SCALES = {"passages": 3.0, "reviews": 0.0, "bags": 9.0, "bias": 2.0, "tone": 0.0, "exclusion": 0.0}
SIDE_OF = {"request": ASPECT, "leaving": COMPLAINT, "danger": COMPLAINT}
# In the place of an entry's number.
_NO_INTENT = -1  # a bundled counter-example
_UNLABELLED = -2  # one of the family's own passages


def fit_intents(sample: Sample, space: PassageSpace) -> Classifier:
    entries = bundled().entries
    classifier = Classifier.empty(space)
    passages, vectors, label = _examples(sample, space)
    others = vectors[label == _NO_INTENT].mean(axis=0, keepdims=True)
    for at, entry in enumerate(entries):
        centre = unit(vectors[label == at].mean(axis=0) - others)[0]
        side, number = SIDE_OF[entry.intent], INTENTS.index(entry.intent)
        classifier = classifier.with_class(centre, THRESHOLD, side, number, ClassKind.ENTRY)

    classes = np.arange(len(entries))
    prior = classifier.margins(passages, vectors)
    same_intent = classifier.numbers[:, None] == classifier.numbers
    has = label[:, None] == classes
    covers = has | ~(has @ same_intent)  # an example says nothing of its intent's other entries

    def fit(left_out: Array) -> Correction:
        answers = Answers(has, covers & ~left_out)
        return fitting.fit_margins(
            prior, classes, classes, passages, vectors, answers, SCALES, STEPS
        )

    # First by the examples alone, to see which of the family's passages may have an intent.
    unlabelled = (label == _UNLABELLED)[:, None]
    margins = prior + fit(left_out=unlabelled).shifts(prior, passages, vectors)
    suspect = (margins > 0).T @ same_intent
    fitted = fit(left_out=unlabelled & suspect)
    stricter = np.array([entry.stricter for entry in entries], np.float32)
    return replace(classifier, thresholds=classifier.thresholds + stricter, examples=fitted)


def _examples(sample: Sample, space: PassageSpace) -> tuple[HashedPassages, Array, Array]:
    """The passages to learn from, with their vectors and the number of each one's entry."""
    entries, others = bundled()
    rows = [
        (text, at) for at, one in enumerate(entries) for text in (one.description, *one.examples)
    ]
    rows += [(text, _NO_INTENT) for text in others]
    rows += [(text, _UNLABELLED) for text in sample.texts(sample.to_encode(NEGATIVES))]
    table = pd.DataFrame(rows, columns=["text", "label"]).assign(category="", product_title="")
    read = Sample.read(table, sample.lexicon).passages
    passages, vectors = hashed(read, space.embed(read, sample.lexicon).passages)
    return passages.as_reviews, vectors, table["label"].to_numpy()[read.review]
