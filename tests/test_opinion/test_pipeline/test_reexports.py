"""Nothing is lost, doubled or brought back, whatever is exported again or trained again."""

import shutil
from pathlib import Path

import pandas as pd
import planted
import pytest
import user
from hypothesis import given, settings
from hypothesis import strategies as st

import opinion
from corpora import InputError

CASES = Path(__file__).parents[2] / "fixtures" / "safety"

ALL = planted.corpus([0.8, 0.3], each=40).drop(columns=["product_title", "category"])
ALL["date"] += pd.to_timedelta(ALL.index * 37 % 24, "h")
ALL["text"] += [f" Order {number} of mine." for number in ALL.index]
ALL.loc[::8, "text"] = "Great!"  # only its place in the whole tells one of these from the next
ALL["review_id"] = [f"r{number}" for number in ALL.index]
ALL = ALL.sort_values("date", ignore_index=True)
EDIT = ALL[3:4].assign(text="The strap is awful", stars=1)

CHANGES = {
    "zone": lambda rows: rows.assign(date=rows["date"] - pd.Timedelta(hours=8)),
    "days": lambda rows: rows.assign(date=rows["date"].dt.floor("D")),
    "renamed": lambda rows: rows.replace({"product_id": {"p0": "Gadget Zero"}}),
    "authors": lambda rows: rows.assign(user_id=rows["user_id"].str.upper()),
    "no ids": lambda rows: rows.drop(columns="review_id"),
}


def exported(rows, changes):
    for change in changes:
        rows = CHANGES[change](rows)
    return rows


def texts(model):
    return sorted(model.reviews()["text"])


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return opinion.train(ALL[:60], tmp_path_factory.mktemp("reexports")).store.folder


@pytest.fixture
def folder(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "m")


STEP = st.tuples(
    st.sampled_from(["update", "update", "remove", "train"]),
    st.sampled_from([(0, 60), (0, 70), (0, 80), (30, 80), (45, 70)]),
    st.lists(st.sampled_from(list(CHANGES)), unique=True, max_size=4),
)


@settings(max_examples=12)
@given(steps=st.lists(STEP, min_size=2, max_size=5))
def test_any_mix_of_runs_ends_with_each_review_once_and_no_removed_one(
    trained, tmp_path_factory, steps
):
    folder = shutil.copytree(trained, tmp_path_factory.mktemp("mix") / "m")
    held, removed = set(range(60)), set()
    for action, (first, last), changes in steps:
        if action == "remove":
            listed = opinion.Model(folder).reviews()
            gone = listed[listed["text"] != "Great!"].iloc[first % 40]
            if (listed["review_id"] == gone["review_id"]).sum() > 1:  # two tables' lines
                continue
            model = opinion.remove(gone["review_id"], folder)
            removed |= set(ALL.index[ALL["text"] == gone["text"]])
        elif action == "train":
            model = opinion.train(exported(ALL[:last], changes), folder, replace=last < 70)
            held = set(range(last))
        else:
            model = opinion.update(exported(ALL[first:last], changes), folder)
            held |= set(range(first, last))
        assert texts(model) == sorted(ALL["text"][sorted(held - removed)])


@pytest.mark.parametrize(
    "again", ["time-zone/local-time", "renamed-product/renamed", "author-changed/again"]
)
def test_a_reexport_adds_nothing_and_restores_nothing(again, tmp_path):
    again = CASES / f"reexport-{again}.csv"
    first = opinion.train(again.with_name("reviews.csv"), tmp_path / "m").reviews()
    left = texts(opinion.remove(first["review_id"][0], tmp_path / "m"))
    assert len(left) == 39
    for run in (opinion.update, opinion.train):
        model = run(again, tmp_path / "m")
        assert texts(model) == left and len(model.products) == 2
    both = opinion.train([again.with_name("reviews.csv"), again], tmp_path / "both")
    assert len(both.reviews()) == 40 and len(both.products) == 2


@pytest.mark.parametrize(
    "again",
    [
        ALL.assign(review_id="new-" + ALL["review_id"]),
        exported(ALL, ["authors", "no ids"]).drop(columns="date"),
        exported(ALL[:60], ["no ids"]).assign(date=ALL["date"] - pd.Timedelta(days=400)),
    ],
    ids=["new ids", "undated", "other dates"],
)
def test_a_reexport_is_known_by_its_texts(folder, again):
    assert texts(opinion.update(again, folder)) == sorted(again["text"])


def test_a_renamed_product_keeps_its_id_and_takes_its_new_name(folder, caplog):
    opinion.update(exported(ALL[:70], ["renamed"]), folder)
    assert "'Gadget Zero' is 'p0'" in caplog.text
    model = opinion.update(exported(ALL[70:], ["renamed"]), folder)
    assert model.products["title"].to_dict() == {"p0": "Gadget Zero", "p1": ""}
    assert len(model.reviews("Gadget Zero")) == 40


def test_a_new_name_that_came_before_the_reexport_doubles_nothing(folder):
    opinion.update(exported(ALL[60:], ["renamed"]), folder)
    assert texts(opinion.update(exported(ALL, ["renamed"]), folder)) == sorted(ALL["text"])


def test_variants_that_share_their_reviews_stay_two_products(folder):
    shared = pd.concat([ALL[:60], ALL[:60].query("product_id == 'p0'").assign(product_id="blue")])
    assert opinion.update(shared, folder).reviews()["product_id"].value_counts()["blue"] == 30


def test_a_removed_review_stays_out_when_the_products_are_drawn_otherwise(folder):
    gone = ALL.loc[3]
    opinion.remove(gone["review_id"], folder)
    model = opinion.train(ALL.assign(product_id=ALL.index % 7).drop(columns="review_id"), folder)
    assert texts(model) == sorted(ALL["text"].drop(3))


@pytest.mark.parametrize("changes", [[], ["no ids"], ["zone", "renamed"]], ids=str)
def test_a_replaced_version_never_comes_back(folder, changes, caplog):
    current = texts(opinion.update(EDIT, folder))
    assert f"Replaced by a newer version: {EDIT['review_id'].item()}." in caplog.text
    for run in (opinion.update, opinion.train, opinion.update):
        assert texts(run(exported(ALL[:60], changes), folder)) == current


def test_a_version_that_training_passed_over_never_comes_back(tmp_path):
    current = texts(opinion.train([ALL, EDIT], tmp_path))
    assert texts(opinion.update(ALL, tmp_path)) == current


def test_a_reviewer_may_go_back_to_what_they_first_wrote(folder):
    opinion.update(EDIT.assign(updated_at="2024-01-01"), folder)
    model = opinion.update(ALL[3:4].assign(updated_at="2024-02-01"), folder)
    assert texts(model) == sorted(ALL["text"][:60])


def test_training_on_a_part_of_what_is_held_is_refused(tmp_path):
    case = CASES / "train-replaces-model"
    opinion.train(case / "reviews.csv", tmp_path)
    before = user.snapshot(tmp_path)
    message = user.error("train", case / "today.csv", "--model", tmp_path)
    assert "lacks 16" in message and "opinion update" in message and "--replace" in message
    assert user.snapshot(tmp_path) == before
    assert len(opinion.train(case / "today.csv", tmp_path, replace=True).reviews()) == 24


def test_a_few_lost_reviews_are_counted_and_common_texts_hide_no_loss(folder, caplog):
    opinion.train(ALL.drop([2, 3]), folder)
    assert "this input lacks, now gone: 2." in caplog.text
    opinion.update(ALL.assign(text="Fine", review_id="b" + ALL["review_id"]), folder)
    with pytest.raises(InputError, match="lacks 79 of them"):
        opinion.train([ALL, ALL[:1].assign(text="Fine", review_id="c")], folder)


def test_running_remove_again_clears_what_a_killed_one_left(folder, monkeypatch):
    rows = ALL[:60].drop(columns="review_id")
    opinion.train(rows, folder)
    with monkeypatch.context() as killed:
        killed.setattr("opinion.storage.model_folder._sweep", lambda *_: None)
        opinion.remove("table:4", folder)
    assert len(list(folder.rglob("texts-*"))) == 2
    assert len(opinion.remove("table:4", folder).reviews()) == 59
    assert len(list(folder.rglob("texts-*"))) == 1
