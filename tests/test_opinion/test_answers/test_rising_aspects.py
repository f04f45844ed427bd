import planted

import opinion


def test_rising_finds_the_planted_complaint_and_nothing_else(hotels, gadgets):
    table = hotels.aspects(rising=True)
    assert table[["product_id", "aspect"]].to_numpy().tolist() == [["loud", "shower"]]
    assert table["before"][0] < 0.1 < 0.9 < table["lately"][0]
    assert gadgets.aspects(rising=True).empty


def test_many_products_on_shuffled_dates_raise_no_alarm(tmp_path):
    table = planted.corpus([0.5] * 40, each=60)
    table["date"] = table["date"].sample(frac=1, random_state=0).to_numpy()
    assert opinion.train(table, tmp_path).aspects(rising=True).empty
