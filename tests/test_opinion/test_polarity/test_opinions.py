"""Three words, so six terms: the seeds `good` and `bad`, and `soft`, which is learned."""

import numpy as np
import pytest

from opinion.polarity.kmeans import Tags
from opinion.polarity.opinions import form_opinions
from opinion.polarity.prior import Prior
from opinion.tuning import Tuning

GOOD, NOT_GOOD, SOFT, NOT_SOFT, BAD, NOT_BAD = range(6)
SEEDS = np.array([1.0, 0, 0, 0, -1, 0])


def formed(soft, uses, own=0):
    """`soft` has that word's signed distance in each column, and `uses` each column's seed uses."""
    only_soft = np.arange(6) == SOFT
    found = [Tags((only_soft * np.sign(d)).astype(np.int8), only_soft * abs(d)) for d in soft]
    prior = Prior(SEEDS, own * only_soft, SEEDS, np.full(6, True))
    return form_opinions(found, np.tile(uses, (6, 1)), prior, Tuning())


def test_complaints_count_for_more_and_negation_reverses_partly():
    opinions = formed([0], [0]).opinions[:, 0]
    assert opinions[[GOOD, NOT_GOOD, BAD, NOT_BAD]].tolist() == [1, -1.125, -1.5, 0.5]


@pytest.mark.parametrize(("uses", "opinion"), [(0, 0), (200, 0.25), (1_800, 0.45)])
def test_a_tag_is_trusted_as_far_as_the_seeds_are_used(uses, opinion):
    assert formed([3], [uses]).opinions[SOFT, 0] == pytest.approx(opinion)


def test_a_category_departs_only_where_it_clearly_differs():
    found = formed([1, 1.9, -3], [1_000] * 3)
    assert found.strengths[SOFT].tolist() == [1, 1, 1]
    assert found.tags[SOFT].tolist() == [1, 1, -1]


def test_the_users_word_outranks_the_tag_and_a_word_without_a_vector_has_its_prior():
    found = formed([3], [1_000], own=-1)
    assert found.tags[[SOFT, NOT_SOFT, GOOD, BAD], 0].tolist() == [-1, 1, 1, -1]
    assert found.opinions[SOFT, 0] == -2.25
