"""The tensor graph.

| Kind | Inputs | Attributes |
|---|---|---|
| placeholder, iota | | |
| fill | | value |
| add, sub, mul, div, max, min, and, or, lrelu | two of its shape | |
| exp, ln, sqrt, abs, relu, not, bitcast | one | |
| cast | one | mode |
| select | a, b, x, y: x where a compares with b, else y | comparison |
| view | one, read as a flat array | strides, offset |
| assemble | pieces that do not overlap | places: the strides and offset of each |
| reduce | one | how, axes |
| take | (batches, outer, n, inner), and indices (batches, count) | wraps |
| sort | (rows, n): gives (rows, k) | ascends; part: values or indices |
| matmul, conv | see products.py | product |
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from glasscore.dsl.errors import user_line
from glasscore.dsl.ir.bounds import Requirement
from glasscore.dsl.ir.expr import Expr, IntImm
from glasscore.dsl.ir.sizes import Size, product

BINARY = frozenset({"add", "sub", "mul", "div", "max", "min", "and", "or", "lrelu"})
UNARY = frozenset({"exp", "ln", "sqrt", "abs", "relu", "not"})
ELEMENTWISE = BINARY | UNARY | {"cast", "bitcast", "select"}

Shape = tuple[Size, ...]
Node = TypeVar("Node")

_numbers: defaultdict[str, Iterator[int]] = defaultdict(itertools.count)


class Tensor:
    """A node of the graph, and the tensor that an operator's code sees."""

    def __init__(self, kind: str, dims: Iterable[Size], dtype: str, inputs: Iterable["Tensor"] = (), **attrs: Any):
        self.kind = kind
        self.dims: Shape = tuple(int(extent) if isinstance(extent, int) else extent for extent in dims) or (1,)
        self.dtype = dtype
        self.inputs = tuple(inputs)
        self.attrs = attrs
        self.requirements: frozenset[Requirement] = frozenset().union(*(each.requirements for each in self.inputs))
        self.line = user_line()
        self.name = f"{kind}_{next(_numbers[kind])}"
        self.given_name = ""  # Unlike `name`, it does not depend on what the process built before
        self.op = Operation(self)

    @property
    def size(self) -> Size:
        return product(self.dims)

    @property
    def shape(self) -> list[Size]:
        return [IntImm(extent) if isinstance(extent, int) else extent for extent in self.dims]

    @property
    def ndim(self) -> int:
        return len(self.dims)

    def named(self, name: str) -> "Tensor":
        self.name = self.given_name = str(name)
        return self

    def with_inputs(self, inputs: Iterable["Tensor"]) -> "Tensor":
        inputs = tuple(inputs)
        if inputs == self.inputs:
            return self
        node = Tensor(self.kind, self.dims, self.dtype, inputs, **self.attrs)
        node.name, node.given_name, node.line = self.name, self.given_name, self.line
        return node

    @property
    def title(self) -> str:
        """For messages. A view is known by the tensor that it shows."""
        tensor = self
        while tensor.kind == "view" and not tensor.given_name:
            tensor = tensor.inputs[0]
        return tensor.name

    def __call__(self, *indices: Any) -> Expr:
        return Expr("read", indices, self)

    def __getitem__(self, indices: Any) -> Expr:
        return self(*indices) if isinstance(indices, tuple | list) else self(indices)

    __iter__ = None  # Or Python would iterate for ever through __getitem__

    def __repr__(self) -> str:
        return f"{self.name}: {self.dtype}{list(self.dims)}"


@dataclass(eq=False)
class Operation:
    """`tensor.op`, as TVM has it."""

    tensor: Tensor
    tag: str = ""
    attrs: dict[str, Any] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.tensor.name

    @property
    def input_tensors(self) -> list[Tensor]:
        return list(self.tensor.inputs)


def in_order(roots: Iterable[Node], inputs_of: Callable[[Node], Sequence[Node]]) -> list[Node]:
    """Everything that the roots need, each after its inputs. Graphs are deeper than Python's stack."""
    order: list[Node] = []
    seen: set[Node] = set()
    stack = [(root, False) for root in reversed(list(roots))]
    while stack:
        node, finished = stack.pop()
        if finished:
            order.append(node)
        elif node not in seen:
            seen.add(node)
            stack += [(node, True), *((each, False) for each in reversed(inputs_of(node)))]
    return order


def tensors_behind(roots: Iterable[Tensor]) -> list[Tensor]:
    return in_order(roots, lambda tensor: tensor.inputs)


def rewrite(roots: Sequence[Tensor], rule: Callable[[Tensor], Tensor]) -> list[Tensor]:
    """Puts `rule(node)` in the place of each node, inputs first. The given graph is left as it is."""
    replaced: dict[Tensor, Tensor] = {}
    for old in tensors_behind(roots):
        replaced[old] = rule(old.with_inputs(replaced[each] for each in old.inputs))
    return [replaced[root] for root in roots]


def graph_text(roots: Iterable[Tensor]) -> str:
    lines = []
    for tensor in tensors_behind(roots):
        arguments = [each.name for each in tensor.inputs] + [f"{key}={value}" for key, value in tensor.attrs.items()]
        lines.append(f"{tensor} = {tensor.kind}({', '.join(arguments)})")
    return "\n".join(lines)
