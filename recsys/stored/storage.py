"""A fitted recommender as plain files, in the same safe folder as a review model."""

import io
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from opinion.arrays import Array
from opinion.storage import model_folder
from opinion.storage.model_folder import Content, ModelKind, Store
from opinion.storage.tables import read_table, to_parquet

FORMAT = 2  # format 1 held e-mail addresses, and its readers would not find a user by the hash
GIVEN = "given-"  # starts the file name of a table that the user gave
LEARNED = "learned-"  # and of anything that was fitted

State: TypeAlias = Mapping[str, Any]  # of arrays, tables and texts


def kind(command: str) -> ModelKind:
    return ModelKind(f"opinion {command}", FORMAT, "save")


def commit(
    draft: Path, of: ModelKind, settings: dict[str, Any], given: State, learned: State
) -> None:
    contents = dict(
        _encoded(prefix + name, value)
        for prefix, state in ((GIVEN, given), (LEARNED, learned))
        for name, value in state.items()
    )
    files = model_folder.write(draft, contents)
    model_folder.commit(draft, {"settings": settings, "files": files}, of)


class Saved(Mapping[str, Any]):
    """The files that start with a prefix. Each is decoded when it is first asked for."""

    def __init__(self, store: Store, prefix: str) -> None:
        self._store = store
        self._decoded: dict[str, Any] = {}
        names = (name for name in store.manifest["files"] if name.startswith(prefix))
        self._files = {Path(name).stem.removeprefix(prefix): name for name in names}

    def __getitem__(self, name: str) -> Any:
        if name not in self._decoded:
            self._decoded[name] = _decoded(self._files[name], self._store.read(self._files[name]))
        return self._decoded[name]

    def __contains__(self, name: object) -> bool:
        return name in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


def _encoded(name: str, value: pd.DataFrame | Array | str) -> tuple[str, Content]:
    if isinstance(value, pd.DataFrame):
        return f"{name}.parquet", to_parquet(value)
    if isinstance(value, str):
        return f"{name}.txt", value.encode()
    np.save(sink := io.BytesIO(), value, allow_pickle=False)
    return f"{name}.npy", sink.getvalue()


def _decoded(name: str, content: pa.Buffer) -> pd.DataFrame | Array | str:
    if name.endswith(".parquet"):
        return read_table(content)
    if name.endswith(".txt"):
        return content.to_pybytes().decode()
    return np.load(pa.BufferReader(content), allow_pickle=False)
