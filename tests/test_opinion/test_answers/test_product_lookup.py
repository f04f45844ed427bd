import pandas as pd
import planted
import pytest

import opinion
from corpora import InputError
from opinion.answers.product_lookup import Catalogue


def catalogue(*rows):
    table = pd.DataFrame(rows, columns=["product_id", "title", "category", "city"], dtype="str")
    return Catalogue(table.set_index("product_id"))


SHOP = catalogue(
    ("b1", "Natural Vanilla", "Breyers", ""),
    ("b2", "Natural Vanilla Snack Cups", "Breyers", ""),
    ("b3", "Chocolate", "Breyers", ""),
    ("h1", "CHOCOLATE", "Häagen-Dazs", ""),
    ("h2", "Pistachio Bar", "Häagen-Dazs", ""),
    ("j1", "Strawberry Barrel 1500", "Ben & Jerry's", ""),
    ("12 Elm Street, Austin", "Burger Hut", "", ""),
    ("40 Oak Road, Austin", "Burger Hut", "", ""),
    ("m1", "Motel O Hare", "", "Chicago"),
    ("m2", "Motel O Hare", "", "Rosemont"),
)


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("pistach", ["h2"]),
        ("berry", ["j1"]),
        ("bar", ["h2"]),
        ("barr", ["j1"]),
        ("Breyers natural vanilla", ["b1", "b2"]),
        ("haagendazs choc", ["h1"]),
        ("ben and jerry", ["j1"]),
        ("austin", ["12 Elm Street, Austin", "40 Oak Road, Austin"]),
        ("burger hut on elm st", ["12 Elm Street, Austin"]),
        ("the O'Hare motel in Chicago", ["m1"]),
        ("150", []),
        ("b", []),
        ("?!", []),
    ],
)
def test_words_find_products(typed, found):
    assert SHOP.products.index[SHOP.matching(typed)].tolist() == found


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("Breyers natural vanilla", "b1"), ("snack", "b2"), ("breyers chocolate", "b3"), ("H1", "h1")],
)
def test_as_much_of_a_name_as_fits_no_other_will_do(typed, meant):
    assert SHOP.products.index[SHOP.meant(typed)] == meant


@pytest.mark.parametrize(
    ("typed", "choices"),
    [
        ("chocolate", "b3 (Chocolate, Breyers), h1 (CHOCOLATE, Häagen-Dazs)."),
        ("motel", "m1 (Motel O Hare, Chicago), m2 (Motel O Hare, Rosemont)."),
        ("vanil", "b1 (Natural Vanilla), b2 (Natural Vanilla Snack Cups)."),
    ],
)
def test_an_ambiguous_name_is_a_question(typed, choices):
    with pytest.raises(InputError, match="Which product") as error:
        SHOP.meant(typed)
    assert str(error.value).endswith(choices)


@pytest.mark.parametrize(
    ("typed", "found"),
    [("berry", ["1", "2"]), ("tray", ["1", "2"]), ("trays", ["1", "2"]), ("dress", ["3"])],
)
def test_a_word_finds_its_plural_and_no_derived_word(typed, found):
    titles = {"1": "Berry Tray", "2": "Trays of Berries", "3": "Dresses", "4": "Ranch Dressing"}
    shop = catalogue(*((product, title, "", "") for product, title in titles.items()))
    assert shop.products.index[shop.matching(typed)].tolist() == found


def test_namesakes_get_labels_that_name_them():
    labels = SHOP.labels.tolist()
    assert labels[1:4] == [
        "Natural Vanilla Snack Cups",
        "Chocolate (Breyers)",
        "CHOCOLATE (Häagen-Dazs)",
    ]
    assert labels[7:9] == ["Burger Hut (40 Oak Road, Austin)", "Motel O Hare (Chicago)"]
    assert list(map(SHOP.number, labels)) == list(range(len(labels)))


def test_a_city_is_where_a_product_is_and_not_what_its_reviews_say():
    hotels = catalogue(
        ("1", "", "", "Boston Massachusetts"),
        ("2", "", "", "Boston Massachusetts"),
        ("3", "", "", "Liverpool"),
    )
    shares = {"boston": [0.5, 0, 0.9], "pool": [0, 0.5, 0]}

    def found(text):
        return hotels.matching(text, lambda words: pd.Series(shares[words])).tolist()

    assert found("Boston") == [True, True, False]
    assert found("pool") == found("pool in Boston") == [False, True, False]


def test_a_question_says_which_product_it_took(shop, caplog):
    assert shop.reviews("saltmarr").equals(shop.reviews("T1"))
    assert caplog.text.count("Took") == 1
    assert "Took 'saltmarr' to mean The Saltmarrow Inn." in caplog.text
    assert set(shop.compare(["fennick", "verrin lisbon"])["product_id"]) == {"T2", "T3"}


def test_nothing_is_removed_on_a_loose_match(tmp_path):
    table = planted.corpus().assign(product_title=lambda t: "Lantern " + t["product_id"])
    model = opinion.train(table, tmp_path)
    review = model.reviews("lant p0")["review_id"][0]
    with pytest.raises(InputError, match="There is no product"):
        opinion.remove([review], tmp_path, product="lant p0")
