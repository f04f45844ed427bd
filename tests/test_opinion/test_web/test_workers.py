import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Semaphore

import pytest
from fastapi.testclient import TestClient
from starlette.exceptions import HTTPException
from starlette.requests import Request

from opinion.web.server import workers
from recsys import web_app


def asking(work, hung_up):
    async def receive():
        await hung_up.wait()
        return {"type": "http.disconnect"}

    return asyncio.ensure_future(workers.in_turn(Request({"type": "http"}, receive), work))


def run(coroutine):
    """In a thread, because Playwright keeps a loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def test_work_that_nobody_waits_for_is_dropped_and_the_queue_has_an_end():
    free, done = Event(), []

    async def crowd():
        staying, leaving = asyncio.Event(), asyncio.Event()
        first = [asking(free.wait, staying) for _ in range(workers.WORKERS)]
        waiting = workers.MOST_REQUESTS - workers.WORKERS
        rest = [asking(lambda: done.append(1), leaving) for _ in range(waiting)]
        try:
            with pytest.raises(workers.Busy):
                await asking(lambda: done.append(1), staying)
            leaving.set()
            left = await asyncio.gather(*rest, return_exceptions=True)
            assert all(isinstance(one, HTTPException) for one in left)
            last = asking(lambda: "answered", staying)
        finally:
            free.set()
        return await asyncio.gather(*first, last)

    assert run(crowd())[-1] == "answered" and done == []


def test_a_full_queue_says_so_and_health_still_answers(shop, monkeypatch):
    client = TestClient(web_app(shop.store.folder), "http://localhost")
    monkeypatch.setattr(workers, "_places", Semaphore(0))
    page, reply = client.get("/"), client.get("/api/query")
    assert "<h1>The server is busy" in page.text and "busy" in reply.json()["error"]
    assert {(one.status_code, one.headers["retry-after"]) for one in (page, reply)} == {(503, "5")}
    assert client.get("/api/health").is_success
