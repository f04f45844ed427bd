"""A BERT's weights as a graph of onnxruntime's own operators, with its matrices quantised."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from opinion.arrays import Array

LARGEST_WEIGHT = 63  # once quantised; with all eight bits, sums overflow on processors without VNNI
OPSET = 17  # by default both versions are onnx's newest, which onnxruntime may not read yet
IR_VERSION = 8
_FUSED = "com.microsoft"  # the domain of the operators that onnxruntime adds to the standard ones


def embeddings(weights: Mapping[str, Array]) -> tuple[Array, Array]:
    """The vectors of all tokens and of all positions, whose rows are the graph's two inputs.

    They are four fifths of the model, and inside the graph they would be copied several times.
    """
    tokens, positions, segments = (
        weights[f"embeddings.{kind}_embeddings.weight"]
        for kind in ("word", "position", "token_type")
    )
    return tokens, positions + segments[0]


def layers(config: Mapping[str, Any], weights: Mapping[str, Array]) -> bytes:
    """An ONNX model from `tokens` and `positions` to the last layer's vectors."""
    graph = _Graph(weights, config["layer_norm_eps"])
    states = graph.add_and_normalise("tokens", "positions", "embeddings")
    for layer in (f"encoder.layer.{n}" for n in range(config["num_hidden_layers"])):
        parts = [
            graph.dense(states, f"{layer}.attention.self.{part}")
            for part in ("query", "key", "value")
        ]
        heads = config["num_attention_heads"]
        attended = graph.node(f"{_FUSED}.MultiHeadAttention", *parts, num_heads=heads)
        change = graph.dense(attended, f"{layer}.attention.output.dense")
        states = graph.add_and_normalise(change, states, f"{layer}.attention.output")
        wide = graph.node(f"{_FUSED}.Gelu", graph.dense(states, f"{layer}.intermediate.dense"))
        change = graph.dense(wide, f"{layer}.output.dense")
        states = graph.add_and_normalise(change, states, f"{layer}.output")
    return graph.model(["tokens", "positions"], states)


class _Graph:
    """Each step takes the names of its inputs, and returns that of its output."""

    def __init__(self, weights: Mapping[str, Array], epsilon: float) -> None:
        self._weights, self._epsilon = weights, epsilon
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"node {len(self._nodes)}"
        domain, _, kind = operator.rpartition(".")
        self._nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def dense(self, states: str, name: str) -> str:
        matrix, bias = self._weights[f"{name}.weight"].T, self._weights[f"{name}.bias"]
        scales = np.abs(matrix).max(axis=0) / LARGEST_WEIGHT
        quantised = np.rint(matrix / scales).astype(np.int8)
        # A batch is quantised on one scale, so tokens are first brought to the same size.
        # Otherwise a few huge ones leave little precision for the rest.
        sizes = self.node("ReduceMax", self.node("Abs", states), axes=[-1])
        even = self.node("Div", states, sizes)
        product = self.node(f"{_FUSED}.DynamicQuantizeMatMul", even, quantised, scales)
        return self.node("Add", self.node("Mul", product, sizes), bias)

    def add_and_normalise(self, states: str, others: str, name: str) -> str:
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self.node(
            f"{_FUSED}.SkipLayerNormalization", states, others, scale, shift, epsilon=self._epsilon
        )

    def model(self, inputs: list[str], output: str) -> bytes:
        ends = [
            helper.make_tensor_value_info(name, TensorProto.FLOAT, [None] * 3)
            for name in (*inputs, output)
        ]
        graph = helper.make_graph(self._nodes, "bert", ends[:-1], ends[-1:], self._constants)
        operators = [helper.make_opsetid("", OPSET), helper.make_opsetid(_FUSED, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=IR_VERSION)
        return model.SerializeToString()

    def _constant(self, values: Array) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant {len(self._constants)}"))
        return self._constants[-1].name
