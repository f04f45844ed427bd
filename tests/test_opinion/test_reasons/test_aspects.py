import pandas as pd
import planted

import opinion


def test_aspects_are_the_planted_nouns_and_no_opinion_or_product_word(hotels, shop):
    assert set(hotels.aspects()["aspect"]) == {"bed", "breakfast", "shower", "pool"}
    found = shop.aspects(category="headphones", by_category=True)["aspect"]
    assert set(found) == {"sound", "battery", "fit", "connection", "hinges"}


def test_one_sentence_can_hold_two_verdicts(tmp_path):
    split = pd.DataFrame(
        {"product_id": "split", "user_id": list("abcde"), "text": "great screen but awful battery"}
    )
    model = opinion.train(pd.concat([planted.corpus(), split]), tmp_path)
    table = model.aspects("split").set_index("aspect")
    assert table.loc["screen", "score"] > 0 > table.loc["battery", "score"]
    assert table["quote"].to_dict() == {"screen": "great screen", "battery": "awful battery"}
    row = model.query().set_index("product_id").loc["split"]
    assert (row["pros"], row["cons"]) == ("screen (5 of 5)", "battery (5 of 5)")


def test_own_aspects(tmp_path, caplog):
    model = opinion.train(
        planted.aspect_corpus(), tmp_path, aspects="water=shower pool, quiet, wifi"
    )
    assert set(model.aspects("calm")["aspect"]) == {"water", "quiet", "bed", "breakfast"}
    assert "nobody mentions: wifi" in caplog.text
