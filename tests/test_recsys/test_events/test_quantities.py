import numpy as np
import pandas as pd
import pytest

from corpora.cells.quantities import read_quantities
from recsys import Items


def plays(column="plays", often=900, seldom=1):
    """Everyone plays two bands, and the one that sorts first only once."""
    rows = [
        (f"u{n}", band, count) for n in range(20) for band, count in (("a", seldom), ("z", often))
    ]
    rows += [(f"u{n}", f"other {n % 7}", 30) for n in range(20)] + [("newcomer", "other 1", 30)]
    return pd.DataFrame(rows, columns=["user", "artist", column])


def order(engine, **query):
    return [band for band in engine.recommend(**query)["item_id"] if band in ("a", "z")]


@pytest.mark.parametrize("column", ["plays", "weight", "Hours Played", "amount", "qty"])
def test_what_is_played_more_comes_first(column):
    engine = Items.fit(plays(column))
    for query in ({}, {"user": "newcomer"}, {"like": "other 1"}):
        assert order(engine, **query) == ["z", "a"]


def test_the_column_can_be_named_or_left_out():
    assert order(Items.fit(plays("spins"), columns={"quantity": "spins"})) == ["z", "a"]
    assert order(Items.fit(plays(), columns={"quantity": ""})) == ["a", "z"]


def test_neither_the_unit_nor_a_statements_sign_matters():
    table = plays("amount")
    expected = Items.fit(table).recommend("newcomer")
    for amounts in (
        table["amount"] * 3600,
        -table["amount"],
        table["amount"].map("${:,.2f}".format),
    ):
        found = Items.fit(table.assign(amount=amounts)).recommend("newcomer")
        pd.testing.assert_frame_equal(found, expected, atol=1e-4)


def test_a_users_own_favourite_leads_their_list():
    days = pd.date_range("2024-01-01", periods=8)
    rows = [(u, i, d, 9 if i == u[0] else 1) for d in days for u in ("a1", "z1") for i in "amz"]
    engine = Items.fit(pd.DataFrame(rows, columns=["user", "item", "date", "units"]))
    assert [engine.recommend(one)["item_id"][0] for one in ("a1", "z1")] == ["a", "z"]


def test_a_later_total_takes_the_place_of_the_earlier(tmp_path):
    Items.fit(plays()).save(tmp_path)
    engine = Items.update(plays(often=950, seldom=5_000), tmp_path)
    assert len(engine.tables["events"]) == len(plays()) and order(engine) == ["a", "z"]


def test_a_cell_without_a_number_is_named(caplog):
    assert order(Items.fit(plays("weight", often="heavy"))) == ["z", "a"]
    assert "'weight' that hold no quantity, and count as typical: 20" in caplog.text


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,200", "7", ""], [1200, 7, np.nan]),
        (["1.250", "0.125", "7"], [1.25, 0.125, 7]),
        (["3.5 hrs.", "-€4,50", "1e3", "USD 1,200.50"], [3.5, -4.5, 1000, 1200.5]),
    ],
)
def test_quantities_as_exports_write_them(cells, expected):
    np.testing.assert_array_equal(read_quantities(pd.Series(cells)), expected)
