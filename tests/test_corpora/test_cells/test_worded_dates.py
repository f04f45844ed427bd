"""Dates in words. ICU spells them here, so the names don't come from the reader's own source."""

from datetime import UTC, datetime

import pandas as pd
import pytest
from icu4py.messageformat import MessageFormat
from reading import read

from corpora.cells import worded_dates
from corpora.cells.dates import DateReader
from corpora.language import BUNDLED

REGIONS = ["ar_EG", "ar_SY", "ar_DZ", "de_AT", "es_MX", "es_PE", "fr_CA", "pt_PT", "zh_TW"]
# Every month, every weekday, and both halves of the day.
MOMENTS = [
    datetime(2024, month, day, hour, 7)
    for month in range(1, 13)
    for day, hour in ((3, 0), (5, 12), (13, 9), (14, 14), (25, 23))
]
# ICU's skeletons, each with the period that it names.
SKELETONS = {
    "yMMMM": "M",
    "yMMM": "M",
    "yMMMMd": "D",
    "yMMMd": "D",
    "yMMMMEEEEd": "D",
    "yMMMEd": "D",
    "yMMMMEEEEdjm": "min",
    "yMMMEdHms": "min",
    "yMMMdhm": "min",
}


def parsed(cells, order=None):
    return DateReader(order).parse(pd.DataFrame({"date": cells}), "date").tolist()


def spelled(moments, skeleton, locale):
    spelling = MessageFormat(f"{{day,date,::{skeleton}}}", locale)
    return [spelling.format({"day": moment.astimezone(UTC)}) for moment in moments]


@pytest.mark.parametrize("locale", [*BUNDLED, *REGIONS])
def test_every_month_is_read_in_every_spelling(locale):
    cells, right = [], []
    for skeleton, period in SKELETONS.items():
        for moment, cell in zip(MOMENTS, spelled(MOMENTS, skeleton, locale), strict=True):
            if locale != "pt_PT" or skeleton != "yMMM":  # 03/2024 has no word
                cells.append(cell)
                right.append(pd.Period(moment, period).start_time)
    found = parsed(cells)
    assert [cell for cell, *pair in zip(cells, found, right, strict=True) if len({*pair}) > 1] == []


@pytest.mark.parametrize(
    ("written", "right"),
    [
        ("5 Mart 2024", "2024-03-05"),
        ("5 set 2024", "2024-09-05"),
        ("5 OUT 2024 14:30", "2024-10-05 14:30"),
        ("5 paź 2024", "2024-10-05"),
        ("5 paz 2024", "2024-10-05"),
        ("3 Mar 2024 Paz", "2024-03-03"),
        ("mar, 2 abr 2024", "2024-04-02"),
        ("5 MAYIS 2024", "2024-05-05"),
        ("5 NİSAN 2024", "2024-04-05"),
        ("05-Mrz-24", "2024-03-05"),
        ("5 ago 99", "1999-08-05"),
        ("05MAR2024", "2024-03-05"),
        ("1er août 2024 à 14h30", "2024-08-01 14:30"),
        ("the 5th of March, 2024 at 2 PM", "2024-03-05 14:00"),
        ("5. März 2024 um 14:30 Uhr", "2024-03-05 14:30"),
        ("5. März 2024 14:30 MEZ", "2024-03-05 13:30"),
        ("Tue Mar 05 14:30:00 -0330 2024", "2024-03-05 18:00"),
        ("5 марта 2024 г., 14:30 GMT+3", "2024-03-05 11:30"),
        ("ngày 05 tháng 03 năm 2024", "2024-03-05"),
        ("２０２４年０３月０５日 14時30分", "2024-03-05 14:30"),
        ("2024/3/5 下午2:30", "2024-03-05 14:30"),
        ("٢٥\u200f/٠٣\u200f/٢٠٢٤", "2024-03-25"),
        ("14:30 25/03/2024", "2024-03-25 14:30"),
        ("25/03/2024 14.30", "2024-03-25 14:30"),
        ("2024年3月5日に日本でレビュー済み", "2024-03-05"),
        ("Türkiye'de 5 Mart 2024 tarihinde değerlendirildi", "2024-03-05"),
        ("Recensito in Italia il 5 marzo 2024", "2024-03-05"),
    ],
)
def test_dates_as_sites_and_people_write_them(written, right):
    assert parsed([written]) == [pd.Timestamp(right)]


@pytest.mark.parametrize(
    "written",
    [
        "31 февраля 2024",
        "5 Mart 2024 27:30",
        "5 Mart 2024 14:30 XYZ",
        "Mar 5, 2024 14:30 Pacific Time",
        "2024-03-05 14:30:00 America/New_York",
        "5 maaliskuuta 2024",
        "平成30年3月15日",
        "1 year 11 months ago",
        "5 mar 14:30",
        "Room 12",
        "iPad 2021 10.2",
    ],
)
def test_what_names_no_sure_day_is_not_read(written):
    assert parsed([written]) == [pd.NaT]


def test_a_weekday_does_not_settle_the_order_of_numbers():
    assert parsed(["Tue, 05/03/2024"], "dmy") == [pd.Timestamp("2024-03-05")]
    assert parsed(["Fri, 05/03/2024"], "mdy") == [pd.Timestamp("2024-05-03")]


RELATIVE = """a month ago|Edited 2 days ago|yesterday|il y a un an|hier|hace un mes|Hace 3 semanas
    vor einer Woche|gestern um 14:30|há um mês|2 meses atrás|un mese fa|ieri|een maand geleden
    miesiąc temu|3 tygodnie temu|för en månad sedan|i går|месяц назад|5 лет назад|вчера в 14:30
    bir ay önce|dün|sebulan lalu|3 hari yang lalu|kemarin|một tháng trước|3 tháng trước|hôm qua
    قبل شهرين|قبل ٣ أشهر|منذ سنة|أمس|3个月前|3 週前|昨天 14:30|1 か月前|3 週間前|昨日"""


def test_relative_dates_leave_reviews_undated_in_every_language():
    cells = [cell for line in RELATIVE.splitlines() for cell in line.strip().split("|")]
    for locale in BUNDLED:
        cells += spelled(MOMENTS[::7], "MMMd", locale) + spelled(MOMENTS[::7], "MMMMdjm", locale)
    assert [cell for cell in cells if not worded_dates.is_relative(cell)] == []
    table = read(pd.DataFrame({"text": "x", "date": [*cells, "2024-03-01"]}))
    assert table["date"].count() == 1 and len(table) == len(cells) + 1


@pytest.mark.parametrize("written", ["Chicago", "sofa", "soon", "31 февраля 2024", "12"])
def test_other_words_are_not_relative_dates(written):
    assert not worded_dates.is_relative(written)
