import pytest

from corpora.language import bundled
from opinion.words.word_relations import share_stem


@pytest.mark.parametrize(
    ("word", "other", "code", "expected"),
    [
        ("noise", "noisy", "en", True),
        ("berry", "berries", "en", True),
        ("tasty", "tasteless", "en", True),
        ("thin", "thick", "en", False),
        ("wifi", "wi", "en", False),
        ("tv", "tv", "en", True),
        ("limpieza", "limpio", "es", True),
        ("comida", "cama", "es", False),
        ("房间", "房间", "zh", True),
        ("房间", "房价", "zh", False),
    ],
)
def test_two_words_share_a_stem_if_one_stem_begins_the_other(word, other, code, expected):
    assert share_stem(word, other, bundled(code)) is expected
    assert share_stem(other, word, bundled(code)) is expected
