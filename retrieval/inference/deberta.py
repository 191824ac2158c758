"""DeBERTa-v3's classifier as an ONNX graph, built from its published weights, so that nobody needs PyTorch.

It reads one text at a time. That needs no padding and no masks, and a text's score never depends on its company.
The architecture is that of He et al., "DeBERTa: Decoding-enhanced BERT with Disentangled Attention" (2021).
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from registry_common.progress import Progress
from retrieval.inference.graphs import Array, GraphWriter

INPUTS = {"tokens": ["length"], "rows": ["length", "length"], "first_row": ["one"], "end_row": ["one"]}


def write_graph(published: Path, path: Path, progress: Progress) -> None:
    """`published` holds the repository's files. The graph gives one probability for each of the model's labels."""
    config = json.loads((published / "config.json").read_bytes())
    with (
        safe_open(published / "model.safetensors", "numpy") as weights,
        path.with_suffix(".weights").open("wb") as file,
    ):
        graph = GraphWriter(file)
        model = _Deberta(graph, weights, config)
        hidden, layers = model.embeddings(), config["num_hidden_layers"]
        for layer in range(layers):
            progress(layer, layers, "preparing the model")
            hidden = model.layer(hidden, f"deberta.encoder.layer.{layer}")
        graph.save(path, INPUTS, model.classifier(hidden))


class _Deberta:
    def __init__(self, graph: GraphWriter, weights: Any, config: dict[str, Any]) -> None:
        self.graph, self.op, self.weights = graph, graph.op, weights
        self.width, self.heads = config["hidden_size"], config["num_attention_heads"]
        self.epsilon = config["layer_norm_eps"]
        table = self._array("deberta.encoder.rel_embeddings.weight")
        gain, shift = self._pair("deberta.encoder.LayerNorm")
        spread = np.sqrt(table.var(axis=-1, keepdims=True) + self.epsilon)
        self.positions = (table - table.mean(axis=-1, keepdims=True)) / spread * gain + shift
        one = np.array([1])
        self.rows = self.op("Expand", "rows", np.concatenate([self.heads * one, one, one]))
        self.rows_turned = self.op("Transpose", self.rows, perm=[0, 2, 1])

    def embeddings(self) -> str:
        table = self.weights.get_tensor("deberta.embeddings.word_embeddings.weight")  # large, so left in 16 bits
        return self._norm(self.op("Cast", self.op("Gather", table, "tokens"), to=1), "deberta.embeddings.LayerNorm")

    def layer(self, hidden: str, name: str) -> str:
        attended = self._linear(self._attention(hidden, f"{name}.attention.self"), f"{name}.attention.output.dense")
        hidden = self._norm(self.op("Add", attended, hidden), f"{name}.attention.output.LayerNorm")
        widened = self.op("Gelu", self._linear(hidden, f"{name}.intermediate.dense"))
        narrowed = self._linear(widened, f"{name}.output.dense")
        return self._norm(self.op("Add", narrowed, hidden), f"{name}.output.LayerNorm")

    def classifier(self, hidden: str) -> str:
        first = self.op("Gather", hidden, np.array([0]))
        pooled = self.op("Gelu", self.op("Gemm", first, *self._pair("pooler.dense"), transB=1))
        return self.op("Softmax", self.op("Gemm", pooled, *self._pair("classifier"), transB=1))

    def _attention(self, hidden: str, name: str) -> str:
        """A score is the sum of three: content with content, content with position, and position with content."""
        query, key, value = (self._by_head(self._linear(hidden, f"{name}.{p}_proj")) for p in ("query", "key", "value"))
        scores = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 2, 1]))
        to_position = self.op("GatherElements", self._with_positions(query, f"{name}.key_proj"), self.rows, axis=2)
        from_position = self._with_positions(key, f"{name}.query_proj")
        from_position = self.op("GatherElements", from_position, self.rows_turned, axis=2)
        scores = self.op("Sum", scores, to_position, self.op("Transpose", from_position, perm=[0, 2, 1]))
        scale = np.array((3 * self.width / self.heads) ** -0.5, np.float32)
        mixed = self.op("MatMul", self.op("Softmax", self.op("Mul", scores, scale)), value)
        return self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), np.array([-1, self.width]))

    def _with_positions(self, content: str, projection: str) -> str:
        """The projected positions are the same for every text, so they are worked out here, once."""
        weight, bias = self._pair(projection)
        projected = (self.positions @ weight.T + bias).reshape(len(self.positions), self.heads, -1).transpose(1, 2, 0)
        return self.op("MatMul", content, self.op("Slice", projected, "first_row", "end_row", np.array([2])))

    def _by_head(self, value: str) -> str:
        return self.op("Transpose", self.op("Reshape", value, np.array([0, self.heads, -1])), perm=[1, 0, 2])

    def _linear(self, value: str, name: str) -> str:
        return self.graph.linear(value, *self._pair(name))

    def _norm(self, value: str, name: str) -> str:
        return self.op("LayerNormalization", value, *self._pair(name), epsilon=self.epsilon)

    def _pair(self, name: str) -> tuple[Array, Array]:
        return self._array(f"{name}.weight"), self._array(f"{name}.bias")

    def _array(self, name: str) -> Array:
        return np.asarray(self.weights.get_tensor(name), np.float32)
