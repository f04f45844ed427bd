import json

import pandas as pd
import pytest
from reading import read

from corpora import InputError
from corpora.reading import json_records

ROWS = [
    {"text": "Good", "stars": 5, "author": {"name": "Ann"}, "replies": [{"text": "Thanks"}]},
    {"text": "Bad", "stars": 1, "author": {"name": "Bob"}, "comments": [{"text": "Me too"}] * 2},
]
FLAT = pd.DataFrame({"text": ["Good", "Bad"], "stars": [5, 1]})
PAGES = [{"cursor": "x", "reviews": [row]} for row in ROWS]
SHAPES = {
    "wrapped": json.dumps({"reviews": ROWS, "links": [{"href": "x"}], "rating": 3.0}),
    "deep": json.dumps({"result": {"name": "Inn", "description": "By the sea", "reviews": ROWS}}),
    "attributes": json.dumps({"data": [{"attributes": row} for row in ROWS]}, indent=1),
    "edges": json.dumps({"data": {"reviews": {"edges": [{"node": row} for row in ROWS]}}}),
    "pages": json.dumps(PAGES),
    "pages by line": "\n".join(map(json.dumps, PAGES)),
    "pages in a row": "".join(json.dumps(page, indent=1) for page in PAGES),
    "arrays in a row": "".join(json.dumps([row]) for row in ROWS),
    "beside others": json.dumps({"questions": [{"text": "Why?"}] * 3, "reviews": ROWS}),
    "by id": json.dumps({"reviews": {"71": ROWS[0], "72": ROWS[1]}}),
    "by product": json.dumps({"B01": ROWS[:1], "B02": ROWS[1:]}),
    "columns": FLAT.to_json(),
    "lists": json.dumps(FLAT.to_dict("list")),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_reviews_are_found_at_any_level(file, shape, monkeypatch):
    monkeypatch.setattr(json_records, "_BLOCK", 200)
    table = read(file("a.json", SHAPES[shape]))
    assert table[["text", "stars"]].to_numpy().tolist() == [["Good", 5], ["Bad", 1]]
    assert table.index.is_unique


def test_what_stands_around_the_reviews_names_their_product(file):
    places = [{"id": f"p{n}", "name": f"Inn {n}", "rating": 2, "reviews": ["Fine"]} for n in (1, 2)]
    table = read(file("a.json", json.dumps(places)))
    assert table[["product_id", "product_title"]].iloc[1].tolist() == ["p2", "Inn 2"]
    assert table["stars"].isna().all()


@pytest.mark.parametrize("path", ["answers.q7", "q7", "data.answers.Q7"])
def test_a_column_is_named_by_its_dotted_path(file, path):
    rows = [{"answers": {"q7": text, "q8": "No"}} for text in ("Good", "Bad")]
    table = read(file("a.json", json.dumps({"data": rows})), {"text": path})
    assert table["text"].tolist() == ["Good", "Bad"]


def test_of_two_lists_of_reviews_neither_is_dropped_in_silence(file):
    with pytest.raises(InputError, match="several lists of rows: kettle, toaster"):
        read(file("a.json", json.dumps({"kettle": ROWS, "toaster": ROWS})))


def test_parquets_structs_are_columns_too(tmp_path):
    pd.DataFrame(ROWS).to_parquet(tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet")["user_id"].tolist() == ["Ann", "Bob"]
