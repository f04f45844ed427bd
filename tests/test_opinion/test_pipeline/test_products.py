"""Which product a row is about, when the export hardly says."""

import pandas as pd
import planted
import pytest

import opinion
from corpora import InputError

ROWS = planted.corpus([0.8, 0.3], each=40)
ONE, OTHER = ROWS[:40][["date", "text"]], ROWS[40:][["date", "text"]]


@pytest.fixture
def saved(tmp_path):
    def save(name, table):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        table.to_csv(path, index=False)
        return path

    return save


def counts(model):
    return model.reviews()["product_id"].value_counts().to_dict()


@pytest.mark.parametrize(
    ("first", "second"), [("kettle.csv", "toaster.csv"), ("a/reviews.csv", "b/reviews.csv")]
)
def test_an_unclear_product_stops_an_update(saved, tmp_path, first, second):
    (product,) = counts(opinion.train(saved(first, ONE), folder := tmp_path / "m"))
    with pytest.raises(InputError, match=f"product='{product}'"):
        opinion.update(saved(second, OTHER), folder)
    model = opinion.update(saved(second, OTHER), folder, product="Toaster")
    assert counts(model) == {product: 40, "Toaster": 40}


@pytest.mark.parametrize(("name", "rows"), [("new/Kettle.csv", ONE[30:]), ("today.csv", ONE[15:])])
def test_a_file_is_known_by_its_name_or_by_its_reviews(saved, tmp_path, name, rows):
    files = saved("kettle.csv", ONE[:30]), saved(name, rows)
    opinion.train(files[0], tmp_path / "m")
    assert counts(opinion.update(files[1], tmp_path / "m")) == {"kettle": 40}
    if name == "today.csv":
        assert counts(opinion.train(files, tmp_path / "both")) == {"kettle": 40}


def test_beside_a_known_file_a_new_name_is_a_new_product(saved, tmp_path):
    opinion.train(kettle := saved("kettle.csv", ONE), tmp_path / "m")
    model = opinion.update([kettle, saved("toaster.csv", OTHER)], tmp_path / "m")
    assert counts(model) == {"kettle": 40, "toaster": 40}


def test_a_given_product_joins_files_and_never_overrides_several(saved, tmp_path):
    files = saved("jan.csv", ONE), saved("feb.csv", OTHER)
    assert counts(opinion.train(files, tmp_path / "m", product="Kettle")) == {"Kettle": 80}
    with pytest.raises(InputError, match="name 2 products"):
        opinion.train(ROWS, tmp_path / "m", product="Kettle")


@pytest.mark.parametrize("column", ["hotel", "hotel_name"])
def test_one_name_in_two_cities_is_two_places(tmp_path, column):
    porto, oslo = (
        t.assign(**{column: "Inn"}, city=c) for t, c in ((ONE, "Porto"), (OTHER, "Oslo"))
    )
    both = pd.concat([porto, oslo])
    assert counts(opinion.train(both, tmp_path)) == {"Inn (Oslo)": 40, "Inn (Porto)": 40}
    opinion.train(porto, tmp_path, replace=True)
    for rows in (oslo, both):
        assert counts(opinion.update(rows, tmp_path)) == {"Inn": 40, "Inn (Oslo)": 40}


def test_authors_cities_split_no_product(tmp_path):
    rows = ROWS.drop(columns="product_id").assign(city=["Porto", "Oslo"] * 40)
    assert len(opinion.train(rows, tmp_path).products) == 2


def test_new_details_are_taken_and_a_title_stands_for_its_id(tmp_path):
    opinion.train(ROWS[10:], tmp_path)
    new = pd.concat([ROWS[:5].assign(product_id=None), ROWS[40:41].assign(product_title="Mk II")])
    model = opinion.update(new.assign(category="Clocks"), tmp_path)
    assert counts(model) == {"p0": 35, "p1": 40}
    assert model.products.loc["p1"].tolist() == ["Mk II", "Clocks", ""]


def test_a_products_file_outranks_the_rows_of_later_updates(tmp_path):
    opinion.train(ROWS[10:], tmp_path, products=pd.DataFrame({"id": ["p0"], "name": "Kettle"}))
    opinion.update(ROWS[:1], tmp_path, products=pd.DataFrame({"id": ["p0"], "category": "Kitchen"}))
    assert opinion.update(ROWS, tmp_path).products.loc["p0"].tolist() == ["Kettle", "Kitchen", ""]


def test_a_list_of_products_in_a_folder_is_named_and_not_read(saved, tmp_path, caplog):
    saved("in/items.csv", pd.DataFrame({"sku": ["p0"], "name": "A", "description": "The best"}))
    model = opinion.train(saved("in/reviews.csv", ROWS).parent, tmp_path / "m")
    assert len(model.reviews()) == 80 and "items.csv lists products" in caplog.text


def test_each_of_a_list_of_categories_selects(tmp_path):
    listed = pd.DataFrame({"business_id": ["p0", "p1"], "categories": ["Pizza, Bars", "bars, Tea"]})
    model = opinion.train(ROWS, tmp_path, products=listed)
    found = [len(model.query(category=name)) for name in ("pizza", "Bars", "Pizza, Bars")]
    assert found == [1, 2, 1]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (ROWS.drop(columns="product_id"), ROWS),
        (ROWS, ROWS.replace({"p0": "P0"}).drop(columns="product_title")),
        (ROWS.replace({"p0": "007"}), ROWS.replace({"p0": "7"})),
    ],
    ids=["an id is added", "another case", "zeros are lost"],
)
def test_a_respelled_product_stays_one(tmp_path, before, after):
    first = counts(opinion.train(before, tmp_path))
    assert counts(opinion.update(after, tmp_path)) == first
