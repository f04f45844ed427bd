"""What the model's files hold: tables as Parquet, and the learned words as TSV and arrays."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from opinion.meaning.lexicon import Lexicon
from opinion.polarity.features import Vocabulary
from opinion.polarity.scorer import Scorer
from opinion.polarity.word2vec import Space
from opinion.settings import Settings
from opinion.storage import model_folder as store
from opinion.storage.model_folder import Files

Read = Callable[[str], bytes | pa.Buffer]

_MATRICES = ("tags", "strengths", "opinions", "weights")


def part_name(kind: str, part: int) -> str:
    return f"{kind}-{part:05}.parquet"


def write_table(
    folder: Path, name: str, table: pd.DataFrame, group_rows: int | None = None
) -> Files:
    """`group_rows` is the least that a reader has to unpack."""
    sink = pa.BufferOutputStream()
    arrow = pa.Table.from_pandas(table, preserve_index=False, nthreads=1).replace_schema_metadata()
    pq.write_table(arrow, sink, group_rows, compression="zstd", use_dictionary=False)
    return store.write(folder, name, sink.getvalue())


def open_table(content: bytes | pa.Buffer) -> pq.ParquetFile:
    return pq.ParquetFile(pa.BufferReader(content))


def read_table(content: bytes | pa.Buffer, columns: Sequence[str] | None = None) -> pd.DataFrame:
    return open_table(content).read(columns, use_threads=False).to_pandas(use_threads=False)


def save_lexicon(folder: Path, lexicon: Lexicon) -> Files:
    scorer, vocabulary = lexicon.scorer, lexicon.scorer.vocabulary
    table = pd.DataFrame(
        {
            "word": [vocabulary.name(term) for term in range(vocabulary.terms)],
            "tag": scorer.tags[:, 0],
            "weight": scorer.weights[: vocabulary.terms, 0],
            "count": scorer.counts,
        }
    )
    text = table.to_csv(sep="\t", index=False, float_format="%.4f", lineterminator="\n")
    files = store.write(folder, "words.tsv", text.encode())
    arrays = {name: getattr(scorer, name) for name in _MATRICES}
    arrays |= {"pairs": vocabulary.pairs.to_numpy(), "embedded": lexicon.space.terms}
    for name, array in (arrays | {"vectors": lexicon.space.vectors}).items():
        np.save(content := io.BytesIO(), array, allow_pickle=False)
        files |= store.write(folder, f"{name}.npy", content.getvalue())
    return files


def describe_lexicon(lexicon: Lexicon) -> dict[str, Any]:
    """The lexicon's share of the manifest."""
    scorer = lexicon.scorer
    return {
        "settings": scorer.settings.to_json(),
        "categories": scorer.categories,
        "foreign": " ".join(sorted(scorer.foreign)),
    }


def load_lexicon(read: Read, manifest: dict[str, Any]) -> Lexicon:
    def array(name: str) -> Any:
        return np.load(io.BytesIO(read(f"{name}.npy")), allow_pickle=False)

    words = pd.read_csv(
        io.BytesIO(read("words.tsv")), sep="\t", na_filter=False, dtype={"word": object}
    )
    scorer = Scorer(
        Settings.from_json(manifest["settings"]),
        Vocabulary(words["word"][0::2].tolist(), array("pairs")),
        manifest["categories"],
        frozenset(manifest["foreign"].split()),
        words["count"].to_numpy(),
        *map(array, _MATRICES),
    )
    return Lexicon(scorer, Space(array("embedded"), array("vectors")))
