import numpy as np
import pandas as pd
import planted
import pytest
import user

import opinion
from opinion.answers.brief.lines import Line, as_rows, page
from opinion.answers.brief.periods import latest_whole


@pytest.fixture(scope="module")
def table():
    """In February nothing rusts any more and leaks abound. March has only begun."""
    table = planted.survey(2_400)
    february = table["date"] >= "2023-02-01"
    table = table[
        np.where(
            february, ~table["rust"] & (table["leak"] | (table.index % 4 == 0)), ~table["leak"]
        )
    ]
    march = table[:20].assign(
        date=pd.Timestamp("2023-03-03"), review_id=lambda t: t["review_id"] + "m"
    )
    table = pd.concat([table, march], ignore_index=True)
    return table.assign(product_id=np.where(table["cord"] & (table.index % 3 > 0), "stub", "plain"))


@pytest.fixture(scope="module")
def model(table, tmp_path_factory):
    columns = ["product_id", "review_id", "date", "stars", "text"]
    return opinion.train(table[columns], tmp_path_factory.mktemp("brief"))


def section(rows, name):
    """By name or, for a theme, by its planted key."""
    own = rows[rows["section"] == name]
    return own.set_axis(own["name"].str.extract("(leak|rust|nois|cord)")[0].fillna(own["name"]))


def test_it_holds_the_latest_whole_month_against_the_one_before(model, table):
    rows = model.brief()
    assert list(rows)[:6] == ["section", "name", "value", "before", "reviews", "theme_id"]
    now, before = (table[table["date"].dt.month == month] for month in (2, 1))
    measures = section(rows, "measure")
    assert list(measures.index) == ["reviews", "stars", "complaining"]
    assert tuple(measures.loc["reviews", ["value", "before"]]) == (len(now), len(before))
    assert tuple(measures.loc["stars", ["value", "before"]]) == pytest.approx(
        (now["stars"].mean(), before["stars"].mean())
    )
    assert "That is down from" in measures["sentence"]["stars"]

    leaks = section(rows, "explains").loc["leak"]
    assert leaks["value"] == pytest.approx((now["stars"] - now["without_leak"]).mean(), rel=0.2)
    assert "is new" in leaks["sentence"] and leaks["reviews"] == now["leak"].sum()
    assert "nois" not in section(rows, "explains").index
    assert list(section(rows, "new").index) == ["nois"]
    assert "has stopped" in section(rows, "stopped")["sentence"]["rust"]
    assert section(rows, "fix").index[0] == "leak"
    assert "cord" in section(rows, "product")["sentence"]["stub"]
    themed = rows.dropna(subset="theme_id")
    texts = table.set_index("review_id")["text"][themed["review_id"]]
    assert all(quote in text for quote, text in zip(themed["quote"], texts, strict=True))
    assert themed["quote"].is_unique


def test_it_says_when_nothing_has_changed(model):
    rows = model.brief(period="week", until="2023-01-22")
    assert not rows["changed"].any()
    assert "no clear change" in section(rows, "measure")["sentence"]["stars"]
    assert len(section(rows, "unchanged")) == 1


def test_without_a_whole_period_or_without_ratings_it_describes_all(model, table, traps):
    assert section(model.brief(period="year"), "measure")["value"]["reviews"] == len(table)
    rows = traps.brief()
    assert rows["before"].isna().all() and "stars" not in list(rows["name"])
    assert list(section(rows, "fix")["reviews"]) == list(traps.themes(top=5)["reviews"])


def test_a_period_too_small_to_rank_fixes_gives_way_to_all_the_reviews(shop):
    rows = shop.brief(period="week")
    overall, themes = section(rows, "overall_fix"), shop.themes().set_index("theme_id")
    assert list(section(rows, "fix").index) == ["none"] and len(overall)
    assert list(overall["reviews"]) == list(themes["reviews"][overall["theme_id"]])


def test_it_counts_the_reviews_that_came_after_its_period(model):
    notices = model.answer(opinion.BriefQuery()).notices
    assert [one.facts for one in notices if one.kind == "later_reviews"] == [{"reviews": 20}]


def test_the_command_writes_markdown(model):
    text = user.output("brief", "--format", "markdown", "--model", model.store.folder)
    assert text.startswith(
        "# Brief for February 2023, against January 2023\n\n## Where it stands\n\n- Reviews:"
    )
    assert text.count("association") == 1


def test_users_text_stays_text_in_markdown():
    line = Line(
        "fix", "x", 1, 1, 1, "# <b>*x*</b>", quote="![a](http://b.example)\n# c", review_id="r_1"
    )
    assert page("T", as_rows([line]), markdown=True).splitlines()[-2:] == [
        r"- \# \<b\>\*x\*\</b\>",
        r'  > "!\[a\](http\://b.example) # c" (r\_1)',
    ]


@pytest.mark.parametrize(
    ("last", "step", "whole"),
    [
        ("03-31", 1, "2024-03"),
        ("03-29", 1, "2024-02"),
        ("03-29", 4, "2024-03"),
        ("03-20", 19, "2024-02"),
    ],
)
def test_a_period_is_whole_if_no_review_of_it_is_likely_to_come(last, step, whole):
    dates = pd.Series(pd.date_range(end=f"2024-{last}", periods=40, freq=f"{step}D"))
    assert latest_whole("month", dates, None) == pd.Period(whole)
