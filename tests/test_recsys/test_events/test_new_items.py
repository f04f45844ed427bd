import shutil

import numpy as np
import pandas as pd
import pytest
import user
from starlette.testclient import TestClient

from recsys import Ads, Items
from recsys.serving import web_app

TEAS = ["green tea", "black tea", "jasmine tea", "mint tea", "white tea"]
SAWS = ["hand saw", "chain saw", "coping saw", "table saw", "bow saw"]
NAMES = {f"t{n}": name for n, name in enumerate(TEAS)} | {f"s{n}": s for n, s in enumerate(SAWS)}
EVENTS = pd.DataFrame(
    [(f"u{u}", f"{'st'[u % 2]}{(u + n) % 5}") for u in range(20) for n in range(3)],
    columns=["user_id", "item_id"],
)


def store(**new):
    items = pd.Series(NAMES | new, name="name").rename_axis("item_id").reset_index()
    return Items.fit({"events": EVENTS, "items": items})


def listed(engine, *query, **details):
    return engine.recommend(*query, **details)["item_id"].tolist()


@pytest.fixture(scope="module")
def engine():
    return store(x="oolong tea", y="pruning saw", blank="")


def test_an_item_without_events_goes_to_those_who_choose_its_like(engine):
    for who, own, other, word in (("u1", "x", "y", "tea"), ("u0", "y", "x", "saw")):
        table = engine.recommend(who, new=True, top=99).set_index("item_id")
        assert table["rank"][own] == 3 and table["rank"][other] > 3
        assert table["why"][own].startswith("new item; resembles ")
        assert table["why"][own].endswith(word) and not table["fallback"][own]
        assert table["why"][other] == "new item" and table["fallback"][other]
        assert "blank" not in table.index


def test_a_description_or_a_numbered_category_will_do():
    items = pd.DataFrame({"item_id": [*NAMES, "x", "y"], "name": "thing"})
    described = items.assign(description=[*NAMES.values(), "oolong tea", "pruning saw"])
    numbered = items.assign(category=[12] * 5 + [21] * 5 + [12, 21])
    for table in (described, numbered):
        engine = Items.fit({"events": EVENTS, "items": table})
        assert [listed(engine, who, among="x,y") for who in ("u1", "u0")] == [
            ["x", "y"],
            ["y", "x"],
        ]


def test_a_new_item_has_its_like_and_is_like_others(engine):
    assert {one[0] for one in listed(engine, like="x", top=3)} == {"t"}
    assert listed(engine, like="t0", among="x,y") == ["x", "y"]


def test_a_disabled_new_item_is_not_offered():
    items = pd.DataFrame({"item_id": [*NAMES, "x"], "name": [*NAMES.values(), "oolong tea"]})
    engine = Items.fit({"events": EVENTS, "items": items.assign(enabled=items["item_id"] != "x")})
    assert "x" not in listed(engine, "u1", top=99) + listed(engine, like="t0", top=99)


def test_what_is_left_out_moves_no_score(engine):
    scores = engine.recommend("u1", top=99).set_index("item_id")["score"]
    for choice in ({"exclude": "t4"}, {"top": 3}):
        table = engine.recommend("u1", **choice)
        np.testing.assert_allclose(table["score"], scores[table["item_id"]])
    few, more = (engine.recommend("u1", among=one)["score"] for one in ("x,s0", "x,s0,blank"))
    np.testing.assert_allclose(few, more[:2])


def test_an_item_of_which_nothing_is_known_comes_last_and_new_ones_can_stand_alone(engine):
    assert listed(engine, "u1", among=["blank", "s0", "x", "t4"]) == ["t4", "x", "s0", "blank"]
    assert listed(engine, "u0", new_items=True) == ["y", "x"]


def test_candidates_that_cannot_be_listed_are_told(engine):
    answer = engine.answer("u1", among=["t1", "x", "nonsense"])
    assert answer.rows["item_id"].tolist() == ["x"]
    assert [notice.kind for notice in answer.notices] == ["unknown_items", "left_out"]
    assert not listed(engine, "u1", among="nonsense")


def test_candidates_through_the_command_and_the_api(engine, tmp_path, file):
    engine.save(folder := tmp_path / "store")
    pairs = file("pairs.csv", "user,item\nu0,x\nu0,y\nu1,s0\n")
    rows = pd.DataFrame(user.rows("recommend", "--model", folder, "--all-users", "--among", pairs))
    assert rows[["user_id", "item_id"]].to_numpy().tolist() == [
        ["u0", "y"],
        ["u0", "x"],
        ["u1", "s0"],
    ]
    with TestClient(web_app(folder), "http://localhost") as client:
        reply = client.get("/api/recommend", params={"user": "u1", "among": ["y", "x"]}).json()
    assert [row["item_id"] for row in reply["rows"]] == ["x", "y"]


def test_candidates_among_ads():
    engine = Ads.fit()
    usual = engine.recommend("7", "bikes")["ad_id"].tolist()
    assert engine.recommend("7", "bikes", among=usual[::-4])["ad_id"].tolist() == usual[::-4][::-1]


def test_a_reason_quotes_a_review_until_that_is_removed(shop, tmp_path):
    reviews = shutil.copytree(shop.store.folder, tmp_path / "reviews")
    *known, new = products = shop.products.index.tolist()
    log = pd.DataFrame({"user_id": np.arange(len(known)) // 2, "item_id": known})
    engine = Items.fit([log, reviews])
    engine.save(folder := tmp_path / "store")
    assert listed(engine, among=new) == [new]
    rows = engine.answer(among=products, top=99).rows
    praised = {
        i: r
        for i, own in zip(rows["item_id"], rows["reasons"], strict=True)
        for r in own
        if r["kind"] == "praised"
    }
    assert praised
    for item, one in praised.items():
        texts = shop.reviews(item, top=999).set_index("review_id")["text"]
        assert one["quote"].strip("…. ") in texts[one["review_id"]]
    user.output("remove", one["review_id"], "--model", reviews)
    user.output("update", reviews, "--model", folder)
    assert one["review_id"] not in set(Items.load(folder).tables["praised_themes"]["review_id"])
