import json

import pandas as pd
import pytest
from user import run

import opinion
from corpora import InputError
from recsys import Guide

SAID = {
    ("Surfport", "Portugal"): ["The sandy beach is lovely.", "Surfing lessons start at the beach."],
    ("Oldham", "England"): ["The medieval castle is great.", "A museum shows medieval armour."],
    ("Mixton", "England"): ["The beach is below a castle.", "The nightlife is loud and good."],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    rows = [
        (city, country, f"{sentence} It is stop {n} on a good walk, but the bus is bad.")
        for (city, country), sentences in SAID.items()
        for n, sentence in enumerate(sentences * 8)
    ]
    rows.append(("Oldham", "England", "There is one vineyard."))
    folder = tmp_path_factory.mktemp("guide")
    opinion.train(pd.DataFrame(rows, columns=["city", "country", "text"]), folder, keep="country")
    return folder


@pytest.fixture(scope="module")
def guide(folder):
    return Guide(opinion.Model(folder))


@pytest.mark.parametrize(
    ("text", "city"),
    [
        ("surfing", "Surfport"),
        ("medieval castles and museums", "Oldham"),
        ("beaches and castles", "Mixton"),
        ("a beach in England", "Mixton"),
        ("castles. Nightlife is boring", "Oldham"),
    ],
)
def test_the_text_decides(guide, text, city):
    assert guide.recommend(text)["city"][0] == city


def test_each_quote_is_from_its_citys_own_text(guide, folder):
    model = opinion.Model(folder)
    rows = guide.answer("beaches and castles").rows
    quoted = [(row.city, one) for row in rows.itertuples() for one in row.reasons]
    assert len(quoted) == 4
    for city, one in quoted:
        own = model.reviews(city=city).set_index("review_id")["text"]
        assert one["quote"] in own[one["review_id"]]


def test_little_or_no_evidence_is_marked_and_nonsense_is_refused(guide):
    rows = guide.recommend("vineyard")
    assert rows[["thin", "fallback"]].to_numpy().tolist() == [[1, 0], [0, 1], [0, 1]]
    with pytest.raises(InputError, match="No text comes near"):
        guide.answer("xyzzy")


def test_half_a_wish_or_a_complaint_is_not_quoted_as_a_reason(guide):
    for text in ("beach museum", "bus"):
        assert not guide.recommend(text)["why"].str.contains('"').any()


def test_the_command_takes_a_review_model(folder):
    done = run("cities", "surfing", "--model", folder, "--among", "Oldham", "--format", "json")
    assert [row["city"] for row in json.loads(done.stdout)] == ["Oldham"]
