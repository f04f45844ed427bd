import numpy as np
import pandas as pd
import planted
import pytest
import user

import opinion
from corpora import InputError
from corpora.reading import delimited, tables
from opinion.pipeline import executors
from opinion.pipeline.intake import sampling


def test_only_true_duplicates_are_dropped_and_every_drop_is_counted(tmp_path, caplog):
    table = planted.corpus([0.7])
    extra = pd.DataFrame(
        {
            "product_id": "p0",
            "user_id": ["ann", "bob", None, None, "cy"],
            "text": ["Great!"] * 4 + [" "],
        }
    )
    nameless = table[:2].assign(product_id=None, product_title=None)
    model = opinion.train(pd.concat([table, table[:7], extra, nameless]), tmp_path)
    assert model.query()["reviews"][0] == 154
    assert "Rows dropped: 1 without text, 2 without a product, 7 duplicates." in caplog.text


def test_order_files_chunks_and_threads_do_not_change_the_answer(gadgets, tmp_path, monkeypatch):
    table = planted.corpus().sample(frac=1, random_state=0)
    (folder := tmp_path / "parts").mkdir()
    table[:200].to_csv(folder / "a.csv.gz", index=False)
    table[200:400].to_json(folder / "b.jsonl", orient="records", lines=True, date_format="iso")
    table[400:].to_parquet(folder / "c.parquet")
    monkeypatch.setattr(tables, "CHUNK_ROWS", 23)
    monkeypatch.setattr(delimited, "CHUNK_ROWS", 23)
    monkeypatch.setattr(executors, "MOST_THREADS", 1)
    opinion.train(folder, folder / "m")
    model = opinion.train(folder, folder / "m")  # and the model isn't mistaken for input
    for needs in ("", "battery"):
        found, expected = (
            m.query(needs=needs).filter(regex="^(?!.*review_id)") for m in (model, gadgets)
        )
        pd.testing.assert_frame_equal(found, expected)


def test_any_process_writes_the_same_model(tmp_path):
    planted.corpus().to_csv(path := tmp_path / "reviews.csv", index=False)
    for name in "12":
        user.output(
            "train", path, "--model", tmp_path / name, PYTHONHASHSEED=name, OMP_NUM_THREADS=name
        )
    assert user.snapshot(tmp_path / "1") == user.snapshot(tmp_path / "2") != {}


def test_the_sample_is_even_across_categories_and_not_from_the_head(monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE_CHARACTERS", 90_000)
    rows = pd.DataFrame({"key": np.random.default_rng(0).permutation(10_000), "size": 100})
    category = np.repeat([0, 1, 2], [9_000, 900, 100])
    chosen = sampling.choose_sample(rows, category)
    assert np.bincount(category[chosen]).tolist() == [400, 400, 100]
    assert 3_500 < np.median(chosen[category[chosen] == 0]) < 5_500


def test_a_products_file_is_joined_and_ids_stay_text(tmp_path, file):
    table = planted.corpus([0.9, 0.2])[["product_id", "user_id", "text"]].replace(
        {"p0": "0042", "p1": "42"}
    )
    listed = file("products.csv", "key,name,category\n0042,Kettle,Kitchen\n42,None,kitchen\n")
    ranked = opinion.train(table, tmp_path / "m", products=listed).query(category="KITCHEN")
    assert ranked[["product_id", "title"]].to_numpy().tolist() == [
        ["0042", "Kettle"],
        ["42", "None"],
    ]
    with pytest.raises(InputError, match="products file"):
        opinion.train(planted.corpus(), tmp_path / "m", products=listed)


def test_a_model_keeps_no_names_or_addresses(tmp_path):
    table = planted.corpus()
    table["text"] += " Write to jo.bloggs@example.org"
    opinion.train(table, tmp_path)
    for name, content in user.snapshot(tmp_path).items():
        kept = (
            pd.read_parquet(tmp_path / name).to_csv().encode()
            if name.endswith("parquet")
            else content
        )
        assert b"bloggs" not in kept and b"buyer-" not in kept


def test_update_adds_once_and_does_not_retrain(tmp_path, caplog):
    old = planted.corpus()
    before = opinion.train(old, tmp_path)
    new = planted.corpus([1.0, 1.0], each=60, seed=5).replace({"p1": "fresh"})
    new.loc[new["product_id"] == "fresh", "category"] = "Clocks"
    after = opinion.update(pd.concat([old[:50], new]), tmp_path)
    assert (
        "Added 120 reviews; new products: 1. Rows dropped: 50 already in the model." in caplog.text
    )
    assert "drifted" not in caplog.text
    assert after.words().equals(before.words())
    assert after.query(category="clocks")["product_id"].tolist() == ["fresh"]
    assert after.query().set_index("product_id").loc["p0", "reviews"] == 210
    # What was merged as it came equals what is worked out afresh from every stored review.
    pd.testing.assert_frame_equal(after.query(), after.query(since="2000"))
    saved = user.snapshot(tmp_path)
    opinion.update(new, tmp_path)
    assert user.snapshot(tmp_path) == saved


def test_update_notices_drift_and_keeps_one_unnamed_product(tmp_path, caplog):
    planted.corpus([0.7])[["user_id", "text"]].to_csv(tmp_path / "monday.csv")
    opinion.train(tmp_path / "monday.csv", tmp_path / "m")
    text = "The espresso and the grinder are great, and it is a good kitchen machine"
    pd.DataFrame({"user_id": range(50), "text": text}).to_csv(tmp_path / "tuesday.csv")
    model = opinion.update(tmp_path / "tuesday.csv", tmp_path / "m", product="Monday")
    assert "drifted" in caplog.text
    assert model.query()[["product_id", "reviews"]].to_numpy().tolist() == [["monday", 200]]


def test_a_folder_gives_every_table_and_names_the_rest(tmp_path, caplog):
    for name, share in (("kettle/reviews.gz", 0.9), ("toaster/reviews.gz", 0.1)):
        (path := tmp_path / "in" / name).parent.mkdir(parents=True)
        planted.corpus([share])[["user_id", "text"]].to_csv(path)
    (tmp_path / "in/logo.png").write_text("x")
    ranked = opinion.train(tmp_path / "in", tmp_path / "m").query()
    assert ranked["product_id"].str.split("/").str[-2].tolist() == ["kettle", "toaster"]
    assert "logo.png" in caplog.text


def test_an_update_reads_the_columns_as_training_did(tmp_path):
    table = planted.corpus([0.7, 0.4], each=30).rename(columns={"user_id": "author"})
    rows = table[["author", "date"]].assign(
        Bought=table["product_id"], Q1=table["stars"], body=table["text"], headline="Ms Quill"
    )
    opinion.train(rows[:50], tmp_path, columns={"product_id": "bought", "stars": "q1", "title": ""})
    later = rows.assign(user_id=range(60), comment="Thank you for writing to us")
    listed = opinion.update(later, tmp_path).reviews()
    assert listed["product_id"].value_counts().tolist() == [30, 30]
    assert sorted(listed["text"]) == sorted(table["text"]) and listed["stars"].notna().all()
