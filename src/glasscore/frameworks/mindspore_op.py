"""An operator as a function of MindSpore's tensors."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import mindspore
import numpy as np

from glasscore.frameworks.bridge import Bridge, Gradient, flattened, mapped, regrouped, returned
from glasscore.operators.operator import Operator
from glasscore.operators.prototype import snake_case


def adapt(operator: Operator, backward: Operator | None) -> Callable[..., Any]:
    bridge = Bridge(operator)
    gradient = backward and Gradient(bridge.prototype, Bridge(backward).prototype)
    backward_function = backward and adapt(backward, None)

    class Node(mindspore.nn.Cell):  # type: ignore[misc]
        """One call. MindSpore differentiates a cell through its `bprop`, and does not look inside it."""

        def __init__(self, layout: Sequence[Any], attributes: Mapping[str, Any]) -> None:
            super().__init__()
            self.layout, self.attributes = layout, attributes

        def construct(self, *tensors: Any) -> Any:
            arrays = regrouped(self.layout, [tensor.asnumpy() for tensor in tensors])
            return returned([*map(_tensor_of, bridge.run(arrays, self.attributes))])

        def bprop(self, *arguments: Any) -> tuple[Any, ...]:
            if not (gradient and backward_function):
                raise LookupError(f"{bridge.prototype.type} has no gradient: give to_mindspore a backward operator")
            *tensors, outputs, gradients = arguments
            inputs = regrouped(self.layout, tensors)
            kept = gradient.kept(inputs, flattened([outputs]))
            results = gradient.apply(backward_function, kept, flattened([gradients]), self.attributes)
            return tuple(
                mindspore.ops.zeros_like(tensor) if result is None else result
                for result, value in zip(results, inputs, strict=True)
                for tensor in flattened([value])
            )

    def call(*positional: Any, **keywords: Any) -> Any:
        inputs, attributes = bridge.bind(positional, keywords)
        return Node(mapped(lambda _: True, inputs), attributes)(*flattened(inputs))

    call.__name__ = snake_case(bridge.prototype.type)
    return call


def _tensor_of(array: Any) -> Any:
    if array.dtype.name == "bfloat16":
        return mindspore.Tensor(array.astype(np.float32), mindspore.bfloat16)
    return mindspore.Tensor.from_numpy(array)
