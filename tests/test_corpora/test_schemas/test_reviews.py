import json

import pandas as pd
import pytest

from corpora import InputError, Reading, ReviewFile, limits
from corpora.schemas.reviews import read_products


def read(source, columns=None, **reading):
    return pd.concat(ReviewFile(source, columns or {}, Reading(**reading)).reviews())


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (
            "marketplace customer_id review_id product_id product_parent product_title "
            "product_category star_rating helpful_votes total_votes vine verified_purchase "
            "review_headline review_body review_date",
            "text=review_body title=review_headline stars=star_rating user_id=customer_id",
        ),
        ("rating title text asin parent_asin timestamp", "product_id=parent_asin date=timestamp"),
        ("review_id user_id business_id stars useful text date", "product_id=business_id"),
        ("Id ProductId UserId Score Time Summary Text", "stars=Score title=Summary text=Text"),
        ("reviewId userName content score thumbsUpCount at", "text=content date=at"),
        ("title body rating reviewer_email product_handle", "product_id=product_handle"),
    ],
)
def test_columns_are_recognised(header, expected):
    export = ReviewFile(pd.DataFrame(columns=header.split()))
    list(export.chunks())
    assert export.roles.items() >= dict(pair.split("=") for pair in expected.split()).items()


def test_two_possible_texts_are_asked_about():
    table = pd.DataFrame({"review": ["mine"], "comment": ["the shop's"]})
    with pytest.raises(InputError, match="columns="):
        read(table)
    assert read(table, {"text": "Comment"})["text"].tolist() == ["the shop's"]


@pytest.mark.parametrize(
    ("titles", "products"), [(["Rust Belt", "Moon"], 2), (["Great", "Five Stars"], 1)]
)
def test_a_title_that_repeats_without_an_opinion_names_the_product(titles, products):
    assert (
        read(pd.DataFrame({"title": titles * 10, "review": "fun"}))["product_id"].nunique()
        == products
    )


def test_a_text_file_is_one_product_with_a_review_a_line(file):
    table = read(file("kettle.txt", 'Good, "really" good\n\nNA\n'))
    assert table[["product_id", "text"]].to_numpy().tolist() == [
        ["kettle", 'Good, "really" good'],
        ["kettle", "NA"],
    ]


@pytest.mark.parametrize(
    "votes",
    [{"helpful": [[6, 7]]}, {"helpful": ["6/7"]}, {"helpful_yes": [6.0], "helpful_no": [1.0]}],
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
        ("a.txt", "text;stars\nA;5\nB;1\n", "A|B"),
        ("a.tsv", 'sku\ttext\n1\t"A\n\n2\tB\n3\tC"\n', '"A|B|C"'),
        ("a.tsv", 'sku\ttext\n1\t"A\n\nB"\n3\tC\n', "A\n\nB|C"),
    ],
)
def test_no_row_is_taken_for_a_header_or_swallowed(file, name, content, texts):
    assert "|".join(read(file(name, content))["text"]) == texts
