import pytest

from corpora import InputError
from corpora.layouts.codebook import CodebookRow
from opinion.themes.teaching.adoption import Adoption
from opinion.themes.theme import Definition


@pytest.fixture
def adopt(listed):
    """Each row is a name, and perhaps further fields."""

    def adopted(*rows, onto=listed, **options):
        rows = [(row, {}) if isinstance(row, str) else row for row in rows]
        own = [CodebookRow(f"line {at}", name, **more) for at, (name, more) in enumerate(rows, 1)]
        return Adoption(onto, "English", **options).adopt(own)

    return adopted


def names(listed):
    return {one.id: one.name for one in listed.entries.values()}


def test_rows_without_ids_stand_beside_the_discovered_themes(adopt, listed):
    after = adopt("Price", ("Too loud", {"side": "complaint"}))
    assert names(after) == names(listed) | {"a1": "Price", "c4": "Too loud"}


def test_rows_with_ids_are_the_whole_codebook_and_a_new_name_redefines_nothing(adopt):
    after = adopt(("Drips", {"ids": ("c1",)}))
    assert names(after) == {"c1": "Drips"} and after.by_id("c1").definition is None


def test_a_description_redefines_a_theme_and_the_models_own_quotes_do_not(adopt):
    quoted = adopt(("rusty", {"ids": ("c2",), "examples": ("Rusty.",)}), is_quote=lambda *_: True)
    assert quoted.by_id("c2").definition is None
    described = adopt(("rusty", {"ids": ("c2",), "description": "Brown spots"}))
    assert described.by_id("c2").definition == Definition("Brown spots")


@pytest.mark.parametrize(
    "rows",
    [[("Wet", {"ids": ("c1", "c2")})], [("Wet", {"ids": ("c1",)}), ("Wet", {"ids": ("c2",)})]],
)
def test_two_ids_in_a_row_or_two_rows_of_a_name_are_merged(adopt, rows):
    after = adopt(*rows)
    assert names(after) == {"c1": "Wet"} and after.by_id("c2").merged_into == "c1"


def test_a_copied_row_under_another_name_is_a_new_entry_of_that_side(adopt):
    after = adopt(("lid leaks", {"ids": ("c1",)}), ("Wet base", {"ids": ("c1",)}))
    assert names(after) == {"c1": "lid leaks", "c4": "Wet base"}


def test_another_models_id_does_not_take_over_a_theme(adopt):
    row = {"ids": ("c1",), "side": "complaint", "examples": ("The flex is short",)}
    after = names(adopt(("Power lead", row)))
    assert (after["c1"], after["c4"]) == ("lid leaks", "Power lead")


def test_a_parent_becomes_an_aspect_and_keeps_its_entries_when_it_is_renamed(adopt):
    first = adopt(("Handle", {"parent": "Design"}))
    assert first.lineage(first.own_aspects["Handle"])[1:] == [first.own_aspects["Design"]]
    after = adopt("Handle", ("Looks", {"ids": ("a2",)}), onto=first)
    assert after.by_id("a1").aspect == "Looks"


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        (["A", "a"], "line 2: 'a' is listed twice"),
        ([("A", {"parent": "B"}), ("B", {"parent": "A"})], "line 1: 'A' would lie under itself"),
        ([("A", {"ids": ("x9",)}), ("B", {"ids": ("x9",)})], "line 1: the id 'x9' is used twice"),
        ([("A", {"ids": ("c1", "p1")})], "line 1: .* opposite sides"),
    ],
)
def test_a_bad_row_is_named(adopt, rows, problem):
    with pytest.raises(InputError, match=problem):
        adopt(*rows)
