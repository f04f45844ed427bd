"""A survey from its file to its answers. The text is model-written."""

import random
import shutil

import pandas as pd
import pytest

import opinion
from corpora.errors import InputError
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


@pytest.mark.parametrize(
    ("answer", "if_good", "if_better"),
    [
        ("The parking", 1, -1),
        ("The friendliness", 1, -1),
        ("More comfortable beds", 1, -1),
        ("A pool would be nice", 1, -1),
        ("Everything was great", 1, 1),
        ("It was fine", 1, 1),
        ("No complaints", 1, 1),
        ("We came in May. The staff were wonderful. I would recommend it.", 1, 1),
        ("The room was dirty", -1, -1),
    ],
)
def test_an_answer_is_read_with_its_question(answer, if_good, if_better):
    for question, polarity in ((GOOD, if_good), (BETTER, if_better), ("cons", if_better)):
        assert list(opinion.score(pd.DataFrame({question: [answer]}))["polarity"]) == [polarity]


def test_an_explanation_shows_what_the_question_added(inn):
    scored = inn.score(pd.DataFrame({BETTER: ["The lobby"]}), explain=True)
    assert "(question)" in scored["why"][0]


def counts(model, **options):
    return dict(model.themes(**options)[["name", "reviews"]].to_numpy())


def test_one_word_is_a_complaint_and_praise_by_its_question(inn):
    assert counts(inn)["parking (to improve)"] == 100
    assert counts(inn, side="praise")["parking (liked)"] == 50
    assert counts(inn, where={"plan": "Pro"})["parking (to improve)"] == 50


def test_question_is_a_filter(inn):
    themes = inn.themes(where={"question": "better"}).set_index("name")
    assert themes["share"]["parking (to improve)"] == pytest.approx(100 / 150)
    assert len(inn.reviews(where={"question": GOOD})) == 100
    assert "parking (to improve)" not in counts(inn, where={"question": "why"})
    assert counts(inn, side="praise", where={"question": "better"}) == {}
    rows = inn.themes(by="question").query("name == 'parking (to improve)'")
    assert dict(rows[["question", "reviews"]].to_numpy()) == {BETTER: 100, GOOD: 0, WHY: 0}
    with pytest.raises(InputError, match="could be any of"):
        inn.themes(where={"question": "what"})


def test_a_point_in_two_answers_counts_once_in_each_and_once_in_all(folder):
    row = survey(2, start="2025-01-01")[1:].assign(**{WHY: "Bad parking", BETTER: "The parking"})
    opinion.update(row, folder)
    first = opinion.Model(folder).reviews(where={"question": GOOD}, until="2024-01-02")
    opinion.remove(list(first["review_id"][:1]), folder)
    model = opinion.Model(folder)
    for where in ({}, {"question": "why"}, {"question": "better"}):
        assert counts(model, since="2025-01-01", where=where)["parking (to improve)"] == 1


def test_reviews_have_no_questions(gadgets):
    with pytest.raises(InputError, match="no named question"):
        gadgets.themes(where={"question": "why"})
