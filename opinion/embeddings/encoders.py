"""Sentence encoders, which give texts of like meaning vectors that lie close together."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from more_itertools import chunked, map_reduce
from safetensors.numpy import load_file
from tokenizers import Tokenizer, Truncation

from corpora.errors import InputError
from opinion.arrays import Array, unit
from opinion.embeddings.hub import Release

ENGLISH = Release("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9")
MULTILINGUAL = Release(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)
MOST_TOKENS = 48  # of a text, with its markers; few passages have more
BATCH_TOKENS = 256  # larger batches are hardly quicker, and are quantised more coarsely
MOST_THREADS = 16  # beyond these, the Python between batches is the limit

_ENGLISH_VARIABLE = "OPINION_MINILM"
_MULTILINGUAL_VARIABLE = "OPINION_MULTILINGUAL"
_TOKENIZER = "tokenizer.json"
_QUANTISED = "onnx/model_quantized.onnx"
_LAYOUTS = (_QUANTISED, "model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # quickest first
_BERT = ("config.json", "model.safetensors")

Network = Callable[[Array], Array]  # from token ids, by text and place, to each token's vector


class Unavailable(InputError):
    """A pretrained encoder is not in the cache, and could not be fetched."""


class Encoder:
    def __init__(self, name: str, tokenizer: Path, network: Network) -> None:
        self.name, self._network = name, network
        settings = Tokenizer.from_file(tokenizer)
        settings.padding, settings.truncation = None, Truncation(MOST_TOKENS)
        self._tokenizer = settings.compile()
        # A model that loads but is no sentence encoder fails here, and not in mid-training.
        _, _, self._dimensions = network(np.array([self._tokenizer.encode("a test").ids])).shape

    def encode(self, texts: Sequence[str]) -> Array:
        """A unit vector for each text: the mean of its tokens' vectors.

        A quantised network scales its numbers by the batch, so a vector depends a little on the
        other texts. It never depends on their order, their repeats or the number of cores.
        """
        tokens = [tuple(one.ids) for one in self._tokenizer.encode_batch(list(texts))]
        rows = map_reduce(range(len(tokens)), tokens.__getitem__)  # by distinct text
        # Texts of one length run together, so none needs padding.
        by_length = map_reduce(sorted(filter(None, rows)), len)
        batches = [
            batch
            for size, alike in by_length.items()
            for batch in chunked(alike, BATCH_TOKENS // size)
        ]
        vectors = np.zeros((len(tokens), self._dimensions), np.float32)
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
            for batch, means in zip(batches, pool.map(self._means, batches), strict=True):
                for ids, mean in zip(batch, means, strict=True):
                    vectors[rows[ids]] = mean
        return vectors

    def _means(self, batch: list[tuple[int, ...]]) -> Array:
        return unit(self._network(np.array(batch)).mean(axis=1, dtype=np.float32))


@cache
def english() -> Encoder:
    """Quantised MiniLM, or what is in the folder that `OPINION_MINILM` names."""
    if folder := os.environ.get(_ENGLISH_VARIABLE):
        return from_folder(folder)
    tokenizer, model = _fetched(ENGLISH, (_TOKENIZER, _QUANTISED), _ENGLISH_VARIABLE)
    with _loading(model.parents[1]):
        return Encoder(str(ENGLISH), tokenizer, _onnx(model))


def english_if_present() -> Encoder | None:
    """The same, unless it would have to be fetched."""
    named = os.environ.get(_ENGLISH_VARIABLE)
    return english() if named or all(map(ENGLISH.cached, (_TOKENIZER, _QUANTISED))) else None


@cache
def multilingual() -> Encoder:
    """One space for fifty languages, or what is in the folder that `OPINION_MULTILINGUAL` names."""
    files = (_TOKENIZER, *_BERT)
    if folder := os.environ.get(_MULTILINGUAL_VARIABLE):
        name, paths = Path(folder).resolve().name, [Path(folder, file) for file in files]
    else:
        name, paths = str(MULTILINGUAL), _fetched(MULTILINGUAL, files, _MULTILINGUAL_VARIABLE)
    tokenizer, config, weights = paths
    with _loading(tokenizer.parent):
        return Encoder(name, tokenizer, _bert(config, weights))


def from_folder(folder: str | os.PathLike[str]) -> Encoder:
    """A sentence encoder in ONNX, with its `tokenizer.json`, laid out as on Hugging Face."""
    folder = Path(folder)
    model = _onnx_file(folder)
    if model is None or not (folder / _TOKENIZER).is_file():
        template = "{} is not a folder with a sentence encoder. It needs {}, and one of {}."
        raise InputError(template, folder, _TOKENIZER, list(_LAYOUTS))
    with _loading(folder):
        return Encoder(folder.resolve().name, folder / _TOKENIZER, _onnx(model))


def _onnx_file(folder: Path) -> Path | None:
    """The model under one of its usual names, or else the only one there is."""
    present = [*folder.glob("*.onnx"), *folder.glob("onnx/*.onnx")]
    usual = (folder / name for name in _LAYOUTS if folder / name in present)
    return present[0] if len(present) == 1 else next(usual, None)


def _fetched(release: Release, files: Sequence[str], variable: str) -> list[Path]:
    try:
        return [release.file(name) for name in files]
    except Exception as error:  # those of the hub, its HTTP client and the disk share no other base
        raise Unavailable(
            "Could not fetch {} into Hugging Face's cache ({}). "
            "Go online once, or set {} to a folder that holds {}.",
            release.repository,
            type(error).__name__,
            variable,
            list(files),
        ) from error


@contextmanager
def _loading(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # onnxruntime's errors have no other base
        cause = str(error).strip().partition("\n")[0]
        raise InputError("The sentence encoder in {} does not run: {}", folder, cause) from error


def _onnx(model: Path) -> Network:
    session = _session(model)
    types = {one.name: "int32" if "int32" in one.type else "int64" for one in session.get_inputs()}

    def run(ids: Array) -> Array:
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        inputs = {name: known[name].astype(types[name]) for name in known.keys() & types}
        for output in session.run(None, inputs):
            if output.shape[:-1] == ids.shape:
                return output
        raise ValueError("it gives no vector for each token")

    return run


def _bert(config: Path, safetensors: Path) -> Network:
    from opinion.embeddings import bert_graph

    weights = load_file(safetensors)
    tokens, positions = bert_graph.embeddings(weights)
    session = _session(bert_graph.layers(json.loads(config.read_bytes()), weights))

    def run(ids: Array) -> Array:
        inputs = {"tokens": tokens[ids], "positions": positions[np.indices(ids.shape)[1]]}
        return session.run(None, inputs)[0]

    return run


def _session(model: Path | bytes) -> Any:
    # Otherwise onnxruntime stores a device id and reports its use to Microsoft, from its import on.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the cores share out batches, so no sum depends on them
    options.log_severity_level = 4  # what goes wrong is raised, and needn't be printed too
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
