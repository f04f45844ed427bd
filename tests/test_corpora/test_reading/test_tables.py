import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from corpora import InputError, Reading, limits
from corpora.cells.values import numbers
from corpora.layouts.layout import Layout
from corpora.reading import json_records, workbooks

CLEAN = 'id,text,price\n0042,"Fine, très ""bon""",1.5\nNA,None,20\n'
RECORDS = [
    {"id": "0042", "text": 'Fine, très "bon"', "price": 1.5},
    {"id": "NA", "text": "None", "price": 20},
]


def read_table(path, *roles, **reading):
    layout = Layout("table", dict.fromkeys(roles, ""), roles, by_names_only=True)
    return layout.load(path, Reading(**reading))


def read(path, **reading):
    table = read_table(path, "id", "text", "price", **reading)
    return table.assign(price=numbers(table, "price")).to_dict("records")


def zipped(text):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("inner.csv", text)
    return content.getvalue()


def workbook(*rows):
    book = Workbook()
    book.active.append(["Notes"])
    for row in rows:
        (book["Data"] if "Data" in book else book.create_sheet("Data")).append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


FORMS = {
    "clean.csv": CLEAN,
    "windows.CSV": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old-mac.csv": CLEAN.replace("\n", "\r"),
    "semicolons.csv": 'id;text;price\n0042;"Fine, très ""bon""";1,5\nNA;None;20\n',
    "titled.csv": "Export of 3 May, 2024\n\n" + CLEAN,
    "blank-rows.csv": CLEAN.replace("\n", "\n,,\n\n"),
    "header.csv": CLEAN.replace("id,text,price", " ID , Text ,PRICE"),
    "trailing.csv": CLEAN.replace("\n", ",\n"),
    "stray-quotes.tsv": 'id\ttext\tprice\n0042\tFine, très "bon"\t1.5\nNA\tNone\t20\n',
    "lines.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "array.json": json.dumps(RECORDS, indent=2),
    "python.json": "\n".join(map(repr, RECORDS)),
    "a.csv.gz": gzip.compress(CLEAN.encode()),
    "a.csv.bz2": bz2.compress(CLEAN.encode()),
    "a.csv.xz": lzma.compress(CLEAN.encode()),
    "a.zip": zipped(CLEAN),
    "a.parquet": pd.DataFrame(RECORDS).to_parquet(),
    "a.xlsx": workbook(["My export"], [], list(RECORDS[0]), *(list(r.values()) for r in RECORDS)),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_way_to_save_a_table_reads_the_same(file, name):
    assert read(file(name, FORMS[name])) == RECORDS


@pytest.mark.parametrize("given", [None, "cp1252", "latin-1", "mac-roman"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read_whatever_encoding_is_named_for_other_files(file, encoding, given):
    assert read(file("a.csv", CLEAN, encoding), encoding=given) == RECORDS


@pytest.mark.parametrize(
    ("encoding", "given"),
    [("cp1252", None), *((name, name) for name in ("mac-roman", "cp850", "utf-16-le", "latin1"))],
)
def test_other_files_are_excels_unless_an_encoding_is_named(file, encoding, given):
    assert read(file("a.csv", CLEAN, encoding), encoding=given) == RECORDS


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(file, encoding):
    path = file("a.csv", "id,text,price\n" + f"1,{'x' * 999},2\n" * 1500 + "2,café,3\n", encoding)
    assert read(path)[-1]["text"] == "café"


@pytest.mark.parametrize(
    "name",
    [
        "a.csv.gz",
        "a.csv.xz",
        "a.zip",
        "a.parquet",
        "a.xlsx",
        "array.json",
        "lines.jsonl",
        "clean.csv",
    ],
)
def test_a_file_cut_short_is_an_error(file, name):
    with pytest.raises(InputError, match="cut short"):
        read(file(name, FORMS[name][:-9]))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "id,text\n1,x\n", "no 'price' column"),
        ("a.csv", CLEAN + "3,too,many,cells\n", "line 4 has 4 fields"),
        ("a.csv", CLEAN + '3,"never closed,4\n', "line 4"),
        ("a.csv", CLEAN + "3,x,dear\n", "line 4: price 'dear' is not a number"),
        ("a.json", '{"id": ' + "[" * 200 + "]" * 200 + "}", "nested"),
        ("a.json", '{"id": ' + "[" * 200_000, "nested"),
        ("a.txt", "x" * (limits.LINE_CHARACTERS + 1), "characters long"),
        ("a.csv", "<!DOCTYPE html>\n<html>Sign in</html>", "web page"),
    ],
    ids=range(9),
)
def test_bad_input_names_its_cause(file, name, content, message):
    with pytest.raises(InputError, match=message):
        read(file(name, content))


def test_python_lines_are_never_evaluated(file, tmp_path):
    line = f"{{'id': open({str(tmp_path / 'made')!r}, 'w'), 'text': 'x', 'price': 1}}"
    with pytest.raises(InputError, match="line 1"):
        read(file("a.json", line))
    assert not (tmp_path / "made").exists()


def test_a_workbook_past_the_limit_is_refused(file, monkeypatch):
    monkeypatch.setattr(workbooks, "WORKBOOK_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks"):
        read(file("a.xlsx", FORMS["a.xlsx"]))


cell = st.text(st.sampled_from("ab1é😀 ,;|'\"\n"), max_size=12).map(lambda text: f"<{text}>")


@given(st.lists(st.tuples(cell, cell), min_size=1, max_size=5), st.sampled_from(",;|\t"))
def test_what_the_csv_module_writes_comes_back(tmp_path_factory, rows, separator):
    path = tmp_path_factory.mktemp("trip") / "a.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "text"), *rows])
    table = read_table(path, "id", "text")
    assert list(table.itertuples(index=False, name=None)) == rows


@pytest.mark.parametrize("name", ["klingon", "base64", "unicode_escape", ""])
def test_an_unknown_encoding_is_named(name):
    with pytest.raises(InputError, match="no encoding"):
        Reading(name)


@pytest.mark.parametrize(
    ("usual", "odd"), [(b"<fill>", b"<fill/><fill>"), (b'<family val="2"', b'<family val="99"')]
)
def test_a_workbook_with_odd_styles_is_read(file, usual, odd):
    old, content = zipfile.ZipFile(io.BytesIO(FORMS["a.xlsx"])), io.BytesIO()
    assert usual in old.read("xl/styles.xml")
    with zipfile.ZipFile(content, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(usual, odd))
    assert read(file("a.xlsx", content.getvalue())) == RECORDS


def test_sheets_of_replies_and_summaries_are_named_and_not_read(tmp_path, caplog):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        for sheet in ("Summary", "Jan", "Feb", "Shop replies"):
            pd.DataFrame(RECORDS).to_excel(book, sheet_name=sheet, index=False)
    assert read(tmp_path / "a.xlsx") == RECORDS * 2 and "'Summary' is not read" in caplog.text


def test_a_json_object_past_the_limit_is_refused_though_it_was_read_whole(file, monkeypatch):
    monkeypatch.setattr(json_records, "JSON_CHARACTERS", 100)
    assert read(file("a.json", json.dumps(RECORDS * 5))) == RECORDS * 5
    with pytest.raises(InputError, match="line 1 is over 100 characters"):
        read(file("a.json", json.dumps({"rows": RECORDS * 5})))
