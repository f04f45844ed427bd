import json

import numpy as np
import pandas as pd
import planted
import pytest
import user

import opinion
from corpora import InputError
from recsys import Venues

VENUES = pd.DataFrame(
    [
        ("1", 3, "Italian|Quiet for Conversation|Fabulous Wine Lists", 0.00),
        ("2", 2, "Italian|Quiet for Conversation", 0.01),
        ("3", 1, "Italian (Northern)|Pizza|smoking=permitted", 0.02),
        ("4", 4, "French|Fabulous Wine Lists|smoking=none", 0.03),
        ("5", 1, "Pizza|Lively", 0.04),
        ("6", 2, "Italian|Lively", 0.50),
    ],
    columns=["venue_id", "price", "features", "lat"],
).assign(lon=0, city="Town")
VISITS = pd.DataFrame(
    [(u, v) for v, n in {"5": 9, "6": 6, "1": 3, "2": 1}.items() for u in range(n)],
    columns=["user_id", "venue_id"],
)
ENGINE = Venues.fit({"venues": VENUES, "visits": VISITS})


def order(*like, engine=ENGINE, **options):
    return "".join(engine.recommend(*like, **options)["venue_id"])


def test_classic_is_the_cosine_and_dot_lets_visits_count():
    classic, dot = (
        Venues.fit({"venues": VENUES, "visits": VISITS}, method=m) for m in ("classic", "dot")
    )
    table = classic.recommend("2").set_index("venue_id")["score"]
    assert table.to_dict() == pytest.approx({"1": 2 / np.sqrt(6), "6": 0.5, "3": 0, "4": 0, "5": 0})
    assert order("1", engine=classic)[:2] == "26"
    assert dot.recommend("1").set_index("venue_id")["score"]["6"] == pytest.approx(
        (1 + np.log(7)) / np.sqrt(6)
    )


def test_wishes_at_three_levels():
    assert order(must="itallian", prefer="quiet, good wine list") == "1263"
    assert order(prefer="pizza", bonus="quiet", avoid="lively")[0] == "3"
    assert sorted(order(avoid="italian")) == ["4", "5"]
    assert sorted(order(must="french, lively or pizza")) == ["3", "4", "5", "6"]
    assert sorted(order(avoid="smoking")) == ["1", "2", "4", "5", "6"]
    assert (order(must="cheap italian"), sorted(order(must="not expensive, quiet"))) == ("3", ["2"])
    assert order(must="no smoking") == "4"
    assert order(must="smoking") == "3"
    assert sorted(order(must="cheap")) == ["3", "5"]


def test_a_denial_holds_for_its_own_part_of_a_wish():
    assert sorted(order(must="Italian or not Pizza")) == list("12346")
    assert sorted(order(must="not cheap Italian")) == list("126")
    assert sorted(order(must="neither pizza nor lively")) == list("124")
    assert sorted(order(must="lively, and I don't mind pizza")) == list("56")


def test_musts_that_nothing_meets_say_which_to_drop():
    with pytest.raises(InputError, match="Drop `must='French'`, and 2 do"):
        order(must="italian, quiet, french")
    with pytest.raises(InputError, match="matches no feature"):
        order(must="helipad")


def test_it_works_without_visits_and_near_counts():
    engine = Venues.fit({"venues": VENUES})
    assert order("1", engine=engine)[0] == "2"
    assert order(near="0.5,0", engine=engine)[0] == "6"


def test_a_disliked_venue_counts_against_its_features():
    venues = pd.DataFrame({"venue_id": list("abcd"), "features": ["X|Y", "Y|Z", "X|Z", "X|W"]})
    visits = pd.DataFrame({"user_id": "me", "venue_id": ["a", "b"], "rating": [5, 1]})
    engine = Venues.fit({"venues": venues, "visits": visits})
    assert (order("a", engine=engine).replace("b", ""), order(user="me", engine=engine)) == (
        "cd",
        "dc",
    )


def test_the_blend_learns_that_company_beats_content():
    venues = pd.DataFrame({"venue_id": range(40), "features": [f"F{v % 2}" for v in range(40)]})
    visits = pd.DataFrame(
        [(u, u % 20 * 2 + v) for u in range(100) for v in (0, 1)], columns=["user_id", "venue_id"]
    )
    engine = Venues.fit({"venues": venues, "visits": visits})
    assert engine.recommend("6")["venue_id"][0] == "7"
    hits = engine.evaluate().set_index("method")["hit_at_10"]
    assert (hits["default"], hits["classic"]) == (1, 0)


@pytest.mark.parametrize(
    ("start", "steps", "expected"),
    [
        ("1", "cheaper", "2356"),
        ("1", "pricier", "4"),
        ("1", "popular", "56"),
        ("1", "hidden", "234"),
        ("1", "nearer", "23456"),
        ("1", "more lively", "56"),
        ("1", "less italian", "45"),
        ("1", "cheaper, cheaper", "35"),
        ("1", "cheaper, popular", "56"),
        ("5", "cheaper", ""),
    ],
)
def test_every_refined_result_moves_that_way(start, steps, expected):
    near = "0.5,0" if steps == "nearer" else None
    assert (
        "".join(sorted(order(start=start, refine=steps, near=near, within=near and 99))) == expected
    )


def test_a_batch_equals_its_queries():
    table = ENGINE.recommend(queries=pd.DataFrame({"user_id": ["a", "b"], "liked": ["1|4", "5"]}))
    assert table.groupby("user_id")["venue_id"].agg("".join).to_dict() == {
        "a": order(["1", "4"]),
        "b": order("5"),
    }


def test_unknown_ids_and_malformed_rows_are_named(caplog):
    with pytest.raises(InputError, match="no venue id '99'"):
        order("99")
    with pytest.raises(InputError, match="line 1: venue_id '99'"):
        Venues.fit({"venues": VENUES, "visits": VISITS.assign(venue_id="99")})
    Venues.fit({"venues": VENUES, "visits": VISITS.replace("5", "99")})
    assert "set aside: 9, such as to '99'" in caplog.text
    with pytest.raises(InputError, match="line 4: price 'dear'"):
        Venues.fit({"venues": VENUES.astype(str).replace({"price": {"4": "dear"}})})


def test_similar_venues_are_in_the_same_city_unless_another_is_named():
    engine = Venues.fit({"venues": VENUES.assign(city=list("AABBAB"))})
    assert sorted(order(start="1", engine=engine)) == ["2", "5"]
    assert sorted(order(start="1", city="B", engine=engine)) == ["3", "4", "6"]


def test_near_means_near():
    assert order(near="0.5,0") == "6"
    assert sorted(order(near="0,0", within=2)) == ["1", "2"]
    with pytest.raises(InputError, match="The nearest is 55.6 km away"):
        order(near="1,0")
    with pytest.raises(InputError, match="`within` needs"):
        order(within=2)


@pytest.mark.parametrize(
    "verdict", [{"stars": [5, 1]}, {"action": ["visit", "Refund"]}, {"rating": [None, -1]}]
)
def test_dislikes_in_any_spelling(verdict):
    visits = pd.DataFrame({"user": "me", "business_id": ["1", "5"], **verdict})
    taste = Venues.fit([visits, VENUES]).taste(user="me")
    assert (taste.liked, taste.disliked) == ([0], [4])


LABELS = ["below $15", "$15-$30", "$30-$50", "over $50"]
DOLLARS = ["$42", "$29.50", "$9", "$60", "$12", "$30"]


@pytest.mark.parametrize(
    ("wish", "by_label", "by_amount"),
    [
        ("under $30", "2356", "235"),
        ("up to 30 dollars", "2356", "2356"),
        ("under 30", "2356", "235"),
        ("over $30", "14", "14"),
        ("between $15 and $30", "26", "26"),
        ("italian under $30", "236", "23"),
        ("lively, less than $15", "5", "5"),
        ("french or lively under $15", "5", "5"),
        ("cheap", "35", "35"),
        ("expensive", "14", "14"),
    ],
)
def test_wishes_in_money(wish, by_label, by_amount):
    labelled = VENUES.assign(
        features=VENUES["features"] + [f"|{LABELS[t - 1]}" for t in VENUES.price]
    )
    for venues, expected in ((labelled, by_label), (VENUES.assign(price=DOLLARS), by_amount)):
        assert "".join(sorted(order(must=wish, engine=Venues.fit(venues)))) == expected


def test_money_cannot_be_compared_with_tiers():
    with pytest.raises(InputError, match="tiers, so ask for cheap"):
        order(must="under $30")


def test_a_word_that_only_frames_a_wish_is_no_second_wish():
    features = ["Late Night Menu", "Late Night Menu|Open on Sundays", "Open on Sundays"]
    engine = Venues.fit(pd.DataFrame({"id": list("abc"), "features": features}))
    assert order(must="open late", engine=engine) == "ab"
    assert order(must="open on sundays", engine=engine) == "bc"


@pytest.mark.parametrize("spell", [", ".join, ";".join, json.dumps, repr])
def test_features_between_any_marks(spell):
    listed = VENUES.assign(features=VENUES["features"].str.split("|").map(spell))
    assert Venues.fit(listed).features.counts().equals(ENGINE.features.counts())


@pytest.mark.parametrize(
    "marked",
    [
        {"is_open": [0, 1, 1, 1, 1, None]},
        {"Closed": ["yes", "no", "", "", "", ""]},
        {"business_status": ["CLOSED_PERMANENTLY", *["OPERATIONAL"] * 5]},
        {"name": ["Roma (CLOSED)", "The Closed Door", *"cdef"]},
    ],
)
def test_a_closed_venue_is_evidence_but_is_never_recommended(marked):
    engine = Venues.fit(VENUES.assign(**marked))
    assert sorted(order(engine=engine)) == list("23456") and order("1", engine=engine)[0] == "2"


def test_one_table_can_hold_both_visits_and_venues():
    flat = VISITS.merge(VENUES)
    assert sorted(order(must="lively", engine=Venues.fit(flat))) == ["5", "6"]


def test_a_review_model_stands_in_for_the_venues(shop):
    found = user.rows(
        "venues", "--model", shop.store.folder, "--prefer", "quiet terrace", "--top", 1
    )
    assert found[0]["name"] == "The Saltmarrow Inn" and "terrace" in found[0]["why"]
    assert sorted(Venues.fit(shop).recommend(must="quiet", city="Porto")["venue_id"]) == [
        "T1",
        "T3",
    ]


def test_around_is_no_ceiling_and_tiers_dont_mix_with_amounts():
    assert sorted(order(must="around $10", engine=Venues.fit(VENUES.assign(price=DOLLARS)))) == [
        "3",
        "5",
    ]
    with pytest.raises(InputError, match="line 6: price .* is a tier"):
        Venues.fit(VENUES.assign(price=[*DOLLARS[:5], "$$$$"]))


def test_a_word_within_another_term_is_no_feature(tmp_path):
    praised = {"kennel": "The dogs were wonderful.", "diner": "The hot dogs were wonderful."}
    rows = [(venue, f"Visit {n}. {text}") for venue, text in praised.items() for n in range(5)]
    reviews = pd.concat([planted.corpus(), pd.DataFrame(rows, columns=["product_id", "text"])])
    engine = Venues.fit(opinion.train(reviews, tmp_path / "m"))
    assert "dogs" in engine.venues["features"]["kennel"].split("|")
    assert "dogs" not in engine.venues["features"]["diner"].split("|")


@pytest.mark.parametrize(
    ("wish", "word"),
    [
        ("halal Italian", "halal"),
        ("Italian that is halal", "halal"),
        ("cheap dog friendly Italian", "dog friendly"),
        ("clean Italian", "clean"),
        ("big pizza", "big"),
        ("pepperoni pizza", "pepperoni"),
        ("French or kosher pizza", "kosher"),
        ("quiet lively cheap French halal Italian pizza", "halal"),
    ],
)
def test_no_word_of_a_wish_is_dropped_in_silence(wish, word):
    for level in ("must", "avoid"):
        with pytest.raises(InputError, match=f"`{level}` '{word}' matches no feature"):
            order(**{level: wish})
    notices = ENGINE.answer(bonus=wish).notices
    left_out = [n.facts["text"] for n in notices if n.kind == "not_understood"]
    assert left_out == [word] * (word != "pepperoni")  # a preference may be widened to Pizza
    assert any(n.kind == "understood" for n in notices)


def test_a_must_is_not_widened_and_each_of_its_parts_holds():
    features = ["Vegetarian|Cozy", "Italian|Cozy|No Smoking", "Italian|Smoking"]
    engine = Venues.fit(pd.DataFrame({"id": list("abc"), "features": features}))
    with pytest.raises(InputError, match="'vegan' matches no feature. Nearest: Vegetarian"):
        order(must="vegan", engine=engine)
    assert order(prefer="vegan", engine=engine)[0] == "a"
    assert order(must="cozy Italian", engine=engine) == "b"
    assert order(must="non-smoking Italian", engine=engine) == "b"
    assert order(must="a great Italian restaurant", engine=engine) == "bc"
