from unittest.mock import patch

import numpy as np
import pandas as pd
import planted
import pytest

import opinion
from corpora import InputError
from opinion.needs import scores
from opinion.needs.quality import estimate


@pytest.mark.parametrize("need", ["quiet", "no noise", "quietness", "qiuet"])
def test_a_need_overrules_the_overall_order(hotels, need):
    assert hotels.query()["product_id"][0] == "mute"
    table = hotels.query(needs=need).set_index("product_id")
    assert table.index[0] == "calm"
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


@pytest.mark.parametrize(
    ("need", "best"),
    [
        ("pool", "wet"),
        ("free parking", "garage"),
        ("pet friendly", "kennel"),
        ("no bed bugs", "spared"),
    ],
)
def test_a_product_without_praise_is_marked_and_never_first(traps, need, best):
    assert traps.query()["product_id"][0] in ("plain", "dry", "park")
    table = traps.query(needs=need, top=99)
    assert table["product_id"][0] == best and table["score"][0] > 0
    assert table["evidence"].tolist() == [True] + [False] * len(planted.TRAPS)


def test_complaints_alone_score_below_zero_however_good_the_product(traps):
    dry = traps.query(needs="pool", top=99).set_index("product_id").loc["dry"]
    assert dry["score"] < 0 < dry["overall"]


def test_a_product_that_nobody_discussed_has_no_rank_and_is_never_worst(traps):
    for worst, ranked in ((False, ["garage", "meter"]), (True, ["meter", "garage"])):
        table = traps.query(needs="parking", top=99, worst=worst)
        assert table["product_id"][:2].tolist() == ranked and table["rank"][:2].tolist() == [1, 2]
        assert table["rank"][2:].isna().all() and set(table["needs"][2:]) == {
            "parking: not discussed"
        }
    later = traps.answer(opinion.ProductQuery(needs="parking", offset=1, top=2)).rows
    assert later["rank"].tolist() == [2, pd.NA]


def test_silence_ranks_well_for_a_thing_to_avoid_and_never_as_the_worst(traps):
    assert traps.query(needs="no bed bugs", top=99)["rank"].notna().all()
    worst = traps.query(needs="no bed bugs", top=99, worst=True).dropna(subset="rank")
    assert worst["product_id"].tolist() == ["bitten", "spared"]


@pytest.mark.parametrize("need", ["quiet", "breakfast, location", "no noise"])
def test_a_score_does_not_depend_on_what_else_is_listed(shop, need):
    def listed(**options):
        rows = shop.answer(opinion.ProductQuery(needs=need, top=99, **options)).rows
        return rows.set_index("product_id")["score"]

    every = listed(min_reviews=1)
    for options in ({"category": "hotels"}, {"words": "porto"}, {"products": ["T3", "T1"]}):
        own = listed(**options)
        assert own.equals(every[every.index.isin(own.index)])


def test_adding_a_word_that_nobody_says_changes_nothing_and_is_told(traps, caplog):
    assert traps.query(needs="pool +“hot tub”")["score"].equals(traps.query(needs="pool")["score"])
    assert "Nobody says 'hot tub'" in caplog.text


def test_complaints_rank_below_silence_and_say_so(traps):
    last = traps.query(needs="rude staff", worst=True).loc[0]
    assert last["product_id"] == "surly" and last["needs"].endswith("(6, no praise)")


def test_a_product_that_meets_every_need_beats_one_that_lacks_any(hotels):
    table = hotels.query(needs="quiet, beach")
    assert table["product_id"][0] == "calm" and table["evidence"].tolist() == [True] + [False] * 3
    assert table["mentions"][0] == 120  # reviews, though each speaks of both


def test_a_sentence_in_other_words_goes_by_meaning_and_counts_nothing(traps, caplog):
    table = traps.query(needs="Which places would suit my cat or kitten?")
    assert table["product_id"][0] == "kennel" and table["rank"][0] == 1
    assert "(in other words)" in table["needs"][0]
    assert not table["evidence"].any() and not table["mentions"].any()
    assert "passages of like meaning stand in" in caplog.text


def order(tmp_path, request, shares, **said):
    model = opinion.train(planted.with_said(planted.corpus(shares, each=60), **said), tmp_path)
    return model.query(needs=request, top=99).set_index("product_id")


def test_a_sentence_is_more_than_the_mean_of_its_needs(tmp_path):
    table = planted.with_said(
        planted.corpus([0.5] * 9, each=60), p0=["Great lanyard", "Great buckle"] * 2
    )
    model = opinion.train(table, tmp_path)
    for request, is_mean in (("lanyard, buckle", True), ("I want a lanyard for my buckle", False)):
        row = model.answer(opinion.ProductQuery(needs=request)).rows.loc[0]
        parts = [one["score"] for one in row["need_scores"]]
        assert row["product_id"] == "p0" and len(parts) == 2
        assert (row["score"] == pytest.approx(sum(parts) / 2, abs=0.002)) == is_mean


def test_a_rare_need_goes_by_how_often_and_a_shared_one_by_how_well(tmp_path):
    shares, said = [0.5] * 8 + [0.3, 0.9], {"p8": ["Great lanyard"] * 12, "p9": ["Great lanyard"]}
    assert list(order(tmp_path, "lanyard", shares, **said).index[:2]) == ["p8", "p9"]
    assert order(tmp_path, "screen", shares, **said).index[0] == "p9"


def test_a_need_that_one_product_is_known_for_goes_by_presence_however_common(tmp_path):
    said = {"p0": ["Great lanyard"] * 50, "p9": ["Great lanyard"] * 6}
    table = order(tmp_path, "lanyard", [0.1] + [0.5] * 8 + [1], **said)
    assert list(table.index[:2]) == ["p0", "p9"]


def test_a_stray_word_does_not_make_the_best_product_best_for_what_half_of_them_have(tmp_path):
    said = {f"p{n}": ["Great lanyard"] * 40 + ["Poor lanyard"] * 5 for n in range(7)}
    table = order(tmp_path, "lanyard", [0.5] * 10 + [1], p10=["Great lanyard"], **said)
    assert table.index.get_loc("p10") > 3


def test_some_of_each_need_beats_much_of_one(tmp_path):
    said = {"p0": ["Great lanyard"] * 30, "p1": ["Great lanyard", "Great buckle"] * 5}
    said["p2"] = ["Great buckle"] * 12
    assert order(tmp_path, "lanyard, buckle", [0.9] + [0.5] * 19, **said).index[0] == "p1"


def test_a_need_that_means_a_theme_is_ranked_by_its_members_too(shop):
    question = opinion.ProductQuery(needs="breakfast", category="hotels")
    with patch.dict(scores.SHARED, overall=0, verdict=0, themes=1):
        by_themes = shop.answer(question).rows.set_index("product_id")["score"]
    assert by_themes["T1"] > 0 > by_themes["T3"]


def test_with_few_mentions_a_need_follows_the_overall_score():
    once = np.ones(2)
    score = estimate(once, 0.3 * once, 0.09 * once, overall=np.array([0.8, -0.2])).score
    assert score[0] > 0.3 + 0.1 > 0.3 - 0.1 > score[1]


def test_needs_count_only_the_reviews_between_the_dates(hotels):
    table = hotels.query(needs="bed", since="2023-02", until="2023-02")
    assert table["mentions"].tolist() == [28] * 4
