import random

import numpy as np
import pandas as pd
import planted
import pytest

import opinion
from corpora import InputError

FRENCH = "Nous avons très bien mangé et le service est vraiment parfait pour nous"


def scores(model, *texts, **options):
    return model.score(list(texts), **options)["score"].tolist()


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


def test_small_words_of_another_language_outweigh_a_shared_opinion_word(gadgets):
    foreign, native = scores(gadgets, "excellent pour nous", "excellent wug glarn")
    assert np.isnan(foreign) and native > 0
