from types import SimpleNamespace

import numpy as np
import pandas as pd

from opinion.themes.teaching.asking import most_instructive
from opinion.themes.teaching.judging import BestPassages


def classified(margins, topics, first=0):
    """Reviews of one passage, each with its margin for one entry, and along its topic's axis."""
    each = np.arange(len(margins))
    return SimpleNamespace(
        reviews=pd.DataFrame(index=first + each),
        passages=SimpleNamespace(review=each),
        vectors=np.eye(3, dtype=np.float32)[topics],
        best=BestPassages(np.array(margins)[:, None], each[:, None]),
    )


def test_the_review_nearest_the_threshold_is_asked_first():
    pool = [classified([0.9, -0.02, -0.9, 0.3], topics=[0, 0, 0, 0])]
    assert most_instructive(pool, [0], count=2, seed=0).tolist() == [1, 3]


def test_an_unlike_review_goes_before_a_second_one_of_a_kind():
    pool = [classified([0.0, 0.01, 0.05], topics=[0, 0, 1])]
    assert most_instructive(pool, [0], count=3, seed=0).tolist() == [0, 2, 1]


def test_each_family_gives_its_share():
    pool = [classified([0.0] * 6, [0] * 6), classified([0.5] * 3, [1] * 3, first=100)]
    assert (most_instructive(pool, [0], count=3, seed=0) >= 100).sum() == 1


def test_an_empty_pool_gives_none():
    assert most_instructive([], [0], count=3, seed=0).empty
