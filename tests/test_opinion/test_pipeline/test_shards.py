"""A corpus that is cut as a huge one would be gives the same answers."""

import pandas as pd
import planted
import pytest

import opinion
from corpora import InputError
from opinion.answers import scope
from opinion.pipeline import executors, summing_pass
from opinion.pipeline.intake import sampling, settling, sharding
from opinion.storage import model_folder

TABLE = planted.corpus()


@pytest.fixture(scope="module", autouse=True)
def _as_if_huge():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sharding, "SHARD_REVIEWS", len(TABLE) // 4)
        patch.setattr(settling, "PART_REVIEWS", len(TABLE) // 6)
        patch.setattr(summing_pass, "GROUP_REVIEWS", len(TABLE) // 3)
        patch.setattr(scope, "LARGE", 0)
        patch.setattr(model_folder, "MOST_MAPPED", 0)
        yield


@pytest.fixture(scope="module")
def sharded(tmp_path_factory, _as_if_huge):
    return opinion.train(TABLE, tmp_path_factory.mktemp("sharded"))


def test_the_answers_are_those_of_one_shard(sharded, gadgets):
    assert sharded.manifest.parts > 4 > gadgets.manifest.parts
    product = TABLE["product_id"][0]
    for ask in (
        lambda model: model.query(),
        lambda model: model.query(needs="battery", category=TABLE["category"][0]),
        lambda model: model.aspects(),
        lambda model: model.themes(),
        lambda model: model.compare(product),
        lambda model: model.reviews(product),
        lambda model: model.reviews(top=60),
    ):
        pd.testing.assert_frame_equal(ask(sharded), ask(gadgets))


def test_a_question_on_one_category_reads_no_part_of_another(sharded, monkeypatch):
    read, original = set(), model_folder.Store.read
    monkeypatch.setattr(
        model_folder.Store, "read", lambda store, name: read.add(name) or original(store, name)
    )
    opinion.Model(sharded.store.folder).query(needs="battery", category=TABLE["category"][0])
    assert 0 < sum(name.startswith("mentions") for name in read) < sharded.manifest.parts


def test_repeats_are_found_in_every_shard_and_a_replaced_model_says_so(tmp_path):
    table = TABLE.assign(review_id=[f"r{n}" for n in range(len(TABLE))])
    model = opinion.train([table[: len(table) // 2], table[::-1]], tmp_path)
    edited = table.assign(text=table["text"].mask(table.index % 50 == 0, "It broke, awful."))
    updated = opinion.update(edited, tmp_path)
    listed = updated.reviews().set_index("review_id")["text"]
    assert (
        len(listed)
        == len(table)
        == updated.query(top=99)["reviews"].sum() + (updated.reviews()["score"].isna().sum())
    )
    assert (listed[table["review_id"][::50]] == "It broke, awful.").all()
    with pytest.raises(InputError, match="changed meanwhile"):
        model.reviews()


def test_the_workers_draw_holds_the_whole_sample(monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE_CHARACTERS", 60_000)
    category = pd.Series(["large"] * 9_000 + ["middling"] * 900 + ["small"] * 30)
    rows = pd.DataFrame({"key": pd.util.hash_array(category.index.to_numpy())})
    rows["size"] = 20 + rows.index % 200
    sizes = rows.groupby(category)["size"].agg(reviews="size", characters="sum")
    drawn = rows["key"] / 2**64 <= category.map(sampling.shares_to_draw(sizes))
    assert drawn.iloc[sampling.choose_sample(rows, category.factorize()[0])].all()
    assert drawn.mean() < 0.15


def test_a_local_cluster_has_no_more_workers_than_memory_allows():
    assert [executors.local_workers(16, gb * 10**9) for gb in (1, 8, 64)] == [1, 2, 16]
