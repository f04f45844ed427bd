"""What the benchmarks share."""

import os
import platform
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

ENGLISH = ["ice_cream", "womens_clothing", "cars", "hotels", "musical_instruments"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def reviews(data: Path, name: str) -> pd.DataFrame:
    """The protocol: distinct texts, at most 25,000 in random order, title and text joined."""
    table = pd.read_parquet(data / "reviews" / f"{name}.parquet").drop_duplicates("text")
    table = table.sample(min(len(table), 25_000), random_state=0).reset_index(drop=True)
    table = table.reindex(columns=table.columns.union(["title", "category"], sort=False))
    table["product_id"] = table.get("product_id", table["category"])
    text = (table.pop("title").astype("str").fillna("") + "\n" + table["text"]).str.strip()
    return table.assign(text=text, category=table["category"].astype("str").fillna(""))


def run(*arguments: object, one_core: bool = False) -> Cost:
    """Time the installed command from start to exit, and note its peak memory (Linux)."""
    # A child's peak starts at its parent's size, so a small process stands between the two.
    meter = (
        "import resource, subprocess, sys;"
        "code = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode;"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss); sys.exit(code)"
    )
    command = [str(Path(sys.executable).with_name("opinion")), *map(str, arguments)]
    pinned = ["taskset", "-c", "0"] * one_core
    start = time.perf_counter()
    done = subprocess.run(
        [*pinned, sys.executable, "-S", "-c", meter, *command], capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Cost(time.perf_counter() - start, int(done.stdout) / 1024)


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n## {title}\n\n{table.to_string(float_format='{:.3f}'.format)}", flush=True)


def hardware() -> str:
    return f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
