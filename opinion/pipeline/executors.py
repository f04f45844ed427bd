"""Who runs the tasks: this machine's threads, or a Dask cluster."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from corpora.errors import InputError, missing_extra
from corpora.progress import no_report

T = TypeVar("T")
Progress = Callable[[str, int, int], None]  # a step's name, how much of it is done, and its total

MOST_THREADS = 4  # each holds a part in memory
WORKER_BYTES = 3 * 10**9  # Dask pauses a worker at four fifths of it, and learning needs 2 GB
CONNECT_SECONDS = 10  # for a scheduler to answer, so that a mistyped address fails soon
POLL_SECONDS = 0.25  # between looks at a running task, so that a bar moves smoothly
PERCENT = 100  # the total of a step whose tasks report how far they have come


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
            while not wait(waiting[-1:], POLL_SECONDS).done:
                if not self.connected():
                    raise CancelledError
            yield waiting.pop().result()
            self.progress(step, total - len(waiting), total)

    def run_reporting(
        self, step: str, task: Callable[..., T], jobs: Sequence[tuple[Any, ...]]
    ) -> list[T]:
        """As `run`, for a long task whose last argument is a `Report`. Progress is in percent.

        A cluster's workers have no way to report, so there it counts the finished tasks.
        """
        if self.on_cluster:
            return list(self.run(step, task, [(*job, no_report) for job in jobs]))
        # The tasks only note their shares, so that `progress` is always called by this thread.
        shares = [0.0] * len(jobs)
        futures = [
            self.executor.submit(task, *job, partial(shares.__setitem__, number))
            for number, job in enumerate(jobs)
        ]
        results, shown = [], 0
        self.progress(step, 0, PERCENT)
        for number, future in enumerate(futures):
            while not wait([future], POLL_SECONDS).done:
                if shown < (percent := int(PERCENT * sum(shares) / len(jobs))) < PERCENT:
                    self.progress(step, percent, PERCENT)
                    shown = percent
            results.append(future.result())
            shares[number] = 1.0
        self.progress(step, PERCENT, PERCENT)
        return results


def local_workers(cores: int, memory: int) -> int:
    """Dask shares the memory out evenly, and by itself would start a worker for every core."""
    return max(min(cores, memory // WORKER_BYTES), 1)


def workers(cluster: str | None, progress: Progress) -> AbstractContextManager[Workers]:
    """`cluster` is a Dask scheduler's address, "local" to start one, or None for threads."""
    return _threads(progress) if cluster is None else _dask(cluster, progress)


@contextmanager
def _threads(progress: Progress) -> Iterator[Workers]:
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS))
    try:
        # BLAS's own threads would spin while they wait for the cores that the tasks hold.
        with threadpool_limits(1, "blas"):
            yield Workers(pool, progress)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C shouldn't wait for Word2Vec


@contextmanager
def _dask(cluster: str, progress: Progress) -> Iterator[Workers]:
    try:
        from dask.system import CPU_COUNT
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm.core import CommClosedError
        from distributed.system import MEMORY_LIMIT
        from distributed.utils import silence_logging_cmgr
    except ImportError as error:
        raise missing_extra("cluster") from error
    try:
        if cluster == "local":
            client = Client(
                n_workers=local_workers(CPU_COUNT, MEMORY_LIMIT),
                threads_per_worker=1,
                dashboard_address=None,
                silence_logs=logging.CRITICAL,
            )
        else:
            client = Client(cluster, timeout=CONNECT_SECONDS)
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
