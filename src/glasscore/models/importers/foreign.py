"""A framework's graph in its own terms, and the rules that convert its nodes."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from glasscore.dsl.ir.graph import in_order
from glasscore.models.folding import Array
from glasscore.models.graph.builder import Builder
from glasscore.models.graph.nodes import Value
from glasscore.operators.faults import fault
from glasscore.operators.prototype import Prototype

_Function = TypeVar("_Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class ForeignInput:
    name: str
    tensor: str
    dtype: str
    shape: tuple[int, ...] | None  # With -1 where it is open


@dataclass(frozen=True, eq=False)
class ForeignNode:
    name: str
    type: str
    inputs: tuple[str, ...]  # Empty for one that is absent
    outputs: tuple[str, ...]
    attributes: Mapping[str, Any]  # Numbers, text, lists of them, and arrays
    origin_type: str  # As a parser plugin names it
    version: int = 0  # Of its operator set
    is_custom: bool = False  # It is known not to be one of the framework's own
    plugin_attributes: Mapping[str, Any] = field(default_factory=dict)  # What a parser plugin sees as well

    def attributes_for(self, prototype: Prototype) -> dict[str, Any]:
        """Those that the operator declares. ONNX has no booleans."""
        declared = [each for each in prototype.attributes if each.name in self.attributes]
        values = {each.name: self.attributes[each.name] for each in declared}
        for each in (each for each in declared if each.item_type == "bool"):
            value = values[each.name]
            values[each.name] = [*map(bool, value)] if isinstance(value, list) else bool(value)
        return values


@dataclass(frozen=True)
class Site:
    """Where a rule is applied."""

    builder: Builder
    node: ForeignNode

    def op(self, op_type: str, *inputs: Any, **attributes: Any) -> Value:
        return self.builder.op(op_type, *inputs, **attributes)


@dataclass(frozen=True)
class Rule:
    """Its function takes the site, the node's inputs, and by keyword the attributes that it understands."""

    function: Callable[..., Value | Sequence[Value]]
    is_harmless: Callable[[str], bool]  # Whether an attribute that the function does not take changes nothing

    def apply(self, builder: Builder, node: ForeignNode, inputs: Sequence[Value | None]) -> list[Value]:
        signature = inspect.signature(self.function)
        takes_any = any(each.kind == each.VAR_KEYWORD for each in signature.parameters.values())
        taken = {name: value for name, value in node.attributes.items() if name in signature.parameters}
        others = {
            name: value for name, value in node.attributes.items() if name not in taken and not self.is_harmless(name)
        }
        if others and not takes_any:
            raise fault("unsupported", f"glasscore does not model its attribute {', '.join(others)}")
        try:
            arguments = signature.bind(Site(builder, node), *inputs, **taken, **others)
            results = self.function(*arguments.args, **arguments.kwargs)
        except (TypeError, ValueError, LookupError, AttributeError, ZeroDivisionError) as error:
            raise fault("usage", f"its inputs or attributes are not those of a {node.type} ({error})") from None
        return [results] if isinstance(results, Value) else list(results)


class Rules(dict[str, Rule]):
    def __init__(self, is_harmless: Callable[[str], bool]) -> None:
        super().__init__()
        self._is_harmless = is_harmless

    def of(self, types: str) -> Callable[[_Function], _Function]:
        def register(function: _Function) -> _Function:
            self.update(dict.fromkeys(types.split(), Rule(function, self._is_harmless)))
            return function

        return register

    def rename(self, types: str, op_type: str = "", **defaults: Any) -> None:
        """For types whose inputs and attributes are those of an operator: by default, that of the same name."""

        @self.of(types)
        def rule(site: Site, *inputs: Value, **attributes: Any) -> list[Value]:
            return site.builder.ops(op_type or site.node.type, *inputs, **defaults | attributes)


@dataclass(frozen=True)
class ForeignGraph:
    framework: str  # As FrameworkType names it
    inputs: Sequence[ForeignInput]
    constants: Mapping[str, Array]
    nodes: Sequence[ForeignNode]
    outputs: Sequence[str]
    rules: Rules

    def rule_for(self, node: ForeignNode) -> Rule | None:
        return None if node.is_custom else self.rules.get(node.type)

    def is_used(self, tensor: str) -> bool:
        return tensor in self._used

    def tensor_named(self, name: str) -> str:
        """From NODE:INDEX, or from the tensor's own name."""
        if name in self._producers:
            return name
        node_name, _, index = name.rpartition(":")
        for node in self.nodes:
            if node.name == node_name and index.isdecimal() and int(index) < len(node.outputs):
                return node.outputs[int(index)]
        raise fault("usage", f"the model has no output {name}", "write a node's name, a colon and an index")

    def nodes_behind(self, outputs: Sequence[str]) -> list[ForeignNode]:
        """Each after those that it needs."""
        known = {"", *self.constants, *(each.tensor for each in self.inputs)}

        def producers(tensors: Sequence[str]) -> list[ForeignNode]:
            for name in (name for name in tensors if name not in known and name not in self._producers):
                raise fault("usage", f"the model uses the tensor {name}, which nothing in it gives")
            return [self._producers[name] for name in tensors if name not in known]

        nodes = in_order(producers(outputs), lambda node: producers(node.inputs))
        for node in nodes:
            if not known.issuperset(node.inputs):
                raise fault(
                    "unsupported", f"node {node.name} ({node.type}): glasscore does not model a graph with a cycle"
                )
            known.update(node.outputs)
        return nodes

    @cached_property
    def _producers(self) -> dict[str, ForeignNode]:
        return {name: node for node in self.nodes for name in node.outputs if name}

    @cached_property
    def _used(self) -> set[str]:
        return {*self.outputs, *(name for node in self.nodes for name in node.inputs)} - {""}


def numbers_of(value: Value, what: str) -> list[Any]:
    if value.data is None:
        raise fault("unsupported", f"its {what} must be a constant")
    numbers: list[Any] = value.data.ravel().tolist()
    return numbers


def unless(condition: object, what: str) -> None:
    if not condition:
        raise fault("unsupported", f"glasscore does not model it {what}")
