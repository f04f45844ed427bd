"""Vectors in one space for short texts of fifty languages, from a multilingual MiniLM.

It is a small BERT, and NumPy runs it, so that the extra needs no PyTorch.
"""

import json
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from more_itertools import chunked, map_reduce
from safetensors.numpy import load_file
from scipy.special import erf, softmax
from tokenizers import Tokenizer

from corpora.errors import missing_extra, not_loaded
from opinion.arrays import Array, unit

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
BATCH, LONGEST = 256, 32  # texts, and tokens of each
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


class Encoder:
    def __init__(self, config: dict[str, Any], tokenizer: Any, weights: dict[str, Array]) -> None:
        self._config, self._tokenizer, self._weights = config, tokenizer, weights

    def encode(self, texts: Sequence[str]) -> Array:
        """Unit vectors. Texts of one length run together, so none needs padding."""
        ids = [one.ids[:LONGEST] for one in self._tokenizer.encode_batch(list(texts))]
        vectors = np.zeros((len(ids), self._config["hidden_size"]), np.float32)
        for alike in map_reduce(range(len(ids)), lambda at: len(ids[at])).values():
            for batch in chunked(alike, BATCH):
                vectors[batch] = self._states(np.array([ids[at] for at in batch])).mean(axis=1)
        return unit(vectors)

    def _states(self, ids: Array) -> Array:
        word, place, kind = (
            self._weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        states = self._normalised(word[ids] + place[: ids.shape[1]] + kind[0], "embeddings")
        for layer in (f"encoder.layer.{n}" for n in range(self._config["num_hidden_layers"])):
            attended = self._attended(states, f"{layer}.attention.self")
            states = self._added(states, attended, f"{layer}.attention.output")
            wide = self._dense(states, f"{layer}.intermediate.dense")
            states = self._added(states, wide * (1 + erf(wide / 2**0.5)) / 2, f"{layer}.output")
        return states

    def _attended(self, states: Array, name: str) -> Array:
        heads = (*states.shape[:2], self._config["num_attention_heads"], -1)
        query, key, value = (
            self._dense(states, f"{name}.{part}").reshape(heads).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        attention = softmax(query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5, axis=-1)
        return (attention @ value).swapaxes(1, 2).reshape(states.shape)

    def _added(self, states: Array, change: Array, name: str) -> Array:
        return self._normalised(states + self._dense(change, f"{name}.dense"), name)

    def _dense(self, states: Array, name: str) -> Array:
        flat = states.reshape(-1, states.shape[-1]) @ self._weights[f"{name}.weight"].T
        return (flat + self._weights[f"{name}.bias"]).reshape(*states.shape[:2], -1)

    def _normalised(self, states: Array, name: str) -> Array:
        centred = states - states.mean(axis=-1, keepdims=True)
        spread = np.sqrt(centred.var(axis=-1, keepdims=True) + self._config["layer_norm_eps"])
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return centred / spread * scale + shift


@cache
def encoder() -> Encoder:
    folder = os.environ.get("OPINION_MULTILINGUAL")
    try:
        config, words, weights = (str(Path(folder, f)) if folder else _fetch(f) for f in _FILES)
        tokenizer = Tokenizer.from_file(words)
        tokenizer.padding = None
        return Encoder(
            json.loads(Path(config).read_bytes()), tokenizer.compile(), load_file(weights)
        )
    except ImportError as error:
        raise missing_extra("semantic") from error
    except Exception as error:  # the three libraries' errors share no other base
        raise not_loaded(folder or MODEL, error, "OPINION_MULTILINGUAL", list(_FILES)) from error


def _fetch(name: str) -> str:
    from huggingface_hub import hf_hub_download

    return hf_hub_download(MODEL, name, revision=REVISION)
