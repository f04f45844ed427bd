import numpy as np
import pandas as pd

from opinion.themes.teaching.labels import PERSON, Labels, answers_of

USUAL = {"key": 1, "body_key": 0, "name_key": 0, "themes": "", "scope": "c1 c2", "corrected": ""}
USUAL |= {"by": PERSON, "check": False, "turn": 0, "held": True}


def labels(*rows):
    return Labels.none().with_rows(pd.DataFrame([USUAL | row for row in rows]))


def test_a_later_label_replaces_an_earlier_one_but_a_models_never_a_persons():
    held = labels({"themes": "c1"}, {"themes": "c2"}, {"themes": "", "by": "tiny"})
    assert held.table["themes"].tolist() == ["c2"]


def test_a_persons_label_wins_and_then_the_checks():
    held = labels(
        {"key": 1, "themes": "c1"},
        {"key": 1, "themes": "c2", "check": True, "by": "tiny"},
        {"key": 2, "themes": "c2", "check": True},
        {"key": 2, "themes": "c1"},
    )
    assert held.winning.set_index("key")["themes"].to_dict() == {1: "c1", 2: "c2"}


def test_corrections_checks_and_labels_without_a_review_teach_nothing():
    held = labels(
        {"key": 1, "themes": "c1 c2", "corrected": "c1"},
        {"key": 2, "check": True},
        {"key": 3, "held": False},
    )
    assert held.lessons.to_numpy().tolist() == [[1, "c2", "c2"]]


def test_a_check_is_a_sample_only_down_to_its_first_large_gap():
    scopes = ["c1", "c1", "", "c1"]
    held = labels(*({"key": n, "turn": n, "check": True, "scope": s} for n, s in enumerate(scopes)))
    assert held.sample["key"].tolist() == [0, 1]


def test_a_label_finds_its_review_again_by_its_text():
    held = labels({"key": 1, "body_key": 10}, {"key": 2, "body_key": 20})
    reviews = pd.DataFrame({"key": [7], "body_key": [10]}, dtype=np.uint64)
    assert held.among(reviews).table[["key", "held"]].to_numpy().tolist() == [[7, True], [2, False]]


def test_a_label_of_a_merged_theme_counts_for_the_one_that_it_went_into(listed):
    has, covers = answers_of(
        labels({"themes": "c2", "scope": "c2 c3 x9"}).table, listed.merged(1, 0)
    )
    assert np.flatnonzero(has[0]).tolist() == [0]
    assert np.flatnonzero(covers[0]).tolist() == [0, 2]
