"""The multilingual MiniLM is a small BERT, and NumPy runs it, so that it needs no PyTorch."""

import json
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import erf, softmax

from opinion.arrays import Array


class Bert:
    def __init__(self, config: Path, weights: Path) -> None:
        self._config, self._weights = json.loads(config.read_bytes()), load_file(weights)

    def __call__(self, ids: Array) -> Array:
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
