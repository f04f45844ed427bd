from pathlib import Path

import pandas as pd
import pytest
from reading import read

from corpora import InputError

EXPORTS = Path(__file__).parents[2] / "fixtures" / "exports"
PROSE = [f"It was good, on day {day}, of the trip" for day in range(8)]


def test_a_surveys_first_line_is_its_header_whatever_someone_answered():
    survey = EXPORTS / "answer_taken_for_header" / "survey.csv"
    assert len(read(survey)) == len(pd.read_csv(survey))
    assert len(read(survey, {"text": "Any other thoughts?"})) == len(pd.read_csv(survey))


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("at", [0, 1, 6])
@pytest.mark.parametrize(
    "others",
    [{"Q1": range(8)}, {"Q1": ["North", "South"] * 4}, {"Q1": PROSE}, {"Who?": list("abcdefgh")}],
)
def test_an_answer_that_is_a_columns_name_is_no_header(tmp_path, name, at, others):
    table = pd.DataFrame(others | {"Q2": [*PROSE[:at], "Comments", *PROSE[at + 1 :]]})
    (table.to_csv if name == "a.csv" else table.to_excel)(tmp_path / name, index=False)
    with pytest.raises(InputError, match=r"It has: \S+, Q2"):
        read(tmp_path / name)


@pytest.mark.parametrize(
    "top",
    [
        "Shop,Mill Lane\nExported,2024-05-01\ntext,stars\nA,5\nB,4\n",
        "Shop,Mill Lane\nBy,Kim\n\ntext,author\nA,Jo\nB,Al\n",
        "Q1,Q2\ntext,author\nA,Jo\nB,Al\n",
        "Our shop\nAll of May\n\ntext\nA\nB\n",
        "Reviews, all shops, May\ntext;stars\nA;5\nB;4\n",
    ],
)
def test_titles_as_wide_as_the_header_are_skipped(file, top):
    assert read(file("a.csv", top))["text"].tolist() == ["A", "B"]


def test_a_tsv_is_not_split_on_the_commas_in_its_header():
    assert read(EXPORTS / "commas_in_tsv_header" / "form.tsv")["date"].count() == 60


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.txt"])
@pytest.mark.parametrize("separator", "\t;|")
def test_the_separator_is_the_one_that_makes_the_rows_even(file, name, separator):
    rows = [("Which shop, if any, or site, was it?", "Comments"), *(("Mill", t) for t in PROSE)]
    assert read(file(name, "\n".join(map(separator.join, rows))))["text"].tolist() == PROSE


def test_excels_unicode_text_is_a_table(file):
    rows = "".join(f'Mill\t"{text}\nBye"\r\n' for text in PROSE)
    known = read(file("a.txt", "Shop, if any\tReview\r\n" + rows, "utf-16"))
    assert known["text"].tolist() == [f"{text}\nBye" for text in PROSE]
    with pytest.raises(InputError, match="It has: Q1, Q2"):
        read(file("a.txt", "Q1\tQ2\r\n" + rows, "utf-16"))


@pytest.mark.parametrize("line", ["{}", "{}\t1", "5,{}"])
def test_a_text_file_without_a_header_keeps_its_first_line(file, line):
    lines = [line.format(text) for text in PROSE]
    assert read(file("a.txt", "\n".join(lines)))["text"].tolist() == lines
