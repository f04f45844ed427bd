import pandas as pd
import planted
import pytest

import opinion
from opinion.storage import word_index

WORDS = ["battery", "screen", "strap", "unheard"]


def mentions(stored):
    found = stored.mentions(WORDS)
    return found.sort_values(["row", "place"], ignore_index=True)


def index_files(model):
    return sorted(name for name in model.manifest.files if name.startswith(("mentions", "segm")))


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    """The same five parts, with their word index in segments of two, and unmerged."""
    reviews, folders = planted.corpus(), [tmp_path_factory.mktemp(name) for name in "ab"]
    reviews["review_id"] = [f"r{at}" for at in range(len(reviews))]
    for folder, size in zip(folders, (2, 100), strict=True):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(word_index, "SEGMENT_PARTS", size)
            opinion.train(reviews[80:], folder)
            for start in range(0, 80, 20):
                opinion.update(reviews[start : start + 20], folder)
            opinion.remove(["r3", "r45", "r70", "r90"], folder)
    return folders


def test_segments_replace_the_parts_files_and_give_the_same_mentions(twins, monkeypatch):
    monkeypatch.setattr(word_index, "SEGMENT_PARTS", 2)
    merged, plain = map(opinion.Model, twins)
    assert index_files(merged) == [
        "mentions-00004.parquet",
        "segments-00000.parquet",
        "segments-00001.parquet",
    ]
    expected = mentions(plain.stored_reviews)
    assert set(expected["word"]) == set(WORDS) - {"unheard"}
    pd.testing.assert_frame_equal(mentions(merged.stored_reviews), expected)
    merged.keep_ready()
    pd.testing.assert_frame_equal(mentions(merged.stored_reviews), expected)


def test_some_parts_of_a_segment_give_only_their_own_mentions(twins, monkeypatch):
    monkeypatch.setattr(word_index, "SEGMENT_PARTS", 2)
    parts = pd.array([1, 2, 4]).to_numpy(int)
    merged, plain = (opinion.Model(one).stored_reviews.of_parts(parts) for one in twins)
    assert len(mentions(merged)) > 0
    pd.testing.assert_frame_equal(mentions(merged), mentions(plain))
