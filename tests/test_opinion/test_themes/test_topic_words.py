import pytest


@pytest.fixture(scope="module")
def words(read):
    said = "This kettle is terrible. The lid leaks quickly. The caramel is rusty. We like Zorblax."
    sample = read(*[said] * 3, "The spout.", title="Caramel Dream")
    return sample.words.set_index("word")


def test_things_and_qualities_are_topics_and_only_things_are_nouns(words):
    assert words.loc[["lid", "rusty"], "topic"].all()
    assert words.loc[["lid", "rusty"], "noun"].tolist() == [True, False]


@pytest.mark.parametrize(
    "word",
    ["kettle", "terrible", "quickly", "zorblax", "spout", "the"],
    ids=["the product", "a verdict", "an adverb", "a name", "a rare word", "a stop word"],
)
def test_what_is_no_topic(words, word):
    assert not words["topic"][word]


def test_a_common_word_of_the_title_is_marked_and_stays_a_topic(words):
    assert words.index[words["in_title"]].tolist() == ["caramel"]
    assert words["topic"]["caramel"]
