from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from opinion.themes.finding.grouping import Grouper, kmeans

X, Y, Z = np.eye(3)
PASSAGES = np.array([X, X, X, X, Y, Y, Z, Z])
USED_IN = [[0, 1], [1, 2, 3], [4, 5], [0, 4, 6], [6, 7]]  # by phrase; number 3 is used anywhere


@pytest.fixture
def grouper():
    uses = np.array([np.isin(np.arange(len(PASSAGES)), own) for own in USED_IN], float)
    return Grouper(SimpleNamespace(passages=sparse.csr_array(uses)), PASSAGES)


def phrases_of(groups):
    return [one.phrases.tolist() for one in groups]


def test_common_phrases_rank_first_and_incoherent_ones_not_at_all(grouper):
    assert grouper.ranked(np.array([1, 1, 1, 1, 0])).tolist() == [1, 0, 2]


def test_phrases_of_like_passages_form_one_group_and_the_largest_leads(grouper):
    groups = grouper.linked(np.array([2, 1, 0]), threshold=0.5)
    assert phrases_of(groups) == [[1, 0], [2]]
    assert (groups[0].examples.tolist(), groups[0].centre.tolist()) == ([0, 1, 2, 3], [1, 0, 0])


def test_a_phrase_joins_a_group_only_if_it_is_near(grouper):
    groups = grouper.linked(np.array([0, 2]), threshold=0.5)
    assert phrases_of(grouper.joined(groups, np.array([1, 4]), threshold=0.5)) == [[0, 1], [2]]


def test_kmeans_moves_a_centre_to_its_passages_and_ignores_far_ones():
    (centre,) = kmeans(PASSAGES, np.array([0.8 * X + 0.6 * Y]), threshold=0.7, rounds=5)
    assert centre == pytest.approx(X, abs=0.01)
