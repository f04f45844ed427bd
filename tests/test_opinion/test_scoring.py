"""Scores with no model. The sentences are model-written."""

from pathlib import Path

import pandas as pd
import planted
import pytest
import user

import opinion

SENTENCES = pd.read_csv(Path(__file__).parents[1] / "fixtures" / "sentences.csv")


@pytest.mark.parametrize("kind", SENTENCES["kind"].unique())
def test_the_lexicon_reads_each_kind_of_sentence(kind):
    own = SENTENCES[SENTENCES["kind"] == kind]
    found = opinion.score(own["text"])
    assert own["text"][found["polarity"] != own["sign"]].tolist() == []


@pytest.mark.parametrize(("word", "sign"), [("disappointed", -1), ("comfortable", 1)])
def test_degree_counts_with_and_without_a_model(shop, word, sign):
    texts = [f"I was {degree}{word}" for degree in ("", "a bit ", "slightly ", "extremely ")]
    for score in (opinion.score, shop.score):
        plain, bit, slight, extreme = sign * score(texts)["score"]
        assert 0 < bit == slight < plain < extreme


def test_a_table_is_learned_from_unless_it_is_small_or_that_is_turned_off(caplog):
    table = planted.corpus(each=60)[["product_id", "text"]]
    table.loc[0, "text"] = "It is grack"
    assert opinion.score(table)["polarity"][0] == -1 and "Learning from 240" in caplog.text
    for rows, options in ((table, {"learning": False}), (table[:50], {}), (table["text"], {})):
        assert opinion.score(rows, **options)["polarity"][0] == 0


def test_the_command_needs_no_model_and_learns_from_standard_input_too(file):
    assert user.rows("score", "--text", "Great phone")[0]["polarity"] == 1
    content = (
        planted.corpus(each=60).assign(text=lambda t: t["text"].shift()).fillna("grack").to_csv()
    )
    path = file("reviews.csv", content)
    assert user.rows("score", "-", stdin=content) == user.rows("score", path)
    assert user.rows("score", path)[0]["polarity"] == -1
    assert user.rows("score", path, "--no-learning")[0]["score"] is None
