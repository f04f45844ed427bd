import random

import numpy as np
import pandas as pd
import planted
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import opinion
from corpora import InputError

FRENCH = "Nous avons très bien mangé et le service est vraiment parfait pour nous"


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


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        ("I don’t love it", -1),
        ("Not heavy, great grip", 1),
        ("no problems", 1),
        ("not bad", 1),
        ("couldn't be happier", 1),
        ("looks nice but broke in a day", -1),
        ("a poor start but a great machine", 1),
        ("machine😍", 1),
        ("machine👎", -1),
        ("awful<br />rude &amp; dirty", -1),
        (FRENCH, 0),
        ("xqz vrrk plomt wug bzzt glarn great", 0),
        ("非常好", 0),
        ("it is on the", 0),
        ("", 0),
        (None, 0),
    ],
)
def test_hard_sentences(shop, text, polarity):
    row = shop.score([text]).iloc[0]
    assert row["polarity"] == polarity
    assert np.isnan(row["score"]) == (polarity == 0)


def test_repeating_a_sentence_adds_nothing(shop):
    once, often = scores(shop, "It is great.", "It is great. " * 40)
    assert often == once


def test_words_past_ten_thousand_tokens_count(shop):
    start = "it is on the " * 3_000
    assert np.sign(scores(shop, start + "wonderful", start + "terrible")).tolist() == [1, -1]


def test_a_score_is_the_sum_of_its_visible_parts(shop):
    text = "The sound is great, but the battery is not good"
    parts = shop.explain(text).set_index("word")["contribution"]
    assert np.tanh(parts.sum()) == pytest.approx(scores(shop, text)[0], abs=1e-5)
    assert parts["great"] > 0 > parts["not_good"]


def test_the_fast_sum_equals_a_plain_loop(shop):
    text = "Nice but awful. Awful battery"
    weight = shop.words("nice, but, awful, battery").set_index("word")["weight"]
    emphasis = {"nice": 2 * 0.3, "but": 2, "awful": 2, "battery": 1}
    length = sum(value**2 for value in emphasis.values()) ** 0.5
    total = sum(weight[word] * value / length for word, value in emphasis.items())
    assert scores(shop, text)[0] == pytest.approx(np.tanh(total), abs=1e-5)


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


def foreign(frame, good, bad):
    rng = random.Random(0)
    return pd.DataFrame(
        {"user": at, "text": frame.format(*rng.sample(good if at % 3 else bad, 3))}
        for at in range(400)
    )


@pytest.mark.parametrize(
    ("code", "frame", "good", "bad", "denial"),
    [
        (
            "fr",
            "Le repas est {} et {}, nous avons trouvé la salle {}",
            "bon parfait excellent zorpy",
            "mauvais nul fade grack",
            "pas bon",
        ),
        (
            "es",
            "La comida es {} y {}, pero el lugar es muy {}",
            "bueno excelente perfecto zorpy",
            "malo pésimo horrible grack",
            "no es bueno",
        ),
        (
            "de",
            "Das Essen ist {} und {}, wir fanden den Raum sehr {}",
            "gut perfekt toll zorpy",
            "schlecht schrecklich enttäuscht grack",
            "nicht gut",
        ),
    ],
    ids=["fr", "es", "de"],
)
def test_languages(tmp_path, code, frame, good, bad, denial):
    table = foreign(frame, good.split(), bad.split())
    with pytest.raises(InputError, match=f"language='{code}'"):
        opinion.train(table, tmp_path / "m")
    model = opinion.train(table, tmp_path / "m", language=code)
    assert np.sign(scores(model, "zorpy", "grack", denial)).tolist() == [1, -1, -1]


def test_a_language_of_ones_own(tmp_path, file):
    words = 'positive = "goed prima"\nnegative = ["slecht", "vies"]\n'
    words += 'negators = "niet"\ncontrast = "maar"'
    frame = "Het eten bleek {} gisteren, de kamer leek ons {} en het uitzicht was heel {}"
    table = foreign(frame, ["goed", "prima", "lekker", "fijn"], ["slecht", "vies", "koud", "taai"])
    model = opinion.train(table, tmp_path / "m", language=file("dutch.toml", words))
    assert np.sign(scores(model, "lekker", "koud", "niet goed")).tolist() == [1, -1, -1]


def test_foreign_reviews_are_counted_and_do_not_vote(gadgets, tmp_path, caplog):
    extra = pd.DataFrame({"product_id": "p0", "user_id": map(str, range(90)), "text": FRENCH})
    model = opinion.train(pd.concat([planted.corpus(), extra]), tmp_path)
    assert "90 unreadable" in caplog.text
    assert model.query()[["score", "reviews"]].equals(gadgets.query()[["score", "reviews"]])


def test_use_stars_learns_from_them_and_reports_held_out_figures(tmp_path):
    table = planted.corpus()
    table["text"] += np.where(table["stars"] == 5, " Marn.", " Tolk.") + " jo@example.org"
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


def test_evaluate_has_the_tags_alone_and_the_rivals(gadgets):
    result = opinion.evaluate(gadgets)
    auc = result.methods.set_index("method")["auc"]
    assert list(auc.index) == ["default", "KMeans tags alone", "VADER", "classic"]
    assert auc["KMeans tags alone"] > 0.99
    assert result.confusion.drop(columns="stars").to_numpy().sum() == 600


def test_classic_is_a_plain_sum_and_a_plain_mean(tmp_path, caplog):
    table = pd.concat(
        [planted.corpus(), planted.corpus([1], each=99, seed=1).assign(product_id="few")]
    )
    model = opinion.train(table, tmp_path, method="classic")
    assert "99 of products with under 100 reviews" in caplog.text
    tags = model.words("great, awful, zorpy, the", category="Phones")["tag"]
    assert tags.isna().tolist() == [False, False, True, True]
    assert scores(model, "great not great, the awful zorpy", category="Phones") == [
        2 * tags[0] + tags[1]
    ]
    means = model.score(table).groupby("product_id")["score"].mean()
    ranked = model.query().set_index("product_id")["score"]
    assert ranked.to_dict() == pytest.approx(means.drop("few").to_dict())


def test_the_estimator_drops_into_a_pipeline():
    table = planted.corpus()
    pipeline = make_pipeline(
        FunctionTransformer(lambda t: t[["text"]]), opinion.OpinionClassifier()
    )
    assert (
        cross_val_score(pipeline, table, table["stars"] > 3, cv=2, scoring="roc_auc").min() > 0.99
    )
    unlabelled = clone(pipeline[-1]).fit(table["text"])
    assert unlabelled.predict(["so zorpy", "so grack"]).tolist() == [1, -1]
