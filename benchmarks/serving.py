"""The web app on the hotels: how quick it is, and whether it holds under load and an update.

python -m benchmarks.serving DATA
"""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlencode

import httpx
import numpy as np
import pandas as pd
import typer

import opinion
from benchmarks.common import hardware, run, show

# Model-written.
_NEEDS = """quiet, good breakfast, free parking, clean room, friendly staff, pool,
close to the metro, comfortable bed, wifi, view, spacious bathroom, good value, romantic, gym,
family friendly, air conditioning, no smoking, dogs, airport shuttle, balcony, spa, safe area,
elevator, late checkout, kitchenette, rooftop bar, concierge, hot shower, modern, coffee, garden,
laundry, business, sauna, minibar, towels, nightlife, wheelchair, shopping,
a quiet hotel near the beach"""
NEEDS = [" ".join(need.split()) for need in _NEEDS.split(",")]
HELD_BACK = 1_000  # reviews, for the update
SETTLING = 10  # seconds, in which the server reads ahead
CLIENTS, SECONDS = 16, 60
EACH = 20  # pages of a kind
LEAVING = 44  # clients that hang up
PATIENCE = 1  # seconds, after which they do
NEEDS_AT_ONCE = 12  # in each of their requests
DOWNLOADS = 6


def main(data: Path) -> None:
    hotels = pd.read_parquet(data / "reviews/hotels.parquet").sample(frac=1, random_state=0)
    with tempfile.TemporaryDirectory() as scratch:
        folder, later = Path(scratch) / "model", Path(scratch) / "later.parquet"
        hotels[:HELD_BACK].to_parquet(later)
        kinds = addresses(opinion.train(hotels[HELD_BACK:], folder, replace=True))
        with served(folder) as (client, pid):
            time.sleep(SETTLING)
            times = {kind: [timed(client, one) for one in own] for kind, own in kinds.items()}
            times["a need again"] = [timed(client, one) for one in kinds["a new need"][-EACH:]]
            times["all pages"] = [t for kind in kinds if kind.endswith("page") for t in times[kind]]
            rows = [(kind, len(own), *np.percentile(own, [50, 95])) for kind, own in times.items()]
            table = pd.DataFrame(rows, columns=["first request for", "requests", "median", "p95"])
            show(f"Milliseconds, on {hardware()}", table)
            every = [one for own in kinds.values() for one in own]
            show("Under load, across an update", loaded(client, every, later, folder))
            show("Clients that hang up, and downloads", crowded(client, pid))


def addresses(model: opinion.Model) -> dict[str, list[str]]:
    """No two are the same, so none is answered from memory."""
    products = model.products.sample(2 * EACH, random_state=0)
    ids, cities = products.index, products["city"].unique()[:EACH]
    themes = model.themes(top=EACH)["theme_id"]
    return {
        "a new need": [f"/api/query?{urlencode({'for': need})}" for need in NEEDS],
        "a city's first page": [f"/?{urlencode({'city': city})}" for city in cities],
        "a ranking's page": [f"/products?page={n % 10 + 1}&worst={n // 10}" for n in range(EACH)],
        "a product's page": [f"/product?id={one}" for one in ids[:EACH]],
        "a comparison's page": [
            f"/compare?product={a}&product={b}" for a, b in np.reshape(ids, (-1, 2))
        ],
        "a list of themes' page": [f"/themes?product={one}" for one in ids[EACH:]],
        "a theme's page": [f"/theme?id={one}" for one in themes],
        "a list of reviews' page": [f"/reviews?theme={one}" for one in themes],
    }


@contextmanager
def served(folder: Path) -> Iterator[tuple[httpx.Client, int]]:
    """A client, and the server's process."""
    command = [Path(sys.executable).with_name("opinion"), "serve", "--model", folder, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        address = re.search(r"http://\S+", server.stderr.readline())[0]
        try:
            yield httpx.Client(base_url=address, timeout=SECONDS, trust_env=False), server.pid
        finally:
            server.terminate()


def timed(client: httpx.Client, address: str) -> float:
    start = time.perf_counter()
    client.get(address).raise_for_status()
    return 1000 * (time.perf_counter() - start)


def loaded(client: httpx.Client, every: list[str], later: Path, folder: Path) -> pd.DataFrame:
    def reviews() -> int:
        return client.get("/api/reviews?top=1").json()["notices"][-1]["facts"]["reviews"]

    def browse(number: int) -> list[bool]:
        failed = []
        for address in islice(cycle(every), number * len(every) // CLIENTS, None):
            if time.monotonic() > end and update.done():
                break
            try:
                failed.append(client.get(address).is_error)
            except httpx.HTTPError:
                failed.append(True)
        return failed

    before, end = reviews(), time.monotonic() + SECONDS
    with ThreadPoolExecutor(CLIENTS + 1) as pool:
        update = pool.submit(run, "update", later, "--model", folder)
        failed = [one for own in pool.map(browse, range(CLIENTS)) for one in own]
    outcome = len(failed), sum(failed), update.result().seconds, reviews() - before
    return pd.DataFrame(
        [outcome], columns=["requests", "errors", "update_seconds", "reviews_added"]
    )


def crowded(client: httpx.Client, pid: int) -> pd.DataFrame:
    def leave(number: int) -> None:
        needs = [*islice(cycle(NEEDS), number, number + NEEDS_AT_ONCE)]
        with suppress(httpx.TimeoutException):
            client.get("/api/query", params={"for": needs}, timeout=PATIENCE)

    def download(_: int) -> float:
        return timed(client, "/api/reviews?format=csv") / 1000

    found = {"peak MB so far": peak_megabytes(pid)}
    with ThreadPoolExecutor(LEAVING) as pool:
        list(pool.map(leave, range(LEAVING)))
        found[f"seconds for a page, after {LEAVING} hung up"] = timed(client, "/themes") / 1000
        found[f"seconds for {DOWNLOADS} downloads"] = max(pool.map(download, range(DOWNLOADS)))
    return pd.DataFrame([*found.items(), ("peak MB", peak_megabytes(pid))], columns=["", "value"])


def peak_megabytes(pid: int) -> float:
    """As Linux reports it."""
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


if __name__ == "__main__":
    typer.run(main)
