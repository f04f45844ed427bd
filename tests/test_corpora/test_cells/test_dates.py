import pandas as pd
import pytest

from corpora import InputError, Reading, ReviewFile
from corpora.cells.dates import read_moment


def read(source, columns=None, **reading):
    return pd.concat(ReviewFile(source, columns or {}, Reading(**reading)).reviews())


@pytest.mark.parametrize(
    "written",
    [
        "2018-06-17",
        "2018-06-17T02:00:00+02:00",
        1529193600,
        1529193600000,
        "06 17, 2018",
        "17/06/2018",
        "6/17/18",
        "17.06.2018",
        "17 June 2018",
        "Jun 17, 2018",
        "2018/06/17",
        20180617,
        43268,
    ],
)
def test_dates(written):
    assert read(pd.DataFrame({"text": ["x"], "date": [written]}))["date"].tolist() == [
        pd.Timestamp("2018-06-17")
    ]


def test_day_and_month_are_never_guessed():
    table = pd.DataFrame({"text": "x", "date": ["01/02/2024", "03/04/2024"]})
    with pytest.raises(InputError, match="date_order"):
        read(table)
    assert read(table, date_order="dmy")["date"].dt.month.tolist() == [2, 4]
    assert read(table.replace("03/04/2024", "04/23/2024"))["date"].dt.month.tolist() == [1, 4]


@pytest.mark.parametrize(
    ("typed", "last_day"),
    [("2023", "2023-12-31"), ("2024-02", "2024-02-29"), ("3 May 2024", "2024-05-03")],
)
def test_until_includes_the_whole_period(typed, last_day):
    assert str(read_moment(typed, "until", end=True)) == f"{last_day} 23:59:59.999999"
