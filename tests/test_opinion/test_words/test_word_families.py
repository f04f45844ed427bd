import pytest

from opinion.words.word_families import Relation, changes_meaning, is_form, relation


@pytest.mark.parametrize(
    ("word", "other", "expected"),
    [
        ("cleanliness", "clean", Relation.FAMILY),
        ("noise", "noisy", Relation.FAMILY),
        ("crash", "crashed", Relation.FAMILY),
        ("parking", "parked", Relation.FAMILY),
        ("parking", "park", Relation.ROOT),
        ("park", "parking", Relation.ROOT),
        ("rafting", "rafts", Relation.ROOT),
        ("quiet", "noisy", Relation.OPPOSITE),
        ("elevator", "lift", Relation.SYNONYM),
        ("clean", "spotless", Relation.SIMILAR),
        ("clean", "filthy", Relation.CONTRARY),
        ("clean", "cloudy", Relation.NONE),
        ("food", "pizza", Relation.KIND),
        ("biryani", "kebab", Relation.OTHER_THING),
        ("breakfast", "dinner", Relation.OTHER_THING),
        ("bathtub", "bathroom", Relation.OTHER_THING),
        ("truck", "trailer", Relation.OTHER_THING),
        ("fridge", "refrigerator", Relation.PARENT),
        ("hardware", "software", Relation.OTHER_THING),
        ("dog", "animal", Relation.OTHER_THING),
        ("wellness", "well", Relation.NONE),
    ],
)
def test_what_one_word_is_to_another(word, other, expected):
    assert relation(word, other) is expected


def test_a_term_may_leave_its_words_meaning_behind():
    assert changes_meaning(("hot", "dog"), "dog")
    assert not changes_meaning(("swimming", "pool"), "pool")
    assert not changes_meaning(("parking", "lot"), "parking")


def test_a_final_s_is_not_always_a_plural():
    assert is_form("pools", "pool") and not is_form("news", "new")
