import numpy as np
import pytest

from opinion.themes.correction import LOGIT_AT_THRESHOLD, SLOPE, Correction, Weights, prior_of


@pytest.fixture
def shifts(read):
    """For two entries and one passage, from weights that are zero but for these."""
    shapes = [(2, 2), (2, 2), (2, 0), 2, 6, 1]
    zero = Weights(*(np.zeros(shape, np.float32) for shape in shapes))

    def of(margins, **weights):
        own = zero._replace(**{name: np.array(one) for name, one in weights.items()})
        correction = Correction(np.arange(2), np.arange(2), np.zeros(0, int), np.zeros(0), own)
        passages, vectors = read("The lid leaks.").passages, np.array([[1, 0]], np.float32)
        return correction.shifts(np.array(margins)[:, None], passages, vectors)[:, 0]

    return of


def test_without_weights_nothing_moves(shifts):
    assert shifts([0.2, -0.1]).tolist() == [0, 0]


def test_a_weight_in_logits_moves_only_its_own_entry(shifts):
    assert shifts([0.2, -0.1], passages=[[SLOPE, 0], [0, SLOPE]]) == pytest.approx([1, 0])


def test_where_entries_exclude_each_other_the_weaker_one_loses(shifts):
    stronger, weaker = shifts([0.5, 0.1], exclusion=[1.0])
    assert 0.5 + stronger > 0 > 0.1 + weaker


def test_merged_classes_give_their_entry_the_better_margin():
    logits = prior_of(np.array([[0.0], [-1.0], [1.0]]), entries=np.array([0, 1, 1]))
    assert logits[:, 0] - LOGIT_AT_THRESHOLD == pytest.approx([0, SLOPE], abs=1e-6)
