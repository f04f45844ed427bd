from concurrent.futures import ThreadPoolExecutor

import pytest

from corpora import wordnet


@pytest.mark.parametrize(
    ("form", "part", "bases"),
    [
        ("churches", "n", ["church"]),
        ("geese", "n", ["goose"]),
        ("glasses", "n", ["glasses", "glass"]),
        ("parking", "v", ["park"]),
        ("book", "a", []),
        ("x' OR 1 --", "n", []),
    ],
)
def test_base_forms(form, part, bases):
    assert wordnet.base_forms(form, part) == bases


def test_the_export_keeps_senses_counts_and_relations():
    dog = wordnet.senses("dog", "n")[0]
    assert (dog.synset.name, dog.synset.field, dog.uses) == ("dog.n.01", "noun.animal", 42)
    assert [up.name for up in dog.synset.related("hypernyms")] == [
        "canine.n.02",
        "domestic_animal.n.01",
    ]
    assert [entry.name for entry in wordnet.senses("clean", "a")[0].related("antonyms")] == [
        "dirty"
    ]
    assert "museum" in wordnet.single_words("m") and "music_hall" not in wordnet.single_words("m")


def test_threads_share_it():
    words = wordnet.single_words("q")[:200]
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda word: wordnet.senses(word, "n"), words))
    assert together == [wordnet.senses(word, "n") for word in words] and any(together)
