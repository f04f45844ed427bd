"""Fitting a correction to labels: multiple-instance logistic regression, around the classifier.

A label is for a whole review, so each entry learns from the review's passage that suits it best.
"""

from collections.abc import Mapping
from typing import cast

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from opinion.arrays import Array
from opinion.themes.classifier import NEVER, Classifier
from opinion.themes.correction import Correction, Inputs, Logits, Weights, prior_of
from opinion.themes.passages import Passages
from opinion.themes.teaching.labels import Answers
from opinion.themes.theme import HIDDEN, ThemeList

# The standard deviation of each weight's prior, in logits. They were chosen on answer keys.
OWN_SCALES = {"passages": 2.2, "reviews": 5.5, "bags": 3.0, "bias": 0.7}
SHARED_SCALES = {"tone": 0.5, "exclusion": 0.4}
# A few labels are mostly corrections, and no fair sample. They must not move every entry.
HALF_TRUST = 100  # labels, at which the shared weights have half their scale
LEAST_TRUST = 0.6  # of its scale, for an entry's own weight, so that one label moves its like
FEWEST_USES = 2  # reviews, for a word or a pair to get a weight; one alone would be memorised
MOST_FEATURES = 6_000  # each entry has a weight for each, so they set the time and the model's size
STEPS = 40  # of L-BFGS, after which F1 no longer moves
MEMORY = 5  # past steps that L-BFGS keeps, each as large as all the weights


def fit(
    classifier: Classifier, listed: ThemeList, passages: Passages, vectors: Array, answers: Answers
) -> Correction | None:
    """`classifier` has no correction yet. `answers` has a row for each of the passages' reviews."""
    entry = np.full(len(classifier.numbers), HIDDEN)
    entry[classifier.listed] = listed.counted_as[classifier.numbers[classifier.listed]]
    classes = np.flatnonzero(np.isin(entry, np.flatnonzero(answers.covers.any(axis=0))))
    if not len(classes) or not len(passages.with_content()):
        return None
    numbers, entries = np.unique(entry[classes], return_inverse=True)
    margins = classifier.margins(passages, vectors)[classes]
    answers = Answers(*(own[:, numbers] for own in answers))
    return fit_margins(margins, classes, entries, passages, vectors, answers)


def fit_margins(
    margins: Array,
    classes: Array,
    entries: Array,
    passages: Passages,
    vectors: Array,
    answers: Answers,
    scales: Mapping[str, float] = OWN_SCALES | SHARED_SCALES,
    steps: int = STEPS,
) -> Correction:
    """Around the `margins` of these classes, each of which counts as a column of `answers`."""
    features, idf = _features(passages)
    inputs = Inputs.of(passages, vectors, features, idf)
    has, covers = (own[passages.review[inputs.starts]].T for own in answers)
    has_content = np.maximum.reduceat(margins[0], inputs.starts) > NEVER
    covers = covers & has_content
    weights = _most_probable(prior_of(margins, entries), inputs, has, covers, scales, steps)
    return Correction(classes, entries, features, idf, weights)


def _features(passages: Passages) -> tuple[Array, Array]:
    """The commonest words and pairs, with their inverse document frequencies."""
    bags = passages.by_review(passages.counts_of(np.arange(passages.feature_count)))
    uses = np.bincount(bags.indices, minlength=bags.shape[1])
    repeated = np.flatnonzero(uses >= FEWEST_USES)
    features = np.sort(repeated[np.argsort(-uses[repeated], kind="stable")[:MOST_FEATURES]])
    return features, (1 + np.log(bags.shape[0] / uses[features])).astype(np.float32)


def _most_probable(
    prior: Array, inputs: Inputs, has: Array, covers: Array, full: Mapping[str, float], steps: int
) -> Weights:
    """The maximum a posteriori. The search is over weights divided by their priors' standard
    deviations, so that one penalty serves all. Those reach the `full` ones with many labels."""
    entries, labels = has.shape
    trust = labels / (labels + HALF_TRUST)
    scale = {name: full[name] * max(trust**0.5, LEAST_TRUST) for name in OWN_SCALES}
    scale |= {name: full[name] * trust for name in SHARED_SCALES}
    shapes: dict[str, tuple[int, ...]] = {  # in the order of `Weights`
        "passages": (entries, inputs.passages.shape[1]),
        "reviews": (entries, inputs.reviews.shape[1]),
        "bags": (entries, inputs.bags.shape[1]),
        "bias": (entries,),
        "tone": (inputs.tone.shape[1],),
        "exclusion": (1,),
    }
    lengths = [np.prod(shape) for shape in shapes.values()]
    scales = np.repeat([scale[name] for name in shapes], lengths)

    def unpacked(point: Array) -> Weights:
        pieces = np.split((point * scales).astype(np.float32), np.cumsum(lengths)[:-1])
        return Weights(*map(np.reshape, pieces, shapes.values()))

    def objective(point: Array) -> tuple[float, Array]:
        loss, gradient = loss_and_gradient(unpacked(point), prior, inputs, has, covers)
        return loss + point @ point / 2, np.concatenate(gradient, axis=None) * scales + point

    options = {"maxiter": steps, "maxcor": MEMORY}
    start = np.zeros(len(scales))
    return unpacked(minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x)


def loss_and_gradient(
    weights: Weights, prior: Array, inputs: Inputs, has: Array, covers: Array
) -> tuple[float, Weights]:
    """The log loss of the labels, which are entries by reviews."""
    logits = Logits.of(weights, prior, inputs)
    total = logits.best + logits.review_terms
    loss = (covers * (np.logaddexp(0, total) - has * total)).sum()

    error = covers * (expit(total) - has)
    exclusion = -(error * np.log(logits.others)).sum(keepdims=True)[0]
    # A review's odds for one entry lower its logits for the others.
    per_odds = error / logits.others
    error = error - weights.exclusion * logits.odds * (per_odds.sum(axis=0) - per_odds)
    by_review = error.astype(np.float32)
    # The gradient of a maximum goes to the best passage, or is shared by those that tie.
    is_best = prior + logits.passage_terms >= logits.best[:, inputs.review_of]
    ties = np.add.reduceat(is_best, inputs.starts, axis=1, dtype=np.float32)
    by_passage = is_best * (by_review / ties)[:, inputs.review_of]
    return cast(float, loss), Weights(
        passages=by_passage @ inputs.passages,
        reviews=by_review @ inputs.reviews,
        bags=by_review @ inputs.bags,
        bias=by_review.sum(axis=1),
        tone=by_passage.sum(axis=0) @ inputs.tone,
        exclusion=exclusion,
    )
