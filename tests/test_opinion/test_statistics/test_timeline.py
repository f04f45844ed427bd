import numpy as np
import pandas as pd
import pytest

from opinion.statistics.timeline import trend

DAYS = pd.Series(pd.date_range("2020-01-01", "2023-12-31", periods=200))
NOISE = np.resize([-0.4, 0.4], 200)


@pytest.mark.parametrize(
    ("scores", "direction"),
    [
        (np.linspace(0.5, 0, 200), "falling"),
        (np.linspace(0, 0.5, 200), "rising"),
        (np.zeros(200), "no clear change"),
        # Its two ends say the opposite of all the rest.
        (np.r_[[-0.6] * 4, np.linspace(0.6, -0.1, 192), [0.6] * 4], "falling"),
        # A late fall, which the climb before it hides from a straight line.
        (np.r_[[0] * 50, [0.4] * 100, [-0.05] * 50], "falling"),
        # A line through it rises, but it ends at its lowest.
        (np.r_[np.linspace(-0.3, 0.9, 175), [-0.4] * 25], "up and down"),
        (np.r_[np.linspace(0.3, -0.9, 175), [0.4] * 25], "up and down"),
        (np.r_[[0] * 75, [-0.6] * 25, [0] * 100], "up and down"),
    ],
)
def test_the_direction_in_words(scores, direction):
    assert trend(DAYS, pd.Series(scores + NOISE)).direction == direction


def test_chance_seldom_makes_a_trend():
    random = np.random.default_rng(0)
    found = [trend(DAYS, pd.Series(random.uniform(-1, 1, 200))).direction for _ in range(300)]
    assert 0.88 < found.count("no clear change") / 300 < 0.99


def test_periods_are_of_the_calendar_and_hold_every_review():
    found = trend(DAYS, pd.Series(DAYS.dt.year == 2023))
    assert [period.label for period in found.periods[:3]] == ["2020 H1", "2020 H2", "2021 H1"]
    assert sum(period.reviews for period in found.periods) == 200
    first = found.periods[0]
    assert (first.since, first.mean) == ("2020-01-01", 0)
    assert (first.low, first.high) == pytest.approx((0, 3.84 / (first.reviews + 3.84)), abs=1e-3)


def test_too_little_is_no_trend():
    assert trend(DAYS[:9], pd.Series(NOISE[:9])) is None
    assert trend(DAYS.clip(upper=DAYS[0]), pd.Series(NOISE)) is None


def test_an_end_of_a_few_reviews_joins_its_neighbour():
    days = pd.Series([*DAYS, *pd.to_datetime(["2024-01-01"] * 2)])
    last = trend(days, pd.Series([*NOISE, 1, 1])).periods[-1]
    assert (last.label, last.until, last.reviews) == ("2023 H2+", "2024-01-01", 27)


def test_the_halves_are_the_means_of_the_older_reviews_and_of_the_newer():
    assert trend(DAYS, pd.Series([0.1] * 100 + [0.5] * 100)).halves == pytest.approx((0.1, 0.5))
