import json

import pandas as pd
import pytest
import user

from corpora import SAMPLES, InputError
from recsys import Ads, Cities, Items, Orders, Venues, load

GONE = "Wanda.Gone@example.org"
COLUMNS = ["user_id", "customer_id", "akeed_customer_id", "user"]


def tables_of(kind, name=GONE):
    """The sample, with the first user of its log under this name."""
    if kind is Cities:
        table = pd.read_csv(SAMPLES / kind.sample)
        tables = {"cities": table.assign(user=(table.index % 40).astype("str"))}
    else:
        tables = {f.stem: pd.read_csv(f, dtype=str) for f in (SAMPLES / kind.sample).iterdir()}
    log = tables.get(kind.layouts[0].name, tables.get("user_data"))
    first = log.filter(COLUMNS).iloc[0, 0]
    for table in tables.values():
        for column in table.filter(COLUMNS):
            table[column] = table[column].replace(first, name)
        for column in table.filter(like=" X "):
            table[column] = table[column].str.replace(f"^{first} X", f"{name} X", regex=True)
    return tables


def without(tables, name):
    def named(table):
        return table.apply(lambda cells: cells.astype("str").str.contains(name)).any(axis=1)

    return {own: table[~named(table)] for own, table in tables.items()}


def sizes(engine):
    return {name: len(table) for name, table in engine.tables.items()}


def stored(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    read = (
        pd.read_parquet(f).to_csv() if f.suffix == ".parquet" else f.read_bytes() for f in files
    )
    return "".join(map(str, read))


@pytest.mark.parametrize("kind", [Items, Ads, Venues, Orders, Cities])
def test_a_removed_user_is_in_no_file_and_no_update_brings_them_back(kind, tmp_path):
    tables = tables_of(kind, "wanda77")
    kind.fit(tables).save(tmp_path)
    assert "wanda77" in stored(tmp_path)
    never = kind.fit(without(tables, "wanda77"))
    left = kind.remove("wanda77", tmp_path)
    assert sizes(left) == sizes(never) and "wanda77" not in stored(tmp_path)
    for name in (name for name in never.learned if name.endswith(("blends", "weights"))):
        assert left.learned[name] == pytest.approx(never.learned[name])
    theirs = {name: t.drop(without(tables, "wanda77")[name].index) for name, t in tables.items()}
    again = kind.update({name: table for name, table in theirs.items() if len(table)}, tmp_path)
    assert sizes(again) == sizes(never) and "wanda77" not in stored(tmp_path)


def test_an_address_is_removed_in_any_case_and_saving_afresh_keeps_it_out(tmp_path):
    whole = Items.fit(tables := tables_of(Items))
    whole.save(tmp_path)
    user.output("remove", "--user", GONE.upper(), "--user", "u7", "--model", tmp_path)
    users = len(whole.users) - 2
    assert len(load(tmp_path).users) == len(Items.fit(tables, over=tmp_path).users) == users
    whole.save(tmp_path)
    assert len(load(tmp_path).users) == len(Items.remove("u7", tmp_path).users) == users
    assert "u7" not in json.dumps(load(tmp_path).settings.forgotten)
    whole.save(tmp_path, replace=True)
    assert len(Items.update(tables, tmp_path).users) == users


def test_a_mistake_removes_nothing(tmp_path, own_kettles):
    Items.fit().save(folder := tmp_path / "store")
    before = user.snapshot(folder)
    with pytest.raises(InputError, match="has no user 'u7x', so nothing was removed"):
        Items.remove(["u7", "u7x"], folder)
    assert "Give --user ID" in user.error("remove", "u7", "--model", folder)
    assert "Say what to remove" in user.error("remove", "--model", folder)
    assert "--user is for a recommender" in user.error(
        "remove", "--user", "a", "--model", own_kettles
    )
    assert user.snapshot(folder) == before
