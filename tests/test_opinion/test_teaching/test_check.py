import planted
import pytest
import user

import opinion
from opinion.storage.tables import read_table


@pytest.fixture
def truth(corpus):
    """By a reader for whom a short cord is corrosion, and a leak from the lid is no leak."""
    labels = planted.true_labels(corpus).str.replace("|Cleaning", "").replace("Cleaning", "-")
    text = corpus.set_index("review_id")["text"]
    return labels.mask(text.str.contains("cord"), "Corrosion").mask(text.str.contains("lid"), "-")


def answered(sheet, truth):
    return sheet.assign(themes=truth[sheet["review_id"]].array)


def test_a_check_measures_the_counts_and_teaches_nothing(coded, own, truth, having):
    sheet = opinion.check(200, own)
    assert (sheet["suggested"] == "").all()
    assert list(opinion.check(200, own)["review_id"]) == list(sheet["review_id"])
    model = opinion.teach(answered(sheet, truth)[["review_id", "themes"]], own)

    drawn, rows = set(sheet["review_id"]), model.themes().set_index("name")
    for name in planted.ENTRY_OF.values():
        true, counted = set(truth.index[truth == name]), having(coded, name)
        assert having(model, name) == (counted - drawn) | (true & drawn)
        right = len(true & counted & drawn)
        assert rows["precision"][name] == pytest.approx(right / len(counted & drawn))
        assert rows["recall"][name] == pytest.approx(right / len(true & drawn))
        assert rows["low"][name] <= len(true) <= rows["high"][name] < rows["low"][name] + 30
    assert rows["estimate"]["Leaks, drips"] < rows["reviews"]["Leaks, drips"]
    assert rows["estimate"].drop(list(planted.ENTRY_OF.values())).isna().all()
    assert model.codebook().set_index("name")["precision"]["Cleaning"] == 0
    assert not drawn & set(opinion.ask(1_000, own)["review_id"])
    assert not any(one.review_id in drawn for own in model.entries.quotes.values() for one in own)

    ash = model.themes("ash").set_index("name").loc["Leaks, drips"]
    assert ash["low"] <= (truth.filter(like="ash") == "Leaks, drips").sum() <= ash["high"] < 40
    assert f"{rows['low'].iloc[0]} to {rows['high'].iloc[0]}" in user.output(
        "themes", "--model", own
    )


def test_it_judges_what_is_taught_later(own, truth):
    model = opinion.teach(answered(opinion.check(150, own), truth), own)
    assert model.themes().set_index("name")["recall"]["Corrosion"] < 0.8
    model = opinion.teach(answered(opinion.ask(120, own), truth), own)
    assert model.themes().set_index("name")["recall"]["Corrosion"] == 1


def test_remove_erases_a_checked_label(own, truth):
    sheet = answered(opinion.check(30, own), truth)
    model = opinion.teach(sheet, own)
    gone = sheet["review_id"][sheet["themes"] != "-"].iloc[0]
    (key,) = model.stored_reviews.ranked["key"][model.stored_reviews.ids == gone]
    model = opinion.remove(gone, own)
    assert len(model.check.sample) == 29
    for name in ("labels.parquet", "judged.parquet"):
        assert key not in read_table(model.store.read(name))["key"].to_numpy()


def test_a_check_of_everything_is_exact(own, truth):
    row = opinion.teach(answered(opinion.check(450, own), truth), own).themes().iloc[0]
    assert row["low"] == row["estimate"] == row["high"] == (truth == row["name"]).sum()


def test_chosen_rows_of_a_check_give_no_estimate(own, truth, notices):
    sheet = answered(opinion.check(200, own), truth)
    model = opinion.teach(sheet[sheet["themes"] != "-"], own, notify=notices)
    assert "check_has_gaps" in notices
    assert model.themes().reindex(columns=["estimate"])["estimate"].isna().all()
    assert opinion.teach(sheet[:60], own).themes()["estimate"].notna().any()


def test_new_reviews_make_it_stale_until_it_is_renewed(own, truth, notices):
    opinion.teach(answered(opinion.check(100, own), truth), own)
    more = planted.kettle_corpus(each=100, seed=3)
    model = opinion.update(more, own, notify=notices)
    due = notices["check_stale"].facts["reviews"]
    answer = model.answer(opinion.ThemeQuery())
    assert answer.rows["estimate"].isna().all() and "check_stale" in [
        n.kind for n in answer.notices
    ]

    sheet = opinion.check(due, own)
    assert sheet["review_id"].isin(more["review_id"]).all()
    answer = opinion.teach(answered(sheet, planted.true_labels(more)), own).answer(
        opinion.ThemeQuery()
    )
    assert answer.rows["estimate"].notna().any() and "check_stale" not in [
        n.kind for n in answer.notices
    ]
