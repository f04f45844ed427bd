"""All the bundled languages, in one model. The sentences are model-written."""

import shutil

import numpy as np
import pandas as pd
import planted
import pytest
import user
from rich.cells import cell_len

import opinion
from corpora import InputError
from corpora.language import BUNDLED, bundled
from opinion.embeddings import encoders
from opinion.storage.tables import TRANSLATIONS, read_table
from opinion.text.tokens import split_words

SENTENCES = planted.SENTENCES
each_language = pytest.mark.parametrize("code", BUNDLED)


@pytest.fixture(scope="module")
def reviews():
    return planted.in_languages(BUNDLED, each=60)


@pytest.fixture(scope="module")
def mixed(reviews, tmp_path_factory):
    return opinion.train(reviews, tmp_path_factory.mktemp("mixed"))


def kinds(answer):
    return {one.kind: one.facts for one in answer.notices}


@each_language
def test_single_sentences_are_read_with_no_model_and_no_flag(code):
    own = SENTENCES[SENTENCES["code"] == code]
    assert own["text"][opinion.score(own["text"])["polarity"] != own["sign"]].tolist() == []


def test_each_review_is_known_by_its_language_and_scores_are_comparable(mixed):
    listed = mixed.reviews()
    names = listed["review_id"].str[:2].map(lambda code: bundled(code).name)
    assert listed["language"].equals(names.rename("language"))
    means = listed.groupby(["stars", "language"])["score"].mean().unstack()
    assert means.loc[5].between(0.6, 0.85).all() and (means.loc[1] < -0.3).all()


@each_language
def test_a_need_finds_every_form_and_quotes_as_written(mixed, reviews, code):
    own = SENTENCES[(SENTENCES["code"] == code) & (SENTENCES["need"] != "")]
    found = mixed.reviews(about=own["need"].iloc[0], where={"language": bundled(code).name})
    saying = reviews["text"].map(lambda text: any(one in text for one in own["text"]))
    assert set(found["review_id"]) == set(reviews["review_id"][saying])
    assert set(found["passage"]) <= set(own["text"])
    assert ((found["side"] == "praise") == (found["stars"] == 5)).all()


@each_language
def test_the_dirty_beds_are_each_languages_first_complaint(mixed, code):
    name = bundled(code).name
    first = mixed.themes(where={"language": name}, top=1).iloc[0]
    own = SENTENCES[(SENTENCES["code"] == code) & (SENTENCES["need"] != "")]
    assert first["language"] == first["scope"] == name
    assert set(first["quotes"]) <= set(own["text"][own["sign"] < 0])


@pytest.mark.parametrize(
    ("code", "one", "other", "same"),
    [
        ("de", "Problem", "Probleme", True),
        ("de", "schön", "schon", False),
        ("fr", "sale", "salé", False),
        ("pt", "péssimo", "pessima", True),
        ("tr", "İYİ", "iyi", True),
        ("ar", "جيدا", "الجيّد", True),
        ("vi", "bẩn", "bàn", False),
        ("zh", "脏", "藏", False),
    ],
)
def test_forms_are_one_word_and_different_words_stay_apart(code, one, other, same):
    assert (split_words(one, bundled(code)) == split_words(other, bundled(code))) == same


def test_a_need_says_which_languages_it_missed_and_takes_their_words(mixed):
    alone = kinds(mixed.answer(opinion.ProductQuery(needs="Bett")))
    assert len(alone["not_searched"]["reviews"]) == len(BUNDLED) - 1
    more = mixed.reviews(about="Bett +letto +床")
    assert set(more["language"]) == {"German", "Italian", "Chinese"}


def test_a_need_goes_to_the_language_that_has_its_very_word(tmp_path):
    table = planted.in_languages(["es", "fr"], each=60)
    table.loc[:59, "text"] += " Salimos de la sala y no hay wifi."
    table.loc[60:62, "text"] += " Le wifi est lent."
    model = opinion.train(table, tmp_path)
    assert set(model.reviews(about="sale")["language"]) == {"French"}
    assert len(model.reviews(about="wifi", where={"language": "fr"})) == 3


def test_a_negator_after_its_word_turns_a_need_around(mixed):
    for need in ("問題がない", "sorun yok"):
        assert kinds(mixed.answer(opinion.ReviewQuery(about=need)))["counted"]["avoided"]


def test_wide_characters_keep_a_table_aligned_and_inside_the_terminal(mixed):
    lines = user.output("themes", "--top", 40, "--model", mixed.store.folder).splitlines()
    rows = [line for line in lines[2:] if not line.startswith(" ")]
    assert any("床" in row for row in rows) and len({cell_len(row) for row in rows}) == 1
    assert max(map(cell_len, lines)) <= 80


def test_a_language_that_arrives_late_is_scored_by_its_lexicon_and_can_be_removed(tmp_path, caplog):
    opinion.train(planted.in_languages(["es"]), tmp_path)
    model = opinion.update(planted.in_languages(["ja"], each=60), tmp_path)
    assert "Japanese 60 (by its lexicon)" in caplog.text and "to learn Japanese" in caplog.text
    found = model.reviews(about="ベッド")
    assert len(found) > 30 and (np.sign(found["score"]) == np.sign(found["stars"] - 3)).all()
    assert kinds(model.answer(opinion.ThemeQuery()))["not_learned"]["reviews"] == {"Japanese": 60}
    left = opinion.remove(found["review_id"][0], tmp_path).reviews(about="ベッド")
    assert set(left["review_id"]) == set(found["review_id"][1:])


def test_guests_of_another_language_are_no_rise_and_no_difference(tmp_path):
    early, late = (planted.in_languages([code], each=160) for code in ("en", "de"))
    late = late.assign(
        date=late["date"] + pd.Timedelta(days=200), product_id="twin " + late["product_id"]
    )
    model = opinion.train(pd.concat([early, late]), tmp_path)
    assert model.themes(rising=True).empty and model.aspects(by_category=True, rising=True).empty
    assert model.compare(["poor", "twin poor"]).empty
    assert model.compare(["poor", "good"])["chance"].min() < 0.001
    opinion.report(model, page := tmp_path / "page.html")
    assert "<small>German</small>" in page.read_text("utf-8").replace("\\u003c", "<").replace(
        "\\u003e", ">"
    )


def test_themes_of_two_languages_can_be_merged(mixed, tmp_path):
    folder = shutil.copytree(mixed.store.folder, tmp_path / "m")
    one, other = mixed.themes().drop_duplicates("language").head(2).itertuples()
    first = opinion.edit_theme(folder, other.theme_id, merge_into=one.theme_id).themes().iloc[0]
    assert first["reviews"] == one.reviews + other.reviews
    assert first["language"] == f"{one.language}, {other.language}"


def test_own_words_stay_in_their_script_and_may_clash_in_another_language(tmp_path):
    table = planted.in_languages(["en", "zh"], each=60)
    model = opinion.train(table, tmp_path, positive="fine, 香", negative="fines, 慢, 响")
    texts = ["The man at the desk was helpful", "香", "服务太慢", "Le lit était très confortable"]
    assert model.score(texts)["polarity"].tolist() == [1, 1, -1, 1]


def test_a_language_without_ratings_or_with_only_short_reviews_stops_no_training(tmp_path):
    table = planted.in_languages(["es", "de"], each=60)
    table.loc[table["review_id"].str.startswith("de"), "stars"] = 5
    short = pd.DataFrame(
        {"product_id": "good", "review_id": map(str, range(70)), "text": "Very good"}
    )
    model = opinion.train(pd.concat([table, short]), tmp_path, use_stars=True)
    assert [one.entry.name for one in model.languages.learned] == ["German", "Spanish"]
    assert model.score(["Das Bett war schmutzig", "Very good"])["polarity"].tolist() == [-1, 1]


def test_needs_are_answered_when_all_of_the_main_language_is_removed(tmp_path):
    table = planted.in_languages(["en", "es"], each=60)
    opinion.train(table, tmp_path)
    model = opinion.remove(table["review_id"][:60], tmp_path)
    assert model.query(needs="cama")["product_id"][0] == "good"
    with pytest.raises(InputError, match="Nobody mentions"):
        model.query(needs="I want a quiet room please")


class Glossary:
    """In place of the multilingual model: the words of one line are alike, and no others are."""

    name = "glossary"
    LINES = (("bed", "cama"), ("dirty", "suci"))

    def encode(self, texts):
        vectors = np.array(
            [np.random.default_rng(list(t.encode())).normal(size=300) for t in texts]
        )
        for at, line in enumerate(self.LINES):
            vectors[:, at] += [200 * any(word in text for word in line) for text in texts]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def test_with_a_multilingual_model_a_need_and_a_theme_reach_all_languages(tmp_path, monkeypatch):
    monkeypatch.setattr(encoders, "multilingual", Glossary)
    model = opinion.train(planted.in_languages(["en", "es"]), tmp_path, semantic=True)
    assert set(model.reviews(about="bed")["language"]) == {"English", "Spanish"}
    assert model.themes()["language"][0] == "English, Spanish"
    left = opinion.remove(
        model.reviews(about="cama", where={"language": "Spanish"})["review_id"], tmp_path
    )
    assert "cama" not in set(read_table(left.store.read(TRANSLATIONS))["other_word"])
