import numpy as np
import pandas as pd
import pytest
from reading import read

import opinion
from corpora.cells.scales import Scale

BAD, GOOD = "The room was dirty and smelled awful.", "The staff were friendly and helpful."
SILENT = "We came by train."


def export(zeros, others=(GOOD,) * 26, top=5):
    texts = [f"{text} We stayed {n} nights." for n, text in enumerate([*zeros, *others])]
    ratings = [0] * len(zeros) + [top if text == GOOD else 1 for text in others]
    return pd.DataFrame({"product_id": "inn", "text": texts, "rating": ratings})


@pytest.mark.parametrize("top", [5, 10, 100])
@pytest.mark.parametrize(
    ("zeros", "stars"), [([BAD] * 14, 1), ([GOOD] * 11 + [BAD] * 3, np.nan)], ids=["worst", "none"]
)
def test_the_texts_show_what_zero_means(zeros, stars, top):
    table = read(export(zeros, [GOOD] * 22 + [BAD] * 4, top))
    np.testing.assert_equal(table["stars"].to_numpy()[[0, 14]], [stars, 5])
    assert ('0 is "not rated"' in table.attrs["told"]) == np.isnan(stars)


@pytest.mark.parametrize(
    "rows", [export([SILENT] * 14), export([BAD] * 5, [BAD] * 30 + [GOOD])], ids=["mute", "alike"]
)
def test_zeros_that_the_texts_do_not_explain_put_the_scale_in_doubt(rows):
    table = read(rows)
    assert table["stars"].isna().all() and "whether 0 is the lowest" in table.attrs["told"]
    assert read(rows, scale=Scale(0, 5))["stars"].iloc[0] == 1


def test_zeros_without_text_cast_no_doubt():
    rows = export([SILENT] * 14)
    rows.loc[:13, "text"] = ""
    assert read(rows)["stars"].dropna().tolist() == [5] * 26


@pytest.mark.parametrize(
    ("before", "zeros", "stars"),
    [("0-5", [GOOD] * 3, 1), ("1-5", [BAD] * 3, np.nan), ("1-5", [BAD] * 14, 1)],
)
def test_what_was_settled_holds_unless_the_texts_overwhelm_it(before, zeros, stars):
    table = read(export(zeros), remembered={"rating": [before], "rating:0": [before]})
    np.testing.assert_equal(table["stars"].to_numpy()[[0, -1]], [stars, 5])


def test_training_updating_and_evaluating_agree(tmp_path):
    model = opinion.train(export([BAD] * 14), tmp_path)
    assert model.reviews()["stars"].mean() == pytest.approx((14 + 26 * 5) / 40)
    later = export([SILENT], [GOOD]).assign(product_id="lodge")
    model = opinion.update(later, tmp_path)
    assert sorted(model.reviews("lodge")["stars"]) == [1, 5]
    confusion = opinion.evaluate(model, export([BAD] * 2), rivals=False).confusion
    assert confusion.set_index("stars")["complaint"].to_dict() == {1: 2, 5: 0}
