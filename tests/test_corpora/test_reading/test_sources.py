import json
from pathlib import Path

import pytest
from reading import read

from corpora import InputError

EXPORTS = Path(__file__).parents[2] / "fixtures" / "exports"
TEXTS = ["Café", "Fine @", "Good"]
FORMS = {
    "a.csv": "\n".join(["text", *TEXTS]),
    "a.txt": "\n".join(["", *TEXTS]),
    "a.jsonl": "\n" + "\n".join(json.dumps({"text": t}, ensure_ascii=False) for t in TEXTS),
    "a.json": "\n"
    + json.dumps({"data": [{"text": {"body": t}} for t in TEXTS]}, ensure_ascii=False),
}


def test_one_bad_byte_leaves_the_other_rows_chinese_intact():
    path = EXPORTS / "one_bad_byte" / "reviews.csv"
    with pytest.raises(InputError, match="line 42 has bytes that aren't UTF-8"):
        read(path)
    table = read(path, skip=True)
    assert table["text"].str.endswith("不错，推荐。").tolist() == [True] * 59


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(
    ("encoding", "stray"),
    [("utf-8", b"\xe9"), ("utf-8", b"\x81"), ("utf-8-sig", b"\xe4\xb8"), ("utf-16", b"\x3d\xd8")],
)
def test_a_row_with_a_stray_byte_is_named_or_skipped(file, name, encoding, stray):
    sign = "@".encode("utf-16-le" if encoding == "utf-16" else "ascii")
    path = file(name, FORMS[name].encode(encoding).replace(sign, stray))
    with pytest.raises(InputError, match="line 3 has bytes"):
        read(path)
    table = read(path, skip=True)
    assert table["text"].tolist() == ["Café", "Good"] and "lines 3." in table.attrs["told"]


def test_a_stray_byte_may_come_long_before_the_first_accent(file):
    content = b"text\nBad \x9c\n" + (b"x" * 999 + b"\n") * 1_500 + "Café\n".encode()
    assert read(file("a.csv", content), skip=True)["text"].iloc[-1] == "Café"


def test_a_damaged_header_is_refused_even_when_rows_may_be_skipped(file):
    with pytest.raises(InputError, match=r"column name 'st\?ars'"):
        read(file("a.csv", b"text,st\xffars\n" + "Café,5\n".encode()), skip=True)


@pytest.mark.parametrize("text", ["é", "It’s", "„Viel Spaß“", "CAFÉ’s crème", "£5", "CafÃ© à côté"])
def test_a_short_cp1252_file_is_not_taken_for_damaged_utf8(file, text):
    assert read(file("a.csv", f"text\n{text}\n", "cp1252"))["text"].tolist() == [text]


@pytest.mark.parametrize(("text", "encoding"), [("很好", "big5"), ("とても良い", "shift_jis")])
def test_nor_is_one_in_the_encoding_that_is_named(file, text, encoding):
    path = file("a.csv", f"text\n{text}\n", encoding)
    assert read(path, encoding=encoding)["text"].tolist() == [text]
