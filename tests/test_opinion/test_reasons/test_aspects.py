import numpy as np
import pandas as pd
import planted

import opinion
from opinion.arrays import unit
from opinion.meaning.lexicon import Lexicon
from opinion.polarity.terms import term_of
from opinion.polarity.word2vec import Space
from opinion.reasons.aspect_discovery import discover
from opinion.settings import Settings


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


def test_a_word_that_names_the_product_is_no_aspect(tmp_path):
    table = planted.corpus()
    table["product_title"] = "Strap " + table["product_id"]
    assert set(opinion.train(table, tmp_path).aspects()["aspect"]) == {
        "screen",
        "battery",
        "handle",
    }


def test_nouns_whose_vectors_lie_close_are_one_aspect(gadgets):
    scorer, sample = gadgets.lexicon.scorer, planted.corpus()
    terms = np.arange(scorer.vocabulary.terms)
    vectors = np.random.default_rng(0).normal(size=(len(terms), 64))
    strap, handle = (term_of(scorer.vocabulary.number[word]) for word in ("strap", "handle"))
    vectors[handle] = vectors[strap] + 0.1
    tokens = scorer.tokeniser.tokenise(sample["text"])
    found = discover(Lexicon(scorer, Space(terms, unit(vectors))), tokens, sample, Settings())
    assert sorted(map(sorted, found.members.values())) == [
        ["battery"],
        ["handle", "strap"],
        ["screen"],
    ]


def test_products_may_be_named_by_an_iterator(hotels):
    assert hotels.aspects(iter(["calm", "loud"])).equals(hotels.aspects(["calm", "loud"]))
