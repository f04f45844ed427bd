import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from opinion.answers.ranking import rank, summarise
from opinion.settings import Settings


def table_of(reviews):
    table = pd.DataFrame(reviews, columns=["product", "score"])
    dates = pd.Timestamp("2024") + pd.to_timedelta(table.index // 2, "D")
    return table.assign(key=table.index, date=dates, stars=np.nan, weight=1.0)


def ranked(table, recent=200):
    return rank(summarise(table, Settings(), recent), pd.Series(["a", "a", "a", "b"]), Settings())


def test_three_glowing_reviews_do_not_beat_three_hundred_good_ones():
    table = ranked(table_of([(0, 0.99)] * 3 + [(1, 0.4), (1, 0.6)] * 150))
    assert table["score"][1] > table["score"][0]
    width = table["high"] - table["low"]
    assert width[0] > 2 * width[1]


def test_only_recent_reviews_count_unless_nothing_is_dated():
    table = table_of([(0, -0.9)] * 300 + [(0, 0.9)] * 200)
    assert ranked(table)["score"][0] > 0.8
    assert ranked(table.assign(date=pd.NaT))["score"][0] < 0


reviews = st.lists(st.tuples(st.integers(0, 3), st.floats(-1, 1)), min_size=1, max_size=30)


@given(reviews, st.integers(0, 99))
def test_row_order_does_not_matter(reviews, seed):
    table = table_of(reviews)
    assert ranked(table, 3).equals(ranked(table.sample(frac=1, random_state=seed), 3))


@given(reviews, st.floats(0, 2))
def test_a_better_review_never_lowers_a_product(reviews, gain):
    (product, score), *others = reviews
    before = ranked(table_of(reviews))["score"]
    change = ranked(table_of([(product, min(score + gain, 1)), *others]))["score"] - before
    assert change[product] >= max(change.max(), 0) - 1e-12


def test_a_product_with_one_review_lies_near_its_categorys_mean():
    table = ranked(table_of([(0, 0.8)] * 200 + [(1, 0.8)] * 200 + [(2, 0.0)] + [(3, -0.8)] * 200))
    assert 0.4 < table["score"][2] < 0.8
