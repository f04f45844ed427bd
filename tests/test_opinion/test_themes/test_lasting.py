"""Themes last: through updates, and with the user's edits."""

import shutil

import pandas as pd
import planted
import pytest
import user

import opinion
from corpora import SAMPLES, InputError


def counts(model):
    return model.themes().set_index("theme_id")[["name", "reviews"]]


def members(model, theme):
    return set(model.reviews(theme=theme)["review_id"])


def test_an_update_keeps_ids_and_assigns_new_reviews(kettles, own_kettles):
    before = counts(kettles)
    after = counts(opinion.update(planted.kettle_corpus(100, seed=1), own_kettles))
    assert after["name"].to_dict() == before["name"].to_dict()
    assert (after["reviews"] - before["reviews"] > 0).all()


def test_more_of_the_same_opens_no_theme(tmp_path):
    table = pd.read_csv(SAMPLES / "reviews.csv").sample(frac=1, random_state=0)
    before = opinion.train(table[:300], tmp_path).theme_store.listed.all
    assert opinion.update(table[300:], tmp_path).theme_store.listed.all == before


def test_an_update_opens_a_theme_and_says_so(kettles, own_kettles):
    told = []
    model = opinion.update(planted.novelty(24, "2024-01"), own_kettles, notify=told.append)
    (opened,) = told[-1].facts["themes"]
    assert "voucher" in opened["name"] and opened["reviews"] == 24
    pd.testing.assert_frame_equal(counts(model).drop(opened["theme_id"]), counts(kettles))
    assert model.themes(rising=True)["theme_id"].tolist() == [opened["theme_id"]]


def test_a_few_complaints_a_day_add_up_and_older_reviews_join_them(tmp_path):
    def said(day):
        return pd.DataFrame(
            {
                "product_id": ["ash"],
                "review_id": day,
                "date": day,
                "text": "Awful. The spout is flimsy.",
            }
        )

    opinion.train([planted.kettle_corpus(), said("2023-05-01")], tmp_path)
    days = ["2024-01-01", "2024-01-02", "2024-01-03"]
    found = [
        opinion.update(said(day), tmp_path).themes()["name"].str.contains("flimsy").any()
        for day in days
    ]
    assert found == [False, False, True]
    assert members(opinion.Model(tmp_path), "spout is flimsy") == {"2023-05-01", *days}


def test_an_unlike_category_that_an_update_brings_gets_its_own(kettles, own_kettles):
    sample = pd.read_csv(SAMPLES / "reviews.csv")
    model = opinion.update(sample[sample["category"] == "hotels"], own_kettles)
    own = model.themes(category="hotels")
    assert "breakfast" in " ".join(own["name"]) and set(own["scope"]) == {"hotels"}
    assert counts(model).drop(own["theme_id"]).equals(counts(kettles))


def test_a_product_that_is_moved_takes_its_new_familys_themes(shop, tmp_path):
    folder = shutil.copytree(shop.store.folder, tmp_path / "shop")
    listed = pd.DataFrame({"product_id": ["H1"], "category": "hotels"})
    model = opinion.update(SAMPLES / "reviews.csv", folder, products=listed)
    assert set(model.themes("H1", side="praise")["scope"]) <= {"hotels"}


def test_a_renamed_category_keeps_its_themes_and_aspects(shop, tmp_path):
    folder = shutil.copytree(shop.store.folder, tmp_path / "shop")
    listed = pd.DataFrame({"product_id": ["T1", "T2", "T3", "T4"], "category": "lodging"})
    model = opinion.update(SAMPLES / "reviews.csv", folder, products=listed)
    for ask, columns in (("themes", ["theme_id", "reviews"]), ("aspects", ["aspect", "mentions"])):
        after, before = getattr(model, ask)("T1"), getattr(shop, ask)("T1")
        pd.testing.assert_frame_equal(after[columns], before[columns])


def test_a_category_that_arrives_in_small_batches_gets_its_own_in_the_end(shop, tmp_path):
    folder, table = (
        shutil.copytree(shop.store.folder, tmp_path / "shop"),
        planted.kettle_corpus(100),
    )
    opinion.update(table[:20], folder)
    themes = opinion.update(table, folder).themes(category="kettles")
    assert set(themes["scope"]) == {"kettles"} and "leak" in themes["name"][0]
    # The other categories' reviews could not have had these themes, so they are no baseline.
    late = planted.kettle_corpus(100, start="2026-01-01")
    assert opinion.train([SAMPLES / "reviews.csv", late], folder).themes(rising=True).empty


def test_small_categories_found_a_family_together(tmp_path):
    table = pd.read_csv(SAMPLES / "reviews.csv")
    model = opinion.train(table.assign(category=table["product_id"]), tmp_path)
    assert set(model.themes("T2")["scope"]) == {"T1, T2, T3, …"}


def test_edits_show_everywhere_and_survive_an_update(kettles, own_kettles):
    both = members(kettles, "c1") | members(kettles, "c4")
    opinion.edit_theme(own_kettles, "c1", name="Water damage")
    opinion.edit_theme(own_kettles, "C4", merge_into="water damage")
    edited = opinion.edit_theme(own_kettles, "short cord", hide=True)
    assert members(edited, "c1") == members(edited, "c4") == both
    assert (
        f"Water damage ({len(edited.reviews('birch', theme='c1'))} of 300 reviews)"
        in edited.query("birch")["cons"][0]
    )

    updated = opinion.update(planted.novelty(24, "2024-01"), own_kettles)
    assert set(counts(updated).index) == {"c1", "c2", "c5"}
    assert counts(updated).loc["c1"].tolist() == ["Water damage", len(both)]
    assert "short cord" not in {*updated.reviews()["themes"].sum(), *updated.compare("ash")["name"]}
    assert updated.answer(opinion.ThemeQuery()).notices[-1].facts == {"theme_ids": ["c3"]}

    for theme in ("c1", "c3", "c4"):
        restored = opinion.edit_theme(own_kettles, theme, restore=True)
    pd.testing.assert_frame_equal(counts(restored).drop("c5"), counts(kettles))


def test_a_review_of_two_merged_themes_counts_once(own_kettles):
    opinion.update(
        pd.DataFrame({"product_id": "new", "text": ["Awful. It leaks. The cord is too short."]}),
        own_kettles,
    )
    model = opinion.edit_theme(own_kettles, "short cord", merge_into="c1")
    assert model.themes("new")["reviews"].tolist() == [1]


@pytest.mark.parametrize(
    ("theme", "edit", "message"),
    [
        ("c1", {}, "Give one of"),
        ("c1", {"hide": True, "name": "x"}, "Give one of"),
        ("c1", {"merge_into": "p1"}, "opposite sides"),
    ],
)
def test_a_mistaken_edit_is_refused_and_changes_nothing(own_kettles, theme, edit, message):
    before = user.snapshot(own_kettles)
    with pytest.raises(InputError, match=message):
        opinion.edit_theme(own_kettles, theme, **edit)
    assert user.snapshot(own_kettles) == before


def test_the_command_hides_and_names_the_way_back(own_kettles):
    assert "is now hidden" in user.run("edit-theme", "c1", "--hide", "--model", own_kettles).stderr
    said = user.error("reviews", "--theme", "c1", "--model", own_kettles)
    assert "`opinion edit-theme c1 --restore`" in said
