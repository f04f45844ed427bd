import pandas as pd
import pytest
from reading import read

from corpora import InputError
from corpora.cells.dates import read_moment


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
        "17. Juni 2018",
        "dimanche 17 juin 2018",
        "17 de junio de 2018",
        "17 jun. 2018",
        "Rezension aus Deutschland vom 17. Juni 2018",
        "Commenté en France le 17 juin 2018",
        "Reviewed in Canada on June 17, 2018",
        "Reviewed: 17 June 2018",
        "Sat Jun 16 2018 16:00:00 GMT-0800 (Alaska Daylight Time)",
        "2018-06-17 02:00:00 UTC+02:00",
        "17/06/2018 05:30 GMT+5:30",
        "June 17, 2018 2:00 AM GMT+2",
        "Jun 16, 2018 5:00 PM PDT",
        "2018-06-17 00:00:00 UTC",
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


def test_a_short_year_may_come_first():
    table = pd.DataFrame({"text": "x", "date": ["24/03/15", "24/04/02"]})
    with pytest.raises(InputError, match="line 1.*date_order='dmy'.*ymd"):
        read(table)
    assert read(table, date_order="ymd")["date"].iloc[0] == pd.Timestamp("2024-03-15")
    assert read(table, date_order="dmy")["date"].iloc[0] == pd.Timestamp("2015-03-24")


@pytest.mark.parametrize("spelling", ["%y/%m/%d", "%d/%m/%y", "%m/%d/%y", "%d.%m.%y"])
def test_a_month_of_dates_shows_its_order(spelling, monkeypatch):
    monkeypatch.setattr(pd.Timestamp, "now", lambda: pd.Timestamp("2024-06-01"))
    days = pd.date_range("2024-03-01", "2024-03-31")
    table = pd.DataFrame({"text": "x", "date": days.strftime(spelling)})
    assert read(table)["date"].tolist() == days.tolist()


@pytest.mark.parametrize(
    ("typed", "last_day"),
    [("2023", "2023-12-31"), ("2024-02", "2024-02-29"), ("3 May 2024", "2024-05-03")],
)
def test_until_includes_the_whole_period(typed, last_day):
    assert str(read_moment(typed, "until", end=True)) == f"{last_day} 23:59:59.999999"


@pytest.mark.parametrize(("written", "month"), [("1. März 2024", 3), ("1 août 2024", 8)])
def test_short_month_names_with_accents(written, month):
    assert read(pd.DataFrame({"text": ["x"], "date": written}))["date"].dt.month.tolist() == [month]


def test_relative_and_zero_dates_leave_reviews_undated():
    dates = [
        "3 months ago",
        "vor 2 Wochen",
        "a year ago",
        "Feb 17",
        "1 Jun",
        "0000-00-00",
        "2024-03-01",
    ]
    table = read(pd.DataFrame({"text": "x", "date": dates}))
    assert table["date"].count() == 1 and "names no day: 5" in table.attrs["told"]
