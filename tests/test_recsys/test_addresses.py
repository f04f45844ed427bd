import json
import shutil
from hashlib import blake2b
from pathlib import Path

import pandas as pd
import pytest
import user
from fastapi.testclient import TestClient

from corpora import SAMPLES
from corpora.layouts.orders import KEY
from recsys import Ads, Cities, Items, Orders, Venues, load, stored_ids, web_app

RELEASED = Path(__file__).parents[1] / "fixtures" / "recommenders-1-addresses"
# Each one's sample, a user of it, and the rest of a query.
CASES = {
    Items: ("log", "u7", {}),
    Cities: ("cities.csv", "7", {"text": "wine"}),
    Venues: ("venues", "1", {}),
    Orders: ("orders", "C3", {"at": (45.02, 7.01)}),
    Ads: ("ads", "7", {"category": "bikes"}),
}


def with_addresses(kind):
    path = SAMPLES / CASES[kind][0]
    tables = {file.stem: pd.read_csv(file, dtype=str) for file in [*path.glob("*")] or [path]}
    if kind is Cities:
        tables["cities"]["user"] = tables["cities"].index % 40
    for table in tables.values():
        for name in table.filter(regex="^(user|user_id|(akeed_)?customer_id)$"):
            table[name] = "Mx." + table[name].astype(str) + "@Example.org"
        if "name" in table:
            table["name"] += " (ask bob@example.org)"
    return tables


def holds_an_address(folder):
    tables = (pd.read_parquet(path).to_csv() for path in folder.rglob("*.parquet"))
    return "example.org" in "".join([*tables, (folder / "model.json").read_text()]).lower()


@pytest.mark.parametrize("kind", CASES)
def test_no_address_is_saved_and_users_are_still_found_by_theirs(kind, tmp_path):
    tables, (_, name, query) = with_addresses(kind), CASES[kind]
    fitted, address = kind.fit(tables), f"Mx.{name}@Example.org"
    fitted.save(tmp_path)
    assert not holds_an_address(tmp_path)

    def ask(engine, name):
        return engine.recommend(user=name, **query).drop(columns="user_id", errors="ignore")

    expected = ask(fitted, address)
    assert not expected.equals(ask(fitted, "stranger@example.org"))
    for spelling in (address, address.upper(), *stored_ids([address])):
        assert ask(load(tmp_path), spelling).equals(expected)
    assert ask(kind.update(tables, tmp_path), address).equals(expected)
    assert not holds_an_address(tmp_path)


def test_submissions_have_the_users_own_ids_if_the_tables_are_at_hand(tmp_path, caplog):
    tables = with_addresses(Ads)
    written = Ads.fit(tables).submission()
    assert written["user_id"].tolist() == tables["user_messages_test"]["user_id"].tolist()
    tables, keys = with_addresses(Orders), ["Mx.C3@Example.org X 0 X 1", "new@example.org X 0 X 1"]
    fitted = Orders.fit(tables | {"SampleSubmission": pd.DataFrame({KEY: keys})})
    assert fitted.submission()[KEY].tolist() == keys and "hashes" not in caplog.text
    fitted.save(tmp_path)
    assert not holds_an_address(tmp_path)
    assert load(tmp_path).submission()["target"].equals(fitted.submission()["target"])
    assert "listed by their hashes" in caplog.text


def test_all_users_exclusions_and_the_api(tmp_path):
    tables, address = with_addresses(Items), "mx.U7@example.org"
    fitted = Items.fit(tables)
    fitted.save(tmp_path)
    own, saved = (one.answer(all_users=True, top=1) for one in (fitted, load(tmp_path)))
    assert own.rows["user_id"].tolist() == sorted({*tables["events"]["user_id"]})
    assert not own.notices
    assert saved.rows["user_id"].tolist() == sorted(stored_ids(own.rows["user_id"]))
    assert [notice.kind for notice in saved.notices] == ["hashed_ids"]

    first, second = fitted.recommend(address, top=2)["item_id"]
    barred = pd.DataFrame({"user": [address], "item": first})
    assert load(tmp_path).recommend(address, exclude=barred)["item_id"][0] == second
    reply = TestClient(web_app(tmp_path), "http://localhost").get(f"/api/recommend?user={address}")
    assert reply.json()["rows"][0].items() >= {"user_id": address, "item_id": first}.items()


def test_an_address_is_hashed_in_any_id_and_as_the_manual_says(tmp_path):
    log = pd.DataFrame({"a@example.org": ["x", "x", "y"], "to": ["B@example.org", "c", "c"]})
    fitted = Items.fit(log, columns={"user": "a@example.org", "item": "to"})
    assert fitted.recommend(like="c")["item_id"].tolist() == ["B@example.org"]
    fitted.save(tmp_path)
    assert not holds_an_address(tmp_path)
    assert load(tmp_path).recommend(like="b@example.org")["item_id"].tolist() == ["c"]
    digest = blake2b(b"b@example.org", digest_size=8).digest()[::-1].hex()
    assert stored_ids(["B@example.org", "Bob"]) == [f"id-{digest}", "Bob"]


@pytest.mark.parametrize("command", ["recommend", "venues"])
def test_format_1_answers_as_it_did_and_loses_its_addresses_when_written(command, tmp_path):
    folder = shutil.copytree(RELEASED / command, tmp_path / "old")
    engine = load(folder)
    for name, rows in json.loads(RELEASED.with_suffix(".json").read_text())[command].items():
        found = engine.recommend(user=name, top=3)[[engine.item, "score", "why", "fallback"]]
        assert found.round(4).to_numpy().tolist() == rows
    engine.save(tmp_path / "copy")
    again = next(iter(engine.tables.values()))[:9][["user_id", engine.item, "event", "time"]]
    again["time"] = pd.to_datetime(again["time"], unit="D").dt.round("s")
    again.to_csv(tmp_path / "again.csv", index=False)
    assert holds_an_address(folder)
    user.output("update", tmp_path / "again.csv", "--model", folder)
    for written in (folder, tmp_path / "copy"):
        assert not holds_an_address(written)
        assert list(map(len, load(written).tables.values())) == [60]
        assert not load(written).answer(user="u2@example.org").notices
