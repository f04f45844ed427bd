import numpy as np
import pytest

from opinion.themes.finding.naming import Namer, leading_words
from opinion.themes.passages import COMPLAINT


@pytest.fixture
def namer(complaints):
    return Namer(complaints.phrases, complaints.embedded, COMPLAINT)


def saying(complaints, word):
    """The members, and their centre."""
    members = complaints.sample.using([word], complaints.rows)
    return members, complaints.vectors[members][0]


def test_a_name_says_both_the_thing_and_what_is_wrong(namer, complaints):
    assert namer.name(*saying(complaints, "leaks"), taken=()).text == "lid leaks"


def test_a_taken_name_is_not_given_again_and_a_noun_alone_is_no_name(namer, complaints):
    assert namer.name(*saying(complaints, "leaks"), taken={"lid leaks"}) is None


def test_a_name_must_fit_the_centre_as_well_as_the_members(namer, complaints):
    members, _ = saying(complaints, "leaks")
    _, centre = saying(complaints, "rusty")
    assert namer.name(members, centre, taken=()) is None


def test_leading_words_are_those_of_the_members(complaints):
    members, _ = saying(complaints, "leaks")
    assert set(leading_words(complaints.phrases, members)) == {"lid", "leaks"}
    assert leading_words(complaints.phrases, np.zeros_like(members)) == []
