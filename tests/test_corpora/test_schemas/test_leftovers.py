import pandas as pd
import pytest

from corpora import ReviewFile
from corpora.schemas.habits import Habits

PROSE = [f"It was quite good on day {day} of the trip" for day in range(20)]
DAYS = pd.date_range("2024-03-09", periods=20)
IDS = ["a", "b"] * 10


def roles(columns, before=None, rows=20):
    table = pd.DataFrame({"text": PROSE} | columns).head(rows)
    found = next(ReviewFile(table, habits=Habits(roles=before or {})).tables())
    next(found.chunks())
    return {role: names[0] for role, names in found.columns.roles.items()}


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        ("tweet_created", "%Y-%m-%d %H:%M"),
        ("Date received", "%m/%d/%y"),
        ("when", "%d-%b-%y"),
        ("when", "%a %b %d 10:00:00 +0000 %Y"),
        ("when", "%B %d, %Y"),
        ("visit_date", "%Y%m%d"),
        ("tweet_time", "17100000%d"),
    ],
)
def test_the_only_date_column_is_the_date(name, spelling):
    assert roles({name: DAYS.strftime(spelling), "dob": "2001-02-03"})["date"] == name


@pytest.mark.parametrize(
    "columns",
    [
        {"date_of_birth": DAYS},
        {"Geburtstag": DAYS - pd.DateOffset(years=40)},
        {"release_date": DAYS},
        {"Erschienen": ["2020-01-01", "2021-05-05"] * 10, "sku": IDS},
        {"reply_date": DAYS},
        {"user_since": DAYS},
        {"scraped_at": DAYS},
        {"check_in": DAYS, "check_out": DAYS},
        {"os": "4.2.10"},
        {"play_time": 45_000},
        {"price": 2019.5},
        {"car": "Lark 2019"},
    ],
)
def test_other_dates_are_not_the_reviews(columns):
    assert "date" not in roles(columns)


@pytest.mark.parametrize(
    "name", ["Video ID", "comment_post_ID", "snippet.videoId", "videoid", "doctor_id", "beerId"]
)
def test_a_repeating_id_is_the_product(name):
    assert roles({name: IDS, "Channel ID": IDS, "comment_ID": range(20)})["product_id"] == name


def test_one_video_is_a_product_and_has_its_title():
    found = roles({"Video ID": "a", "Video Title": "Unboxing", "Likes": 0})
    assert found == {"text": "text", "product_id": "Video ID", "product_title": "Video Title"}


@pytest.mark.parametrize(
    "columns",
    [
        *({name: IDS} for name in ("author_id", "authorChannelId", "commenter_id", "order_id")),
        *({name: IDS} for name in ("Parent Comment ID", "parent_id", "in_reply_to_id", "paid")),
        *({name: IDS} for name in ("language_id", "rating_id", "session_id")),
        {"fan_id": IDS, "author": ["Ann", "Bob"] * 10},
        {"post_id": range(100, 120)},
        {"tenant_id": "a"},
        {"doctor_id": IDS, "clinic_id": IDS},
        {"Video ID": IDS, "product_name": "Kettle"},
    ],
)
def test_other_ids_are_no_products(columns):
    assert "product_id" not in roles(columns)


def test_an_update_has_a_product_column_if_the_model_had():
    assert roles({"Video ID": IDS}, {"videoid": "product_id"}, rows=1)["product_id"] == "Video ID"
    assert "product_id" not in roles({"Video ID": IDS}, {"text": "text"})
