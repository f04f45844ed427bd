import pandas as pd
import pytest
import user

from corpora import SAMPLES, InputError
from recsys import Ads, Cities, Items, Orders, Venues, load

LOGS = {Items: "events", Cities: "cities", Venues: "visits", Orders: "orders", Ads: "user_data"}
EVENTS = pd.read_csv(SAMPLES / "log" / "events.csv", parse_dates=["time"])


@pytest.mark.parametrize("kind", LOGS)
def test_saving_may_lose_a_few_rows_but_not_many(kind, tmp_path, caplog, monkeypatch):
    path = SAMPLES / kind.sample
    tables = {file.stem: pd.read_csv(file) for file in [*path.glob("*")] or [path]}
    log = tables[LOGS[kind]]
    monkeypatch.setattr(kind, "_learn", lambda self: {})  # only the tables are compared
    whole, fewer, half = (
        kind.fit(tables | {LOGS[kind]: rows}) for rows in (log, log[3:], log[len(log) // 2 :])
    )
    for fitted in (fewer, whole, whole):
        fitted.save(tmp_path)
    assert "Lost" not in caplog.text
    before = user.snapshot(tmp_path)
    with pytest.raises(InputError, match="would lose .*`update.*`replace=True`"):
        half.save(tmp_path)
    assert user.snapshot(tmp_path) == before
    fewer.save(tmp_path)
    lost = log["count"][:3].sum() if kind is Cities else 3
    assert f"lacks them: {lost:,} of" in caplog.text
    half.save(tmp_path, replace=True)
    assert len(load(tmp_path).tables[kind.layouts[0].name]) == len(log) - len(log) // 2


def test_a_reexport_loses_nothing(tmp_path, caplog):
    time = EVENTS["time"]
    for export in (
        EVENTS,
        EVENTS.assign(time=time + pd.Timedelta(hours=1)),
        EVENTS.assign(time=time.dt.floor("D"), stars=5),
    ):
        Items.fit(export).save(tmp_path)
    assert "Lost" not in caplog.text


def test_shifted_orders_are_known_again(tmp_path, monkeypatch):
    monkeypatch.setattr(Orders, "_learn", lambda self: {})
    tables = {file.stem: pd.read_csv(file) for file in (SAMPLES / "orders").iterdir()}
    orders = tables["orders"].filter(regex="(?i)customer|vendor|location")
    time = pd.date_range("2024-03-01", periods=len(orders), freq="77min")
    Orders.fit(tables | {"orders": orders.assign(time=time.astype(str))}).save(tmp_path)
    for again in (time + pd.Timedelta(hours=1), time.floor("D")):
        updated = Orders.update(orders.assign(time=again.astype(str)), tmp_path)
        assert len(updated.tables["orders"]) == len(orders)


def test_the_command_refuses_before_it_fits(tmp_path):
    Items.fit(EVENTS).save(folder := tmp_path / "store")
    EVENTS[-40:].to_csv(today := tmp_path / "today.csv", index=False)
    refused = user.run("recommend", today, "--save", folder)
    assert refused.returncode == 1 and "Rows: 40" not in refused.stderr
    assert "444 of the 484" in refused.stderr
    assert "opinion update" in refused.stderr and "--replace" in refused.stderr
    user.output("recommend", today, "--save", folder, "--replace")
    assert len(load(folder).tables["events"]) == 40
