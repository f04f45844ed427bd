import numpy as np
import pandas as pd
import pytest

from corpora import InputError
from recsys import Ads, metrics


def tables(events, ads=range(1, 10), **others):
    log = pd.DataFrame(events, columns=["day", "user_id", "event", "ad_id"])
    log["event_time"] = pd.Timestamp("2024") + pd.to_timedelta(log["day"], "D")
    listed = pd.DataFrame(
        {"ad_id": ads, "category_id": "c", "enabled": [int(ad != 9) for ad in ads]}
    )
    return {"user_data": log[::-1], "ads_data": listed} | others


VIEWS = [(day, "me", "view", ad) for day, ad in enumerate([1, 2, 2, 2, 1, 3, 4, 9, 9, 5, 6, 77])]
MESSAGES = [(1, who, "first_message", ad) for who, ad in [("a", 8), ("b", 8), ("a", 3), ("me", 5)]]
SMALL = tables(
    VIEWS + MESSAGES,
    user_messages=pd.DataFrame({"user_id": ["me"], "category_id": "c", "ads": "[6, 6]"}),
    user_messages_test=pd.DataFrame(
        {"user_id": ["me", "new", "me"], "category_id": ["c", "c", "none"]}
    ),
)


def test_classic_is_the_cascade():
    table = Ads.fit(SMALL, method="classic").submission()
    assert table["ads"].tolist() == ["[2, 1, 4, 3, 8]", "[8, 3, 5, 6]", "[]"]


def test_no_disabled_messaged_unlisted_or_untouched_ad_is_offered():
    table = Ads.fit(SMALL).recommend("me", "c").set_index("ad_id")
    assert sorted(table.index) == ["1", "2", "3", "4", "8"]
    assert table.loc["2", "why"].startswith("viewed 3 times")


def test_a_given_ad_without_events_claims_no_messages():
    table = Ads.fit(SMALL).recommend("me", "c", among=["7", "2"])
    assert table["ad_id"].tolist() == ["2", "7"]
    assert table["why"][1] == "nothing to go by"


def test_it_learns_what_users_with_the_same_views_went_on_to_message():
    events = []
    for who in range(600):
        seen, day = 100 + who % 30, who / 20
        events += [(day, who, "view", seen), (day + 4, who, "first_message", seen + 100)]
    log = tables([*events, (33, "me", "view", 107)], [*range(100, 130), *range(200, 230)])
    engine = Ads.fit(log)
    row = engine.recommend("me", "c").iloc[0]
    assert row["ad_id"] == "207" and "viewed together with 107" in row["why"]
    scores = engine.evaluate().set_index("method")["map_at_10"]
    assert scores["default"] > 0.9 > 0.5 > scores.drop("default").max()


def test_news_feeds_and_shops_both_work_untouched():
    def log(pick):
        random = np.random.default_rng(0)
        days = np.sort(random.uniform(0, 30, 3000))
        return tables(
            [(d, n, "first_message", pick(d, random)) for n, d in enumerate(days)], range(100, 200)
        )

    news = Ads.fit(log(lambda day, random: 100 + int(day / 2) + random.integers(3)))
    shop = Ads.fit(log(lambda day, random: 100 + int(60 * random.random() ** 2)))
    assert news.recommend("me", "c")["ad_id"][0] in ("114", "115", "116")
    assert shop.recommend("me", "c")["ad_id"][0] == "100"


def test_bad_times_and_lists_are_refused_by_line():
    log = SMALL["user_data"].astype(str).reset_index(drop=True)
    log.loc[2, "event_time"] = "soon"
    with pytest.raises(InputError, match="line 3: event_time 'soon'"):
        Ads.fit(SMALL | {"user_data": log})
    with pytest.raises(InputError, match="line 1: ads"):
        Ads.fit(SMALL | {"user_messages": SMALL["user_messages"].assign(ads="[exit()]")})


def test_ids_written_as_floats_still_join():
    floats = SMALL | {
        "user_data": SMALL["user_data"].assign(ad_id=lambda t: t["ad_id"].map("{}.0".format))
    }
    assert Ads.fit(floats).submission().equals(Ads.fit(SMALL).submission())


def test_ids_may_be_given_as_numbers():
    engine = Ads.fit()
    assert engine.recommend(7, "bikes").equals(engine.recommend("7", "bikes"))


def test_average_precision():
    assert metrics.average_precision([1, 2, 3], {1, 3, 9}) == pytest.approx((1 + 2 / 3) / 3)
    assert metrics.average_precision(range(10), set(range(50))) == 1
