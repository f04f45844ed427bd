import pandas as pd
import planted
import pytest
import user

import opinion
from corpora.errors import InputError


def planted_ids(corpus, key):
    return set(corpus["review_id"][corpus["planted"] == key])


def counts(model):
    return model.codebook().set_index("name")["reviews"].to_dict()


def test_entries_are_counted_by_meaning_under_their_own_names(coded, corpus, having):
    for key, name in planted.ENTRY_OF.items():
        assert having(coded, name) == planted_ids(corpus, key)
    assert having(coded, "Cleaning") == set(
        corpus["review_id"][corpus["text"].str.contains("clean")]
    )
    assert counts(coded)["Cleaning"] == len(having(coded, "Cleaning"))


def test_discovery_goes_on_among_the_rest(coded):
    found = coded.themes()["name"][lambda names: ~names.isin(planted.CODEBOOK["name"])]
    assert found.str.contains("cord").any()
    assert not found.str.contains("leak|rust|nois").any()


def test_a_print_that_is_loaded_again_changes_nothing(coded, own, tmp_path, notices):
    user.output("codebook", "--out", tmp_path / "book.csv", "--model", own)
    model = opinion.set_codebook(tmp_path / "book.csv", own, notify=notices)
    pd.testing.assert_frame_equal(model.codebook(), coded.codebook())
    pd.testing.assert_frame_equal(model.aspects(), coded.aspects())
    assert "codebook_unchanged" in notices


def test_one_edit_adds_renames_merges_regroups_and_drops(coded, own, corpus, having, notices):
    book = coded.codebook().set_index("name", drop=False)
    cord = book.index[book.index.str.contains("cord")][0]
    book.loc["Too loud", "name"] = "Noise"
    book.loc["Cleaning", "name"] = "Upkeep"
    book.loc["Corrosion", "name"] = "Leaks, drips"
    book.loc[["Leaks, drips", "Too loud"], "parent"] = "Build"
    book.loc["new", ["name", "examples", "side"]] = "Grip", "The handle is comfortable", "praise"
    model = opinion.set_codebook(book.drop(cord), own, notify=notices)

    wet = planted_ids(corpus, "leak") | planted_ids(corpus, "rust")
    assert having(model, "Leaks, drips") == wet
    assert having(model, "Noise") == planted_ids(corpus, "nois")
    assert having(model, "Upkeep") == having(coded, "Cleaning")
    assert having(model, "Build") == wet | planted_ids(corpus, "nois")
    assert having(model, "Grip") == set(corpus["review_id"][corpus["text"].str.contains("handle")])
    assert not having(model, cord) and not having(model, "Cleaning")
    assert notices["entries_dropped"].facts["entries"] == [cord]
    assert notices["entries_merged"].facts["entries"] == ["Corrosion into Leaks, drips"]

    restored = opinion.set_codebook(coded.codebook(), own)
    assert counts(restored) == counts(coded)


def test_a_copied_row_splits_a_theme(coded, own, corpus, having):
    book = coded.codebook()
    copies = book.iloc[[0, 0]].assign(name=["Lid leaks", "Water from the bottom"])
    model = opinion.set_codebook(pd.concat([copies, book[1:]]), own)
    lid, bottom = (
        set(corpus["review_id"][corpus["text"].str.contains(w)]) for w in ("lid", "bottom")
    )
    assert lid <= having(model, "Lid leaks") and not bottom & having(model, "Lid leaks")
    assert bottom <= having(model, "Water from the bottom")
    assert "Leaks, drips" not in counts(model)


def test_a_list_without_ids_leaves_the_themes_that_it_does_not_explain(
    kettles, own_kettles, notices
):
    names = ["Leaks", "Leaking", "Wifi drops out"]
    book = pd.DataFrame({"Theme": names, "Side": "Negative"})
    model = opinion.set_codebook(book, own_kettles, notify=notices)
    before, after = (set(one.themes()["name"]) for one in (kettles, model))
    assert after - before == {"Leaks", "Leaking"}
    assert [name for name in before - after if "leak" not in name] == [] != list(before - after)
    assert notices["entries_unused"].facts["entries"] == ["Wifi drops out"]
    assert notices["entries_confused"].facts["pairs"] == [("Leaks", "Leaking")]


def test_an_aspect_has_the_reviews_of_those_under_it(own, having):
    book = pd.DataFrame({"name": ["Handle", "Colour"], "parent": "Design"})
    model = opinion.set_codebook(book, own)
    parts = having(model, "Handle"), having(model, "Colour")
    assert all(parts) and having(model, "Design") >= parts[0] | parts[1]


def test_a_codebook_is_carried_to_another_model_by_its_examples(kettles, tmp_path, having):
    book = kettles.codebook().query("side == 'complaint'")
    leak = book["name"].str.contains("leak")
    book = book.assign(name=book["name"].mask(leak, "Fault 7"))
    others = planted.kettle_corpus(each=80, seed=1)
    model = opinion.train(others, tmp_path, codebook=book)
    assert having(model, "Fault 7") == planted_ids(others, "leak")


def test_it_survives_update_and_train(coded, own, corpus, having):
    book = coded.codebook()
    cord = book["name"].str.contains("cord")
    opinion.set_codebook(book.assign(parent=book["parent"].mask(cord, "Power")), own)
    more = planted.kettle_corpus(each=20, seed=2)
    both = pd.concat([corpus, more])
    assert having(opinion.update(more, own), "Corrosion") == planted_ids(both, "rust")
    model = opinion.train(both, own)
    fields = ["name", "description", "side", "theme_id"]
    assert len(model.codebook()[fields].merge(book[fields])) == len(book)
    assert having(model, "Corrosion") == planted_ids(both, "rust")
    assert having(model, "Power") == having(model, book["name"][cord].item()) != set()


def test_it_reaches_every_family_and_says_which_language_it_misses(tmp_path, having, notices):
    kettles, hotels = (
        planted.kettle_corpus(each=40),
        planted.aspect_corpus()[::3].assign(category="hotels"),
    )
    spanish = planted.in_languages(["es"])
    book = pd.DataFrame({"name": ["Noisy"], "side": "complaint"})
    model = opinion.train([kettles, hotels, spanish], tmp_path, codebook=book, notify=notices)
    assert len(model.theme_store.listed.families["English"].profiles) == 2
    for table in (kettles, hotels):
        assert set(table["review_id"][table["text"].str.contains("noisy")]) <= having(
            model, "Noisy"
        )
    assert notices["entries_foreign"].facts["language"] == "Spanish"
    assert model.themes(rising=True).empty


def test_remove_erases_an_example_that_only_that_review_had(own, corpus):
    secret = "Zyxwort came to look at the leak"
    opinion.update(
        pd.DataFrame({"product_id": "ash", "review_id": ["z"], "text": f"{secret}."}), own
    )
    opinion.set_codebook(
        planted.CODEBOOK.assign(examples=[f"{secret} | The lid leaks", "", "", ""]), own
    )
    book = opinion.remove("z", own).codebook()
    assert book["examples"][0] == "The lid leaks"
    assert list(book["name"][:4]) == list(planted.CODEBOOK["name"])
    assert not any(b"zyxwort" in content.lower() for content in user.snapshot(own).values())


def test_edit_theme_works_on_own_entries(coded, own):
    opinion.edit_theme(own, "Corrosion", hide=True)
    opinion.edit_theme(own, "Too loud", name="Din")
    model = opinion.edit_theme(own, "Corrosion", restore=True)
    assert counts(model) == {
        {"Too loud": "Din"}.get(name, name): n for name, n in counts(coded).items()
    }


def test_a_bad_codebook_changes_nothing(own):
    before = user.snapshot(own)
    with pytest.raises(InputError, match=r"line 1: .* opposite sides"):
        opinion.set_codebook(pd.DataFrame({"name": ["A"], "theme_id": "c1|p1"}), own)
    assert user.snapshot(own) == before
