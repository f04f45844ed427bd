from itertools import chain, cycle, islice

import pandas as pd
import planted

import opinion


def test_aspects_are_the_planted_nouns_and_no_opinion_or_product_word(hotels, shop):
    assert set(hotels.aspects()["aspect"]) == {
        "bed",
        "breakfast",
        "shower",
        "pool",
        "noisy",
        "beach",
    }
    found = shop.aspects(category="headphones", by_category=True)["aspect"]
    assert set(found[:6]) > {"sound", "battery", "connection", "hinges"}
    assert not {"breakfast", "carafe", "larkwave", "great"} & set(found)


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
    assert set(model.aspects("calm")["aspect"]) == {"water", "quiet", "bed", "breakfast", "beach"}
    assert "found nothing: wifi" in caplog.text


def test_a_word_that_names_the_product_is_no_aspect(tmp_path):
    table = planted.aspect_corpus()
    table["product_title"] = "Pool " + table["product_id"]
    found = set(opinion.train(table, tmp_path).aspects()["aspect"])
    assert "pool" not in found and {"bed", "shower", "breakfast"} <= found


def test_aspects_go_by_meaning_and_show_their_words(tmp_path):
    said = {
        "staff": ["Rude staff", "Friendly employees", "Lazy workers", "Great staff", "Nice staff"],
        "noise": ["Terrible noise at night", "Noisy and awful", "Horribly loud", "Bad noise"],
        "cleanliness": ["Nice and clean", "Sadly dirty", "Great cleanliness", "Poor cleanliness"],
        "price": ["Great price", "Terribly expensive", "Good price", "Poor prices"],
        "waiting": ["Awful wait", "We hated waiting", "Terrible wait", "Sadly we waited"],
    }
    table = planted.corpus()
    table["text"] += [f" {text}." for text in islice(cycle(chain(*said.values())), len(table))]
    words = opinion.train(table, tmp_path).answer(opinion.AspectQuery("p0")).rows
    words = words.set_index("aspect")["words"].map(set)
    assert set(said) <= set(words.index)
    assert {"staff", "employees"} <= words["staff"]
    assert {"noise", "noisy"} <= words["noise"]
    assert not {"march", "sister", "home"} & set.union(*words) and "grack" not in words.index


def test_a_word_is_not_under_an_aspect_for_its_spelling(shop):
    words = shop.aspects(by_category=True).set_index("aspect")["words"]
    assert "care" not in words["carafe"] and "broke" not in words["breakfast"]


def test_products_may_be_named_by_an_iterator(hotels):
    assert hotels.aspects(iter(["calm", "loud"])).equals(hotels.aspects(["calm", "loud"]))
