"""A codebook and labels against answer keys, the worth of `ask`, and the intervals' coverage.

python -m benchmarks.teaching DATA
"""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import typer

import opinion
from benchmarks.common import hardware, run, show
from opinion.themes.teaching.estimates import Stratum, estimates

KEYED = ["hotels", "music_app", "ice_cream", "clothing", "portuguese", "airlines", "banking"]
LARGE = ["airlines", "banking"]  # with 4,000 labels each
HELD_OUT, ASKED, ROUNDS, RANDOM = 1_000, 600, 4, (600, 1_000)
DRAWS, CHECKED = 200, 200


def main(data: Path, only: str = "keys,asking", seeds: int = 1, sets: str = "") -> None:
    print(hardware())
    wanted = sets.split(",") if sets else KEYED
    for title, measure, names in (("keys", against_keys, KEYED), ("asking", asking, LARGE)):
        rows = []
        for name in (name for name in names if title in only and name in wanted):
            for seed in range(seeds):
                with TemporaryDirectory() as folder:
                    rows.append(dict(measure(data / "themes" / name, Path(folder), seed), set=name))
        if rows:
            show(title.capitalize(), pd.DataFrame(rows).groupby("set", sort=False).mean().T)


def against_keys(source: Path, folder: Path, seed: int) -> Iterator[tuple[str, float]]:
    key, codebook, model = _key(source), source / "codebook.csv", folder / "model"
    opinion.train(source / "reviews.parquet", model, codebook=codebook, seed=seed)
    yield from _figures("codebook", *_marks(model, key))
    key.query("part == 'teach'").to_csv(folder / "labels.csv", index=False)
    yield "teach: seconds", run("teach", folder / "labels.csv", "--model", model).seconds
    true, counted = _marks(model, key.query("part == 'test'"))
    yield from _figures("taught", true, counted)
    yield "intervals that hold", coverage(true, counted, seed)


def asking(source: Path, folder: Path, seed: int) -> Iterator[tuple[str, float]]:
    """The model has only reviews that the key can label. The held-out ones come by `update`."""
    key = _key(source).sample(frac=1, random_state=seed)
    reviews = pd.read_parquet(source / "reviews.parquet").merge(key[["review_id"]])
    test, pool = key[:HELD_OUT], key[HELD_OUT:].set_index("review_id")["themes"]
    held_out = reviews["review_id"].isin(test["review_id"])
    opinion.train(reviews[~held_out], folder / "start", codebook=source / "codebook.csv", seed=seed)
    plans = {f"{ASKED} asked in {n}": [ASKED // n] * n for n in (1, ROUNDS)}
    for name, sizes in (plans | {f"{n} random": [n] for n in RANDOM}).items():
        model = shutil.copytree(folder / "start", folder / name)
        for size in sizes:
            ids = opinion.ask(size, model)["review_id"] if name in plans else pool.index[:size]
            opinion.teach(pool[ids].reset_index(), model)
        opinion.update(reviews[held_out], model)
        yield next(_figures(name, *_marks(model, test)))


def coverage(true: np.ndarray, counted: np.ndarray, seed: int) -> float:
    """Over random checks of at most half of these reviews, and over all entries."""
    rng, held = np.random.default_rng(seed), []
    for _ in range(DRAWS):
        drawn = (rng.permutation(len(true)) < min(CHECKED, len(true) // 2))[:, None]
        strata = (
            Stratum(*(one.sum(axis=0) for one in (own & ~drawn, own & drawn, own & drawn & true)))
            for own in (counted, ~counted)
        )
        found = estimates((true & drawn).sum(axis=0), *strata)
        held.append((found["low"] <= true.sum(axis=0)) & (true.sum(axis=0) <= found["high"]))
    return float(np.mean(held))


def _key(source: Path) -> pd.DataFrame:
    return pd.read_csv(source / "labels.csv", keep_default_na=False)


def _marks(model: Path, key: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Reviews by entries: those of the key, and those that are counted."""
    true = key["themes"].str.get_dummies().drop(columns="-", errors="ignore")
    rows = opinion.Model(model).reviews().set_index("review_id")
    counted = (rows["themes"] + rows["aspects"]).reindex(key["review_id"]).str.join("|")
    counted = counted.str.get_dummies().reindex(columns=true.columns, fill_value=0)
    return true.to_numpy(bool), counted.to_numpy(bool)


def _figures(name: str, true: np.ndarray, counted: np.ndarray) -> Iterator[tuple[str, float]]:
    hits, sizes = (true & counted).sum(axis=0), true.sum(axis=0)
    yield f"{name}: F1", np.average(2 * hits / (sizes + counted.sum(axis=0)), weights=sizes)
    yield f"{name}: precision", hits.sum() / counted.sum()
    yield f"{name}: recall", hits.sum() / sizes.sum()


if __name__ == "__main__":
    typer.run(main)
