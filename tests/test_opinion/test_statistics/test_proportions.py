import numpy as np
import pytest
from scipy.stats import false_discovery_control, hypergeom

from opinion.statistics.proportions import adjusted_p_values, g_statistic, p_value_of_more


@pytest.mark.parametrize("most", [3, 50, 10_000, 5_000_000])
def test_fishers_test_agrees_with_scipy(most):
    random = np.random.default_rng(0)
    size, other_size = random.integers(1, most, (2, 300))
    share = random.random(300) ** 2
    hits, other_hits = random.binomial(size, share**1.01), random.binomial(other_size, share)
    expected = hypergeom.sf(hits - 1, size + other_size, hits + other_hits, size)
    assert p_value_of_more(hits, size, other_hits, other_size) == pytest.approx(expected, rel=1e-6)


def test_no_hits_are_certain_and_no_tests_give_no_values():
    assert p_value_of_more(np.array([0, 0]), 5, np.array([0, 3]), 3).tolist() == [1, 1]
    none = np.zeros(0, int)
    assert len(adjusted_p_values(p_value_of_more(none, 5, none, 5))) == 0


def test_the_adjustment_agrees_with_scipy():
    p_values = np.random.default_rng(0).random(200).round(2) ** 4
    assert adjusted_p_values(p_values) == pytest.approx(false_discovery_control(p_values))


def test_the_g_statistic_is_one_sided():
    hits, size = np.array([30, 10]), np.array([100, 100])
    assert g_statistic(hits, size, hits[::-1], size) == pytest.approx([12.97, 0], abs=0.01)
