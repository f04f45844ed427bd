"""What holds for every recommender."""

import inspect
import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pandas as pd
import pytest

from corpora import SAMPLES, InputError
from recsys import Ads, Cities, Items, Orders, Venues, load

# Engine: a query, its sample, and a query by someone whom the sample doesn't know.
CASES = {
    Items: ({"user": "u7"}, "log", {"user": "stranger"}),
    Cities: ({"text": "wine"}, "cities.csv", {"text": "wine", "user": "stranger"}),
    Venues: ({"like": "V1"}, "venues", {"user": "stranger"}),
    Orders: ({"at": (45.05, 7.05)}, "orders", {"at": (45.05, 7.05), "user": "stranger"}),
    Ads: ({"user": "7", "category": "bikes"}, "ads", {"user": "stranger", "category": "bikes"}),
}


def frames(kind):
    path = SAMPLES / CASES[kind][1]
    if path.is_dir():
        return {file.stem: pd.read_csv(file) for file in path.iterdir()}
    table = pd.read_csv(path)
    return table.assign(user=table.index % 40)


@pytest.fixture(
    scope="module",
    params=[(k, m) for k in CASES for m in k.methods],
    ids=lambda p: f"{p[0].__name__}-{p[1]}",
)
def engine(request):
    kind, method = request.param
    return kind.fit(method=method)


@pytest.fixture(scope="module")
def saved(engine, tmp_path_factory):
    engine.save(folder := tmp_path_factory.mktemp("saved"))
    return folder


def ask(engine, **options):
    return engine.recommend(**CASES[type(engine)][0], **options)


def test_one_result_shape(engine):
    table = ask(engine, top=3).drop(columns="user_id", errors="ignore")
    assert list(table.columns[:3]) == ["rank", engine.item, "score"]
    assert list(table.columns[-2:]) == ["why", "fallback"]
    assert table["rank"].tolist() == [1, 2, 3]
    assert all(isinstance(item, str) for item in table[engine.item])
    assert table["why"].str.len().min() > 0 and table["fallback"].dtype == bool


def test_a_long_list_is_sorted_and_never_padded(engine):
    table = ask(engine, top=10_000)
    assert 3 < len(table) < 30
    assert table[engine.item].is_unique and table["score"].round(9).is_monotonic_decreasing
    assert table.head(3).equals(ask(engine, top=3))


def test_dataframes_in_any_order_give_what_files_give(engine):
    tables = frames(type(engine))
    if isinstance(tables, dict):  # venues and vendors keep their order, because it breaks ties
        tables = {name: t if name.startswith("ven") else t[::-1] for name, t in tables.items()}
    pd.testing.assert_frame_equal(
        ask(type(engine).fit(tables, method=engine.method)), ask(engine), atol=1e-4
    )


@pytest.mark.parametrize("kind", [Items, Venues, Orders, Ads])
def test_files_may_have_any_name(kind, tmp_path):
    by_name = ("user_messages", "test_", "train_customers")  # no columns set these apart
    for path in (SAMPLES / CASES[kind][1]).iterdir():
        shutil.copy(path, tmp_path / ("my " * (not path.name.startswith(by_name)) + path.name))
    assert ask(kind.fit(tmp_path)).equals(ask(kind.fit()))


def test_a_saved_engine_answers_exactly_as_the_fitted_one(engine, saved):
    loaded = load(saved)
    assert type(loaded) is type(engine) and loaded.method == engine.method
    assert ask(loaded, top=100).equals(ask(engine, top=100))
    if hasattr(engine, "submission"):
        assert loaded.submission().equals(engine.submission())
    kinds = {path.suffix for path in saved.rglob("*.*")}
    assert kinds <= {"", ".json", ".npy", ".parquet", ".txt"}


def test_an_update_with_the_same_files_changes_nothing(engine, saved, tmp_path):
    folder = shutil.copytree(saved, tmp_path / "copy")
    type(engine).update(SAMPLES / CASES[type(engine)][1], folder)
    assert ask(load(folder), top=100).equals(ask(engine, top=100))


def test_threads_get_the_same_answer_from_an_engine_that_has_answered_nothing(engine, saved):
    cold, start = load(saved), Barrier(4)

    def ask_at_once(_):
        start.wait()
        return ask(cold)

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(ask_at_once, range(4)))
    assert all(table.equals(ask(engine)) for table in answers)


def test_an_answer_is_plain_data_and_recommend_is_its_flat_view(engine):
    answer = engine.answer(**CASES[type(engine)][0])
    assert "top" in inspect.signature(engine.recommend).parameters
    reasons = answer.rows["reasons"].tolist()
    assert json.loads(json.dumps(reasons)) == reasons
    assert all(one["kind"] for row in reasons for one in row) and all(reasons)
    assert answer.rows.drop(columns="reasons").equals(ask(engine).drop(columns="why"))


def test_mistakes_are_input_errors(engine, tmp_path):
    kind = type(engine)
    for mistake in (
        lambda: ask(engine, top=0),
        lambda: kind.fit(method="magic"),
        lambda: kind.fit(tmp_path / "no"),
    ):
        with pytest.raises(InputError):
            mistake()


@pytest.mark.parametrize("kind", CASES)
def test_a_stranger_gets_a_marked_fallback(kind):
    table = kind.fit(frames(kind)).recommend(**CASES[kind][2], top=3)
    assert table["fallback"].tolist() == [True] * 3


@pytest.mark.parametrize("kind", [Items, Cities, Venues, Orders])
def test_a_stranger_is_named_in_a_notice(kind):
    notices = kind.fit(frames(kind)).answer(**CASES[kind][2]).notices
    assert [n.facts for n in notices if n.kind == "unknown_user"] == [{"user": "stranger"}]


@pytest.mark.parametrize("kind", CASES)
def test_evaluate_sets_the_default_beside_baselines(kind):
    table = kind.fit(frames(kind)).evaluate()
    assert table["method"][0] == "default" and len(table) > 1
    assert table.iloc[:, 1].between(0, 1).all()


@pytest.mark.parametrize("kind", [Items, Venues, Ads])
def test_without_its_extra_als_is_left_out_with_one_notice(kind, monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "implicit", None)
    with caplog.at_level("INFO"):
        methods = kind.fit().evaluate()["method"].tolist()
    assert "EASE" in methods and "ALS" not in methods
    assert caplog.text.count('pip install ".[als]"') == 1
