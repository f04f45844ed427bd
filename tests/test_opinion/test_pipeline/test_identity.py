"""One review is one vote, however often and in whatever shape it is exported."""

import shutil

import pandas as pd
import planted
import pytest
import user

import opinion
from corpora import InputError

FIRST = planted.corpus([0.8, 0.3], each=60).assign(review_id=[f"r{n % 60}" for n in range(120)])
FIRST.loc[3, "text"] += " My neighbour Quillfeather hates it."
EDIT = FIRST[3:4].assign(text="The strap is awful", stars=1)
GREAT = FIRST[:3].assign(text="Great!", date=FIRST["date"][0], user_id="Anonymous")


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return opinion.train(FIRST, tmp_path_factory.mktemp("identity")).store.folder


@pytest.fixture
def folder(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "m")


def held(model):
    rows = model.reviews()[["product_id", "date", "stars", "text"]]
    return sorted(rows.astype(str).to_numpy().tolist())


def stored_text(folder):
    def decoded(name, content):
        return pd.read_parquet(folder / name).to_csv() if "parquet" in name else str(content)

    return " ".join(decoded(*file) for file in user.snapshot(folder).items()).lower()


@pytest.mark.parametrize(
    "again",
    [
        FIRST.drop(columns="user_id"),
        FIRST.drop(columns="review_id"),
        FIRST.drop(columns=["review_id", "user_id", "date"]),
        FIRST.assign(user_id="renamed", date=FIRST["date"] + pd.Timedelta(hours=10)),
        FIRST.drop(columns="review_id").assign(date=FIRST["date"] + pd.Timedelta(hours=10)),
        FIRST.drop(columns="review_id").assign(headline=FIRST["review_id"]),
        FIRST.drop(columns="review_id").assign(text=FIRST["text"].str.replace(". ", "…<br>")),
        EDIT.assign(date=pd.Timestamp("2020-01-01")),
    ],
    ids=range(8),
)
def test_the_same_reviews_or_older_versions_change_nothing(folder, again):
    before = user.snapshot(folder)
    opinion.update(again, folder)
    assert user.snapshot(folder) == before


def test_a_newer_version_replaces_the_older_everywhere(folder, caplog):
    model = opinion.update(EDIT, folder)
    assert "Added 1 reviews, in place of 1 older versions" in caplog.text
    listed = model.reviews().set_index(["product_id", "review_id"])["text"]
    assert len(listed) == 120 and listed["p0", "r3"] == "The strap is awful" != listed["p1", "r3"]
    assert "quillfeather" not in stored_text(folder)
    # The stored totals equal what is worked out afresh, also once a part has lost all its rows.
    model = opinion.update(EDIT.assign(text="The battery is great"), folder)
    pd.testing.assert_frame_equal(model.query(), model.query(since="2000"))
    pd.testing.assert_frame_equal(model.aspects(), model.aspects(since="2000"))
    assert len(model.reviews()) == 120 and len(model.query(needs="battery")) == 2


def test_the_time_of_an_edit_outranks_the_order_of_the_rows(tmp_path):
    rows = pd.concat([EDIT.assign(updated_at="2024-05-01"), FIRST.assign(updated_at=None)])
    assert "Quillfeather" not in str(held(opinion.train(rows, tmp_path)))


@pytest.mark.parametrize(
    ("second", "count"),
    [
        (pd.concat([FIRST[50:], EDIT, GREAT.assign(review_id=["a", "b", "c"])]), 123),
        (pd.concat([FIRST[:9], GREAT]).drop(columns="review_id"), 123),
        (FIRST[:9].assign(review_id=list("abcdefghi")), 129),
    ],
    ids=["edits and new ids", "coincidences", "other ids"],
)
def test_train_and_update_agree_on_overlapping_files(folder, tmp_path, second, count):
    together = held(opinion.train([FIRST, second], tmp_path / "both"))
    assert together == held(opinion.update(second, folder)) and len(together) == count
    assert together == held(opinion.update(second, folder))


def test_a_short_review_in_two_files_that_do_not_overlap_is_two_reviews(tmp_path):
    pages = [
        pd.concat([own, GREAT[:1]])[["product_id", "text"]] for own in (FIRST[:30], FIRST[30:])
    ]
    assert (opinion.train(pages, tmp_path).reviews()["text"] == "Great!").sum() == 2


def test_a_removed_review_is_erased_and_stays_out(folder, caplog):
    assert "--product" in user.error("remove", "r3", "--model", folder)
    user.output("remove", "r3", "r4", "--product", "p0", "--model", folder)
    assert "quillfeather" not in stored_text(folder)
    model = opinion.update([FIRST, EDIT], folder)
    assert len(model.reviews("p0")) == 58 and "2 removed from the model" in caplog.text
    pd.testing.assert_frame_equal(model.query(), model.query(since="2000"))
    assert len(opinion.remove("r3", folder, product="p0").reviews()) == 118


def test_an_unknown_id_removes_nothing_and_a_product_may_lose_all(folder):
    with pytest.raises(InputError, match="no review 'nope'"):
        opinion.remove(["r1", "nope"], folder, product="p0")
    model = opinion.remove(FIRST["review_id"][:60], folder, product="p0")
    assert model.query()["product_id"].tolist() == ["p1"] and len(model.themes())
    with pytest.raises(InputError, match="leave no reviews"):
        opinion.remove(FIRST["review_id"][:60], folder)


def test_addresses_and_numbers_are_kept_neither_as_text_nor_as_ids(folder):
    private = EDIT.assign(review_id="zoë@example.org", text="Awful. Call me on +44 20 7946 0958")
    assert len(opinion.update(private, folder).reviews()) == 121
    assert "example.org" not in (kept := stored_text(folder)) and "7946 0958" not in kept
    assert len(opinion.remove("zoë@example.org", folder).reviews()) == 120


def test_a_shared_last_line_makes_no_two_texts_one(tmp_path):
    old, new = (planted.corpus([0.5], seed=seed) for seed in (0, 1))
    old, new = (t.assign(text=t["text"] + "\nSent from my phone") for t in (old, new))
    model = opinion.train(old.assign(headline="Hello"), tmp_path, use_stars=True)
    counted = [opinion.evaluate(model, t, rivals=False).methods["reviews"][0] for t in (old, new)]
    assert 15 < counted[0] < 45 and counted[1] > 140


def test_other_stars_fill_a_gap_but_are_no_edit_of_an_unsigned_review(tmp_path):
    rows = FIRST[["product_id", "date", "text"]].assign(rating=[1, 7] * 60)
    assert opinion.train(rows, tmp_path).reviews()["stars"].isna().all()
    for again in (rows, rows.assign(rating=4)):
        assert set(opinion.update(again, tmp_path, scale="1-7").reviews()["stars"]) == {1, 5}


def test_an_edit_keeps_the_date_and_stars_that_its_export_lacks(folder):
    listed = opinion.update(EDIT[["review_id", "product_id", "text"]], folder).reviews()
    edited = listed[listed["text"] == "The strap is awful"]
    assert edited[["date", "stars"]].to_numpy().tolist() == [
        FIRST.loc[3, ["date", "stars"]].tolist()
    ]


def test_ids_that_start_again_in_each_export_replace_nothing(tmp_path):
    pages = [own.assign(review_id=range(1, 31)) for own in (FIRST[:30], FIRST[30:60])]
    opinion.train(pages[0], tmp_path)
    with pytest.raises(InputError, match="start again"):
        opinion.update(pages[1], tmp_path)
    assert len(opinion.update(pages[1], tmp_path, columns={"review_id": ""}).reviews()) == 60


def test_of_two_reviews_from_one_line_the_user_chooses(tmp_path):
    rows = FIRST.drop(columns="review_id")
    opinion.train(rows[:30], tmp_path)
    opinion.update(rows[30:60], tmp_path)
    with pytest.raises(InputError, match="table:4#1 .* table:4#2 "):
        opinion.remove("table:4", tmp_path)
    left = opinion.remove("table:4#1", tmp_path).reviews()
    assert len(left) == 59 and not left["text"].str.contains("Quillfeather").any()
