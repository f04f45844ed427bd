import html
import re

import pandas as pd
import planted
import pytest
import user
from fastapi.testclient import TestClient

import opinion
from corpora import InputError
from opinion.answers.conditions import natural_key
from recsys import web_app

# The first six reviews. The others have five stars, and empty cells.
FIRST = pd.DataFrame(
    {
        "review_id": list("abcdef"),
        "rating": [1, 2, 2.4, 3, 4.2, None],
        "App Version": ["1.9", "1.10", "2.0-beta", "2.0.0", "unknown", "1.1"],
        "os": ["9.3.5", "10.2", "10.10", "", "", ""],
        "Price (EUR)": ["9", "10", "10.0", "9.95", "-10", "n/a"],
        "seats": ["900", "1,200", "", "", "", ""],
        "age": ["<18", "18", "65+", "", "", ""],
        "country": ["US", "DE", "us", "FR", "", ""],
    }
)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    reviews = planted.corpus()[["product_id", "text"]].drop_duplicates().reset_index(drop=True)
    reviews = reviews.join(FIRST)
    reviews.loc[len(FIRST) :, "rating"] = 5
    keep = ["App Version", "os", "Price (EUR)", "seats", "age"]
    return opinion.train(reviews, tmp_path_factory.mktemp("kept"), keep=keep, scale="1-5")


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("stars<=2", "abc"),
        (" Stars < 2 ", "a"),
        ("stars!=5", "abcde"),
        ("stars<2.2", "ab"),
        ("stars=4.2", "e"),
        (["stars>1", "STARS<=3"], "bcd"),
        (["stars=1", "stars=3", "stars=4", "stars<4"], "ad"),
        (["stars!=5", "stars!=2"], "ade"),
        ({"stars": 1}, "a"),
        ({"stars": [1, 3.0]}, "ad"),
        ("app_version>1.9", "bcd"),
        ("app version<2", "abcf"),
        ("App Version>=2.0-alpha", "cd"),
        ("app_version=1.1", "f"),
        ("app_version!=1.1", "abcde"),
        ("os>10.2", "c"),
        ("Price (EUR)<10", "ade"),
        ("price_eur=10", "bc"),
        ("seats!=7", "ab"),
        ("seats>1,000", "b"),
        ("age=<18", "a"),
        ("country!=us", "bd"),
    ],
)
def test_a_condition_keeps_the_reviews_that_meet_it(model, where, expected):
    assert "".join(sorted(model.reviews(where=where)["review_id"])) == expected


@pytest.mark.parametrize(
    ("where", "message"),
    [
        *((f"stars{sign}2", "COLUMN=VALUE") for sign in ("=>", "=<", "==", "<>", "~=", "≤", "^=")),
        *((entry, "COLUMN=VALUE") for entry in ("country=!US", "!stars=2", "stars<", "=2")),
        ({"stars<": 2}, "COLUMN=VALUE"),
        ({"stars": "<=2"}, "COLUMN=VALUE"),
        ("stars?=2", "no column"),
        ("stars=4+", "no review whose"),
        ("stars=-2", "no review whose"),
        ("stars!=1,2", "no review whose"),
        ("country!=UX", "no review whose"),
        ("country<US", "needs numbers or versions"),
        ("age>20", "age has '<18'|age has '65"),
        ("stars<two", "needs a number"),
        ("app_version<2.x", "needs a version"),
        ("stars>5", "No review passes"),
    ],
)
def test_anything_else_is_refused(model, where, message):
    with pytest.raises(InputError, match=message):
        model.reviews(where=where)


def test_the_command_the_api_and_the_pages_compare_alike(model):
    folder = model.store.folder
    rows = user.rows("reviews", "--where", "stars<=2", "--where", "stars>1", "--model", folder)
    assert sorted(row["review_id"] for row in rows) == ["b", "c"]
    client, query = TestClient(web_app(folder), "http://localhost"), "where=stars<=2&where=stars>1"
    assert client.get(f"/api/reviews?{query}").json()["rows"] == rows
    assert client.get("/api/reviews?where=stars=>2").json()["parameters"] == ["where"]
    page = html.unescape(client.get(f"/reviews?{query}&where=").text)
    assert "<h1>2 reviews" in page and re.findall(r">(\S+) ✕", page) == ["stars<=2", "stars>1"]


@pytest.mark.parametrize(
    "ordered",
    [
        ["1.9", "v1.10", "2.0b1", "2.0.0-beta", "2.0-rc9", "2.0-rc10", "2.0", "2.0.1", "unknown"],
        ["Android 9", "android 10", "iOS", "iOS 17.0-beta", "iOS 17"],
        ["2011-9", "2011-10", "2012-1", "DE", "us"],
    ],
)
def test_groups_follow_each_other_as_versions_do_in_a_condition(ordered):
    backwards = ordered[::-1]
    assert sorted(backwards, key=natural_key) == ordered
