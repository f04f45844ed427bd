import pytest
import user

import opinion
from corpora import InputError
from opinion.pipeline.teaching import shaping
from opinion.themes.theme import Definition

LEAKS, RUST = "Leaks, drips", "Corrosion"


def test_one_change_leaves_the_other_themes_as_they_were(kettles, own_kettles, notices):
    before = kettles.codebook().set_index("theme_id")[["name", "reviews"]]
    shaping.add(
        own_kettles, "complaint", "Cable", Definition("The power cord is too short."), notices
    )
    model = shaping.regroup(own_kettles, "Cable", " Wiring ", notices)
    after = model.codebook().set_index("theme_id")
    assert after.loc[before.index, before.columns].equals(before)
    added = model.reviews(theme="Cable")
    assert len(added) > 20 and added["text"].str.contains("cord").all()
    assert set(model.reviews(aspect="Wiring")["review_id"]) == set(added["review_id"])


def test_parts_take_the_place_of_a_theme(coded, own, having, notices):
    parts = [(LEAKS, "The lid leaks."), ("Wet base", "Water leaks from the bottom.")]
    model = shaping.split(own, LEAKS, parts, notices)
    lid, base = having(model, LEAKS), having(model, "Wet base")
    assert lid and base and lid | base <= having(coded, LEAKS) and not lid & base
    assert model.reviews(theme="Wet base")["text"].str.contains("bottom").any()


def test_a_description_says_what_is_counted(own, notices):
    cord = Definition("The power cord is too short.", ("A short cord, says ann@example.com", " "))
    model = shaping.describe(own, "Too loud", cord, notices)
    (example,) = model.theme_store.listed.by_id("c3").definition.examples
    assert example.startswith("A short cord") and "ann@" not in example
    assert model.reviews(theme="Too loud")["text"].str.contains("cord").any()


@pytest.mark.parametrize("edit", [{"hide": True}, {"merge_into": LEAKS}])
def test_a_theme_is_shown_again_under_its_last_name(coded, own, having, notices, edit):
    opinion.edit_theme(own, RUST, name="Rust")
    opinion.edit_theme(own, "Rust", **edit)
    model = shaping.show(own, "Rust", notices)
    assert (having(model, "Rust"), having(model, LEAKS)) == (
        having(coded, RUST),
        having(coded, LEAKS),
    )


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([("One", "")], "at least two"),
        ([("One", ""), ("corrosion", "")], "Another theme is called"),
        ([("One", ""), ("ONE", "")], "Another theme is called"),
        ([("One", ""), (" ", "words")], "Give it a name"),
        ([("One", ""), ("a|b", "")], "and no |"),
    ],
)
def test_a_bad_name_changes_nothing(own, notices, parts, message):
    before = user.snapshot(own)
    with pytest.raises(InputError) as refusal:
        shaping.split(own, LEAKS, parts, notices)
    assert message in str(refusal.value) and user.snapshot(own) == before
