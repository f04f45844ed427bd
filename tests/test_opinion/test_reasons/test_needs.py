import pytest

from corpora import InputError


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
