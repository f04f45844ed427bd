"""Cells that hold no answer."""

import logging

import pandas as pd
import planted

import opinion
from corpora.schemas.own_words.cells import own_words

UNANSWERED = ["Did not answer", "N/A", "n.a.", "No comment.", "NONE", "nothing!", "-", "(blank)"]
UNANSWERED += ["Skipped", "I don’t know", "Keine Angabe", "R.A.S.", "НЕТ", "特になし。", "...", "?"]
OPINIONS = [
    "No good",
    "Nothing special",
    "Not bad",
    "None of it works",
    ":(",
    "+1",
    "👍",
    "0",
    "ok",
]


def test_only_a_whole_cell_is_no_answer():
    cells = pd.Series(UNANSWERED + OPINIONS, dtype="str")
    assert own_words(cells).tolist() == [""] * len(UNANSWERED) + OPINIONS


def test_a_non_answer_keeps_its_row_and_has_no_score():
    scores = opinion.score(["No good", "No response", "Not bad"])["score"]
    assert scores[0] < 0 < scores[2] and pd.isna(scores[1])


def test_training_says_how_many_it_passed_over(tmp_path, caplog):
    table = planted.corpus(each=30).reset_index(drop=True)
    table.loc[:3, "text"] = ["Did not answer", "N/A", "-", ""]
    with caplog.at_level(logging.INFO):
        opinion.train(table, tmp_path, encoder="none")
    assert "Rows dropped: 1 without text, 3 non-answers" in caplog.text
