import numpy as np
import pytest

from opinion.arrays import row_sums


@pytest.mark.parametrize("sizes", [[], [0], [2, 0, 5, 1, 0], [3, 3, 3]])
def test_row_sums_are_those_of_a_plain_loop(sizes):
    random, sizes = np.random.default_rng(0), np.array(sizes, int)
    table, rows = random.integers(100, size=(7, 4)), random.integers(7, size=sizes.sum())
    runs = np.split(rows, sizes.cumsum())[:-1]
    assert row_sums(table, rows, sizes).tolist() == [table[run].sum(0).tolist() for run in runs]
