"""MiniLM sentence vectors, for the matcher's optional last step."""

import os
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from corpora.errors import missing_extra, not_loaded
from opinion.arrays import Array, unit
from opinion.meaning import word_relations

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
ACCEPT = 0.6  # a cosine
_FILES = ("onnx/model.onnx", "tokenizer.json")


class Encoder:
    def __init__(self, names: list[str]) -> None:
        self._names = names
        self._vectors = np.array([_encode(name) for name in names])

    def nearest(self, phrase: str) -> tuple[str, float] | None:
        cosines = self._vectors @ _meaning(phrase)
        best = int(cosines.argmax())
        return (self._names[best], float(cosines[best])) if cosines[best] >= ACCEPT else None


def _meaning(phrase: str) -> Array:
    """A rare word says little to MiniLM by itself, and more with WordNet's definition."""
    gloss = " ".join(word_relations.definition(phrase))
    return unit(_encode(phrase) + _encode(f"{phrase}: {gloss}" if gloss else phrase))


@lru_cache(maxsize=10_000)
def _encode(text: str) -> Array:
    session, tokenizer = _load()
    ids = np.array([tokenizer.encode(text).ids], np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
    return unit(session.run(None, inputs)[0][0].mean(axis=0))


@cache
def _load() -> tuple[Any, Any]:
    try:
        from huggingface_hub import hf_hub_download
        from onnxruntime import InferenceSession
        from tokenizers import Tokenizer
    except ImportError as error:
        raise missing_extra("semantic") from error
    folder = os.environ.get("OPINION_MINILM")
    try:
        paths = [
            str(Path(folder, name)) if folder else hf_hub_download(MODEL, name, revision=REVISION)
            for name in _FILES
        ]
        session, tokenizer = InferenceSession(paths[0]), Tokenizer.from_file(paths[1])
    except Exception as error:  # the three libraries' errors share no other base
        raise not_loaded(folder or MODEL, error, "OPINION_MINILM", " and ".join(_FILES)) from error
    tokenizer.padding = None
    return session, tokenizer.compile()
