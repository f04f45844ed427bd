import numpy as np
import pandas as pd
import planted
import pytest

import opinion
from corpora import SAMPLES, InputError
from corpora.language import load_language
from opinion.arrays import unit
from opinion.meaning.lexicon import Lexicon
from opinion.polarity.word2vec import Space
from opinion.reasons.quotes import clause_at
from opinion.text.tokens import Tokeniser
from recsys import Cities, endorsements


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


@pytest.mark.parametrize("need", ["quiet", "no noise", "quietness", "qiuet"])
def test_a_need_overrules_the_overall_order(hotels, need):
    assert hotels.query()["product_id"][0] == "mute"
    table = hotels.query(needs=need).set_index("product_id")
    assert table.index[0] == "calm"
    assert table.loc["mute", "score"] <= 0
    assert table.loc["mute", "needs"] == f"{need}: not discussed"


def test_and_parts_needs(hotels):
    assert hotels.query(needs="quiet and good breakfast").equals(
        hotels.query(needs="quiet, good breakfast")
    )


def test_a_need_that_nobody_mentions_is_named(hotels, caplog):
    assert hotels.query(needs="quiet, parking")["score"].equals(
        hotels.query(needs="quiet")["score"]
    )
    assert "Nobody mentions 'parking'" in caplog.text
    for need in ("parking", "vegan breakfast"):
        with pytest.raises(InputError, match=need):
            hotels.query(needs=need)


def covered(lexicon, word):
    return {lexicon.scorer.vocabulary.words[number] for number in lexicon.covering(word)}


def test_a_need_reaches_the_corpus_through_wordnet_and_spelling(shop):
    assert covered(shop.lexicon, "cleanliness") >= {"clean", "dirty"}
    assert covered(shop.lexicon, "comfort") >= {"comfortable", "uncomfortable"}
    assert covered(shop.lexicon, "batery") == {"battery"}


def test_in_a_varied_corpus_a_need_reaches_its_neighbours(shop):
    scorer = shop.lexicon.scorer
    terms = np.arange(scorer.vocabulary.terms)
    vectors = np.random.default_rng(0).normal(size=(len(terms), 64))
    number = scorer.vocabulary.number
    vectors[2 * number["carafe"]] = vectors[2 * number["timer"]] + 0.1
    assert covered(Lexicon(scorer, Space(terms, unit(vectors))), "timer") == {"timer", "carafe"}
    assert covered(shop.lexicon, "timer") == {"timer"}


def test_every_quote_is_verbatim_and_traces_to_its_line(shop):
    lines = (SAMPLES / "reviews.csv").read_text("utf-8").splitlines()
    table = shop.aspects()
    assert len(table) > 50
    for row in table.itertuples():
        line = lines[int(row.review_id.removeprefix("reviews.csv:")) - 1]
        assert line.startswith(f"{row.product_id},") and row.quote in line


@pytest.mark.parametrize(
    ("place", "quote"),
    [(0, "The bed was soft."), (4, "Sadly the tap dripped"), (8, "it kept us up")],
)
def test_a_quote_is_its_clause_even_without_spaces(place, quote):
    assert (
        clause_at(
            "The bed was soft.Sadly the tap dripped,it kept us up",
            place,
            Tokeniser(load_language("en")),
        )
        == quote
    )


def test_rising_finds_the_planted_complaint_and_nothing_else(hotels, gadgets):
    table = hotels.aspects(rising=True)
    assert table[["product_id", "aspect"]].to_numpy().tolist() == [["loud", "shower"]]
    assert table["before"][0] < 0.1 < 0.9 < table["lately"][0]
    assert gadgets.aspects(rising=True).empty


def test_own_aspects(tmp_path, caplog):
    model = opinion.train(
        planted.aspect_corpus(), tmp_path, aspects="water=shower pool, quiet, wifi"
    )
    assert set(model.aspects("calm")["aspect"]) == {"water", "quiet", "bed", "breakfast"}
    assert "nobody mentions: wifi" in caplog.text


def test_endorsements_feed_the_city_engine(hotels, gadgets):
    table = endorsements(hotels)
    assert table.query("passion == 'Beaches'").to_numpy().tolist() == [["Sandby", "Beaches", 120]]
    assert Cities.fit(table).recommend("beaches")["city"][0] == "Sandby"
    with pytest.raises(InputError, match="city"):
        endorsements(gadgets)
