"""Never regenerate the fixtures: the first release wrote them, as it did what users have stored."""

import json
import shutil
from dataclasses import asdict, replace
from pathlib import Path

import pandas as pd
import planted
import pytest
import user

import opinion
from corpora import language
from corpora.errors import InputError
from opinion.polarity.methods import METHODS
from opinion.storage.formats.migrations import FORMAT_1_TUNING
from opinion.storage.model_folder import FORMAT
from opinion.storage.tables import read_table
from opinion.tuning import Tuning
from recsys import endorsements

FIXTURES = Path(__file__).parents[2] / "fixtures"


def kept(rows, decimals=5):
    """What no release may change. Quotes, pros, cons and verdicts on clauses may improve."""
    table = pd.DataFrame(rows).filter(
        regex="^(?!con|pros|pro_|quote|review_id|needs|evidence|words$)"
    )
    if "overall" in table or "aspect" in table:
        table = table.drop(columns=["score", "low", "high", "rank"], errors="ignore")
    if "overall" in table:
        table = table.drop(columns="mentions")  # once a sum over the needs
    return json.loads(table.to_json(orient="records", double_precision=decimals))


def test_a_model_of_format_1_opens_whole(tmp_path):
    folder = shutil.copytree(FIXTURES / "format-1", tmp_path / "model")
    expected = json.loads((FIXTURES / "format-1.json").read_text("utf-8"))
    model = opinion.Model(folder)
    assert kept(model.query()[list(expected["query"][0])], 4) == kept(expected["query"])
    assert kept(model.aspects("calm")[["aspect", "mentions"]]) == kept(
        [{name: row[name] for name in ("aspect", "mentions")} for row in expected["aspects"]]
    )
    assert model.score([expected["text"]])["score"][0] == pytest.approx(expected["score"])
    assert model.query(needs="quiet")["product_id"][0] == "calm"
    # The stored keys still recognise the reviews that they were made from.
    again = opinion.update(FIXTURES / "format-1.csv", folder)
    assert again.query().equals(model.query())


def stored(name, tmp_path):
    return Path(shutil.copytree(FIXTURES / name, tmp_path / name))


def assert_answers_as_released(model, name):
    for asked in json.loads((FIXTURES / f"{name}.json").read_text("utf-8")):
        found = getattr(model, asked["call"])(**asked["arguments"])
        assert kept(found) == kept(asked["rows"])


def table(model, name):
    return read_table(model.contents.read(name))


@pytest.mark.parametrize("name", ["format-1-updated", "format-1-classic"])
def test_format_1_answers_the_same_before_and_after_an_upgrade(name, tmp_path):
    folder = stored(name, tmp_path)
    before = user.snapshot(folder)
    assert_answers_as_released(opinion.Model(folder), name)
    assert user.snapshot(folder) == before

    assert "Upgraded" in user.run("upgrade", "--model", folder).stderr
    assert json.loads((folder / "model.json").read_text())["format"] == FORMAT
    assert_answers_as_released(opinion.Model(folder), name)
    upgraded = user.snapshot(folder)
    assert "up to date" in user.run("upgrade", "--model", folder).stderr
    opinion.update(FIXTURES / f"{name}.csv", folder)
    assert user.snapshot(folder) == upgraded


def test_format_1_lists_and_counts_without_an_upgrade_as_it_does_after(tmp_path, caplog):
    old = opinion.Model(FIXTURES / "format-1-updated")
    upgraded = opinion.upgrade(stored("format-1-updated", tmp_path))
    for ask in (
        lambda model: model.reviews(about="no battery", city="Oslo"),
        lambda model: model.query(needs="good screen"),
        lambda model: model.aspects(),
    ):
        caplog.clear()
        assert len(ask(upgraded)) and "earlier release" not in caplog.text
        assert ask(old).equals(ask(upgraded)) and "earlier release" in caplog.text
    assert old.lexicon.language.lacking


def test_format_1_has_the_same_themes_before_and_after_an_edit_upgrades_it(tmp_path):
    folder = stored("format-1-updated", tmp_path)
    before = opinion.Model(folder).themes()
    after = opinion.edit_theme(folder, "c1", name="Mine")
    assert len(before) > 1 and not after.contents.outdated
    before.loc[before["theme_id"] == "c1", "name"] = "Mine"
    pd.testing.assert_frame_equal(after.themes(), before)


def test_an_update_upgrades_and_adds_only_what_is_new(tmp_path, caplog):
    folder = stored("format-1-updated", tmp_path)
    held = opinion.Model(folder).query().set_index("product_id")["reviews"]
    new = planted.corpus([0.5], each=7, seed=8)
    model = opinion.update([FIXTURES / "format-1-updated.csv", new], folder)
    assert "Added 7 reviews; new products: 0. Rows dropped: 122 already in" in caplog.text
    gained = model.query().set_index("product_id")["reviews"] - held
    assert gained.to_dict() == {"p0": 7, "p1": 0, "p2": 0} and not model.contents.outdated
    assert model.aspects("p1").equals(opinion.Model(FIXTURES / "format-1-updated").aspects("p1"))


def test_an_upgrade_makes_from_the_text_what_training_makes(tmp_path):
    upgraded = opinion.upgrade(stored("format-1", tmp_path))
    trained = opinion.train(FIXTURES / "format-1.csv", tmp_path / "new")
    assert upgraded.manifest.files.keys() == trained.manifest.files.keys()
    for name, columns in (
        ("mentions-00000.parquet", ["word", "row", "place", "absent", "name"]),
        ("scores-00000.parquet", ["key", "text_key", "id_key", "own_id", "language", "kept:city"]),
    ):
        pd.testing.assert_frame_equal(table(upgraded, name)[columns], table(trained, name)[columns])


def test_ids_languages_and_cities_come_through(tmp_path):
    old = opinion.Model(folder := stored("format-1-updated", tmp_path))
    model = opinion.upgrade(folder)
    reviews = model.stored_reviews.scores(["own_id", "language", "score"])
    assert not reviews["own_id"].any()
    assert reviews["language"].value_counts().to_dict() == {"English": 121, "": 1}
    assert endorsements(model, ["battery"]).equals(endorsements(old, ["battery"]))
    assert set(endorsements(model, ["battery"])["city"]) == {"Oslo", "Porto"}


def test_a_damaged_old_model_is_not_upgraded(tmp_path):
    folder = stored("format-1", tmp_path)
    texts = next(folder.rglob("texts-*"))
    texts.write_bytes(texts.read_bytes()[::-1])
    before = user.snapshot(folder)
    assert "damaged" in user.error("upgrade", "--model", folder)
    assert user.snapshot(folder) == before


def test_format_1_has_a_value_for_every_constant():
    """A new constant must say here what the first release did, or it would change old scores."""
    assert FORMAT_1_TUNING.keys() == asdict(Tuning()).keys()


def test_a_model_keeps_its_scores_when_constants_and_lexicons_change(tmp_path, monkeypatch):
    texts = ["Fine box. The strap is awful but it is great", "no problems with it"]
    usual = opinion.train(planted.corpus(), tmp_path / "usual").score(texts)
    retuned = replace(METHODS["default"], tuning=Tuning(opening=5.0, negation_reach=1))
    monkeypatch.setitem(METHODS, "default", retuned)
    other = opinion.train(planted.corpus(), tmp_path / "other").score(texts)
    assert opinion.Model(tmp_path / "usual").score(texts).equals(usual)
    monkeypatch.undo()
    monkeypatch.setattr(language, "lexicon_named", lambda name: {})
    assert opinion.Model(tmp_path / "other").score(texts).equals(other)
    assert other["score"][0] != usual["score"][0]


@pytest.mark.parametrize("name", ["format-1", "format-1-updated", "format-1-classic"])
def test_format_1_scores_its_own_reviews_as_it_did(name):
    model = opinion.Model(FIXTURES / name)
    kept = model.stored_reviews.ranked
    texts = model.stored_reviews.texts(kept.index)[["text"]]
    again = model.score(texts.assign(product_id=model.products.index[kept["product"]]))
    pd.testing.assert_series_equal(again["score"], kept["score"], check_names=False)


def test_a_review_of_format_1_can_be_removed_and_stays_out(tmp_path):
    folder = stored("format-1-updated", tmp_path)
    listed = opinion.Model(folder).reviews()
    opinion.remove(listed["review_id"][0], folder)
    left = opinion.update(FIXTURES / "format-1-updated.csv", folder).reviews()
    assert left.equals(listed[1:].reset_index(drop=True))


def test_format_1_reads_hard_sentences_as_it_did():
    released = json.loads((FIXTURES / "format-1-sentences.json").read_text("utf-8"))
    found = opinion.Model(FIXTURES / "format-1").score(list(released))["score"]
    assert found.tolist() == pytest.approx(pd.Series(released, dtype=float).tolist(), nan_ok=True)


def test_format_2_answers_as_it_stands():
    model = opinion.Model(FIXTURES / "format-2")
    for asked in json.loads((FIXTURES / "format-2.json").read_text("utf-8")):
        found = getattr(model, asked["call"])(**asked["arguments"])
        released = pd.DataFrame(asked["rows"])
        rows = json.loads(found[released.columns].to_json(orient="records", date_format="iso"))
        pd.testing.assert_frame_equal(pd.DataFrame(rows), released, atol=1e-5)


def test_an_upgrade_of_format_2_keeps_every_themes_id_name_and_edits(tmp_path):
    def listed(model):
        every = model.theme_store.listed.all
        return [(one.id, one.name, one.found_name, one.merged_into, one.hidden) for one in every]

    old, new = (
        opinion.Model(FIXTURES / "format-2"),
        opinion.upgrade(stored("format-2", tmp_path)),
    )
    assert new.store.manifest["format"] == FORMAT and listed(new) == listed(old)
    assert new.themes()["name"][0] == "Water everywhere"
    with pytest.raises(InputError, match="has no intents. First run .*upgrade"):
        old.reviews(intent="leaving")
    assert kept(new.query()) == kept(old.query())
    for theme in old.themes()["theme_id"]:
        before, after = (set(one.reviews(theme=theme)["review_id"]) for one in (old, new))
        assert len(before & after) > 0.5 * len(before)
    assert list(new.reviews(intent="leaving")["passage"]) == ["Awful, never again."] * 10


@pytest.mark.parametrize("run", [opinion.update, opinion.train])
def test_format_2_knows_its_reviews_and_removals_though_masking_has_changed(run, tmp_path):
    folder = stored("format-2", tmp_path)
    held = set(opinion.Model(folder).reviews()["review_id"])
    model = run(FIXTURES / "format-2.csv", folder)
    assert sorted(model.reviews()["review_id"]) == sorted(held)
    assert "Water everywhere" in set(model.themes()["name"])
