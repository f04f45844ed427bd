"""Texts that raise problems without a word of opinion. They are model-written."""

from itertools import product

import pandas as pd
import planted
import pytest

import opinion

PROBLEMS = {
    "pin": ["I need to reset my PIN", "How do I reset my PIN", "Where can I reset the PIN"],
    "pending": [
        "My transfer is pending",
        "The transfer is still pending",
        "Why is my transfer pending",
    ],
    "address": [
        "I want to update my address",
        "Can you update my address",
        "Please update the address",
    ],
}
OPENINGS = ["", "Hello. ", "Hi there. ", "XXXX XXXX. ", "As of XX/XX/XXXX: "]
ENDINGS = [".", "?", ". XXXX XXXX", ". That is all."]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    said = [one for own in PROBLEMS.values() for one in own]
    texts = ["".join(parts) for parts in product(OPENINGS, said, ENDINGS)]
    folder = tmp_path_factory.mktemp("tickets")
    opinion.train(pd.DataFrame({"text": texts}), folder, encoder="none")
    return opinion.Model(folder)


def test_each_problem_is_one_theme_of_all_its_tickets(model):
    themes, reviews = model.themes(), model.reviews()
    assert len(themes) == len(PROBLEMS) and not themes["name"].str.contains("xx").any()
    for word in PROBLEMS:
        (count,) = themes["reviews"][themes["name"].str.contains(word)]
        assert count == reviews["text"].str.contains(word, case=False).sum()


def test_a_ticket_complains_unless_it_praises(model):
    assert (model.reviews()["score"] < 0).all()
    texts = ["Is the transfer free?", "Great help with my transfer", "Nothing to improve"]
    assert model.score(texts)["polarity"].tolist() == [-1, 1, 1]


def test_reviews_are_no_tickets(tmp_path):
    model = opinion.train(planted.corpus(each=30), tmp_path, encoder="none")
    assert not model.lexicon.scorer.tickets
