"""Surveys and tickets as their tools export them. All the files are model-written."""

from pathlib import Path

import pandas as pd
import pytest

from corpora import ReviewFile
from corpora.schemas.habits import Habits
from corpora.schemas.surveys.answers import asked_in
from corpora.schemas.surveys.wording import is_personal, side_of
from tests.reading import read

FILES = Path(__file__).parents[2] / "fixtures" / "surveys"
GOOD, BETTER, TRIP = "What was good?", "What could we do better?", "What kind of trip was it?"
ANSWERS = "The staff\nThe parking"
TICKET = "I was charged twice for my March order"


def segments(rows):
    return [name[5:] for name in rows if name.startswith("kept:") and name != "kept:language"]


@pytest.mark.parametrize(
    ("name", "first", "written", "measure", "stars", "kept"),
    [
        ("qualtrics.csv", ANSWERS, 20, "NPS", 3.8125, [TRIP]),
        ("qualtrics.xlsx", ANSWERS, 20, "NPS", 3.8125, [TRIP]),
        ("surveymonkey.csv", ANSWERS, 20, "NPS", 3.8125, [TRIP]),
        ("typeform.csv", ANSWERS, 20, "NPS", 3.8125, [TRIP]),
        ("google_forms.csv", ANSWERS, 20, "CSAT", 3.25, [TRIP]),
        ("microsoft_forms.xlsx", ANSWERS, 20, "CSAT", 3.25, [TRIP]),
        ("nps_tool.csv", "The staff", 20, "NPS", 3.8125, ["plan"]),
        ("zendesk.csv", TICKET, 24, "CSAT", 3.25, ["Group", "Priority", "Replies"]),
        ("zendesk.json", f"Order 0\n{TICKET}", 24, "CSAT", 3.25, ["priority", "via.channel"]),
        ("cfpb.csv", TICKET, 20, None, None, ["Issue", "Company", "State"]),
    ],
)
def test_a_layout_needs_no_options(name, first, written, measure, stars, kept):
    rows = read(FILES / name)
    assert list(rows["date"].dt.day) == list(range(1, 25))
    assert (rows["text"].iloc[0], (rows["text"] != "").sum()) == (first, written)
    assert segments(rows) == kept
    if measure:
        assert f"read as {measure}" in rows.attrs["told"]
        assert rows["stars"].mean() == stars


def test_a_question_can_be_named_by_its_code_or_by_its_wording():
    for name in ("Q3", BETTER):
        rows = read(FILES / "qualtrics.csv", {"text": name, "stars": "Q1"})
        assert (len(rows), rows["text"].iloc[0]) == (24, "The parking")
        assert asked_in(rows["answers"].iloc[0]) == ((BETTER, -1, 0),)
        assert "read as NPS" in rows.attrs["told"]


def test_the_note_gives_the_line_of_each_answer():
    rows = read(pd.DataFrame({GOOD: ["The pool\nThe bar", ""], BETTER: ["Towels", "Lifts"]}))
    assert list(map(asked_in, rows["answers"])) == [
        ((GOOD, 1, 0), (BETTER, -1, 2)),
        ((BETTER, -1, 0),),
    ]


@pytest.mark.parametrize(
    ("header", "scores", "columns", "stars", "told"),
    [
        ("NPS", [0, 3, 5, 6], {}, [1, 1.5, 2.5, 3], "read as NPS"),
        ("Score", [0, 3, 5, 6], {"nps": "Score"}, [1, 1.5, 2.5, 3], "read as NPS"),
        ("CSAT", [1, 3, 4, 5], {}, [1, 3, 4, 5], "read as CSAT"),
        ("How likely are you to recommend us?", [1, 3, 4, 5] * 3, {}, [1, 3, 4, 5] * 3, None),
    ],
)
def test_measures(header, scores, columns, stars, told):
    rows = read(pd.DataFrame({header: scores, "comment": "Lovely, thank you"}), columns)
    assert list(rows["stars"]) == stars
    assert told in rows.attrs["told"] if told else "read as" not in rows.attrs["told"]


@pytest.mark.parametrize(
    ("side", "headers"),
    [
        (1, [GOOD, "What did you like most?", "What went well?", "Pros", "What do we do well?"]),
        (-1, [BETTER, "What did you like least?", "What didn't you like?", "How can we improve?"]),
        (-1, ["What went wrong, if anything?", "Negative_Review", "What would you change?"]),
        (0, ["What did you like or dislike?", "Any comments or suggestions?", "Why?", "text"]),
        (0, ["What was good, and what could be better?", "How good was it?", "Good or bad?"]),
    ],
)
def test_the_side_that_a_question_asks_for(side, headers):
    assert {header: side_of(header) for header in headers} == dict.fromkeys(headers, side)


def test_no_segment_names_a_person():
    assert all(map(is_personal, ["Last Name", "Served by", "Who helped you?", "Agent", "ZIP code"]))
    assert not any(map(is_personal, ["Branch name", "Customer type", "Which plan are you on?"]))


def test_a_model_that_read_one_column_goes_on_reading_one():
    rows = pd.DataFrame({"comment": ["Fine"], BETTER: ["The parking"]})
    for habits, text in (Habits(), "Fine\nThe parking"), (Habits({}, {"comment": "text"}), "Fine"):
        tables = ReviewFile(rows, habits=habits).tables()
        assert [next(table.reviews())["text"].iloc[0] for table in tables] == [text]


def test_a_request_for_contact_details_is_no_open_question():
    contact = {"If we may discuss your feedback, please leave your name": ["Ann Lee Voss"]}
    assert list(read(pd.DataFrame({BETTER: ["Parking"]} | contact))["text"]) == ["Parking"]
