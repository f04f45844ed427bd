import pandas as pd
import pytest

from corpora import Reading
from corpora.errors import InputError
from corpora.layouts.codebook import read_codebook, read_labels
from corpora.output import write_sheet


def test_a_codebook_as_a_spreadsheet_saves_it(file):
    text = "Our codes\r\n\r\nTheme;Definition;EXAMPLES;Side\r\n"
    text += " Café  cold ;Not hot.;a | b|;Complaints\r\n;;;\r\nPrice;;;\r\n"
    rows = read_codebook(file("book.csv", text, "cp1252"), Reading())
    assert [(one.name, one.description, one.examples, one.side, one.parent) for one in rows] == [
        ("Café cold", "Not hot.", ("a", "b"), "complaint", None),
        ("Price", "", (), "", None),
    ]


def test_cells_that_look_like_formulas_come_back_as_they_were(tmp_path):
    table = pd.DataFrame({"review_id": ["-a1", "b", "c"], "themes": ["+size", "-", "=né"]})
    write_sheet(tmp_path / "out.csv", table)
    assert (
        (tmp_path / "out.csv").read_text("utf-8").startswith("\ufeffreview_id,themes\n'-a1,'+size")
    )
    assert (
        read_labels(tmp_path / "out.csv", Reading())[list(table)].values.tolist()
        == table.values.tolist()
    )


def test_labels_may_be_lists_and_an_empty_cell_is_no_answer():
    table = pd.DataFrame({"id": [1, 2, 3, 4], "themes": [["A", "B"], [], None, "–"]})
    found = read_labels(table, Reading()).set_index("review_id")["themes"]
    assert found.to_dict() == {"1": "A|B", "2": "-", "4": "-"}


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("title,side\nA,praise\n", "has no 'name' column"),
        ("name,side\nA,bad\n", "line 2: side 'bad' is not complaint, praise or empty"),
        ("name,side\nA,praise\n,praise\n", "line 3: name '' is no name"),
        ("name,side\nA|B,praise\n", r"line 2: name 'A\|B' holds a \|"),
        ("name,theme_id\nA,c 1\n", "line 2: theme_id 'c 1' is no id"),
        ("name\n" + "A\n" * 501, "has 501 entries"),
    ],
)
def test_a_bad_row_is_named(file, text, problem):
    with pytest.raises(InputError, match=problem):
        read_codebook(file("book.csv", text), Reading())
