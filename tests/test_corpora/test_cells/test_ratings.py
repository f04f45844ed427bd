import numpy as np
import pandas as pd
import pytest
from reading import read

from corpora import InputError
from corpora.cells.scales import Scale


def rated(written, **options):
    return read(pd.DataFrame({"text": "x", "rating": written}), **options)


@pytest.mark.parametrize(
    ("written", "stars"),
    [
        (["1", "4,5", "5.0"], [1, 4.5, 5]),
        (["2", "9", "10"], [1, 4.5, 5]),
        (["1 star: Bad", "4.5 out of 5 stars", "10/10"], [1, 4.5, 5]),
        (["Not Recommended", "★★★", "Recommended"], [1, 3, 5]),
        ([0, 1, 1], [1, 5, 5]),
        (["-1", "+1", "0"], [1, 5, 3]),
        (["👎", "👍🏽", "THUMBS_UP"], [1, 5, 5]),
        (["20%", "90 %", "100%"], [1, 4.5, 5]),
        ([20, 90, 100], [1, 4.5, 5]),
        (["ONE", "FIVE_STARS", "STAR_RATING_UNSPECIFIED"], [1, 5, np.nan]),
        ([0, -1] + [5] * 20, [np.nan, np.nan] + [5] * 20),
    ],
)
def test_ratings_come_out_in_stars(written, stars):
    np.testing.assert_array_equal(rated(written)["stars"], stars)


@pytest.mark.parametrize(
    "written",
    [range(1, 8), range(5), range(-2, 3), range(1, 21), [1, 2, 3, 4] * 10, [0, 0]]
    + [[1, 2, 3] * 4, [1, 2] * 10, [0, 4, 5]]
    + [[5] * 20 + [1, 4, 6, 8] + [top] * 20 for top in (10, 100)],
)
def test_a_doubtful_scale_is_never_guessed(written):
    table = rated(list(written))
    assert table["stars"].isna().all() and "left out" in table.attrs["told"]
    assert "scale=" in table.attrs["told"]


@pytest.mark.parametrize(("scale", "written"), [("1-7", [1, 4, 7]), ("-2 to 2", [-2, 0, 2])])
def test_a_given_scale_is_taken_unless_the_ratings_pass_it(scale, written):
    assert rated(written, scale=Scale.parse(scale))["stars"].tolist() == [1, 3, 5]
    with pytest.raises(InputError, match="doesn't hold"):
        rated([9, 1], scale=Scale.parse(scale))


@pytest.mark.parametrize(
    ("before", "written", "first"),
    [("0-10", [4, 2], 2), ("0-1", [1, 1], 5), ("1-7", [4], 3), ("1-5", [8, 10], 4)]
    + [("0-10", [5, 1] * 60, np.nan), ("1-5", [1, 0], np.nan), ("0-10", [5] * 9, np.nan)]
    + [("1-5", [1, 2, 3] * 4, 1), ("1-3", [3, 1], 5), ("0-5 1-5", [4], 4), ("0-5", [0, 1], 1)]
    + [("0-10 1-5", [4, 2], np.nan), ("0-10 1-5", [5] * 9, 5), ("0-10 1-5", [8, 9], 4)],
)
def test_an_earlier_scale_holds_until_the_ratings_speak_against_it(before, written, first):
    np.testing.assert_equal(
        rated(written, remembered={"rating": before.split()})["stars"].iloc[0], first
    )


def test_a_few_ratings_past_the_earlier_scale_do_not_halve_the_others():
    written, remembered = [4, 1, 3, 2] * 10 + [5, 6, 6, 7, 8, 9], {"rating": ["1-5"]}
    table = rated(written, remembered=remembered)
    assert table["stars"].isna().all() and "scale has been 1-5" in table.attrs["told"]
    table = rated(written, remembered=remembered, scale=Scale(1, 5))
    assert table["stars"].dropna().tolist() == written[:41] and "aside: 5" in table.attrs["told"]


def test_a_stray_number_is_set_aside_and_a_stray_word_is_refused_by_line():
    table = rated([5] * 30 + [55])
    assert table["stars"].dropna().tolist() == [5] * 30 and "set aside: 1" in table.attrs["told"]
    with pytest.raises(InputError, match="line 31"):
        rated(["5"] * 30 + ["superb"])
