import json

import pandas as pd
import pytest
from reading import read

from corpora import InputError, Reading, limits
from corpora.layouts.products import read_products
from corpora.reading import delimited


def test_a_text_file_has_a_review_a_line(file):
    table = read(file("kettle.txt", 'Good, "really" good\n\nNA\n'))
    assert table["exported_text"].tolist() == ['Good, "really" good', "NA"]


@pytest.mark.parametrize(
    "votes",
    [
        {"helpful": [[6, 7]]},
        {"helpful": ["6/7"]},
        {"helpful": ["6 of 7 people found this helpful"]},
        {"helpful_yes": [6.0], "helpful_no": [1.0]},
    ],
)
def test_votes(votes):
    table = read(pd.DataFrame({"text": ["x"], **votes}))
    assert table[["helpful_votes", "total_votes"]].to_numpy().tolist() == [[6, 7]]


def test_products_from_older_amazon_metadata(file):
    path = file(
        "meta.json", repr({"asin": "007", "title": "Capo", "categories": [["Music", "Capos"]]})
    )
    assert read_products(path, Reading()).loc["007"].tolist() == ["Capo", "Capos", ""]


def test_half_an_emoji_does_not_stop_a_file(file):
    assert read(file("a.jsonl", json.dumps({"text": "good \ud83d"})))["text"].tolist() == ["good ?"]


def test_a_review_past_the_limit_is_refused():
    with pytest.raises(InputError, match="line 2"):
        read(pd.DataFrame({"text": ["x", "y" * (limits.REVIEW_CHARACTERS + 1)]}))


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.csv", "text,type,source\nA,question,web\nB,review,app\nC,review,web\n", "A|B|C"),
        ("a.csv", "Product,Kettle\n\ntext,stars\nA,5\n", "A"),
        (
            "a.txt",
            "Great, recommended\nStay, hotel, restaurant\nOk\n",
            "Great, recommended|Stay, hotel, restaurant|Ok",
        ),
        ("a.csv", 'text\n"A\nhotel, app, B"\nC\n', "A\nhotel, app, B|C"),
        ("a.csv", 'text\n"A\nstars, review, date"\n', "A\nstars, review, date"),
        ("a.csv", "Reviews\nProduct,Kettle,Date,May\ntext,stars,a,b,c\nA,5,,,\n", "A"),
        ("a.txt", "Good\nReview\nBad\n", "Good|Review|Bad"),
        ("a.txt", "text;stars\nA;5\nB;1\n", "A|B"),
        ("a.tsv", 'sku\ttext\n1\t"A\n\n2\tB\n3\tC"\n', '"A|B|C"'),
        ("a.tsv", 'sku\ttext\n1\t"A\n\nB"\n3\tC\n', "A\n\nB|C"),
    ],
)
def test_no_row_is_taken_for_a_header_or_swallowed(file, name, content, texts):
    assert "|".join(read(file(name, content))["text"]) == texts


def test_a_bad_vote_is_set_aside_and_counted():
    table = read(pd.DataFrame({"text": "x", "helpful": ["-1", "3 people found this helpful", "2"]}))
    assert table["helpful_votes"].dropna().tolist() == [2] and "set aside: 2" in table.attrs["told"]


def test_every_text_is_read_on_its_own_line_without_placeholders():
    table = pd.DataFrame(
        {
            "Headline": ["Hm", "", ""],
            "Cons": ["Noisy", "No Negative", "Nothing works"],
            "Pros": [["Big", "Clean"], ["Cheap"], ["n/a"]],
        }
    )
    assert read(table)["text"].tolist() == ["Hm\nBig\nClean\nNoisy", "Cheap", "Nothing works"]
    chosen = read(table, {"text": ["cons", "headline"]})
    assert chosen["text"].tolist() == ["Noisy\nHm", "", "Nothing works"]


DAMAGED = {
    "a.csv": 'text,stars\nA,5\nB,4,x\n"C,3\nD,2\n"E",1\nF,superb\n',
    "a.tsv": "text\tstars\nA\t5\nB\t4\tx\nC\nD\t2\nE\t1\nF\tsuperb\n",
    "a.jsonl": '\n{"text": "A"}\n[1]\n{"text": \n{"text": "D", "stars": 2}\n{"text": "E"}\n'
    '{"text": "F", "stars": "superb"}',
}


@pytest.mark.parametrize("name", DAMAGED)
def test_damaged_rows_are_refused_or_passed_over_and_listed(file, name):
    with pytest.raises(InputError, match="line 3"):
        read(file(name, DAMAGED[name]))
    table = read(file(name, DAMAGED[name]), skip=True)
    assert table["text"].tolist() == ["A", "D", "E"] and "lines 3, 4, 7." in table.attrs["told"]


@pytest.mark.parametrize("skip", [False, True])
def test_one_endless_quoted_row_is_refused_without_reading_it_all(file, monkeypatch, skip):
    monkeypatch.setattr(delimited, "LINE_CHARACTERS", 1_000)
    monkeypatch.setattr(delimited, "_MOST_REREAD", 4_000)
    with pytest.raises(InputError, match="too many of its quotes" if skip else "passes 1,000"):
        read(file("a.csv", "text,stars\n" + 'x","\n' * 5_000), skip=skip)
