import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
import user

import opinion
from corpora import SAMPLES, InputError
from recsys import Ads, Items, Venues, load

FIXTURES = Path(__file__).parents[1] / "fixtures"
RELEASED = json.loads((FIXTURES / "recommenders-1.json").read_text())


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    Venues.fit(bad="browse").save(folder := tmp_path_factory.mktemp("venues"))
    return folder


@pytest.fixture
def saved(original, tmp_path):
    return shutil.copytree(original, tmp_path / "saved")


def test_no_kind_of_model_replaces_or_opens_as_another(saved, own_kettles):
    before = user.snapshot(saved), user.snapshot(own_kettles)
    for mistake, message in (
        (lambda: load(saved).save(own_kettles), "holds a review model, so it was left alone"),
        (lambda: opinion.train(SAMPLES / "reviews.csv", saved), "`opinion venues`, so it was left"),
        (lambda: opinion.Model(saved), "this needs a review model"),
        (lambda: Ads.load(saved), "this needs a model for `opinion ads`"),
        (lambda: load(own_kettles), "holds no recommender"),
    ):
        with pytest.raises(InputError, match=message):
            mistake()
    assert (user.snapshot(saved), user.snapshot(own_kettles)) == before


def test_a_changed_file_and_a_newer_format_are_refused(saved):
    weights = next(saved.rglob("learned-weights.npy"))
    weights.write_bytes(weights.read_bytes()[:-1] + b"!")
    with pytest.raises(InputError, match="is damaged"):
        load(saved)
    manifest = saved / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 3}))
    with pytest.raises(InputError, match="newer format than 2"):
        load(saved)


def test_a_failed_update_leaves_the_model(saved):
    before = user.snapshot(saved)
    with pytest.raises(InputError, match="is not a rating"):
        Venues.update(pd.DataFrame({"user": ["a"], "venue": "V1", "rating": "hmm"}), saved)
    assert user.snapshot(saved) == before


def test_an_update_adds_visits_and_closes_venues(saved, file):
    visits = file("new.csv", "user,venue,action\nzoe,V1,visit\nzoe,V2,browse\n")
    user.output("update", visits, file("gone.csv", "id,closed\nV3,yes\n"), "--model", saved)
    engine = load(saved)
    taste = engine.taste(user="zoe")
    assert [engine.venues.index[own].tolist() for own in (taste.liked, taste.disliked)] == [
        ["V1"],
        ["V2"],
    ]
    later = Venues.update(pd.DataFrame({"id": ["V3"], "tags": "Thai"}), saved)
    assert "V3" not in later.recommend(top=99)["venue_id"].tolist()
    assert later.venues.loc["V3", ["name", "features"]].tolist() == [
        Venues.fit().venues["name"]["V3"],
        "Thai",
    ]


def test_an_update_reads_columns_as_the_fit_did(tmp_path):
    log = pd.DataFrame({"who": list("aab"), "what": list("xyx")})
    Items.fit(log, columns={"user": "who", "item": "what"}).save(tmp_path)
    assert Items.update(log.assign(who="c"), tmp_path).users.tolist() == ["a", "b", "c"]


def test_a_list_of_one_venue_adds_to_those_that_the_visits_named(tmp_path):
    Venues.fit(pd.DataFrame({"user": "a", "venue": list("xyz"), "price": [1, 2, 3]})).save(tmp_path)
    engine = Venues.update(pd.DataFrame({"id": ["x"], "status": "not available"}), tmp_path)
    assert engine.recommend()["venue_id"].tolist() == ["y", "z"]
    with pytest.raises(InputError, match="other prices are amounts"):
        Venues.update(pd.DataFrame({"id": ["w"], "price": 40}), tmp_path)


@pytest.mark.parametrize("command", RELEASED)
def test_format_1_opens_and_answers_as_it_did(command):
    engine, then = load(FIXTURES / "recommenders-1" / command), RELEASED[command]
    assert engine.recommend(**then["query"], top=3)[engine.item].tolist() == then["items"]
