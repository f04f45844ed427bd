import os
import signal
from concurrent.futures import CancelledError, Future
from types import SimpleNamespace

import dask
import pandas as pd
import planted
import pytest
import user
from distributed import Client, LocalCluster

import opinion
from corpora import InputError
from opinion.pipeline import executors


@pytest.fixture
def partitioned(tmp_path):
    table = planted.corpus()
    table.assign(shard=table.index % 6).to_parquet(
        tmp_path / "parts", partition_cols=["category", "shard"]
    )
    return tmp_path / "parts"


def answer(model):
    return model.query(needs="battery").filter(regex="^(?!.*review_id)")


def test_a_cluster_that_loses_a_worker_gives_the_same_ranking(gadgets, partitioned, tmp_path):
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "dashboard_address": None,
        "host": "127.0.0.1",
    }
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        workers = list(client.run(os.getpid).values())

        def kill_one_midway(step, done, total):
            if (step, done) == ("Scoring", 1):
                os.kill(workers.pop(), signal.SIGKILL)

        url, address = f"file://{partitioned}", cluster.scheduler_address
        model = opinion.train(url, tmp_path / "m", cluster=address, progress=kill_one_midway)
        assert len(workers) == 1
        with pytest.raises(InputError, match="review text"):
            opinion.update(pd.DataFrame({"price": [1]}), tmp_path / "m", cluster=address)
        later = opinion.update(planted.novelty(24, "2024-01"), tmp_path / "m", cluster=address)
    pd.testing.assert_frame_equal(answer(model), answer(gadgets))
    assert len(later.reviews("birch", theme=later.themes("birch")["theme_id"][0])) == 24


def test_cluster_local_from_the_command(gadgets, partitioned, tmp_path):
    user.output("train", partitioned, "--model", tmp_path / "m", "--cluster", "local")
    pd.testing.assert_frame_equal(answer(opinion.Model(tmp_path / "m")), answer(gadgets))


def test_a_lost_scheduler_is_one_error(partitioned, tmp_path):
    options = {"protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": None}
    impatient = dask.config.set({"distributed.comm.timeouts.connect": "1s"})
    with impatient, LocalCluster(n_workers=1, processes=False, **options) as cluster:

        def lose_it(step, done, total):
            if (step, done) == ("Reading", 1):
                cluster.sync(cluster.scheduler.close)

        address = cluster.scheduler_address
        with pytest.raises(InputError, match="scheduler is gone"):
            opinion.train(partitioned, tmp_path / "m", cluster=address, progress=lose_it)
    assert not (tmp_path / "m").exists()


def test_a_result_that_never_comes_ends_with_the_connection(monkeypatch):
    monkeypatch.setattr(executors, "POLL_SECONDS", 0.01)
    silent, looks = SimpleNamespace(submit=lambda *job: Future()), iter([True, False])
    pool = executors.Workers(silent, executors.no_progress, True, looks.__next__)
    with pytest.raises(CancelledError):
        list(pool.run("Reading", print, [()]))
