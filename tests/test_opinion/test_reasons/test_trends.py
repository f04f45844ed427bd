def test_rising_finds_the_planted_complaint_and_nothing_else(hotels, gadgets):
    table = hotels.aspects(rising=True)
    assert table[["product_id", "aspect"]].to_numpy().tolist() == [["loud", "shower"]]
    assert table["before"][0] < 0.1 < 0.9 < table["lately"][0]
    assert gadgets.aspects(rising=True).empty
