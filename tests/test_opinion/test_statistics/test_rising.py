import numpy as np
import pandas as pd
import planted
import pytest
import user

import opinion
from corpora import InputError
from opinion.statistics import rising

DAYS = pd.date_range("2021-01-01", periods=1_000)


def rises(chances, seed=0, themes=40):
    """Three reviews a day. Theme 0 has these chances by day, and the others a steady 3%."""
    rng, period = np.random.default_rng(seed), np.arange(len(DAYS)).repeat(3)
    has = rng.random((themes, len(period))) < 0.03
    has[0] = rng.random(len(period)) < chances[period]
    theme, review = np.nonzero(has)
    sizes, members = np.bincount(period), pd.DataFrame({"theme": theme, "period": period[review]})
    scanned = rising.scan(
        members, sizes, [*rising.by_calendar(DAYS), rising.to_the_present(sizes)], 0
    )
    return rising.beyond_chance(scanned, ["theme"])


def test_steady_and_falling_shares_raise_no_alarm():
    assert sum(len(rises(np.linspace(0.2, 0.01, len(DAYS)), seed)) for seed in range(30)) == 0


def test_a_slow_drift_is_found():
    (row,) = rises(np.linspace(0.01, 0.12, len(DAYS))).itertuples()
    assert (row.theme, row.end) == (0, len(DAYS)) and row.ongoing


def test_a_spike_of_one_week_is_found_with_its_days():
    week = (DAYS >= "2022-03-07") & (DAYS <= "2022-03-13")
    (row,) = rises(np.where(week, 0.7, 0.03)).itertuples()
    assert DAYS[row.start : row.end].equals(DAYS[week]) and not row.ongoing


def test_a_rise_that_goes_on_is_listed_before_a_stronger_one_that_has_ended():
    period = np.arange(len(DAYS)).repeat(3)
    chances = np.full((2, len(period)), 0.03)
    chances[0, 900:1200], chances[1, -300:] = 0.8, 0.2
    theme, review = np.nonzero(np.random.default_rng(0).random(chances.shape) < chances)
    members, sizes = pd.DataFrame({"theme": theme, "period": period[review]}), np.bincount(period)
    found = rising.beyond_chance(
        rising.scan(members, sizes, rising.by_calendar(DAYS), 0), ["theme"]
    )
    assert found[["theme", "ongoing"]].values.tolist() == [[1, True], [0, False]]


@pytest.fixture(scope="module")
def spiked(tmp_path_factory):
    """In June, version 1.10 brings a new complaint, and only to Ireland."""
    table = planted.kettle_corpus()
    table["App Version"] = "1." + (table["date"].dt.month + 4).astype(str)
    new = planted.novelty(32, "2023-06").assign(country="Ireland", **{"App Version": "1.10"})
    return opinion.train(pd.concat([table, new]), tmp_path_factory.mktemp("spiked"))


def test_a_rise_lists_its_reviews(spiked):
    (row,) = spiked.themes(rising=True).itertuples()
    assert "voucher" in row.name and (row.since[:7], row.until[:7], row.before) == (
        "2023-06",
        "2023-06",
        0,
    )
    assert len(spiked.reviews(theme=row.theme_id, since=row.since, until=row.until)) == row.reviews
    assert row.share == row.reviews / len(spiked.reviews(since=row.since, until=row.until))


@pytest.mark.parametrize(
    ("by", "value"), [("version", "1.10"), ("month", "2023-06"), ("country", "Ireland")]
)
def test_a_rise_is_placed(spiked, by, value):
    rows = spiked.themes(rising=True, by=by.upper())
    assert rows[[by, "reviews"]].to_numpy().tolist() == [[value, 32]]


def test_since_says_from_when_on_to_look(spiked):
    assert len(spiked.themes(rising=True, since="2023-06")) == 1
    answer = spiked.answer(opinion.ThemeQuery(rising=True, since="2023-08"))
    assert answer.rows.empty and answer.notices[-1].kind == "nothing_rising"


def test_versions_are_in_their_natural_order(spiked):
    assert spiked.themes(by="version", top=1)["version"].tolist() == [
        f"1.{n}" for n in range(5, 17)
    ]


def test_a_beta_comes_before_its_release_and_any_column_name_will_do(tmp_path):
    versions = ["v1.9", "v2.0-beta", "v2.0", "v2.0.1", "v2.10"]
    table = planted.kettle_corpus(100).assign(
        version=versions[::-1] * 60, chance=["a", "b"] * 150, cell="x"
    )
    model = opinion.train(table, tmp_path, keep="chance, cell")
    assert model.themes(by="version", top=1)["version"].tolist() == versions
    assert "by_chance" in model.themes(rising=True, by="chance")
    assert user.output("themes", "--by", "cell", "--model", tmp_path).startswith("cell")


def test_since_holds_for_each_products_own_versions(tmp_path):
    table = pd.concat([planted.kettle_corpus(), planted.novelty(32, "2023-04")])
    table["version"] = table["product_id"].map({"birch": "9."}).fillna("1.") + table[
        "date"
    ].dt.month.astype(str)
    model = opinion.train(table, tmp_path)
    assert model.themes(rising=True, by="version")["version"].tolist() == ["9.4"]
    assert model.themes(rising=True, by="version", since="2023-10").empty


def test_the_command_says_when(spiked):
    shown = user.output("themes", "--rising", "--by", "version", "--model", spiked.store.folder)
    assert "voucher" in shown.splitlines()[2] and " 1.10 " in shown.splitlines()[2]


def test_rising_needs_dates_and_by_needs_its_column(traps):
    for asked, message in [
        ({"rising": True}, "several days"),
        ({"by": "month"}, "have no date"),
        ({"by": "version"}, "have no version"),
        ({"by": "colour"}, "no column 'colour'"),
        ({"rising": True, "sort": "impact"}, "ongoing rises first"),
    ]:
        with pytest.raises(InputError, match=message):
            traps.themes(**asked)
