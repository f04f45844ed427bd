from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import planted
import pytest
from hypothesis import given
from hypothesis import strategies as st

import opinion
from corpora import InputError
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


def ids(model, *words, **options):
    return model.query(*words, **options)["product_id"].tolist()


def test_the_planted_order_and_its_filters(gadgets):
    assert ids(gadgets, top=99) == ["p0", "p1", "p2", "p3"]
    assert ids(gadgets, worst=True, top=2) == ["p3", "p2"]
    assert ids(gadgets, category=" watches") == ["p2", "p3"]
    assert ids(gadgets, "BLUE gadgets") == ["p1", "p3"]
    assert ids(gadgets, "green") == ids(gadgets, min_reviews=151) == []
    assert gadgets.query(since="2023-02", until="2023-02")["reviews"].tolist() == [28] * 4
    assert gadgets.query(recent=10)["counted"].tolist() == [10] * 4


def test_without_titles_product_words_are_sought_in_the_reviews(hotels):
    assert ids(hotels, "beaches") == ["calm"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"category": "Wathces"}, "Did you mean 'Watches'"),
        ({"since": "2030"}, "They run from 2023-01-01"),
        ({"since": "01/02/2023"}, "no clear date"),
        ({"top": 0}, "`top` is 1"),
        ({"needs": "x" * 2001}, "2,000 characters"),
    ],
)
def test_mistakes(gadgets, options, message):
    with pytest.raises(InputError, match=message):
        gadgets.query(**options)


def test_helpful_votes_weigh(tmp_path):
    table = planted.corpus([0.5])
    trusted = {"fans": table["stars"] == 5, "critics": table["stars"] == 1}
    both = pd.concat(
        table.assign(product_id=name, helpful_votes=20 * t, total_votes=20)
        for name, t in trusted.items()
    )
    assert ids(opinion.train(both, tmp_path)) == ["fans", "critics"]


def test_one_model_serves_many_threads(hotels):
    fresh = opinion.Model(hotels.store.folder)
    needs = ["quiet", "breakfast", "pool", "showers"] * 3
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda need: fresh.query(needs=need), needs))
    assert all(a.equals(hotels.query(needs=need)) for a, need in zip(answers, needs, strict=True))
