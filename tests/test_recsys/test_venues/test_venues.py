import numpy as np
import pandas as pd
import pytest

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
    assert "".join(sorted(order(start=start, refine=steps, near=near))) == expected


def test_a_batch_equals_its_queries():
    table = ENGINE.recommend(queries=pd.DataFrame({"user_id": ["a", "b"], "liked": ["1|4", "5"]}))
    assert table.groupby("user_id")["venue_id"].agg("".join).to_dict() == {
        "a": order(["1", "4"]),
        "b": order("5"),
    }


def test_unknown_ids_and_malformed_rows_are_named():
    with pytest.raises(InputError, match="no venue id '99'"):
        order("99")
    with pytest.raises(InputError, match="line 1: venue_id '99'"):
        Venues.fit({"venues": VENUES, "visits": VISITS.replace("5", "99")})
    with pytest.raises(InputError, match="line 4: price 'dear'"):
        Venues.fit({"venues": VENUES.astype(str).replace({"price": {"4": "dear"}})})


def test_similar_venues_are_in_the_same_city_unless_another_is_named():
    engine = Venues.fit({"venues": VENUES.assign(city=list("AABBAB"))})
    assert sorted(order(start="1", engine=engine)) == ["2", "5"]
    assert sorted(order(start="1", city="B", engine=engine)) == ["3", "4", "6"]
