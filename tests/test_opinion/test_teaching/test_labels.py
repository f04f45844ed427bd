import shutil
from pathlib import Path

import pandas as pd
import planted
import pytest
import user

import opinion
from corpora.errors import InputError


def labels(**themes):
    return pd.DataFrame(
        {"review_id": [n.replace("_", "-") for n in themes], "themes": themes.values()}
    )


def saying(corpus, words):
    return list(corpus["review_id"][corpus["text"].str.contains(words)])


def test_a_label_wins_for_its_own_review(own, corpus, having, notices):
    odd = pd.DataFrame({"product_id": "ash", "review_id": ["marks", "french"]})
    odd["text"] = ["§§§", "Cette bouilloire est très mauvaise et je ne la recommande pas du tout."]
    opinion.update(odd, own)
    leak, clean = saying(corpus, "lid")[0], saying(corpus, "clean")[0]
    given = {
        leak: "too LOUD | Cleaning",
        clean: "-",
        "marks": "Corrosion, Cleaning",
        "french": "c1",
    }
    model = opinion.teach(labels(**given), own, notify=notices)
    has = {name: having(model, name) & given.keys() for name in planted.CODEBOOK["name"]}
    assert has == {
        "Leaks, drips": {"french"},
        "Corrosion": {"marks"},
        "Too loud": {leak},
        "Cleaning": {leak, "marks"},
    }
    listed = model.reviews(theme="Corrosion").set_index("review_id")
    assert listed["passage"]["marks"] == "§§§"
    assert len(listed) == model.themes().set_index("name")["reviews"]["Corrosion"]
    assert notices["taught"].facts["teaching"] == 4


def test_labels_of_rows_that_training_dropped_are_passed_over(own, corpus, having, notices):
    rows = pd.DataFrame({"product_id": "ash", "review_id": ["hum", "blank", "silent"]})
    opinion.update(rows.assign(text=["It hums a little at night.", "", "n/a"]), own)
    again = corpus.assign(review_id="again-" + corpus["review_id"])
    late = corpus[:1].assign(review_id="late", text="It whistles.")
    opinion.update(pd.concat([again, late], ignore_index=True), own)
    given = dict.fromkeys([*rows["review_id"], again["review_id"][0]], "Corrosion")
    model = opinion.teach(labels(**given), own, notify=notices)
    assert notices["labels_of_dropped"].facts["labels"] == 3
    assert having(model, "Corrosion") & given.keys() == {"hum"}
    with pytest.raises(InputError, match="no review 'blanc'"):
        opinion.teach(labels(blanc="Corrosion"), own)


def test_labels_move_similar_reviews_and_leave_the_others(coded, own, corpus, having, notices):
    cords = saying(corpus, "cord")
    given = planted.true_labels(corpus)[[*cords[:6], *saying(corpus, "handle")[:10]]]
    given[cords[:6]] = "Corrosion"
    model = opinion.teach(given.reset_index(), own, notify=notices)
    gained = having(model, "Corrosion") - having(coded, "Corrosion")
    assert gained >= set(cords) and len(cords) > 3 * max(len(gained - set(cords)), 6)
    for name in {*coded.codebook()["name"]} - {"Corrosion"}:
        assert having(model, name) == having(coded, name)
    (change,) = notices["counts_changed"].facts["entries"]
    assert (change["name"], change["reviews"] - change["before"]) == ("Corrosion", len(gained))


def test_without_a_codebook_labels_correct_the_discovered_themes(kettles, own_kettles, having):
    leak = kettles.themes()["name"][0]
    wrong = sorted(having(kettles, leak) & set(saying(planted.kettle_corpus(), "bottom")))
    right = sorted(having(kettles, leak) - set(wrong))
    given = dict.fromkeys(wrong[:8], "-") | dict.fromkeys(right[:8], leak)
    model = opinion.teach(labels(**given), own_kettles)
    assert having(model, leak) == set(right)


def test_labels_say_nothing_of_an_entry_that_came_later(own, corpus, having):
    opinion.teach(planted.true_labels(corpus).reset_index(), own)
    cord = pd.DataFrame({"name": ["Short cord"], "side": "complaint"})
    model = opinion.set_codebook(pd.concat([planted.CODEBOOK, cord]), own)
    assert having(model, "Short cord") == set(saying(corpus, "cord"))


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        (
            {"ash_0_1": "-", "ash_0_2": "Corosion"},
            r"line 2: .* 'Corosion'. Did you mean 'Corrosion'",
        ),
        ({"ash_0_1": "-", "nobody": "-"}, "line 2: the model has no review 'nobody'"),
        ({"ash_0_1": "-|Corrosion"}, "line 1: .* no entry '-'"),
        ({"ash_0_1": ""}, "has no label"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_applied(own, given, problem):
    before = user.snapshot(own)
    with pytest.raises(InputError, match=problem):
        opinion.teach(labels(**given), own)
    assert user.snapshot(own) == before


def test_an_id_that_two_products_share_needs_its_product(own, having):
    twins = pd.DataFrame(
        {"product_id": ["ash", "birch"], "review_id": "7", "text": ["Nice.", "Fine."]}
    )
    opinion.update(twins, own)
    with pytest.raises(InputError, match="several reviews are called '7'"):
        opinion.teach(labels(**{"7": "Corrosion"}), own)
    model = opinion.teach(labels(**{"7": "Corrosion"}).assign(product_id="birch"), own)
    assert list(model.reviews(theme="Corrosion").query("review_id == '7'")["product_id"]) == [
        "birch"
    ]


def test_labels_survive_training_on_another_export_and_remove_erases_them(
    own, corpus, having, notices
):
    first, second, third = corpus.drop_duplicates("text", keep=False).query("planted == ''")[
        "review_id"
    ][:3]
    opinion.teach(labels(**dict.fromkeys([first, second, third], "Corrosion")), own)
    later = corpus.assign(date=corpus["date"] + pd.Timedelta(hours=1)).query("review_id != @third")
    model = opinion.train(later, own, notify=notices)
    assert {first, second} <= having(model, "Corrosion")
    assert notices["labels_idle"].facts["labels"] == 1

    assert len(opinion.remove([first, third], own).check.labels.table) == 1
    model = opinion.remove(second, own)
    assert having(model, "Corrosion") == set(saying(later, "(?i)rusty"))
    assert not [name for name in user.snapshot(own) if "labels" in name or "judged" in name]


def test_ask_spreads_over_doubtful_reviews_and_never_repeats(own, corpus, tmp_path):
    out = tmp_path / "ask.csv"
    user.output("teach", "--ask", 30, "--out", out, "--model", own)
    asked, truth = pd.read_csv(out, keep_default_na=False), planted.true_labels(corpus)
    assert list(asked) == ["review_id", "text", "suggested", "themes"]
    assert asked["review_id"].nunique() == 30 and (asked["themes"] == "").all()
    assert list(asked["suggested"].str.replace(" | ", "|")) == list(truth[asked["review_id"]])
    assert corpus.set_index("review_id")["planted"][asked["review_id"]].nunique() >= 3

    asked.assign(themes=asked["suggested"]).to_csv(out, index=False)
    assert "has labels that the model lacks" in user.error(
        "teach", "--ask", 5, "--out", out, "--model", own
    )
    opinion.teach(out, own)
    rest = opinion.ask(1_000, own)
    assert set(rest["review_id"]) == set(corpus["review_id"]) - set(asked["review_id"])


def test_the_codebook_and_labels_outlast_a_classic_training(own, corpus, having):
    clean = saying(corpus, "clean")[0]
    opinion.teach(labels(**{clean: "Corrosion"}), own)
    assert len(opinion.train(corpus, own, method="classic").query()) == 3
    assert clean in having(opinion.train(corpus, own), "Corrosion")


def test_a_released_model_is_upgraded_to_be_taught(tmp_path, having):
    folder = shutil.copytree(
        Path(planted.__file__).parent / "fixtures" / "format-2", tmp_path / "m"
    )
    name = opinion.Model(folder).themes()["name"][0]
    asked = opinion.ask(3, folder)
    assert set(asked["review_id"]) <= having(opinion.teach(asked.assign(themes=name), folder), name)
