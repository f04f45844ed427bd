import shutil

import pandas as pd
import planted
import pytest

import opinion
from corpora.errors import InputError

SAID = {
    "timer": [
        "Lovely kettle. I wish it had a sleep timer.",
        "It would be nice to have a sleep timer. Great kettle.",
        "Please add a sleep timer.",
        "You should add a sleep timer. I love it.",
        "Excellent. Please add an option for a sleep timer.",
        "I wish there was a sleep timer.",
    ],
    "leaving": ["The lid leaks water. Never again.", "It is too loud. I will never buy it again."],
    "danger": ["It came late. There were cockroaches in the box.", "It caught fire last night."],
    "unusual": ["The base gave off a nasty jolt.", "Awful. The base gave off a jolt again."],
    "harmless": ["I will definitely buy it again.", "I am sick of the noise."],
}


def ids(*kinds):
    return {f"{kind}-{at}" for kind in kinds for at in range(len(SAID[kind]))}


def having(model, intent, **filters):
    return set(model.reviews(intent=intent, **filters)["review_id"])


def labels(themes):
    return pd.DataFrame({"review_id": themes.keys(), "themes": themes.values()})


@pytest.fixture(scope="module")
def reviews(corpus):
    rows = [(f"{kind}-{at}", text) for kind in SAID for at, text in enumerate(SAID[kind])]
    more = pd.DataFrame(rows, columns=["review_id", "text"])
    corpus = corpus[~corpus["text"].str.contains("never again")]
    return pd.concat(
        [corpus, corpus[: len(more)].reset_index(drop=True).assign(**more)], ignore_index=True
    )


@pytest.fixture(scope="module")
def model(reviews, tmp_path_factory):
    return opinion.train(reviews, tmp_path_factory.mktemp("intents"), codebook=planted.CODEBOOK)


@pytest.fixture
def folder(model, tmp_path):
    return shutil.copytree(model.store.folder, tmp_path / "model")


def test_each_intent_has_its_reviews_and_their_passages(model):
    assert having(model, "request") == ids("timer")
    assert having(model, "leaving") == ids("leaving")
    listed = model.reviews(intent="danger").set_index("review_id")["passage"]
    assert listed.to_dict() == {
        "danger-0": "There were cockroaches in the box.",
        "danger-1": "It caught fire last night.",
    }
    assert "Never again." in set(model.reviews(intent="leaving")["passage"])
    assert not {"request", "leaving", "danger"} & {*model.codebook()["name"]}


def test_a_corpus_without_danger_has_none(coded):
    answer = coded.answer(opinion.ReviewQuery(intent="danger", top=3))
    assert answer.rows.empty and answer.notices[-1].facts["reviews"] == 0
    with pytest.raises(InputError, match="None of these reviews has the intent 'danger'"):
        coded.themes(intent="danger")
    with pytest.raises(InputError, match="request, leaving or danger, not 'angry'"):
        coded.aspects(intent="angry")


def test_themes_say_why_they_leave_and_what_they_want(model):
    why = model.themes(intent="leaving").set_index("name")["reviews"]
    assert (why["Leaks, drips"], why["Too loud"]) == (1, 1)
    wanted = model.themes(intent="request").iloc[0]
    assert "timer" in wanted["name"] and wanted["reviews"] == len(SAID["timer"])
    assert having(model, "request", theme=wanted["theme_id"]) == ids("timer")


def test_a_need_filters_as_it_lists(model):
    about = model.reviews(about="lid")
    theme = model.themes(about="lid").iloc[0]
    count = sum(theme["name"] in own for own in about["themes"])
    assert (theme["reviews"], theme["share"]) == (count, count / len(about))
    ranked = model.query(about="lid", min_reviews=1)
    assert ranked["reviews"].sum() == about["score"].notna().sum()
    assert having(model, "leaving", about="lid") == {"leaving-0"}
    with pytest.raises(InputError, match="None of these reviews mentions 'lid'"):
        model.themes(about="lid", intent="danger")


def test_labels_teach_only_the_intents_that_their_table_names(model, folder, reviews):
    opinion.teach(labels({"leaving-0": "Corrosion"}), folder)
    given = {"unusual-0": "Danger", "danger-1": "-", "leaving-0": "-", "leaving-1": "-"}
    taught = opinion.teach(labels(given), folder)
    assert having(taught, "danger") - {"unusual-1"} == {"danger-0", "unusual-0"}
    assert having(taught, "leaving") == ids("leaving")
    assert having(taught, "leaving", theme="Corrosion") == {"leaving-0"}
    assert having(taught, "leaving", theme="Too loud") == {"leaving-1"}

    opinion.remove("danger-0", folder)
    again = opinion.train(reviews, folder)
    assert having(again, "danger") - {"unusual-1"} == {"unusual-0"}
