"""A small builder of ONNX graphs, so that a network reads like its arithmetic."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import helper, numpy_helper

# The name of a value in the graph, or a constant. Python integers become int64, floats float32.
Operand = str | NDArray[Any] | np.generic | float | Sequence[int]

_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPERATORS = {
    "DynamicQuantizeMatMul",
    "FastGelu",
    "FusedMatMul",
    "MatMulIntegerToFloat",
    "MatMulNBits",
}


class Graph:
    def __init__(self) -> None:
        self._proto = helper.make_model(
            helper.make_graph([], "keepsake", [], []),
            ir_version=10,
            opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(_RUNTIME_DOMAIN, 1)],
        )
        self._graph = self._proto.graph

    def input(self, name: str, dtype: type[np.generic], shape: Sequence[int | str]) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def __call__(self, operator: str, /, *operands: Operand, **attributes: Any) -> str:
        """Add an operator, and return the name of its result."""
        return self.many(1, operator, *operands, **attributes)[0]

    def many(
        self, count: int, operator: str, /, *operands: Operand, **attributes: Any
    ) -> list[str]:
        """Add an operator that has several results."""
        results = [f"{operator}_{len(self._graph.node)}_{index}" for index in range(count)]
        inputs = [self._name(operand) for operand in operands]
        domain = _RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else ""
        node = helper.make_node(operator, inputs, results, domain=domain, **attributes)
        self._graph.node.append(node)
        return results

    def finish(self, outputs: Mapping[str, str]) -> bytes:
        """The serialised model, with these values as its named float outputs."""
        for name, value in outputs.items():
            self._graph.node.append(helper.make_node("Identity", [value], [name]))
            kind = helper.np_dtype_to_tensor_dtype(np.dtype(np.float32))
            self._graph.output.append(helper.make_tensor_value_info(name, kind, None))
        return bytes(self._proto.SerializeToString())

    def _name(self, operand: Operand) -> str:
        if isinstance(operand, str):
            return operand
        array = np.asarray(operand)
        if array.dtype == np.float64:
            array = array.astype(np.float32)
        name = f"constant_{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name
