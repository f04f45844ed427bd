from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import planted
import pytest

import opinion
from corpora import InputError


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
