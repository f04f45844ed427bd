import numpy as np
import pandas as pd
import pytest

from opinion.themes.teaching.estimates import Stratum, estimates


def estimate(known, counted, others):
    """For one entry. A stratum is its unchecked and checked reviews, and those that have it."""
    strata = (Stratum(*np.array(one)[:, None]) for one in (counted, others))
    return estimates(np.array([known]), *strata).iloc[0]


def test_each_stratums_checked_share_is_carried_to_its_unchecked_reviews():
    row = estimate(20, counted=(100, 20, 15), others=(1_000, 100, 5))
    assert (row["estimate"], row["precision"], row["recall"]) == (20 + 75 + 50, 0.75, 0.75)
    assert row["low"] < row["estimate"] < row["high"]


def test_a_check_of_everything_is_exact():
    row = estimate(20, counted=(0, 20, 15), others=(0, 100, 5))
    assert row["low"] == row["estimate"] == row["high"] == 20


def test_where_none_was_checked_the_count_stands_and_anything_is_possible():
    row = estimate(0, counted=(30, 0, 0), others=(70, 0, 0))
    assert row[["low", "estimate", "high"]].tolist() == [0, 30, 100]


@pytest.mark.parametrize(
    ("share", "precision", "recall"), [(0.2, 0.7, 0.6), (0.01, 0.5, 0.5), (0.05, 1, 0.97)]
)
@pytest.mark.parametrize(("reviews", "checked"), [(20_000, 200), (500, 300)])
def test_intervals_hold_the_true_count(share, precision, recall, reviews, checked):
    true = round(share * reviews)
    right = round(recall * true)
    wrong = round(right / precision) - right
    cells = [right, wrong, true - right, reviews - true - wrong]
    tp, fp, fn, tn = np.random.default_rng(0).multivariate_hypergeometric(cells, checked, 2_000).T
    counted = Stratum(right + wrong - tp - fp, tp + fp, tp)
    found = estimates(tp + fn, counted, Stratum(reviews - right - wrong - fn - tn, fn + tn, fn))
    assert pd.Series((found["low"] <= true) & (true <= found["high"])).mean() >= 0.93
    assert found["estimate"].mean() == pytest.approx(true, rel=0.1)
    assert (found["high"] - found["low"]).mean() < 0.1 * reviews
