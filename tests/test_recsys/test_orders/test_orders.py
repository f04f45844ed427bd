import numpy as np
import pandas as pd
import pytest
import user

from corpora import InputError
from corpora.layouts.orders import KEY
from recsys import Orders
from recsys.orders.models import examples_of, smote

SPOTS = np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])


def town(customers=160):
    """People at spot n order from vendor n + 1, which is not their nearest."""
    random = np.random.default_rng(0)
    ids, spot = [f"C{n}" for n in range(customers)], np.arange(customers) % 4
    points = SPOTS[spot] + random.normal(0, 0.05, (customers, 2))
    places = pd.DataFrame(
        {
            "customer_id": ids,
            "location_number": 0,
            "latitude": points[:, 0],
            "longitude": points[:, 1],
        }
    )
    people = pd.DataFrame({"akeed_customer_id": ids, "verified": 1})
    return {
        "vendors": pd.DataFrame(
            {"id": range(4), "latitude": SPOTS[:, 0], "longitude": SPOTS[:, 1]}
        ),
        "train_customers": people[8:],
        "test_customers": people[:8],
        "train_locations": places[8:],
        "test_locations": places[:8],
        "orders": pd.DataFrame(
            {"customer_id": ids, "LOCATION_NUMBER": 0, "vendor_id": (spot + 1) % 4}
        )[8:],
    }


EXPECTED = {f"C{n} X 0 X {(n + 1) % 4}" for n in range(8)}


def chosen(tables, **options):
    table = Orders.fit(tables, **options).submission()
    return set(table[KEY][table["target"] == 1])


def save(tables, folder):
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return folder


@pytest.mark.parametrize("method", Orders.methods)
def test_the_planted_habit_is_learned(method):
    assert chosen(town(), method=method) == EXPECTED


def test_masked_and_missing_coordinates():
    tables = town()
    for name in ("train_locations", "test_locations"):
        tables[name] = tables[name].assign(
            latitude=lambda t: t["latitude"] * 400 - 1038,
            longitude=lambda t: t["longitude"] * 400 - 78,
        )
    tables["vendors"].loc[0, "latitude"] = 205
    tables["train_locations"].loc[8:10, "latitude"] = np.nan
    tables["test_locations"].loc[7, ["latitude", "longitude"]] = np.nan
    assert {key for key in chosen(tables) if not key.startswith("C7")} == EXPECTED - {"C7 X 0 X 0"}
    row = Orders.fit(tables).recommend("-1038,-78").iloc[0]
    assert row["vendor_id"] == "1" and "km" not in row["why"]


def test_the_quirks_of_the_real_files(tmp_path, caplog):
    tables = town()
    tables = {
        name: table.replace({"C0": "0012345", "C1": "12E4567"}) for name, table in tables.items()
    }
    people = tables["train_customers"][5:].assign(
        gender=["male ", "Female", "", "MALE", "?"] * 29 + ["", ""], dob=[1, None, 2562] * 49
    )
    repeats = people[:3].assign(verified=0, gender="female")
    tables["train_customers"] = pd.concat([repeats, people]).assign(created_at="2/7/2023 19:16")
    tables["test_customers"] = tables["test_customers"].rename(
        columns={"akeed_customer_id": "customer_id"}
    )
    tables["train_locations"] = tables["train_locations"].assign(
        location_type=["Home", "Work", "Other", "NA"] * 38
    )
    tables["vendors"] = tables["vendors"].assign(
        id=lambda t: t["id"].astype(float),
        vendor_tag_name=["Pizza,Pasta", None, "Pasta", "Cafe, Cakes"],
        primary_tags='{"primary_tags":"4"}',
        prepration_time=15.0,
    )
    stray = pd.DataFrame({"customer_id": ["GHOST"], "LOCATION_NUMBER": 2, "vendor_id": 1})
    tables["orders"] = pd.concat([tables["orders"][8:], tables["orders"][20:30], stray]).assign(
        akeed_order_id=None, vendor_rating=None
    )
    folder = save(tables, tmp_path)

    assert chosen(folder) == {
        key.replace("C0", "0012345").replace("C1", "12E4567") for key in EXPECTED
    }
    train = Orders.fit(folder)._data.train.set_index("customer_id")
    assert len(train) == 152  # customers whom their file lacks keep their locations
    assert train.loc["C13", ["verified", "female"]].tolist() == [1, 0]
    assert "unverified first: 3" in caplog.text and "history: 1" in caplog.text


def test_features_never_see_a_customers_own_answers():
    tables = town(600)
    tables["orders"]["vendor_id"] = np.random.default_rng(1).integers(4, size=592)
    tables["train_locations"] = pd.concat(
        [tables["train_locations"].assign(location_number=n) for n in range(6)]
    )
    tables["orders"] = pd.concat([tables["orders"].assign(LOCATION_NUMBER=n) for n in range(6)])
    engine = Orders.fit(tables)
    features, ordered, *_ = examples_of(engine._train, engine._ordered, engine._vendors)
    # Orders are pure chance here, so a feature that predicts them has seen them.
    varied = features[:, features.std(axis=0) > 0]
    assert np.abs(np.corrcoef(varied.T, ordered)[-1, :-1]).max() < 0.12


def test_a_known_customers_past_orders_come_back():
    engine = Orders.fit(town())
    table = engine.recommend((1, 1), user="C8")
    assert table["vendor_id"].tolist()[:2] == ["0", "1"]
    assert table["why"][1].startswith("ordered before (1)")
    anyone = engine.recommend((1, 1)).set_index("vendor_id")["score"]
    gain = table.set_index("vendor_id")["score"] - anyone
    assert gain["1"] > 0.005 and np.allclose(gain.drop("1"), 0)


def test_a_point_far_from_everything_is_a_fallback():
    table = Orders.fit(town()).recommend((60, 100))
    assert table["fallback"].all() and not table["why"].str.contains("nearby").any()


def test_the_submission_has_exactly_the_samples_keys(tmp_path):
    keys = ["C3 X 0 X 0", "NEW X 1 X 2", "C0 X 0 X 1", "C0 X 0 X 99", "C0 X 0 X 3"]
    folder = save(town() | {"SampleSubmission": pd.DataFrame({KEY: keys, "target": 0})}, tmp_path)
    user.output("orders", folder, "--out", tmp_path / "out.csv")
    table = pd.read_csv(tmp_path / "out.csv")
    assert table[KEY].tolist() == keys and table["target"].drop(1).tolist() == [1, 1, 0, 0]
    assert "one of the inputs" in user.error("orders", folder, "--out", folder / "orders.csv")
    (folder / "vendors.csv").unlink()
    assert "vendors.csv" in user.error("orders", folder, "--out", tmp_path / "second.csv")
    assert not (tmp_path / "second.csv").exists()


def test_a_missing_column_is_named():
    tables = town()
    with pytest.raises(InputError, match="'latitude' column"):
        Orders.fit(tables | {"train_locations": tables["train_locations"].drop(columns="latitude")})


def test_a_closed_vendor_is_never_recommended_but_keeps_its_keys():
    tables = town()
    engine = Orders.fit(tables | {"vendors": tables["vendors"].assign(status=[1, 0, 1, None])})
    assert sorted(engine.recommend((0, 0))["vendor_id"]) == ["0", "2", "3"]
    targets = engine.submission().set_index(KEY)["target"]
    assert len(targets) == 32 and targets["C0 X 0 X 1"] == 0 and targets["C1 X 0 X 2"] == 1


def test_two_ordinary_tables_will_do_and_cancelled_orders_dont_count():
    tables = town()
    orders = tables["orders"].merge(tables["train_locations"]).assign(status="Delivered")
    cancelled = pd.concat([orders.assign(vendor_id=3, status="Cancelled")] * 3)
    names = {"customer_id": "User ID", "vendor_id": "restaurantId", "latitude": "lat"}
    log = pd.concat([orders, cancelled]).filter([*names, "longitude", "status"])
    engine = Orders.fit([tables["vendors"], log.rename(columns=names)])
    best, second = engine.recommend((0, 0), top=2).itertuples()
    assert best.vendor_id == "1" and second.score < 0.1


@pytest.mark.parametrize("rarer", [True, False])
def test_smote_balances_with_points_between_those_of_the_rarer_class(rarer):
    rows = np.column_stack([np.arange(30.0), 2 * np.arange(30.0)])
    balanced, labels = smote(rows, (rows[:, 0] < 8) == rarer)
    assert labels.sum() == (~labels).sum() == 22
    assert (balanced[:30] == rows).all() and (labels[30:] == rarer).all()
    x, y = balanced[30:].T
    assert ((x > 0) & (x < 7) & (x % 1 > 0)).all() and np.allclose(y, 2 * x)
