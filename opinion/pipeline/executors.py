"""Who runs the tasks: this machine's threads, or a Dask cluster."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from corpora.errors import InputError, missing_extra

T = TypeVar("T")
Progress = Callable[[str, int, int], None]  # a step's name, its finished tasks, and all of them

MOST_THREADS = 4  # each holds a part in memory
WORKER_BYTES = 3 * 10**9  # Dask pauses a worker at four fifths of it, and learning needs 2 GB
PATIENCE = 1  # second, between looks at the connection


def no_progress(step: str, done: int, total: int) -> None:
    """The default: say nothing."""


@dataclass(frozen=True)
class Workers:
    executor: Executor
    progress: Progress
    on_cluster: bool = False
    connected: Callable[[], bool] = lambda: True

    def run(
        self, step: str, task: Callable[..., T], jobs: Iterable[tuple[Any, ...]]
    ) -> Iterator[T]:
        """Results come in the order of the jobs, whoever finishes first."""
        waiting = [self.executor.submit(task, *job) for job in jobs][::-1]
        total = len(waiting)
        self.progress(step, 0, total)
        while waiting:
            # Dask never answers if it loses its scheduler while it fetches a result.
            while not wait(waiting[-1:], PATIENCE).done:
                if not self.connected():
                    raise CancelledError
            yield waiting.pop().result()
            self.progress(step, total - len(waiting), total)


def local_workers(cores: int, memory: int) -> int:
    """Dask shares the memory out evenly, and by itself would start a worker for every core."""
    return max(min(cores, memory // WORKER_BYTES), 1)


@contextmanager
def workers(cluster: str | None, progress: Progress) -> Iterator[Workers]:
    if cluster is None:
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS))
        try:
            # BLAS's own threads would spin while they wait for the cores that the tasks hold.
            with threadpool_limits(1, "blas"):
                yield Workers(pool, progress)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C shouldn't wait for Word2Vec
        return
    try:
        from dask.system import CPU_COUNT
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm.core import CommClosedError
        from distributed.system import MEMORY_LIMIT
        from distributed.utils import silence_logging_cmgr
    except ImportError as error:
        raise missing_extra("cluster") from error
    local = {"dashboard_address": None, "threads_per_worker": 1, "silence_logs": logging.CRITICAL}
    local["n_workers"] = local_workers(CPU_COUNT, MEMORY_LIMIT)
    try:
        client = Client(**local) if cluster == "local" else Client(cluster, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {cluster}.") from error
    # Dask would log a traceback for each attempt to reach a lost scheduler.
    with silence_logging_cmgr(logging.CRITICAL), client:
        if not client.nthreads():
            logging.getLogger(__name__).warning("The cluster has no workers yet. Waiting for one.")
        try:
            executor = client.get_executor(pure=False)
            yield Workers(executor, progress, True, lambda: client.status == "running")
        except KilledWorker as error:
            raise InputError("Workers keep dying on one part. Give each 3 GB of memory.") from error
        except (CancelledError, CommClosedError, ClosedClientError) as error:
            raise InputError("The Dask scheduler is gone. The model is as it was.") from error
