"""Themes in a trained model: other wordings, the encoder, the tree, and the stored totals."""

import numpy as np
import pandas as pd
import planted
import pytest
import user

import opinion
from corpora import InputError
from opinion.embeddings import encoders
from opinion.storage.model_folder import Store
from opinion.themes.topics import Topics

TABLE = planted.kettle_corpus()


def with_complaints(**counts):
    texts = [f"Terrible. {text}." for text, count in counts.items() for _ in range(count)]
    ids = [f"more-{at}" for at in range(len(texts))]
    return [TABLE, pd.DataFrame({"product_id": "ash", "text": texts, "review_id": ids})]


def test_a_review_that_puts_the_point_in_other_words_is_counted(own_kettles):
    texts = ["Terrible. It is rusted and corroded inside.", "Terrible. The box was torn."]
    model = opinion.update(pd.DataFrame({"product_id": "new", "text": texts}), own_kettles)
    themes = model.reviews("new").set_index("text")["themes"]
    assert "rust" in themes[texts[0]][0] and themes[texts[1]] == []


def test_an_encoder_that_cannot_be_loaded_is_refused(tmp_path):
    with pytest.raises(InputError, match="nowhere"):
        opinion.train(TABLE, tmp_path / "model", encoder=tmp_path / "nowhere")
    assert not (tmp_path / "model").exists()


@pytest.mark.encoder
def test_the_encoder_teaches_and_is_then_not_needed(tmp_path, monkeypatch):
    said = {"It stopped working": 20, "It quit working": 10, "It no longer works": 10}
    model = opinion.train(with_complaints(**said), tmp_path)
    assert "MiniLM" in model.languages.main.entry.encoder
    assert Topics.stored(model.contents.read, model.languages.main).classifiers[0].space.slack == 0
    themes = model.themes().set_index("name")["reviews"]
    assert themes.filter(like="work").tolist() == [40]

    monkeypatch.delattr(encoders.Encoder, "encode")
    more = pd.DataFrame({"product_id": "new", "text": ["Awful. It stopped working on Monday."]})
    assert "work" in opinion.update(more, tmp_path).themes("new")["name"][0]


@pytest.mark.encoder
def test_the_multilingual_encoder_gives_one_theme_for_all_languages(tmp_path):
    model = opinion.train(planted.in_languages(["en", "es"]), tmp_path, semantic=True)
    assert "English, Spanish" in set(model.themes()["language"])


def test_a_parent_counts_each_review_once_and_has_those_of_its_themes(shop):
    tree = shop.themes(category="headphones", tree=True)
    assert tree["kind"][0] == "aspect" and tree["aspect"].notna().all()
    for aspect, rows in tree.groupby("aspect"):
        own = shop.reviews(category="headphones", aspect=aspect, side="complaint")["review_id"]
        assert own.is_unique and rows["reviews"].iloc[0] == len(own)
        assert np.diff(rows.index).tolist() == [1] * (len(rows) - 1)
        for theme in rows["theme_id"].dropna():
            assert set(shop.reviews(theme=theme)["review_id"]) <= set(own)


def test_the_command_shows_the_tree(kettles):
    asked = "themes", "--tree", "--model", kettles.store.folder
    assert [row["kind"] for row in user.rows(*asked)][:2] == ["aspect", "theme"]
    assert "short cord" in user.output(*asked)


def test_themes_are_counted_without_reading_the_members(kettles, monkeypatch):
    read, names = Store.read, []
    monkeypatch.setattr(Store, "read", lambda store, name: names.append(name) or read(store, name))
    model = opinion.Model(kettles.store.folder)
    for asked in ({}, {"by": "month"}):
        assert len(model.themes(**asked))
    assert names and not [name for name in names if name.startswith(("members", "mentions"))]
    model.themes(since="2023-05-17")
    assert "members-00000.parquet" in names


def test_stored_totals_agree_with_counting_the_reviews(shop):
    stored, counted = shop.themes(), shop.themes(since="1990")
    columns = ["theme_id", "reviews", "share", "stars", "impact"]
    pd.testing.assert_frame_equal(stored[columns], counted[columns])
