import pytest

from corpora.language import load_language
from opinion.text import context
from opinion.text.tokens import Tokeniser

ENGLISH = load_language("en")


def marked(find, text):
    tokens = Tokeniser(ENGLISH).tokenise([text])
    words = list(tokens.vocabulary)
    return [words[word] for word in tokens.word[find(tokens, ENGLISH)]]


@pytest.mark.parametrize(
    "text",
    [
        "No pool.",
        "There is no gym or swimming pool here",
        "It doesn't have a pool",
        "A hotel without a pool",
        "The lack of a pool was sad",
        "There wasn't a pool",
        "I wish there was a pool",
        "I wish they had pool access",
    ],
)
def test_a_thing_is_absent(text):
    assert "pool" in marked(context.find_absent, text)


@pytest.mark.parametrize(
    "text",
    [
        "We did not use the pool",
        "No problems with the pool",
        "There is no better pool in town",
        "No gym, pool is fine",
        "It has a pool",
        "It was not the pool that we came for",
    ],
)
def test_not_every_negation_is_an_absence(text):
    assert "pool" not in marked(context.find_absent, text)


def test_a_supposition_lasts_to_the_end_of_its_clause():
    text = "It is quiet, we had asked for quiet, so quiet it was"
    assert marked(context.find_supposed, text) == ["asked", "for", "quiet"]


def test_what_could_not_be_used_was_tried():
    assert "pool" in marked(context.find_untried, "We didn't use the pool")
    assert marked(context.find_untried, "We couldn't use the pool") == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("We stayed at the Park Hotel last week", ["park", "hotel"]),
        ("Park Hotel is lovely", ["park", "hotel"]),
        ("Parking was easy", []),
        ("Great Location, Free Parking", []),
        ("we had FREE PARKING", []),
    ],
)
def test_a_capital_marks_a_name_where_nothing_else_explains_it(text, names):
    assert marked(context.find_names, text) == names
