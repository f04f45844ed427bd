import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import InputError, Reading
from corpora.layouts.layout import Layout
from corpora.reading import delimited
from corpora.reading.regular_lines import split_regular

PIECES = st.sampled_from(
    ["a", "é", "1", " ", '"', '""', ",", ",", '"b,c"', "\\", "NA", "-", '"d\ne"']
)
LINES = st.lists(st.lists(PIECES, max_size=6).map("".join), min_size=1, max_size=3)


@given(LINES, st.sampled_from(",;|"), st.sampled_from(["", "\n"]))
def test_what_arrow_splits_is_what_the_csv_module_splits(lines, separator, end):
    lines = ("\n".join(f"{line},x" for line in lines) + end).replace(",", separator)
    lines = lines.splitlines(keepends=True)
    for width in (2, 3):
        if (table := split_regular(lines, separator, width)) is not None:
            rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
            assert table.to_numpy().tolist() == list(rows)


def test_plain_and_quoted_lines_are_regular():
    table = split_regular(["007,NA\n", '"a,""b""",\n', "x,y"], ",", 2)
    assert table.to_numpy().tolist() == [["007", "NA"], ['a,"b"', ""], ["x", "y"]]


@pytest.mark.parametrize("line", ["\n", " ,\n", '"",""\n', 'a,"b\n', "a,b,c\n", 'a,"b"c\n'])
def test_blank_and_broken_lines_are_not(line):
    assert split_regular(["x,y\n", line, "x,y\n"], ",", 2) is None


def test_a_quoted_cell_may_span_lines_except_between_tabs():
    table = split_regular(['1,"a\n', "\n", 'b"\n', "2,c\n"], ",", 2)
    assert table["1"].to_dict() == {0: "a\n\nb", 3: "c"}
    assert split_regular(['1\t"a\n', 'b"\n'], "\t", 2) is None


def test_lines_keep_their_numbers_where_regular_ones_end(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "CHUNK_ROWS", 2)
    layout = Layout("table", {"id": "", "text": ""}, ["id", "text"])
    (path := tmp_path / "a.csv").write_text('id,text\n1,a\n2,b\n3,"c\nd"\n\n4,e\n5,f\n6,g\n')
    table = layout.load(path, Reading())
    assert table["id"].to_dict() == {2: "1", 3: "2", 4: "3", 7: "4", 8: "5", 9: "6"}
    path.write_text("id,text\n1,a\n2,b\n3,c\n4,d,e\n")
    with pytest.raises(InputError, match="line 5 has 3 fields"):
        layout.load(path, Reading())
