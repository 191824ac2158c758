"""Writing an ONNX graph operation by operation, with its weights streamed to a file beside it."""

from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper, save_model

Array = NDArray[Any]
BLOCK = 64  # numbers that share a scale. DeBERTa has a few huge activations, which ruin one scale for a whole matrix
ALIGNMENT = 1 << 16  # at which every system can map a weight from the file, and need not read it
LARGEST_INLINE = 1024  # bytes


class GraphWriter:
    """Its methods take and return the names of values. An array among the inputs becomes a weight."""

    def __init__(self, weights_file: BinaryIO) -> None:
        self.weights_file = weights_file
        self.nodes: list[Any] = []
        self.weights: list[TensorProto] = []
        self.names = (f"v{number}" for number in count())

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        names, output = [value if isinstance(value, str) else self._weight(value) for value in inputs], next(self.names)
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def linear(self, value: str, weight: Array, bias: Array) -> str:
        """`value @ weight.T + bias`, in 8-bit arithmetic."""
        outputs, inputs = weight.shape
        blocks = weight.reshape(outputs, -1, BLOCK)
        scales = np.maximum(np.abs(blocks).max(axis=-1), 1e-12) / 127
        rounded = (np.rint(blocks / scales[..., None]) + 128).astype(np.uint8)
        sizes = {"K": inputs, "N": outputs, "bits": 8, "block_size": BLOCK}
        product = self.op("MatMulNBits", value, rounded, scales, domain="com.microsoft", accuracy_level=4, **sizes)
        return self.op("Add", product, bias)

    def save(self, path: Path, inputs: dict[str, list[str]], output: str) -> None:
        """The inputs are integers, given with the names of their dimensions."""
        graph = helper.make_graph(
            self.nodes,
            path.stem,
            [helper.make_tensor_value_info(name, TensorProto.INT64, shape) for name, shape in inputs.items()],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            self.weights,
        )
        operators = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        save_model(helper.make_model(graph, opset_imports=operators, ir_version=9), path)

    def _weight(self, array: Array) -> str:
        name = next(self.names)
        if array.nbytes <= LARGEST_INLINE:
            self.weights.append(numpy_helper.from_array(array, name))
            return name
        offset = self.weights_file.seek(-self.weights_file.tell() % ALIGNMENT, 1)
        self.weights_file.write(np.ascontiguousarray(array).data)
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        place = {"location": Path(self.weights_file.name).name, "offset": offset, "length": array.nbytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self.weights.append(tensor)
        return name
