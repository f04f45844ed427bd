import random

import numpy as np
import pandas as pd
import planted
import pytest

import opinion
from corpora import InputError
from opinion.storage.keys import held_out, text_keys


def scores(model, *texts, **options):
    return model.score(list(texts), **options)["score"].tolist()


@pytest.mark.parametrize("seed", range(3))
def test_kmeans_tags_made_up_words_by_their_company(tmp_path, seed):
    model = opinion.train(planted.corpus(seed=seed), tmp_path, seed=seed)
    table = model.words("zorpy, blimful, grack, snurdy")
    assert table["tag"].tolist() == np.sign(table["weight"]).tolist() == [1, 1, -1, -1]


@pytest.mark.parametrize("share", [1.0, 0.95, 0.3])
def test_zero_parts_praise_from_complaint_however_lopsided_the_corpus(tmp_path, share):
    model = opinion.train(planted.corpus([share] * 3, each=100), tmp_path)
    fresh = planted.corpus([0.5], seed=9)
    assert (model.score(fresh)["polarity"] == np.sign(fresh["stars"] - 3)).mean() > 0.95


def test_stars_are_never_seen(gadgets, tmp_path):
    table = planted.corpus()
    for changed in (table.drop(columns="stars"), table.assign(stars=6 - table["stars"])):
        assert opinion.train(changed, tmp_path).score(table).equals(gadgets.score(table))


def test_a_word_can_praise_one_category_and_damn_another(tmp_path):
    rng = random.Random(0)
    kinds = {"sweaters": (["wool", "sleeve"], 2400, True), "brakes": (["pedal", "pad"], 900, False)}
    rows = [
        (category, category, at, planted.review(rng, good, nouns, ["soft"] * (good == praises)))
        for category, (nouns, count, praises) in kinds.items()
        for at in range(count)
        for good in [rng.random() < 0.6]
    ]
    model = opinion.train(
        pd.DataFrame(rows, columns=["product", "category", "user", "text"]), tmp_path
    )
    for category, sign in (("sweaters", 1), ("brakes", -1)):
        assert model.words("soft", category=category)["tag"][0] == sign
        assert np.sign(scores(model, "it is soft", category=category)[0]) == sign


def test_own_words_keep_their_sign_and_absent_ones_are_named(tmp_path, caplog):
    model = opinion.train(planted.corpus(), tmp_path, positive="Grack, wibbly", negative="great")
    assert model.words("grack, wibbly, great")["tag"].tolist() == [1, 1, -1]
    assert np.sign(
        scores(model, "the strap is grack", "wibbly", "it is great", "not wibbly")
    ).tolist() == [1, 1, -1, -1]
    assert "Own words that these reviews never use: wibbly" in caplog.text


def test_own_words_pull_their_neighbours(tmp_path):
    table = planted.corpus()
    table["text"] = table["text"].str.replace(
        r"great|excellent|wonderful|perfect", "zorpy", regex=True
    )
    table["text"] = table["text"].str.replace(
        r"terrible|awful|poor|useless|refund", "grack", regex=True
    )
    model = opinion.train(table, tmp_path, positive="zorpy", negative="grack")
    assert model.words("blimful, snurdy")["tag"].tolist() == [1, -1]


def test_use_stars_learns_what_only_the_stars_show(tmp_path):
    table = planted.corpus()
    # The ratings follow a word that says nothing about the praise around it.
    marked = table.index % 2 == 0
    table["stars"] = np.where(marked, 5, 1)
    table["text"] += np.where(marked, " Marn.", " Tolk.")
    blind, taught = (
        opinion.train(table, tmp_path, use_stars=use_stars).words("marn, tolk")["weight"]
        for use_stars in (False, True)
    )
    assert blind.abs().max() < 0.3
    assert taught[0] > 1 and taught[1] < -1


def test_refinement_weighs_pairs_which_have_no_vector_and_no_prior(gadgets):
    table = gadgets.explain("I would buy it again. For a refund").set_index("word")
    assert (
        table.loc["i would_buy_it_again", "contribution"] > 0 > table.loc["for a", "contribution"]
    )


def test_use_stars_reports_held_out_figures(tmp_path):
    table = planted.corpus()
    table["text"] += " jo@example.org"
    model = opinion.train(table, tmp_path, use_stars=True)
    for reviews in (None, table, table.assign(title="A headline")):
        methods = opinion.evaluate(model, reviews, rivals=False).methods
        assert 0.1 < methods["reviews"][0] / len(table) < 0.3
        assert methods["auc"][0] > 0.99
    with pytest.raises(InputError, match="`use_stars` needs"):
        opinion.train(table.drop(columns="stars"), tmp_path, use_stars=True)


def test_use_stars_ranks_on_stars_too(tmp_path):
    table = planted.corpus([0.6, 0.6])
    table = pd.concat([table, table[:150].assign(product_id="twin", stars=1)])
    ranked = opinion.train(table, tmp_path, use_stars=True).query().set_index("product_id")
    assert ranked.loc["twin", "high"] < ranked.loc["p0", "low"]


def test_an_own_word_keeps_its_sign_even_against_the_stars(tmp_path):
    table = planted.corpus()
    table["text"] += np.where(table["stars"] == 5, " Marn.", "")
    model = opinion.train(table, tmp_path, negative="marn", use_stars=True)
    weight = model.words("marn, not marn, awful")["weight"]
    assert weight[0] < weight[2] / 4 < 0 < -weight[2] / 4 < weight[1]
    assert weight[0] == -weight[1]


def test_a_sentence_that_a_review_repeats_is_learned_once(tmp_path):
    spam = pd.DataFrame({"product_id": ["p0"], "text": "It is a wibble. " * 50 + "Such a wibble"})
    model = opinion.train(pd.concat([planted.corpus(), spam]), tmp_path)
    assert model.words("wibble")["count"][0] == 2


def test_the_stars_of_held_out_texts_teach_nothing(tmp_path):
    table = planted.corpus()
    flipped = table["stars"].mask(held_out(text_keys(table["text"])), 6 - table["stars"])
    first, second = (
        opinion.train(given, tmp_path, use_stars=True).words()
        for given in (table, table.assign(stars=flipped))
    )
    assert first.equals(second) and not flipped.equals(table["stars"])


def test_a_products_own_topic_is_no_complaint_but_its_own_fault_is(tmp_path):
    table = planted.corpus()
    worst = table["product_id"] == "p3"
    table.loc[worst & (table.index % 3 > 0), "text"] += " There is a legend."
    table.loc[(table["product_id"] == "p2") & (table["stars"] == 1), "text"] += " It is florny."
    legend, florny, grack = opinion.train(table, tmp_path).words("legend, florny, grack")["weight"]
    assert florny < grack / 4 < 0 and abs(legend) < abs(grack) / 20


def test_own_phrases_count_as_one_word(tmp_path):
    table = planted.corpus()
    table["text"] += np.where(table["stars"] == 1, " A great pity.", " On the money.")
    model = opinion.train(table, tmp_path, positive="On the money", negative="great pity, 3 stars")
    found = scores(
        opinion.Model(tmp_path), "great pity", "on the money", "not on the money", "3 stars"
    )
    assert np.sign(found).tolist() == [-1, 1, -1, -1]
    assert model.words("great pity")["count"][0] == (table["stars"] == 1).sum()
    with pytest.raises(InputError, match="phrases of up to 6"):
        opinion.train(table, tmp_path, negative="a b c d e f g")


def test_a_side_whose_seeds_are_never_used_is_refused_with_a_remedy(tmp_path, file):
    lists = 'positive = "great"\nnegative = "dreck"\nnegators = "not"\ncontrast = "but"'
    language, table = file("own.toml", lists), planted.corpus(each=30)
    with pytest.raises(InputError, match="none of the negative seeds.*`negative`"):
        opinion.train(table, tmp_path / "m", language=language)
    model = opinion.train(table, tmp_path / "m", language=language, negative="awful")
    assert scores(model, "awful")[0] < 0


def test_training_checks_itself_against_stars_and_names_who_disagrees(tmp_path):
    table, notices = planted.corpus(), []
    table.loc[table["product_id"] == "p3", "stars"] = 5
    opinion.train(table, tmp_path, notify=notices.append)
    facts = {notice.kind: notice.facts for notice in notices}
    assert facts["agreement"]["reviews"] == 600 and 0.7 < facts["agreement"]["auc"] < 0.95
    (odd,) = facts["stars_disagree"]["products"]
    assert odd["product_id"] == "p3" and odd["stars"] == 5 and odd["earn"] < 2
