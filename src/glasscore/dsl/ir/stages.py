"""A kernel is a sequence of stages, each of which reads tensors in GM and writes others.

A vector stage is a nest of loops, its axes, with one expression for each tensor that it writes.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from glasscore.dsl.ir.graph import Tensor, in_order
from glasscore.dsl.ir.sizes import Size


@dataclass(eq=False)
class Axis:
    name: str
    extent: Size

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Address:
    """An element's place in a flat array: the offset, plus each axis's index times its stride."""

    offset: Size = 0
    terms: frozenset[tuple[Axis, Size]] = frozenset()

    @staticmethod
    def of(offset: Size, terms: Iterable[tuple[Axis, Size]]) -> "Address":
        strides: dict[Axis, Size] = {}
        for axis, stride in terms:
            strides[axis] = strides.get(axis, 0) + stride
        return Address(offset, frozenset((axis, stride) for axis, stride in strides.items() if stride != 0))

    @property
    def axes(self) -> frozenset[Axis]:
        return frozenset(axis for axis, _ in self.terms)

    def stride(self, axis: Axis | None) -> Size:
        return next((stride for each, stride in self.terms if each is axis), 0)

    def text(self, axes: Iterable[Axis]) -> str:
        terms = [f"{axis} * {self.stride(axis)}" for axis in axes if axis in self.axes]
        return " + ".join(terms + [str(self.offset)] * (self.offset != 0 or not terms))


@dataclass(frozen=True)
class Lookup:
    """What a gather adds to a load's address: an index from GM, times a stride. One out of range loads zero."""

    indices: Tensor
    address: Address  # Of the index
    stride: Size
    length: Size
    wraps: bool  # Whether a negative index counts from the end


@dataclass(eq=False)
class Value:
    """One element, as a function of the axes. Its kind is load, index, fill, reduce, sums or an element-wise one."""

    kind: str
    dtype: str
    inputs: tuple["Value", ...]
    axes: frozenset[Axis]  # Those along which it varies
    origin: Tensor  # For a load, the tensor that is read
    attrs: dict[str, Any] = field(default_factory=dict)
    address: Address = Address()  # Of a load or an index
    lookup: Lookup | None = None


@dataclass(frozen=True)
class Store:
    target: Tensor
    address: Address
    value: Value


@dataclass(eq=False)
class VectorStage:
    kept: list[Axis]  # Outermost first
    reduced: list[Axis]  # Every reduction of the stage is over exactly these
    stores: list[Store]

    @property
    def axes(self) -> list[Axis]:
        return self.kept + self.reduced

    @property
    def values(self) -> list[Value]:
        return in_order((store.value for store in self.stores), lambda value: value.inputs)

    @property
    def loaded(self) -> list[Tensor]:
        return list(dict.fromkeys(value.origin for value in self.values if value.kind == "load"))

    @property
    def addresses(self) -> list[Address]:
        """Each that the stage uses."""
        values = self.values
        owners = [*values, *(value.lookup for value in values if value.lookup), *self.stores]
        return list(dict.fromkeys(each.address for each in owners))  # type: ignore[attr-defined]

    @property
    def reads(self) -> list[Tensor]:
        return list(dict.fromkeys([*self.loaded, *(value.lookup.indices for value in self.values if value.lookup)]))

    @property
    def writes(self) -> list[Tensor]:
        return list(dict.fromkeys(store.target for store in self.stores))

    @property
    def pattern(self) -> str:
        if self.reduced:
            return "normalise" if any(self.reduced[0] in store.address.axes for store in self.stores) else "reduce"
        loads = [value for value in self.values if value.kind == "load"]
        if any(load.lookup for load in loads):
            return "gather"
        if any(not load.axes.issuperset(self.kept) for load in loads):
            return "broadcast"
        return "element-wise" if len(self.kept) <= 1 else "data movement"

    def __str__(self) -> str:
        names = {value: f"%{number}" for number, value in enumerate(self.values)}
        loops = [f"{'reduce ' * (axis in self.reduced)}{axis} < {axis.extent}" for axis in self.axes]
        lines = [f"{self.pattern} stage over ({', '.join(loops)})"]
        for value, name in names.items():
            arguments = [*(names[each] for each in value.inputs), *map(str, value.attrs.values())]
            if value.kind in ("load", "index"):
                arguments = [f"{value.origin.name}[{value.address.text(self.axes)}]"]
            if lookup := value.lookup:
                arguments.append(f"moved by {lookup.indices.name}[{lookup.address.text(self.axes)}] * {lookup.stride}")
            lines.append(f"  {name}: {value.dtype} = {value.kind}({', '.join(arguments)})")
        lines += [f"  {each.target.name}[{each.address.text(self.axes)}] = {names[each.value]}" for each in self.stores]
        return "\n".join(lines)


@dataclass(eq=False)
class WholeStage:
    """One node with a loop nest of its own: a matmul, a conv or a sort."""

    node: Tensor
    operands: list[Tensor]  # What holds each of the node's inputs
    targets: dict[str, Tensor]  # By part: a sort gives values and indices, and a product only values
    epilogue: VectorStage | None = None  # Takes a product's sums from L0C. There are then no targets.

    @property
    def reads(self) -> list[Tensor]:
        return self.operands + (self.epilogue.reads if self.epilogue else [])

    @property
    def writes(self) -> list[Tensor]:
        return self.epilogue.writes if self.epilogue else [*self.targets.values()]

    @property
    def pattern(self) -> str:
        return self.node.kind

    def __str__(self) -> str:
        arguments = [each.name for each in self.operands] + [f"{key}={each}" for key, each in self.node.attrs.items()]
        results = ", ".join(each.name for each in self.targets.values()) or "sums"
        text = f"{self.pattern} stage\n  {results} = {self.pattern}({', '.join(arguments)})"
        return f"{text}\nand in UB, {self.epilogue}" if self.epilogue else text


Stage = VectorStage | WholeStage
