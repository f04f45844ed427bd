import random

import numpy as np
import pandas as pd
import planted
import pytest

import opinion
from corpora import InputError

FRENCH = "Nous avons très bien mangé et le service est vraiment parfait pour nous"
FINNISH = "Huone oli erittäin siisti ja henkilökunta oli todella ystävällistä koko ajan"


def scores(model, *texts, **options):
    return model.score(list(texts), **options)["score"].tolist()


def with_more(text, count=90, product="p0"):
    extra = pd.DataFrame({"product_id": product, "user_id": map(str, range(count)), "text": text})
    return pd.concat([planted.corpus(), extra])


def test_a_language_of_ones_own(tmp_path, file):
    words = 'positive = "goed prima"\nnegative = ["slecht", "vies"]\n'
    words += 'negators = "niet"\ncontrast = "maar"'
    frame = "Het eten bleek {} gisteren, de kamer leek ons {} en het uitzicht was heel {}"
    good, bad = ["goed", "prima", "lekker", "fijn"], ["slecht", "vies", "koud", "taai"]
    rng = random.Random(0)
    table = pd.DataFrame(
        {"user": at, "text": frame.format(*rng.sample(good if at % 3 else bad, 3))}
        for at in range(400)
    )
    model = opinion.train(table, tmp_path / "m", language=file("dutch.toml", words))
    assert np.sign(scores(model, "lekker", "koud", "niet goed")).tolist() == [1, -1, -1]


@pytest.mark.parametrize(("text", "language"), [(FINNISH, None), (FRENCH, "en")])
def test_reviews_that_cannot_be_read_do_not_vote_and_are_counted(gadgets, tmp_path, text, language):
    model = opinion.train(with_more(text), tmp_path, language=language)
    answer = model.answer(opinion.ProductQuery())
    assert answer.rows[["score", "reviews"]].equals(gadgets.query()[["score", "reviews"]])
    for asked in (answer, model.answer(opinion.ThemeQuery()), model.answer(opinion.AspectQuery())):
        assert {one.kind: one.facts for one in asked.notices}["unreadable"]["reviews"] == 90


def test_a_product_that_is_left_out_for_its_language_is_named(tmp_path):
    model = opinion.train(with_more(FINNISH, 4, "sauna"), tmp_path)
    (notice,) = model.answer(opinion.ProductQuery()).notices
    assert notice.facts["products"] == ["sauna"]


def test_a_corpus_in_a_language_that_is_not_bundled_is_refused_with_a_remedy(tmp_path):
    with pytest.raises(InputError, match="seem to be in 'fi'.*language file"):
        opinion.train(with_more(FINNISH).tail(90), tmp_path)


def test_short_texts_go_by_the_words_that_the_model_knows(gadgets):
    assert np.sign(scores(gadgets, "zorpy", "grack", "no funciona")).tolist() == [1, -1, -1]
    assert np.isnan(scores(gadgets, "xqz vrrk plomt wug bzzt glarn great")[0])
