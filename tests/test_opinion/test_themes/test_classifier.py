"""In a plane, where one class lies along each axis."""

import numpy as np
import pytest

from opinion.themes.classifier import (
    ASPECT,
    NEVER,
    Classifier,
    ClassKind,
    classifiers_file,
    read_classifiers,
)
from opinion.themes.passages import COMPLAINT, PRAISE

X, Y = np.eye(2, dtype=np.float32)
MOSTLY_X = 0.8 * X + 0.6 * Y


def on_axes(plane, side, kind=ClassKind.DISCOVERED):
    return (
        Classifier.empty(plane).with_class(X, 0.3, side, 0, kind).with_class(Y, 0.3, side, 1, kind)
    )


def test_an_aspects_margin_is_the_cosine_less_the_threshold_on_both_sides(plane, read):
    passages = read("Terrible lid.", "Excellent lid.").passages
    margins = on_axes(plane, ASPECT).margins(passages, np.array([X, MOSTLY_X]))
    assert margins == pytest.approx(np.array([[0.7, 0.5], [-0.3, 0.3]]))


@pytest.mark.parametrize(("side", "members"), [(COMPLAINT, [True, False]), (PRAISE, [False, True])])
def test_a_theme_takes_only_the_passages_of_its_side(plane, read, side, members):
    passages = read("Terrible lid.", "Excellent lid.").passages
    assert (on_axes(plane, side).margins(passages, np.array([X, X]))[0] >= 0).tolist() == members


@pytest.mark.parametrize(
    ("kind", "has"), [(ClassKind.DISCOVERED, [True, True]), (ClassKind.ENTRY, [True, False])]
)
def test_only_a_codebooks_entries_compete_for_a_passage(plane, read, kind, has):
    margins = on_axes(plane, ASPECT, kind).margins(read("The lid.").passages, np.array([MOSTLY_X]))
    assert (margins[:, 0] >= 0).tolist() == has


def test_a_passage_without_content_has_no_class(plane, read):
    margins = on_axes(plane, ASPECT).margins(read("It is.").passages, np.array([X]))
    assert margins.tolist() == [[NEVER], [NEVER]]


def test_a_hit_points_at_the_word_that_speaks_most_for_its_class(read, complaints):
    space, sample = complaints.embedded.space, read("The base inside is rusty.")
    embedded = space.embed(sample.passages, sample.lexicon)
    rusty = embedded.words[sample.passages.tokens.vocabulary["rusty"]]
    classifier = Classifier.empty(space).with_class(rusty, 0, ASPECT, 7)
    (hit,) = classifier.classify(sample.passages, embedded).itertuples()
    assert (hit.number, sample.passages.mentions["word"].iloc[hit.mention]) == (7, "rusty")


def test_classifiers_come_back_from_their_file_by_family(plane):
    saved = [on_axes(plane, COMPLAINT), on_axes(plane, PRAISE, ClassKind.ENTRY).only([1])]
    first, second = read_classifiers(classifiers_file(saved))
    assert (first.centres.tolist(), first.sides.tolist()) == ([[1, 0], [0, 1]], [COMPLAINT] * 2)
    assert (second.numbers.tolist(), second.described.tolist()) == ([1], [True])
