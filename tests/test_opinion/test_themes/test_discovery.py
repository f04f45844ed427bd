"""Themes are the planted points: each once, by a name that states it, with its own reviews."""

import pandas as pd
import planted
import pytest

import opinion
from corpora import InputError

TABLE = planted.kettle_corpus()


@pytest.fixture(scope="module")
def more(tmp_path_factory):
    """By name, the themes' reviews, if fifteen more reviews say each of these."""
    said = ["The fries were soggy", "Soggy fries", "The display won’t light", "There is no filter"]
    said += ["The toilets were dirty", "The floor was dirty", "Dirty shelves everywhere"]
    said += ["I never got my refund", "They refused to refund me", "Still no refund"]
    said += ["The switch is flimsy and the paint is ugly"]
    texts = [f"Terrible. {text}. Very disappointed." for text in said for _ in range(15)]
    ids = list(map(str, range(len(texts))))
    extra = pd.DataFrame({"product_id": "ash", "text": texts, "review_id": ids})
    model = opinion.train(pd.concat([TABLE, extra]), tmp_path_factory.mktemp("more"))
    return model.themes().set_index("name")["reviews"]


@pytest.fixture(scope="module")
def shuffled(tmp_path_factory):
    """The kettles again, in another order, with what training told."""
    told, table = [], TABLE.sample(frac=1, random_state=1)
    return opinion.train(table, tmp_path_factory.mktemp("shuffled"), notify=told.append), told


def test_each_planted_point_is_one_theme_with_just_its_reviews(kettles):
    themes = kettles.themes()
    assert len(themes) == len(planted.COMPLAINTS)
    for key in planted.COMPLAINTS:
        (row,) = themes[themes["name"].str.contains(key)].itertuples()
        members = set(kettles.reviews(theme=row.theme_id)["review_id"])
        truly = set(TABLE.loc[TABLE["planted"] == key, "review_id"])
        assert members <= truly
        # The scorer takes most of the noise for praise, since only glad reviews have it.
        assert len(members) > (0.25 if key == "nois" else 0.8) * len(truly)


def test_a_name_is_taken_from_a_review_and_the_quotes_differ(kettles):
    for row in kettles.themes().itertuples():
        texts = kettles.reviews(theme=row.theme_id).set_index("review_id")["text"]
        assert texts.str.lower().str.contains(row.name).any()
        assert len(set(row.quotes)) == len(row.quotes) >= 1 + ("nois" not in row.name)
        assert all(quote in texts[id] for quote, id in zip(row.quotes, row.review_ids, strict=True))


def test_verdicts_narration_and_the_products_name_are_no_themes(kettles):
    names = " ".join(
        pd.concat(kettles.themes(side=side) for side in ("praise", "complaint"))["name"]
    )
    assert "easy to clean" in names
    assert not {"kettle", "worst", "terrible", "disappointed", "sister", "monday", "office"} & {
        *names.split()
    }


def test_a_name_states_the_point_as_it_was_written(more):
    names = set(more.index)
    assert {"display won’t light", "no filter"} <= names
    assert len({"soggy fries", "fries were soggy"} & names) == 1


def test_a_review_that_denies_a_complaint_is_no_member(own_kettles):
    texts = [f"Terrible. {said}." for said in ("It is not rusty", "It never leaks", "It leaks")]
    model = opinion.update(pd.DataFrame({"product_id": "new", "text": texts}), own_kettles)
    assert model.reviews("new").set_index("text")["theme_ids"][texts].tolist() == [[], [], ["c1"]]


def test_one_fault_is_one_theme_wherever_it_is(more):
    assert more.filter(like="dirty").tolist() == [45]


def test_a_missing_refund_is_a_complaint_though_refund_is_one_itself(more):
    assert more.filter(like="refund").tolist() == [45]


def test_two_halves_of_one_sentence_are_one_theme(more):
    assert more.filter(regex="switch|flimsy|paint|ugly").tolist() == [15]


def test_a_review_can_have_several(own_kettles):
    new = pd.DataFrame(
        {"product_id": "new", "text": ["Awful. The lid leaks. The cord is too short."]}
    )
    assert len(opinion.update(new, own_kettles).reviews("new")["themes"][0]) == 2


def test_a_small_product_has_its_categorys_themes_and_no_others(shop):
    own = shop.themes("H5", side="praise")
    assert len(shop.reviews("H5")) == 4 and len(own) > 2
    assert set(own["aspect"].dropna()) <= set(shop.aspects(category="headphones")["aspect"])


def test_the_order_of_the_input_changes_nothing(kettles, shuffled):
    pd.testing.assert_frame_equal(shuffled[0].themes(), kettles.themes())


def test_without_a_network_training_says_so_once_and_the_model_records_it(shuffled):
    model, told = shuffled
    assert [one.kind for one in told].count("no_encoder") == 1
    assert model.languages.main.entry.encoder == ""


def test_training_ends_with_the_top_complaints(kettles, shuffled):
    _, told = shuffled
    top = kettles.themes(top=3)[["theme_id", "name", "reviews"]].to_dict("records")
    assert (told[-1].kind, told[-1].facts["themes"]) == ("top_complaints", top)


def test_reviews_that_make_no_point_have_no_themes(tmp_path):
    texts = ["Great, I love it so much.", "Terrible, I hate it so much."] * 60
    model = opinion.train(pd.DataFrame({"text": texts, "user_id": map(str, range(120))}), tmp_path)
    answer = model.answer(opinion.ThemeQuery())
    assert answer.rows.empty and answer.notices[0].facts["unexplained"] == 60
    assert model.query()["reviews"].tolist() == [120]
    assert len(opinion.update(planted.novelty(30, "2024-01"), tmp_path).themes()) > 0


def test_a_classic_model_has_none(tmp_path):
    model = opinion.train(planted.corpus(), tmp_path, method="classic")
    assert model.reviews(top=1)["themes"][0] == []
    with pytest.raises(InputError, match="doesn't judge clauses"):
        model.themes()


def test_unlike_categories_have_their_own_themes_and_aspects(shop):
    themes = {one: shop.themes(category=one) for one in shop.catalogue.categories}
    ids = [id for own in themes.values() for id in own["theme_id"]]
    assert len(ids) == len(set(ids)) and all(len(own) > 5 for own in themes.values())
    assert all(set(own["scope"]) == {category} for category, own in themes.items())
    assert "hinges are flimsy" in set(themes["headphones"]["name"])
    assert set(shop.compare(["C1", "T1"])["kind"]) == {"aspect"}


def test_a_plain_sentence_that_glad_and_angry_reviews_share_is_no_theme(shop):
    assert shop.reviews()["text"].str.contains("kitchen window").sum() == 20
    assert not shop.themes()["name"].str.contains("kitchen|window").any()


def test_a_glad_review_can_make_a_complaint(own_kettles):
    texts = [f"Great kettle. Very happy. {said}." for said in ("It never leaks", "The lid leaks")]
    model = opinion.update(pd.DataFrame({"product_id": "new", "text": texts}), own_kettles)
    assert model.reviews("new", theme="c1")["text"].tolist() == texts[1:]
