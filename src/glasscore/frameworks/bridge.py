"""What every framework needs of an operator: its arguments by name, its inference, and its gradient's wiring."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from glasscore.operators.operator import Operator
from glasscore.operators.prototype import Call, Port, Prototype, TensorSpec


def flattened(values: Sequence[Any]) -> list[Any]:
    """The tensors of a row of ports, each of which has a tensor, a list of them or None."""
    return [each for value in values for each in _members(value)]


def regrouped(model: Sequence[Any], tensors: Sequence[Any]) -> list[Any]:
    """The reverse of `flattened(model)`."""
    remaining = iter(tensors)
    return mapped(lambda _: next(remaining), model)


def mapped(convert: Callable[[Any], Any], values: Sequence[Any]) -> list[Any]:
    return [
        [*map(convert, value)] if isinstance(value, list | tuple) else None if value is None else convert(value)
        for value in values
    ]


def returned(outputs: Sequence[Any]) -> Any:
    return outputs[0] if len(outputs) == 1 else tuple(outputs)


def _members(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list | tuple) else () if value is None else (value,)


class Bridge:
    """Inputs are one value for each port. Every output is one tensor."""

    def __init__(self, operator: Operator) -> None:
        if not isinstance(operator, Operator):
            raise TypeError(f"this takes what load_operator or define_operator returns, not {type(operator).__name__}")
        self._operator = operator
        self._implementation = operator._implementation
        self.prototype = prototype = self._implementation.prototype
        if not prototype.outputs or any(port.kind == "dynamic" for port in prototype.outputs):
            raise ValueError(f"{prototype.type} must have a fixed number of outputs, and at least one")

    def bind(self, positional: Sequence[Any], keywords: Mapping[str, Any]) -> tuple[list[Any], dict[str, Any]]:
        """The inputs, and every attribute. Raises TypeError."""
        rest = dict(keywords)
        inputs = self._operator._input_values(positional, rest)
        return inputs, self.with_defaults(rest)

    def with_defaults(self, attributes: Mapping[str, Any]) -> dict[str, Any]:
        names = (each.name for each in self.prototype.attributes)
        return dict(zip(names, self.prototype.attribute_values(attributes), strict=True))

    def run(self, arrays: Sequence[Any], attributes: Mapping[str, Any]) -> Sequence[Any]:
        result = self._operator(*arrays, **attributes)
        return result if isinstance(result, tuple) else (result,)

    def infer(self, specs: Sequence[Any], attributes: Mapping[str, Any]) -> list[TensorSpec]:
        call = Call(tuple(tuple(_members(each)) for each in specs), self.prototype.attribute_values(attributes))
        return [tensor for (tensor,) in self._implementation.infer(call)]


@dataclass(frozen=True)
class Gradient:
    """Wires a backward operator by names.

    An input that is named like one of the forward operator's inputs or outputs is that tensor, and the others are the
    gradients of the outputs, in order. The outputs are the gradients of the first inputs, in order.
    """

    forward: Prototype
    backward: Prototype

    def __post_init__(self) -> None:
        forward, backward = self.forward, self.backward
        if not 1 <= len(self._gradient_ports()) <= len(forward.outputs):
            names = ", ".join(port.name for port in (*forward.inputs, *forward.outputs))
            raise ValueError(f"{backward} must take a gradient for each output of {forward.type}, and any of {names}")
        served = forward.inputs[: len(backward.outputs)]
        if len(served) < len(backward.outputs) or any(port.kind == "dynamic" for port in served):
            raise ValueError(f"each output of {backward} must be the gradient of one tensor that {forward} takes")
        known = {each.name for each in forward.attributes}
        for each in (each for each in backward.attributes if each.default is None and each.name not in known):
            raise ValueError(f"{backward.type} needs the attribute {each.name}, which {forward.type} lacks")

    def kept(self, inputs: Sequence[Any], outputs: Sequence[Any]) -> dict[str, Any]:
        """Those of a forward call's tensors that the backward operator takes."""
        wanted = {port.name for port in self.backward.inputs}
        pairs = zip((*self.forward.outputs, *self.forward.inputs), (*outputs, *inputs), strict=True)
        return {port.name: value for port, value in pairs if port.name in wanted}

    def apply(
        self,
        backward: Callable[..., Any],
        kept: Mapping[str, Any],
        gradients: Sequence[Any],
        attributes: Mapping[str, Any],
    ) -> list[Any]:
        """One gradient, or None, for each of the forward operator's inputs."""
        names = (port.name for port in self._gradient_ports())
        values = {**kept, **dict(zip(names, gradients, strict=False))}
        shared = {each.name: attributes[each.name] for each in self.backward.attributes if each.name in attributes}
        result = backward(*(values[port.name] for port in self.backward.inputs), **shared)
        results = list(result) if isinstance(result, tuple | list) else [result]
        return results + [None] * (len(self.forward.inputs) - len(results))

    def _gradient_ports(self) -> list[Port]:
        names = {port.name for port in (*self.forward.inputs, *self.forward.outputs)}
        return [port for port in self.backward.inputs if port.name not in names]
