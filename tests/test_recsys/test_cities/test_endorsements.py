import pytest

from corpora import InputError
from recsys import Cities, endorsements


def test_endorsements_feed_the_city_engine(hotels, gadgets):
    table = endorsements(hotels)
    assert table.query("passion == 'Beaches'").to_numpy().tolist() == [["Sandby", "Beaches", 120]]
    assert Cities.fit(table).recommend("beaches")["city"][0] == "Sandby"
    with pytest.raises(InputError, match="city"):
        endorsements(gadgets)
