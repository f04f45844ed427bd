from math import log

import pandas as pd
import pytest

from corpora import InputError
from recsys import Cities

LINES = "Alba Wine 60\nAlba Old_Town 30\nAlba Wine 40\nAlba Golf 9\n"
LINES += "San Brio Old_Town 500\nCorvo Golf 10\n"


def fit(rows, **options):
    return Cities.fit(
        pd.DataFrame(rows, columns=["city", "passion", "count", "user"][: len(rows[0])]), **options
    )


def order(engine, *text, **options):
    return engine.recommend(*text, **options)["city"].tolist()


def test_classic_is_the_published_formula(file):
    table = Cities.fit(file("db.dat", LINES), method="classic").recommend("old town, wine and vino")
    expected = {
        "Alba": log(30 / 71)
        + log(40 / 71)
        + log(1 / 71),  # the last Wine row wins; Golf is dropped
        "Corvo": 3 * log(1 / 11),
        "San Brio": log(500 / 501) + 2 * log(1 / 501),
    }
    assert table["city"].tolist() == list(expected)
    assert table["score"].tolist() == pytest.approx(list(expected.values()), abs=1e-12)


def test_the_default_adds_rows_up_and_smooths(file):
    row = Cities.fit(file("db.dat", LINES)).recommend("vino").iloc[0]
    assert (row["city"], row["total"]) == ("Alba", 139)
    assert row["score"] == pytest.approx(log((100 + 100 * 100 / 649) / (139 + 100)))


def test_a_city_with_none_never_outranks_one_with_some():
    table = fit(
        [("Tiny", "Golf", 1), ("Huge", "Wine", 1), ("Huge", "Golf", 9e5), ("Vine", "Wine", 5e5)]
    ).recommend("wine")
    assert table[["city", "fallback"]].to_numpy().tolist() == [
        ["Vine", False],
        ["Huge", False],
        ["Tiny", True],
    ]
    assert table["score"].is_monotonic_decreasing


def test_unwanted_passions_count_against_and_ties_go_to_the_larger():
    engine = fit(
        [
            ("A", "Wine", 60),
            ("A", "Beaches", 40),
            ("B", "Wine", 50),
            ("B", "Golf", 50),
            ("C", "Golf", 500),
        ]
    )
    assert order(engine, "wine") == ["A", "B", "C"]
    assert order(engine, "wine, no beaches") == ["B", "A", "C"]
    assert order(engine, "no beaches") == ["C", "B", "A"]


def test_among_takes_names_with_commas_and_without_countries():
    names = ["Paris, France", "Paris, Texas", "Évora, Portugal", "Rome, Italy"]
    engine = fit([(name, "Wine", 9 - at) for at, name in enumerate(names)])
    assert order(engine, "wine", among="paris, france, evora") == [names[0], names[2]]
    assert order(fit([("Rome Lazio", "Wine", 1), ("Oslo", "Wine", 2)]), "wine", among="rome") == [
        "Rome Lazio"
    ]
    with pytest.raises(InputError, match="no city 'Oslo'"):
        engine.recommend("wine", among="Oslo")


def test_what_is_not_understood_is_named(caplog):
    engine = Cities.fit()
    assert order(engine, "wine and tax returns") == order(engine, "wine")
    assert "'tax returns' was not understood" in caplog.text
    assert caplog.text.count("tax returns") == 1
    with pytest.raises(InputError, match="Try: .*Wine"):
        engine.recommend("wind")


@pytest.mark.parametrize("count", ["-3", "many", "inf", "NA"])
def test_a_bad_count_is_refused_by_line(file, count):
    for name, text in (
        ("a.csv", "city,passion,count\nA,Wine,1\nB,Wine,{}\n"),
        ("a.dat", "A Wine 1\n\nB Wine {}\n"),
    ):
        with pytest.raises(InputError, match="line 3"):
            Cities.fit(file(name, text.format(count)))


def test_a_user_gets_new_cities_from_similar_travellers():
    rows = [(city, "Skiing", 2, f"s{n}") for n in range(5) for city in ("Alta", "Berg", "Colle")]
    rows += [(city, "Beaches", 2, f"b{n}") for n in range(20) for city in ("Dune", "Eyre")]
    engine = fit([*rows, ("Alta", "Skiing", 1, "me"), ("Berg", "Skiing", 1, "me")])
    table = engine.recommend(user="me")
    assert table["city"].tolist() == ["Colle", "Dune", "Eyre"]
    assert "Skiing" in table["why"][0]
    assert order(engine, "beaches", user="me")[0] == "Dune"
    assert order(engine, "skiing", user="nobody") == order(engine, "skiing")


def test_with_equal_passions_the_city_that_similar_travellers_chose_wins():
    trips = [(city, "Food", 1, f"a{n}") for n in range(5) for city in ("Oslo", "Bergen")]
    trips += [(city, "Food", 1, f"b{n}") for n in range(20) for city in ("Rome", "Naples")]
    assert order(fit([*trips, ("Oslo", "Food", 1, "me")]), user="me")[0] == "Bergen"


def table_of(text, *more):
    rows = [line.split(",") for line in text.split()]
    return pd.DataFrame(rows, columns=["city", "passion", "count", *more])


def test_a_place_narrows_the_cities_or_is_named_as_left_out():
    table = table_of(
        "Hilo,Beaches,90,USA,Oceania Nice,Beaches,50,France,Europe Nice,Wine,50,France,Europe "
        "Faro,Beaches,20,Portugal,Europe Faro,Wine,80,Portugal,Europe",
        "Country",
        "Region",
    )
    engine = Cities.fit(table)
    assert order(engine, "Beaches in Europe") == ["Nice", "Faro"]
    assert order(engine, "beaches in europe, but not France") == ["Faro"]
    assert order(engine, "beaches outside of Europe") == ["Hilo"]
    assert order(engine, "beaches in Portugal or the USA") == ["Hilo", "Faro"]
    answer = Cities.fit(table.iloc[:, :3]).answer("Beaches in Europe")
    assert [one.facts["text"] for one in answer.notices if one.kind == "not_understood"] == [
        "europe"
    ]


def test_thin_evidence_is_marked_and_ranks_below_enough():
    table = table_of(
        "Ward,Skiing,1 Alps,Skiing,4 Alps,Wine,900 Dale,Skiing,2 Dale,Wine,500 Bay,Wine,5"
    )
    rows = Cities.fit(table).recommend("skiing")
    assert rows["city"].tolist() == ["Alps", "Dale", "Ward", "Bay"]
    assert rows["thin"].tolist() == [False, True, True, False] and "thin" in rows["why"][1]
    assert rows["score"].is_monotonic_decreasing
