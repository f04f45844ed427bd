import pandas as pd
import pytest
from reading import read

from corpora import InputError, ReviewFile
from corpora.reading import tables
from corpora.schemas.habits import Habits

PROSE = [f"It was quite good on day {day} of the trip" for day in range(20)]


def roles(**columns):
    return read(pd.DataFrame(columns)).attrs["roles"]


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
        (
            "Review_Last_Update_Date Developer_Reply_Text Review_Submit_Date_and_Time "
            "Customer_Review_Body reviewer_company store Listing_Name",
            "text=Customer_Review_Body date=Review_Submit_Date_and_Time "
            "edited=Review_Last_Update_Date product_title=Listing_Name",
        ),
        ("What_do_you_like_best? What_do_you_dislike?", "cons=What_do_you_dislike?"),
    ],
)
def test_columns_are_recognised(header, expected):
    found = read(pd.DataFrame(columns=header.split())).attrs["roles"]
    assert found.items() >= dict(pair.split("=") for pair in expected.split()).items()


def test_two_possible_texts_are_asked_about():
    table = pd.DataFrame({"review": ["mine"], "comment": ["the shop's"]})
    with pytest.raises(InputError, match="columns="):
        read(table)
    assert read(table, {"text": "Comment"})["text"].tolist() == ["the shop's"]


def test_contents_outrank_names():
    found = roles(
        text=None, reviews=7, comment=PROSE, likes=3, product_id="", sku="a", time="10:30",
        date="2 days ago", postedOn="2024-03-01", rating="PG rated", reviewer_score=4,
    )  # fmt: skip
    wanted = {"text": "comment", "product_id": "sku", "date": "postedOn", "stars": "reviewer_score"}
    assert found == wanted


def test_a_sellers_id_and_a_products_average_take_no_role():
    found = roles(
        text=PROSE, shop_id="s1", product_name=["A", "B"] * 10, product_rating=[4.1, 3] * 10
    )
    assert found == {"text": "text", "product_title": "product_name"}


def test_the_only_prose_is_the_text_but_a_first_review_is_no_header(file):
    assert roles(Q2=PROSE, stars=4, owner_reply=PROSE)["text"] == "Q2"
    with pytest.raises(InputError, match="no column that looks like review text"):
        read(file("a.csv", "".join(f"5,{text}\n" for text in PROSE)))


def test_unused_columns_are_named():
    table = pd.DataFrame(
        {
            "text": PROSE,
            "date": "2024-03-09",
            "stay": "2024-03-01",
            "food_rating": 3,
            "reply": PROSE,
            "n": 1,
        }
    )
    assert "text: stay (date), food_rating (stars), reply (text). " in read(table).attrs["told"]


@pytest.mark.parametrize(
    ("columns", "role"),
    [
        ({"title": ["Rust Belt", "Moon"] * 10}, "product_title"),
        ({"title": ["The Great Gatsby", "Emma", "Dune", "It"] * 5}, "product_title"),
        ({"title": ["Great", "Five Stars"] * 10}, "title"),
        ({"title": ["Good Burger", "Bad Axe"] * 10, "place_id": [1, 2] * 10}, "product_title"),
        ({"title": ["Meh", "Okay"] * 10, "place_id": [1, 1, 2, 2] * 5}, "title"),
        ({"title": PROSE, "review_title": PROSE}, "product_title"),
        ({"title": PROSE, "book_id": range(20)}, "product_title"),
        ({"id": range(900, 920), "comment": [{"id": 1}] + [None] * 19}, "review_id"),
        ({"How would you rate it?": "3 - OK"}, "stars"),
        ({"title": [f"Air Lark Lounge {n}" for n in range(20)], "airline": "air-lark"}, None),
        ({"title": "Good Burger"}, "product_title"),
        ({"liked": ["yes", "no"] * 10}, "stars"),
        ({"name": ["Ann", "Bob"] * 10}, "user_id"),
        ({"name": ["Inn"] * 10 + ["Spa"] * 10}, "product_title"),
        ({"id": range(900, 920)}, "review_id"),
        ({"id": range(1, 21)}, None),
        ({"id": ["a", "b"] * 10}, "product_id"),
        ({"review_id": ["unknown"] * 20}, None),
        ({"review_id": [1, 2] * 10, "sku": [n // 2 for n in range(20)]}, "review_id"),
    ],
)
def test_cells_say_whose_a_title_a_name_or_an_id_is(columns, role):
    by_column = {column: role for role, column in roles(text=PROSE, **columns).items()}
    assert by_column.get(next(iter(columns))) == role


def test_a_short_table_goes_by_the_roles_that_its_columns_had():
    table = pd.DataFrame({"text": ["x"], "sku": "a", "title": "Harbour Inn"})
    rows = pd.concat(
        next(ReviewFile(table, habits=Habits(roles={"title": "product_title"})).tables()).reviews()
    )
    assert rows[["text", "product_title"]].to_numpy().tolist() == [["x", "Harbour Inn"]]


def test_a_column_that_fills_late_takes_its_role_then(monkeypatch):
    monkeypatch.setattr(tables, "CHUNK_ROWS", 10)
    table = pd.DataFrame({"text": PROSE, "stars": [None] * 15 + [4] * 5})
    assert read(table)["stars"].count() == 5


def test_a_list_of_products_is_never_read_as_reviews():
    table = pd.DataFrame({"sku": range(20), "name": PROSE, "description": PROSE, "rating": 4})
    with pytest.raises(InputError, match="lists products"):
        read(table)
    assert len(read(table.assign(sku=1))) == len(read(table, {"text": "description"})) == 20


@pytest.mark.parametrize(
    "header",
    [
        "评论内容,评分,评论时间,商品名称",
        "YORUM,YILDIZ,TARİH,ÜRÜN ADI",
        "Отзыв,Оценка,Дата,Название товара",
        "comentario,avaliacao,data,nome_do_produto",
        "Kommentar,Bewertung,Erstellt am,Produktname",
        "Avis,Note,Publié le,Nom du produit",
    ],
)
def test_headers_in_the_bundled_languages(file, header):
    rows = "".join(f"{text},4,2024-03-01,Kettle\n" for text in PROSE)
    found = read(file("a.csv", f"{header}\n{rows}")).attrs["roles"]
    assert [found[role] for role in ("text", "stars", "date", "product_title")] == header.split(",")


def test_a_name_that_is_an_english_word_too_needs_the_cells_for_its_role():
    assert roles(text=PROSE, data="x1", note="call back", opinion="good") == {"text": "text"}
