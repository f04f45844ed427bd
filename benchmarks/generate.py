"""Large inputs for the speed benchmark."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from more_itertools import chunked


def recombined(
    texts: pd.Series, count: int, words: int, products: int | None = None, categories: int = 20
) -> Iterator[pd.DataFrame]:
    """Reviews of this many words on average, of two real sentences or more, in real lengths."""
    sentences = texts.str.split(r"(?<=[.!?])\s+", regex=True).explode().astype("str")
    lengths = (
        sentences.groupby(level=0).size().to_numpy() * words / texts.str.split().str.len().mean()
    )
    pool, random = pa.array(sentences.tolist(), pa.large_string()), np.random.default_rng(0)
    for start in range(0, count, 50_000):
        size = min(50_000, count - start)
        ends = np.maximum(random.choice(lengths, size).round(), 2).cumsum().astype(np.int32)
        drawn = pa.ListArray.from_arrays(
            np.append(np.int32(0), ends), pool.take(random.integers(len(pool), size=ends[-1]))
        )
        product = random.integers(products or count // 100, size=size)
        yield pd.DataFrame(
            {
                "product_id": product.astype(str),
                "category": np.char.add("kind ", (product % categories).astype(str)),
                "date": pd.Timestamp("2015")
                + pd.to_timedelta(random.integers(3000, size=size), "D"),
                "text": pc.binary_join(drawn, pa.scalar(" ", pa.large_string())).to_pandas(),
            }
        )


def write_reviews(path: Path, texts: pd.Series, count: int, words: int) -> Path:
    tables = (pa.Table.from_pandas(part) for part in recombined(texts, count, words))
    first = next(tables)
    with pq.ParquetWriter(path, first.schema, compression="zstd") as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)
    return path


def write_files(folder: Path, chunks: Iterator[pd.DataFrame]) -> Path:
    """Half a million reviews a file, with ids, and with stars that mean nothing."""
    folder.mkdir()
    for number, some in enumerate(chunked(chunks, 10)):
        table = pd.concat(some, ignore_index=True)
        table["review_id"] = f"{folder.name}-{number}-" + table.index.astype("str")
        table.assign(stars=1 + table.index % 5).to_parquet(folder / f"{number}.parquet")
    return folder


def write_venues(folder: Path, venues: int = 100_000, visits: int = 1_000_000) -> Path:
    random = np.random.default_rng(0)
    features = ["|".join(f"feature {f}" for f in row) for row in _skewed(random, 300, (venues, 10))]
    table = {
        "venue_id": range(venues),
        "city": random.integers(50, size=venues),
        "price": random.integers(1, 5, venues),
        "features": features,
        "lat": random.uniform(40, 50, venues).round(4),
        "lon": random.uniform(0, 10, venues).round(4),
    }
    seen = {
        "user_id": random.integers(visits // 8, size=visits),
        "venue_id": _skewed(random, venues, visits),
    }
    return _write(folder, venues=table, visits=seen)


def write_orders(folder: Path, train: int = 59_500, test: int = 16_700, vendors: int = 100) -> Path:
    """Akeed's sizes, with masked coordinates. People order from vendors near them."""
    random = np.random.default_rng(0)
    places = random.normal(0, 0.5, (train + test, 2)) - np.outer(
        random.random(train + test) < 0.33, [0, 78]
    )
    shops = random.normal(0, 0.5, (vendors, 2))
    number = np.arange(train + test)
    table = pd.DataFrame(
        {"customer_id": np.char.add("C", (number // 2).astype(str)), "location_number": number % 2}
    ).assign(latitude=places[:, 0], longitude=places[:, 1])
    who = random.integers(train, size=135_300)
    gaps = np.abs(places[who, :1] - shops[:, 0]) + np.abs(places[who, 1:] - shops[:, 1])
    orders = table.iloc[who, :2].assign(
        vendor_id=(random.gumbel(size=gaps.shape) - 3 * gaps).argmax(axis=1)
    )
    keys = table[train:].merge(pd.DataFrame({"id": range(vendors)}), how="cross").astype("str")
    sides = {"train": table[:train], "test": table[train:]}
    return _write(
        folder,
        vendors={
            "id": range(vendors),
            "latitude": shops[:, 0],
            "longitude": shops[:, 1] + 200 * (np.arange(vendors) == 0),
        },
        orders=orders,
        SampleSubmission={
            "CID X LOC_NUM X VENDOR": keys["customer_id"]
            + " X "
            + keys["location_number"]
            + " X "
            + keys["id"],
            "target": 0,
        },
        **{f"{side}_locations": own for side, own in sides.items()},
        **{
            f"{side}_customers": {"akeed_customer_id": own["customer_id"].unique()}
            for side, own in sides.items()
        },
    )


def write_events(
    folder: Path, events: int = 5_000_000, users: int = 150_000, ads: int = 200_000
) -> Path:
    random = np.random.default_rng(0)
    user = random.integers(users, size=events)
    log = {
        "event_time": pd.Timestamp("2024-01-01")
        + pd.to_timedelta(random.integers(30 * 86_400, size=events), "s"),
        "user_id": user,
        "event": np.where(random.random(events) < 0.04, "first_message", "view"),
        "ad_id": (_skewed(random, ads, events) + user % 50 * 997) % ads,
    }
    pairs = {
        "user_id": random.choice(users, 10_000, False),
        "category_id": random.integers(10, size=10_000),
    }
    listed = {"ad_id": range(ads), "category_id": np.arange(ads) % 10, "enabled": 1}
    return _write(folder, user_data=log, ads_data=listed, user_messages_test=pairs)


def _skewed(random: np.random.Generator, top: int, shape: int | tuple[int, int]) -> np.ndarray:
    return (top * random.random(shape) ** 3).astype(int)


def _write(folder: Path, **tables: object) -> Path:
    folder.mkdir(exist_ok=True)
    for name, columns in tables.items():
        pd.DataFrame(columns).to_csv(folder / f"{name}.csv", index=False)
    return folder
