"""A graph of registered operators, with every shape known."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from glasscore.models.folding import Array
from glasscore.models.library.catalog import BuiltIn, BuiltInOperator, placeholder
from glasscore.models.terms import Shaped, Term
from glasscore.operators.plan import Implementation
from glasscore.operators.prototype import Call, TensorSpec


@dataclass(eq=False)
class Value(Shaped):
    shape: tuple[int, ...]
    dtype: str
    data: Array | None = field(default=None, repr=False)  # If it is a constant

    @staticmethod
    def constant(data: Array) -> "Value":
        return Value(data.shape, data.dtype.name, data)

    def term(self) -> Term:
        """A new one each time."""
        unknown = placeholder(self.shape, self.dtype)  # It refuses a dtype that the DSL lacks
        return Term(unknown, self.shape) if self.data is None else Term.constant(self.data)


@dataclass(eq=False)
class Node:
    name: str  # In the user's model, where one node may have become several
    operator: Implementation
    inputs: list[list[Value]]  # By port
    attributes: tuple[Any, ...]
    outputs: list[Value] = field(default_factory=list)

    @property
    def type(self) -> str:
        return self.operator.prototype.type

    @property
    def built_in(self) -> BuiltIn | None:
        return self.operator.built_in if isinstance(self.operator, BuiltInOperator) else None

    @property
    def pattern(self) -> str:
        return self.built_in.pattern if self.built_in else "custom"

    def sources(self) -> Iterator[Value]:
        return (value for group in self.inputs for value in group)

    def attribute(self, name: str) -> Any:
        return self.attributes[[each.name for each in self.operator.prototype.attributes].index(name)]

    def call(self) -> Call:
        """Of an operator that is not built in."""
        inputs = tuple(
            tuple(_spec(value, port.is_read_by_host) for value in values)
            for port, values in zip(self.operator.prototype.inputs, self.inputs, strict=True)
        )
        return Call(inputs, self.attributes, tuple((_spec(value, False),) for value in self.outputs))


@dataclass
class Graph:
    name: str
    inputs: dict[str, Value]
    outputs: dict[str, Value]
    nodes: list[Node]  # Each after those that it needs


def readers_of(nodes: Sequence[Node]) -> dict[Value, list[Node]]:
    readers = defaultdict(list)
    for node in nodes:
        for value in node.sources():
            readers[value].append(node)
    return readers


def _spec(value: Value, with_data: bool) -> TensorSpec:
    return TensorSpec(
        value.shape, value.dtype, "ND", value.data.tobytes() if with_data and value.data is not None else None
    )
