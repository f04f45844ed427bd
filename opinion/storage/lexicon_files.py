"""What the model's files hold: tables as Parquet, and the learned words as TSV and arrays."""

import io
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from corpora.language import Language, with_prior
from opinion.meaning.lexicon import Lexicon
from opinion.polarity.features import Vocabulary
from opinion.polarity.methods import METHODS
from opinion.polarity.terms import PLAIN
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


def describe_lexicon(lexicon: Lexicon, settings: Settings) -> dict[str, Any]:
    """The lexicon's share of the manifest."""
    scorer = lexicon.scorer
    return {
        "settings": _without(asdict(settings), "tuning")
        | {"language": _without(asdict(scorer.language), "prior")},
        "categories": scorer.categories,
        "foreign": " ".join(sorted(scorer.foreign)),
    }


def _without(fields: dict[str, Any], name: str) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key != name}


def load_settings(manifest: dict[str, Any]) -> tuple[Language, Settings]:
    saved = _without(manifest["settings"], "language")
    saved |= {name: tuple(saved[name]) for name in ("positive", "negative", "aspects")}
    language = with_prior(Language(**manifest["settings"]["language"]))
    return language, Settings(**saved, tuning=METHODS[saved["method"]].tuning)


def load_lexicon(read: Read, manifest: dict[str, Any]) -> Lexicon:
    def array(name: str) -> Any:
        return np.load(io.BytesIO(read(f"{name}.npy")), allow_pickle=False)

    words = pd.read_csv(
        io.BytesIO(read("words.tsv")), sep="\t", na_filter=False, dtype={"word": object}
    )
    language, settings = load_settings(manifest)
    scorer = METHODS[settings.method].scorer(
        language,
        settings.tuning,
        Vocabulary(words["word"][PLAIN].tolist(), array("pairs")),
        manifest["categories"],
        frozenset(manifest["foreign"].split()),
        words["count"].to_numpy(),
        *map(array, _MATRICES),
    )
    return Lexicon(scorer, Space(array("embedded"), array("vectors")))
