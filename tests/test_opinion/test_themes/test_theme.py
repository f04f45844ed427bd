from dataclasses import replace

import pytest

from corpora import InputError
from opinion.themes.families import Families
from opinion.themes.theme import HIDDEN, Definition, ThemeList


def changed(listed, number, **fields):
    return listed.with_theme(number, replace(listed.all[number], **fields))


def test_merges_are_followed_to_their_end_and_can_be_undone(listed):
    merged = listed.merged(2, 1).merged(1, 0)
    assert merged.counted_as.tolist() == [0, 0, 0, 3]
    assert merged.shown["words"][0] == ["lid", "leaks", "rusty", "short", "cord"]
    assert merged.hiding(0).counted_as.tolist() == [HIDDEN, HIDDEN, HIDDEN, 3]
    assert merged.restored(1).counted_as.tolist() == [0, 1, 1, 3]


def test_a_theme_is_found_by_its_id_or_its_name_in_any_case(listed):
    renamed = listed.renamed(1, "  Café   stains ")
    assert [renamed.number(one) for one in ("C2", "café stains", "CAFE STAINS")] == [1, 1, 1]


def test_one_name_on_both_sides_needs_its_side(listed):
    both = listed.renamed(3, "rusty")
    assert both.number("rusty", "praise") == 3
    with pytest.raises(InputError, match="Several themes are called 'rusty'"):
        both.number("rusty")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda own: own.number("c99"), "no theme 'c99'"),
        (lambda own: own.renamed(0, " "), "cannot be empty"),
        (lambda own: own.renamed(0, "P1"), "or a theme's id"),
        (lambda own: own.renamed(0, "Short Cord"), "Another theme is called"),
        (lambda own: own.merged(0, 3), "opposite sides"),
        (lambda own: own.merged(1, 0).merged(0, 1), "into itself"),
        (lambda own: own.merged(1, 0).hiding(1), "c2 is merged into c1"),
        (lambda own: own.hiding(2).merged(0, 2), "c3 is hidden"),
        (lambda own: changed(own, 1, family=1).merged(0, 1), "unlike categories"),
    ],
)
def test_a_mistaken_edit_is_refused(listed, edit, message):
    with pytest.raises(InputError, match=message):
        edit(listed)


def test_a_new_id_is_neither_used_nor_reserved(listed):
    reserving = replace(listed, reserved=["C4"])
    assert [reserving.free_id(side) for side in ("complaint", "praise", "")] == ["c5", "p2", "a1"]


def test_only_themes_of_different_languages_are_linked(listed):
    assert listed.linked(0, 1).counted_as[1] == 1
    assert changed(listed, 1, language="Spanish").linked(1, 0).shown["language"][0] == (
        "English, Spanish"
    )


def test_a_scope_names_categories_only_where_there_are_several_families(listed):
    def scope(families):
        return replace(listed, families={"English": families}).shown["scope"]

    alike = dict.fromkeys("dcba", 0)
    assert scope(Families(alike, [[1.0]])).isna().all()
    assert scope(Families(alike | {"e": 1}, [[1.0], [0.0]]))[0] == "a, b, c, …"


def test_a_list_comes_back_from_its_file(listed):
    edited = changed(listed.merged(2, 1), 0, definition=Definition("Wet", ("It drips",)))
    assert ThemeList.stored(edited.files().get).all == edited.all
