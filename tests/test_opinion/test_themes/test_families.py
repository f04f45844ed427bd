import pandas as pd
import pytest

from opinion.themes.families import FEWEST_REVIEWS, Families

CAR = "The engine, the brakes and the steering wheel."
HOTEL = "The breakfast, the pillows and the reception."


@pytest.fixture
def placed(read):
    """Each category is given as the text of its reviews, and their number."""

    def families(before=None, **categories):
        rows = [(name, text) for name, (text, count) in categories.items() for _ in range(count)]
        table = pd.DataFrame(rows, columns=["category", "text"])
        sample = read(*table["text"])
        tokens, language = sample.passages.tokens, sample.lexicon.language
        return (before or Families()).with_those_of(tokens, table["category"], language)

    return families


def test_like_categories_share_a_family_and_the_largest_comes_first(placed):
    families = placed(hotels=(HOTEL, 60), sedans=(CAR, 50), wagons=(CAR, 50))
    assert families.by_category == {"sedans": 0, "wagons": 0, "hotels": 1}


def test_small_categories_found_a_family_together(placed):
    half = FEWEST_REVIEWS // 2
    families = placed(sedans=(CAR, 100), inns=(HOTEL, half), motels=(HOTEL, half))
    assert (families.categories(1), families.lodgers) == (["inns", "motels"], [])


def test_a_small_unlike_category_lodges_until_it_has_grown(placed):
    before = placed(sedans=(CAR, 100), inns=(HOTEL, FEWEST_REVIEWS - 1))
    assert (before.by_category["inns"], before.lodgers) == (0, ["inns"])
    assert before.unsettled(pd.Series(["sedans", "inns", "new"])).tolist() == [False, False, True]
    assert before.unsettled(pd.Series(["inns"] * FEWEST_REVIEWS)).all()
    after = placed(before, inns=(HOTEL, FEWEST_REVIEWS))
    assert (after.by_category, after.lodgers) == ({"sedans": 0, "inns": 1}, [])


def test_an_unknown_category_is_taken_for_the_first_family():
    assert Families({"inns": 1}).of(pd.Series(["inns", "new"])).tolist() == [1, 0]
