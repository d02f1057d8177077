"""Building an ONNX graph one operation at a time. Importing this loads onnx, which is slow."""

from collections.abc import Mapping, Sequence
from copy import copy
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from nnsim.core.arrays import Array

# Those of ONNX 1.8, from 2020, so that old runtimes load the file.
OPSET, IR_VERSION = 13, 7

Shape = tuple[str | int, int]


class Graph:
    """Values are known by their names; calling the graph adds a node and names its result."""

    def __init__(self, parameters: Mapping[str, Array]) -> None:
        self._nodes: list[NodeProto] = []
        self._constants = [numpy_helper.from_array(x, name) for name, x in parameters.items()]
        self._numbers = count(1)

    def __call__(self, operator: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        name = name or f"{operator.lower()}_{next(self._numbers)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        return name

    def constant(self, value: ArrayLike) -> str:
        name = f"constant_{next(self._numbers)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def as_double(self, value: str) -> str:
        return self("Cast", value, to=TensorProto.DOUBLE)

    def as_float(self, value: str, name: str = "") -> str:
        return self("Cast", value, name=name, to=TensorProto.FLOAT)

    def within(self) -> "Graph":
        """A loop's body: it has nodes of its own, and shares the constants."""
        body = copy(self)
        body._nodes = []
        return body

    def scan(
        self,
        body: "Graph",
        states: Sequence[tuple[str, str, int]],
        sequence: str,
        item: tuple[str, int],
        result: tuple[str, int],
    ) -> str:
        """Run `body` on each `item` of `sequence`, and stack each `result`.

        A state is its name before a step, its name after, and its size. It starts at 0.
        """
        inputs = [*((before, size) for before, _, size in states), item]
        outputs = [*((after, size) for _, after, size in states), result]
        # The result may be a state too, and each output needs a name of its own.
        outputs = [(body("Identity", name), size) for name, size in outputs]
        step = helper.make_graph(body._nodes, "time_step", _rows(inputs), _rows(outputs))
        starts = [self.constant(np.zeros((1, size))) for *_, size in states]
        names = [f"scan_{next(self._numbers)}" for _ in outputs]
        self._nodes.append(
            helper.make_node("Scan", [*starts, sequence], names, body=step, num_scan_inputs=1)
        )
        return names[-1]

    def model(self, takes: Shape, gives: Shape, metadata: dict[str, str]) -> bytes:
        """The file of a model from "input" to "output"."""
        inputs = [helper.make_tensor_value_info("input", TensorProto.FLOAT, takes)]
        outputs = [helper.make_tensor_value_info("output", TensorProto.FLOAT, gives)]
        model = helper.make_model(
            helper.make_graph(self._nodes, "network", inputs, outputs, self._constants),
            opset_imports=[helper.make_opsetid("", OPSET)],
            ir_version=IR_VERSION,
            producer_name="nnsim",
        )
        helper.set_model_props(model, metadata)
        return bytes(model.SerializeToString())


def _rows(values: Sequence[tuple[str, int]]) -> list[ValueInfoProto]:
    return [
        helper.make_tensor_value_info(name, TensorProto.DOUBLE, (1, size)) for name, size in values
    ]
