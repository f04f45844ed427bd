"""What the user did lasts: removed words are in no file, and edits outlive training."""

import io
from pathlib import Path

import pandas as pd
import planted
import pytest

import opinion
from corpora import InputError

TABLE = planted.kettle_corpus(100)
NAMING = pd.DataFrame(
    {
        "product_id": "ash",
        "category": "kettles",
        "review_id": [f"named-{at}" for at in range(40)],
        "text": [
            f"Terrible. The Zyxwort was rude and Zyxwort lied for {at} days." for at in range(40)
        ],
    }
)


def files_with(word, folder):
    def content(path):
        if path.suffix == ".parquet":
            return pd.read_parquet(io.BytesIO(path.read_bytes())).to_csv().encode()
        return path.read_bytes()

    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.name for path in paths if word in content(path).lower()}


@pytest.mark.parametrize("method", ["default", "classic"])
def test_a_name_that_only_removed_reviews_had_is_in_no_file(tmp_path, method):
    before = opinion.train([TABLE, NAMING], tmp_path, method=method).reviews()
    assert "words.tsv" in files_with(b"zyxwort", tmp_path) or method == "classic"
    after = opinion.remove(NAMING["review_id"], tmp_path)
    assert files_with(b"zyxwort", tmp_path) == set()
    scores = before.set_index("review_id")["score"][TABLE["review_id"]]
    assert after.score(TABLE)["score"].tolist() == pytest.approx(scores.tolist(), nan_ok=True)

    again = opinion.train([TABLE, NAMING], tmp_path, method=method)
    assert len(again.reviews()) == len(TABLE) and files_with(b"zyxwort", tmp_path) == set()


def test_a_word_that_another_review_uses_stays(tmp_path):
    opinion.train([TABLE, NAMING], tmp_path)
    model = opinion.remove(NAMING["review_id"][1:], tmp_path)
    assert model.reviews(about="zyxwort")["review_id"].tolist() == ["named-0"]


def test_training_again_keeps_a_themes_id_and_edits(kettles, own_kettles):
    opinion.edit_theme(own_kettles, "c1", name="Water damage")
    opinion.edit_theme(own_kettles, "c4", merge_into="c1")
    before = opinion.edit_theme(own_kettles, "short cord", hide=True).themes()
    fuller = [planted.kettle_corpus(), planted.kettle_corpus(50, seed=1)]
    after = opinion.train(fuller, own_kettles).themes()
    assert after.loc[0, ["theme_id", "name"]].tolist() == ["c1", "Water damage"]
    assert after["reviews"][0] > before["reviews"][0] and len(after) == len(before)
    assert not after["name"].str.contains("cord").any()


def test_other_reviews_under_the_same_ids_take_leave_and_do_not_keep_the_first_out(tmp_path):
    first, other = (
        table[["text"]][:100].assign(review_id=[f"r{at}" for at in range(100)])
        for table in (planted.corpus(), planted.aspect_corpus())
    )
    opinion.train(first, tmp_path)
    with pytest.raises(InputError):
        opinion.train(other, tmp_path)
    for table in (other, first):
        held = opinion.train(table, tmp_path, replace=True).reviews()
        assert sorted(held["text"]) == sorted(table["text"])
