import numpy as np
import pandas as pd
import pytest

from corpora.reexports import same_rows

RNG = np.random.default_rng(0)
# Few contents, so that each comes many times, as repeat purchases do.
LOG = pd.DataFrame(
    {
        "content": RNG.integers(1, 30, 600).astype(np.uint64),
        "time": pd.Timestamp("2024-03-01")
        + pd.to_timedelta(np.sort(RNG.integers(60 * 86_400, size=600)), "s"),
    }
)
TIMES = LOG["time"]
CLOCKS = {
    "the same": TIMES,
    "an hour on": TIMES + pd.Timedelta(hours=1),
    "India": TIMES + pd.Timedelta(hours=5, minutes=30),
    "summer time": TIMES.dt.tz_localize("UTC").dt.tz_convert("US/Pacific").dt.tz_localize(None),
    "no seconds": TIMES.dt.floor("min"),
    "days": TIMES.dt.floor("D"),
    "days elsewhere": (TIMES - pd.Timedelta(hours=8)).dt.floor("D"),
}


@pytest.mark.parametrize("clock", CLOCKS)
def test_a_reexport_pairs_every_row_either_way_round(clock):
    again = LOG.assign(time=CLOCKS[clock])
    for held, new in ((LOG, again), (again, LOG)):
        pairs = same_rows(held, new)
        assert len(pairs) == len(LOG) and pairs["old"].is_unique and pairs["new"].is_unique
        assert (LOG["content"][pairs["old"]].array == LOG["content"][pairs["new"]].array).all()


@pytest.mark.parametrize("clock", CLOCKS)
def test_only_the_overlap_is_paired(clock):
    pairs = same_rows(LOG[:330], LOG.assign(time=CLOCKS[clock])[270:].set_axis(range(900, 1230)))
    assert 60 <= len(pairs) <= 61 and pairs["new"].min() == 900


@pytest.mark.parametrize("clock", CLOCKS)
def test_the_next_weeks_and_other_rows_of_the_same_weeks_are_no_reexport(clock):
    again = LOG.assign(time=CLOCKS[clock])
    assert same_rows(LOG[:300], again[300:]).empty
    assert same_rows(LOG[::2], again[1::2]).empty


@pytest.mark.parametrize("start", ["2024-03-01", "2024-03-01 09:00"])
def test_the_same_again_the_next_day_is_new(start):
    today = pd.DataFrame({"content": np.arange(20, dtype=np.uint64), "time": pd.Timestamp(start)})
    assert same_rows(today, today.assign(time=today["time"] + pd.Timedelta(days=1))).empty


def test_a_few_rows_prove_nothing():
    assert same_rows(LOG, LOG.assign(time=CLOCKS["an hour on"])[:4]).empty
