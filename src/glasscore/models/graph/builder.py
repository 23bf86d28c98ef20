"""Adds operators to a graph by type. Each one's outputs are inferred at once, and computed if they are constant."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from glasscore.dsl.ir import dtypes
from glasscore.models.folding import evaluate
from glasscore.models.graph.nodes import Node, Value
from glasscore.models.library.catalog import BUILT_INS, BuiltInOperator
from glasscore.operators.dtypes import DATA_TYPES
from glasscore.operators.faults import OperatorError, fault
from glasscore.operators.plan import Implementation
from glasscore.operators.registry import Registry

# A number takes the dtype of the first input. A list is one of values for a dynamic port, or else of whole numbers.
Given = Value | None | float | Sequence[Value] | Sequence[int]
_STAND_INS = {"float32": "float16", "float16": "float32", "int64": "int32"}


class Builder:
    """Its methods raise GlasscoreError."""

    def __init__(self, registry: Registry, half_precision: bool) -> None:
        self.registry = registry
        self.nodes: list[Node] = []
        self.name = ""  # For the nodes that are added next
        self._half_precision = half_precision

    def op(self, op_type: str, *inputs: Given, **attributes: Any) -> Value:
        return self.ops(op_type, *inputs, **attributes)[0]

    def ops(self, op_type: str, *inputs: Given, **attributes: Any) -> list[Value]:
        """Of a built-in type. A custom operator of that type takes its place, if it can take the call."""
        first = next(each for each in (*inputs, Value((), "float32")) if isinstance(each, Value))
        groups = [_values(each, first.dtype) for each in inputs]
        override = self.registry.find(op_type)
        if not isinstance(override, BuiltInOperator) and _can_take(override, groups, attributes):
            declared = {each.name for each in override.prototype.attributes}
            return self._add(_node(self.name, override, groups, {k: v for k, v in attributes.items() if k in declared}))
        return self._add(
            _node(self.name, BuiltInOperator(BUILT_INS[op_type], self.registry.options), groups, attributes)
        )

    def cast(self, value: Value, dtype: str) -> Value:
        return value if value.dtype == dtype else self.op("Cast", value, dst_type=DATA_TYPES[dtype].number)

    def call(
        self, operator: Implementation, inputs: Sequence[Value | None], attributes: Mapping[str, Any]
    ) -> list[Value]:
        """A user's node. Where the operator lists only a narrower or a wider type, casts are put around it."""
        node = _node(self.name, operator, _by_port(operator, inputs), attributes)
        refusal = _refusal_of(node)
        if refusal is None:
            return self._add(node)
        for dtype, stand_in in _STAND_INS.items():
            retyped = [[Value(v.shape, stand_in) if v.dtype == dtype else v for v in group] for group in node.inputs]
            is_allowed = self._half_precision or stand_in != "float16"
            if is_allowed and _refusal_of(replace(node, inputs=retyped)) is None:
                node.inputs = [
                    [self.cast(v, stand_in) if v.dtype == dtype else v for v in each] for each in node.inputs
                ]
                return [self.cast(v, dtype) if v.dtype == stand_in != "int32" else v for v in self._add(node)]
        raise refusal

    def _add(self, node: Node) -> list[Value]:
        if node.built_in:
            terms = node.built_in.apply([[value.term() for value in group] for group in node.inputs], node.attributes)
            node.outputs = [Value(term.shape, term.dtype) for term in terms]
            if all(value.data is not None for value in node.sources()):
                for value, data in zip(node.outputs, evaluate([term.plain for term in terms]), strict=True):
                    value.data = None if data is None else data.reshape(value.shape)
        else:
            _check_custom(node)
            node.outputs = [Value(spec.shape, spec.dtype) for (spec,) in node.operator.infer(node.call())]
        if any(value.data is None for value in node.outputs):
            self.nodes.append(node)
        return node.outputs


def _values(given: Given, dtype: str) -> list[Value]:
    if given is None or isinstance(given, Value):
        return [given] if given else []
    if isinstance(given, int | float):
        return [Value.constant(np.array(given, dtypes.numpy_type(dtype)))]
    values = [each for each in given if isinstance(each, Value)]
    return values or [Value.constant(np.array(given, np.int64))]


def _node(name: str, operator: Implementation, groups: list[list[Value]], attributes: Mapping[str, Any]) -> Node:
    prototype = operator.prototype
    groups = groups + [[] for _ in prototype.inputs[len(groups) :]]
    if len(groups) > len(prototype.inputs):
        raise fault("usage", f"{prototype} cannot take {len(groups)} inputs")
    for port, group in zip(prototype.inputs, groups, strict=True):
        if not group and port.kind != "optional":
            raise fault("usage", f"{prototype} needs the input {port.name}")
    try:
        return Node(name, operator, groups, prototype.attribute_values(attributes))
    except (TypeError, OverflowError) as error:
        raise fault("usage", str(error)) from None


def _by_port(operator: Implementation, inputs: Sequence[Value | None]) -> list[list[Value]]:
    """A dynamic port takes those that the others leave."""
    ports, groups = operator.prototype.inputs, [[value] if value else [] for value in inputs]
    for at, port in enumerate(ports):
        if port.kind == "dynamic":
            end = len(groups) - (len(ports) - at - 1)
            groups[at:end] = [[value for group in groups[at:end] for value in group]]
    return groups


def _refusal_of(node: Node) -> OperatorError | None:
    try:
        node.operator.prototype.combinations_for(node.call())
    except OperatorError as error:
        return error
    return None


def _can_take(custom: Implementation, groups: list[list[Value]], attributes: Mapping[str, Any]) -> bool:
    """It may lack an attribute that has the built-in's default."""
    declared = {each.name for each in custom.prototype.attributes}
    defaults = {each.name: each.default for each in BUILT_INS[custom.prototype.type].prototype.attributes}
    if any(name not in declared and value != defaults[name] for name, value in attributes.items()):
        return False
    try:
        node = _node("", custom, groups, {name: attributes[name] for name in declared & attributes.keys()})
    except OperatorError:
        return False
    return _refusal_of(node) is None


def _check_custom(node: Node) -> None:
    prototype = node.operator.prototype
    if any(port.kind == "dynamic" for port in (*prototype.inputs, *prototype.outputs)):
        raise fault("unsupported", f"in a graph, glasscore does not model the dynamic input or output of {node.type}")
    if any(prototype.input_of(port) is not None for port in prototype.outputs):
        raise fault("unsupported", f"in a graph, glasscore does not model that {node.type} changes an input in place")
    for port, values in zip(prototype.inputs, node.inputs, strict=True):
        if port.is_read_by_host and any(value.data is None for value in values):
            raise fault("unsupported", f"the host reads the input {port.name} of {node.type}, so it must be a constant")
