"""The few threads that answer, and the queue for them, which a client leaves by hanging up."""

import asyncio
import ctypes
import platform
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from threading import BoundedSemaphore
from typing import Any, TypeVar

import pyarrow as pa
from starlette.exceptions import HTTPException
from starlette.requests import Request

Result = TypeVar("Result")

WORKERS = 2  # so that one slow answer holds nobody up. More would only share the GIL and add memory
MOST_REQUESTS = 64  # waiting or under way; the last of them waits some ten seconds
RETRY_SECONDS = 5  # by when half of a full queue has been answered
HUNG_UP = 499  # the status that nginx logs for it. Nobody receives it

# The options of `mallopt`, from glibc's malloc.h.
M_TRIM_THRESHOLD = -1
M_MMAP_THRESHOLD = -3
M_ARENA_MAX = -8
MAPPED_BYTES = 2**20  # a block this large is mapped by itself, so freeing it leaves no hole
SPARE_BYTES = 2**24  # the heap keeps this much for the next answer, and returns the rest

# One queue for the process, as its memory and its GIL are.
_pool = ThreadPoolExecutor(WORKERS, "answering")
_places = BoundedSemaphore(MOST_REQUESTS)


class Busy(HTTPException):
    def __init__(self) -> None:
        detail = "The server is busy. Try again in a few seconds."
        super().__init__(503, detail, {"Retry-After": str(RETRY_SECONDS)})


def share_one_heap() -> None:
    """For a process that only serves, before it opens a model.

    Arrow and malloc would each keep a heap for every thread, and their peaks would add up.
    """
    pa.set_memory_pool(pa.system_memory_pool())
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_ARENA_MAX, 1)
        mallopt(M_MMAP_THRESHOLD, MAPPED_BYTES)
        mallopt(M_TRIM_THRESHOLD, SPARE_BYTES)


async def in_turn(request: Request, work: Callable[[], Result]) -> Result:
    """The work is never begun if its client hangs up first."""
    if not _places.acquire(blocking=False):
        raise Busy
    queued = _pool.submit(work)
    queued.add_done_callback(lambda _: _places.release())
    done = asyncio.wrap_future(queued)
    gone = asyncio.ensure_future(_hanging_up(request))
    either: list[asyncio.Future[Any]] = [done, gone]
    try:
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not done.done():
            raise HTTPException(HUNG_UP, "The client has hung up.")
        return done.result()
    finally:
        done.cancel()
        gone.cancel()


async def in_turns(pieces: Iterator[str]) -> AsyncIterator[str]:
    """A piece is made when the last has been sent, and other requests have their turns between."""
    while (piece := await asyncio.wrap_future(_pool.submit(next, pieces, None))) is not None:
        yield piece


async def _hanging_up(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
