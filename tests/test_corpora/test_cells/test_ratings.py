import pandas as pd
import pytest

from corpora import InputError, ReviewFile


@pytest.mark.parametrize(
    ("written", "stars"),
    [
        (["1", "4,5", "5.0"], [1, 4.5, 5]),
        (["2", "9", "10"], [1, 4.5, 5]),
        (["1 star: Bad", "4.5 out of 5 stars", "10/10"], [1, 4.5, 5]),
        (["Not Recommended", "★★★", "Recommended"], [1, 3, 5]),
    ],
)
def test_ratings_come_out_in_stars(written, stars):
    assert (
        ReviewFile(pd.DataFrame({"text": "x", "rating": written})).rated()["stars"].tolist()
        == stars
    )


def test_a_few_ratings_above_five_do_not_halve_the_others():
    export = ReviewFile(pd.DataFrame({"text": "x", "rating": [5] * 30 + [8]}))
    assert export.rated()["stars"].tolist() == [5] * 30 + [4]
    assert "but 1 out of 10" in export.mapping.scale_note


@pytest.mark.parametrize("odd", ["superb", "-1", "55"])
def test_a_stray_rating_is_refused_by_line(odd):
    with pytest.raises(InputError, match="line 31"):
        ReviewFile(pd.DataFrame({"text": "x", "rating": ["5"] * 30 + [odd]})).rated()
