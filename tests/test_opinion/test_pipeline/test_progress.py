import threading
from itertools import pairwise

import numpy as np
import pandas as pd
import planted
import pytest

import opinion
from corpora.progress import reporting_reads, split
from corpora.reading import delimited, json_records, tables
from corpora.reading.grids import Fit
from corpora.reading.sources import Reading
from opinion.pipeline import executors
from opinion.pipeline.languages import learn_each
from opinion.polarity.methods import METHODS
from opinion.settings import Settings

ROWS, CHUNKS = 2_000, 10
WRITERS = {
    "a.csv": lambda table, path: table.to_csv(path, index=False),
    "a.csv.gz": lambda table, path: table.to_csv(path, index=False),
    "a.csv.zip": lambda table, path: table.to_csv(path, index=False),
    "a.jsonl": lambda table, path: table.to_json(path, orient="records", lines=True),
    "a.json": lambda table, path: table.to_json(path, orient="records"),
    "a.parquet": lambda table, path: table.to_parquet(path),
}


def assert_rises_steadily(shares, longest_step):
    assert shares == sorted(shares) and shares[-1] == pytest.approx(1, abs=0.01)
    assert max(b - a for a, b in pairwise([0, *shares])) <= longest_step


@pytest.mark.parametrize("name", [*WRITERS, "DataFrame"])
def test_reading_one_table_reports_how_far_it_has_come(name, tmp_path, monkeypatch):
    for module in (tables, delimited, json_records):
        monkeypatch.setattr(module, "CHUNK_ROWS", ROWS // CHUNKS)
    random = np.random.default_rng(0)  # so that a compressed file is larger than any buffer
    source = pd.DataFrame({"text": [f"x{random.bytes(1_500).hex()}" for _ in range(ROWS)]})
    if name in WRITERS:
        WRITERS[name](source, tmp_path / name)
        source = tmp_path / name

    def rows():
        chunks = tables.read_chunks(source, lambda names: Fit(2 * ("text" in names)), Reading())
        return sum(map(len, chunks))

    shares = []
    with reporting_reads(shares.append):
        assert rows() == ROWS
    assert_rises_steadily(shares, 0.25)
    heard = len(shares)
    assert rows() == ROWS and len(shares) == heard


@pytest.mark.parametrize("method", METHODS)
def test_learning_reports_within_word2vec(method):
    texts = planted.corpus()["text"]
    sample = pd.DataFrame({"text": texts, "product": "", "category": ""})
    shares = []
    settings = Settings(method=method, tuning=METHODS[method].tuning)
    assert len(list(learn_each(sample, None, settings, shares.append))) == 1
    assert_rises_steadily(shares, 0.25)


def test_steps_count_by_their_weights_in_any_order():
    shares = []
    first, second = split(shares.append, [1, 3])
    second(0.5)
    first(1)
    second(1)
    assert shares == [0.375, 0.625, 1]


def test_a_running_task_is_heard_on_the_callers_thread_and_never_goes_back():
    heard, threads, go_on = [], set(), threading.Semaphore(0)

    def progress(step, done, total):
        heard.append((done, total))
        threads.add(threading.current_thread())
        if done:
            go_on.release()

    def task(result, report):
        for share, is_shown in ((0.3, True), (0.1, False), (0.7, True), (1, False)):
            report(share)
            go_on.acquire(timeout=10 if is_shown else 2 * executors.POLL_SECONDS)
        return result

    with executors.workers(None, progress) as pool:
        assert pool.run_reporting("Reading", task, [("done",)]) == ["done"]
    assert heard == [(0, 100), (30, 100), (70, 100), (100, 100)]
    assert threads == {threading.current_thread()}


def test_training_from_one_file_shows_a_total_for_reading_and_learning(tmp_path, monkeypatch):
    monkeypatch.setattr(executors, "POLL_SECONDS", 0.001)
    monkeypatch.setattr(tables, "CHUNK_ROWS", 50)
    planted.corpus().to_parquet(path := tmp_path / "reviews.parquet")
    heard = []
    opinion.train(path, tmp_path / "m", progress=lambda *call: heard.append(call))
    for step in ("Reading", "Learning words"):
        done = [done for name, done, total in heard if (name, total) == (step, 100)]
        assert done == sorted(set(done)) and (done[0], done[-1]) == (0, 100) and len(done) > 2
