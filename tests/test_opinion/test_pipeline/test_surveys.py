"""A survey from its file to its answers. The text is model-written."""

import random
import shutil

import pandas as pd
import pytest

import opinion
from tests import planted

WHY, GOOD, BETTER = "Why did you give that score?", "What was good?", "What could we do better?"


def survey(rows=300, seed=0, start="2024-01-01"):
    """Every third respondent writes nothing, and so does everyone at the annex."""
    rng, table = random.Random(seed), []
    for at in range(rows):
        score, wrote = rng.choice([0, 3, 6, 8, 9, 10]), at % 3 > 0
        table.append(
            {
                "Timestamp": pd.Timestamp(start) + pd.Timedelta(hours=5 * at + 1),
                "Product": "annex" if at % 30 == 0 else "inn",
                "Which plan are you on?": ["Free", "Pro"][at % 2],
                "NPS": score,
                WHY: planted.review(rng, score > 6) * wrote,
                GOOD: ["The parking", "The breakfast buffet", "", ""][at % 4] * wrote,
                BETTER: ["The shower", "", "The parking", "Parking"][at % 4] * wrote,
            }
        )
    return pd.DataFrame(table)


@pytest.fixture(scope="module")
def inn(tmp_path_factory):
    return opinion.train(survey(), tmp_path_factory.mktemp("inn"), encoder="none")


@pytest.fixture
def folder(inn, tmp_path):
    return shutil.copytree(inn.store.folder, tmp_path / "inn")


def test_respondents_without_text_are_stored(inn):
    silent, given = inn.silent, survey()[::3]
    assert (inn.manifest.measure, inn.stored_reviews.size) == ("nps", 200)
    assert list(silent["stars"]) == list((given["NPS"] / 2).clip(lower=1))
    assert list(silent["date"]) == list(given["Timestamp"])
    assert list(inn.products.index[silent["product"]]) == list(given["Product"])
    assert list(silent["kept:Which plan are you on?"]) == list(given["Which plan are you on?"])


def test_other_models_have_none(gadgets):
    assert (gadgets.manifest.measure, len(gadgets.silent)) == ("stars", 0)
    assert list(gadgets.silent) == ["product", "date", "stars"]


def test_a_reexport_doubles_nobody(folder):
    longer = survey(330)
    later = longer.assign(Timestamp=longer["Timestamp"] + pd.Timedelta(hours=2))
    undated = longer.drop(columns="Timestamp")
    for table in (longer[270:], longer, later, undated):
        model = opinion.update(table, folder)
        assert (model.stored_reviews.size, len(model.silent)) == (220, 110)


def test_an_id_is_one_respondent_whatever_they_add_later(folder):
    rows = survey(3, seed=1, start="2025-01-01").assign(response_id=["a", "b", "c"], Product="inn")
    assert len(opinion.update(rows[:1], folder).silent) == 101
    assert list(opinion.update(rows[:1].assign(NPS=7), folder).silent["stars"][100:]) == [3.5]
    model = opinion.update(rows[:1].assign(**{BETTER: "The lift"}), folder)
    assert (model.stored_reviews.size, len(model.silent)) == (201, 100)


def test_nps_is_not_mixed_with_stars(folder, caplog):
    assert opinion.update(planted.corpus(each=5), folder).manifest.measure == "stars"
    assert "several kinds (nps, stars)" in caplog.text
