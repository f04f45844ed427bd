import pandas as pd
import planted
import pytest

import opinion
from corpora import InputError
from opinion.reasons.needs import estimate


@pytest.mark.parametrize("need", ["quiet", "no noise", "quietness", "qiuet"])
def test_a_need_overrules_the_overall_order(hotels, need):
    assert hotels.query()["product_id"][0] == "mute"
    table = hotels.query(needs=need).set_index("product_id")
    assert table.index[0] == "calm"
    assert table.loc["mute", "score"] <= 0
    assert table.loc["mute", "needs"] == f"{need}: not discussed"


def test_and_parts_needs(hotels):
    assert hotels.query(needs="quiet and good breakfast").equals(
        hotels.query(needs="quiet, good breakfast")
    )


def test_a_need_that_nobody_mentions_is_named(hotels, caplog):
    assert hotels.query(needs="quiet, parking")["score"].equals(
        hotels.query(needs="quiet")["score"]
    )
    assert "Nobody mentions 'parking'" in caplog.text
    for need in ("parking", "vegan breakfast"):
        with pytest.raises(InputError, match=need):
            hotels.query(needs=need)


def test_a_phrase_counts_only_the_clauses_that_hold_all_of_it(tmp_path):
    texts = ["The screen strap is great"] * 200 + ["The screen is great. The strap is great"] * 9
    extra = pd.DataFrame({"product_id": "both", "user_id": range(len(texts)), "text": texts})
    model = opinion.train(pd.concat([planted.corpus(), extra]), tmp_path)
    assert model.aspects("both", needs="screen strap")["mentions"].tolist() == [200]


def test_with_few_mentions_a_need_follows_the_overall_score():
    tally = pd.DataFrame(
        {"product": [0, 1], "mentions": 1, "weight": 1.0, "verdicts": 0.3, "squares": 0.09}
    )
    scores = estimate(tally, overall=pd.Series([0.8, -0.2]))["score"]
    assert scores[0] > 0.3 + 0.1 > 0.3 - 0.1 > scores[1]


def test_needs_count_only_the_reviews_between_the_dates(hotels):
    table = hotels.query(needs="bed", since="2023-02", until="2023-02")
    assert table["mentions"].tolist() == [28] * 4
