import numpy as np
import pandas as pd
import pytest
import user

from corpora import SAMPLES, InputError
from recsys import Items

EVENTS = pd.read_csv(SAMPLES / "log/events.csv", parse_dates=["time"])


@pytest.fixture(scope="module")
def shop_log():
    return Items.fit()


def listed(engine, *who, **options):
    return engine.recommend(*who, **options)["item_id"].tolist()


def films(dated):
    """Each viewer likes most films of one genre, and dislikes two of the next."""
    random, rows = np.random.default_rng(0), []
    for who in range(150):
        own, other = (10 * (genre % 5) + random.permutation(10) for genre in (who, who + 1))
        seen = random.permutation([*[(film, 5) for film in own[:7]], *[(f, 1) for f in other[:2]]])
        rows += [(who, film, stars, 9e8 + 9e4 * who + n) for n, (film, stars) in enumerate(seen)]
    table = pd.DataFrame(rows, columns=["userId", "movieId", "rating", "timestamp"])
    return table if dated else table.drop(columns="timestamp")


@pytest.mark.parametrize("dated", [True, False])
def test_a_viewer_gets_the_rest_of_their_genre_and_nothing_that_they_rated(dated):
    ratings = films(dated)
    table = (
        Items.fit(ratings).recommend(all_users=True, top=3).astype({"user_id": int, "item_id": int})
    )
    assert len(table) == 450 and (table["item_id"] // 10 == table["user_id"] % 5).all()
    assert table.merge(
        ratings, left_on=["user_id", "item_id"], right_on=["userId", "movieId"]
    ).empty


def test_new_and_exclude_leave_items_out(shop_log):
    had = set(EVENTS.query("user_id == 'u7'")["item_id"])
    usual = listed(shop_log, "u7")
    assert usual[0] in had and had.isdisjoint(listed(shop_log, "u7", new=True, top=99))
    assert listed(shop_log, "u7", exclude=f"{usual[0]}, {usual[2]}")[:2] == [usual[1], usual[3]]
    pairs = pd.DataFrame({"user": ["u7", "u8"], "item": usual[:2]})
    assert listed(shop_log, "u7", exclude=pairs)[0] == usual[1]


def test_items_like_one_by_its_id_or_name(shop_log):
    table = shop_log.recommend(like="teapot", top=3)
    assert table.equals(shop_log.recommend(like="i9", top=3))
    assert (table["category"] == "tea").all() and "i9" not in table["item_id"].tolist()
    with pytest.raises(InputError, match="Did you mean 'Teapot'"):
        shop_log.recommend(like="teapott")


def test_a_refund_undoes_the_purchases_before_it(shop_log):
    favourite = listed(shop_log, "u7")[0]
    refund = pd.DataFrame(
        [(EVENTS["time"].max(), "u7", "refund", favourite)], columns=EVENTS.columns
    )
    assert favourite not in listed(Items.fit(pd.concat([EVENTS, refund])), "u7", top=99)


def test_an_event_in_the_far_future_is_set_aside_and_named(shop_log, caplog):
    stray = pd.DataFrame([(pd.Timestamp("2161"), "u7", "view", "i1")], columns=EVENTS.columns)
    engine = Items.fit([pd.concat([EVENTS, stray]), SAMPLES / "log/items.csv"])
    assert engine.recommend("u7").equals(shop_log.recommend("u7"))
    assert "set aside: 1, such as i1 by u7 on 2161-01-01" in caplog.text


def test_a_late_update_counts_and_ages_nothing(shop_log, tmp_path):
    shop_log.save(tmp_path)
    late = pd.DataFrame({"time": "2025-06-01", "user": "new", "item": ["i7", "i8"], "event": "buy"})
    engine = Items.update(late, tmp_path)
    assert (engine.recommend("new", new=True, top=2)["category"] == "tea").all()
    assert listed(engine, "u7", top=3) == listed(shop_log, "u7", top=3)


def test_evaluate_shows_the_learned_baselines():
    recall = Items.fit(films(dated=False)).evaluate().set_index("method")["recall_at_10"]
    assert recall[["default", "EASE", "ALS"]].min() > 0.8 > 0.4 > recall["popular"]


def test_scored_reviews_drive_it_from_the_command(shop, tmp_path):
    texts = {"a": "Wonderful, I love it.", "b": "Excellent and great.", "c": "Terrible, awful."}
    rows = [(who, item, text) for who in "uvw" for item, text in texts.items()] + [
        ("x", "a", texts["a"])
    ]
    pd.DataFrame(rows, columns=["author", "product", "text"]).to_csv(
        tmp_path / "r.csv", index=False
    )
    scored = user.output(
        "score", tmp_path / "r.csv", "--model", shop.store.folder, "--format", "csv"
    )
    (tmp_path / "scored.csv").write_text(scored)
    done = user.run("recommend", tmp_path / "scored.csv", "--save", tmp_path / "m")
    assert "rating=score" in done.stderr and "dislikes 3" in done.stderr and not done.stdout
    (row,) = user.rows("recommend", "--model", tmp_path / "m", "--user", "x")
    assert row.keys() >= {"user_id", "rank", "item_id", "score", "name", "why", "fallback"}
    assert row["item_id"] == "b"


def test_an_item_is_in_each_of_its_listed_categories():
    log = pd.DataFrame(
        {"user": list("abc"), "item": list("xyz"), "genres": ["Comedy|Drama", "Comedy", "Drama"]}
    )
    assert sorted(listed(Items.fit(log), category="comedy")) == ["x", "y"]


def test_ids_may_be_given_as_numbers():
    engine = Items.fit(pd.DataFrame({"user": [0, 0, 1, 1], "item": [1, 2, 1, 3]}))
    assert listed(engine, 0) == listed(engine, like=np.int64(1), exclude=np.int64(2)) == ["3"]
