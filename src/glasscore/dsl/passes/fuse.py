"""Fuses the graph into as few stages as it can.

A stage grows from the tensor that it writes towards the inputs. Views only change the address at which their source
is wanted. A node that cannot join the loop nest is cut off: a stage of its own writes it to GM.
"""

import itertools
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass

from glasscore.dsl.ir import ops
from glasscore.dsl.ir.graph import ELEMENTWISE, Tensor, tensors_behind
from glasscore.dsl.ir.sizes import Size, dense_strides, product
from glasscore.dsl.ir.stages import Address, Axis, Lookup, Stage, Store, Value, VectorStage, WholeStage
from glasscore.dsl.passes.addresses import (
    Dimension,
    NotAffineError,
    SplitNeededError,
    dense_address,
    in_order_of,
    through,
)

_WHOLE = ("matmul", "conv", "sort")
_NOWHERE = Address()
_Wanted = tuple[Tensor, Address]


def fuse(results: Sequence[tuple[Tensor, Tensor]]) -> list[list[Stage]]:
    """`results` pairs each node with the argument that it goes to. A level's stages need only earlier levels."""
    return _Fuser(results).levels()


@dataclass(frozen=True, eq=False)
class _Piece:
    """A node to compute, and where in GM its elements go."""

    node: Tensor
    target: Tensor
    strides: tuple[Size, ...]
    offset: Size = 0


class _CutError(Exception):
    def __init__(self, node: Tensor) -> None:
        self.node = node


class _Fuser:
    def __init__(self, results: Sequence[tuple[Tensor, Tensor]]) -> None:
        self._results = results
        self._nodes = tensors_behind(node for node, _ in results)
        self._arguments = {ops.unshaped(node): argument for node, argument in reversed(results)}
        self._cut = {node for node in self._nodes if node.kind in ("placeholder", "assemble", *_WHOLE)}
        self._cut |= {
            ops.unshaped(each) for node in self._nodes if node.kind in ("take", *_WHOLE) for each in node.inputs
        }

    def levels(self) -> list[list[Stage]]:
        while True:  # A cut changes what stages made earlier should read, so go on until a round makes none
            cuts = len(self._cut)
            work = self._work()
            if len(self._cut) == cuts:
                break
        ready = dict.fromkeys((node for node in self._nodes if node.kind == "placeholder"), 0)
        levels: dict[int, list[tuple[_Piece | None, Stage]]] = {}
        for piece, stage in reversed(work):
            level = max((ready[tensor] for tensor in stage.reads), default=0)
            ready[stage.writes[0]] = max(ready.get(stage.writes[0], 0), level + 1)
            levels.setdefault(level, []).append((piece, stage))
        return [self._joined(levels[level]) for level in sorted(levels)]

    def home(self, node: Tensor) -> Tensor | None:
        """The tensor in GM that holds the node, if one does."""
        if node not in self._cut:
            return None
        return node if node.kind == "placeholder" else self._arguments.get(node, node)

    def operands(self, node: Tensor) -> list[Tensor]:
        """Of a node that reads its inputs from GM."""
        return [self.home(ops.unshaped(each)) or each for each in node.inputs]

    def _work(self) -> list[tuple[_Piece | None, Stage]]:
        """One stage for each piece, consumers first."""
        work: list[tuple[_Piece | None, Stage]] = []
        needed = {argument for _, argument in self._results}

        def add(piece: _Piece | None, stage: Stage) -> None:
            work.append((piece, stage))
            needed.update(stage.reads)

        for node, argument in reversed(self._results):
            if self.home(ops.unshaped(node)) is not argument:
                piece = _Piece(node, argument, dense_strides(node.dims))
                add(piece, self._alone(piece))
        for node in reversed(self._nodes):
            target = self.home(node)
            if target is None or target not in needed or node.kind == "placeholder":
                continue
            if node.kind in _WHOLE:
                add(None, WholeStage(node, self.operands(node), {node.attrs.get("part", "values"): target}))
                continue
            for piece in reversed(_pieces_of(node, target)):
                add(piece, self._alone(piece))
        return work

    def _alone(self, piece: _Piece) -> VectorStage:
        while True:
            try:
                return self._nest([piece])
            except _CutError as cut:
                if cut.node in self._cut:  # Another attempt would end the same way
                    raise
                self._cut.add(cut.node)

    def _nest(self, pieces: Sequence[_Piece]) -> VectorStage:
        splits: dict[str, int] = {}
        while True:
            try:
                return _Nest(self, splits).build(pieces)
            except SplitNeededError as carry:
                splits[carry.axis.name] = carry.inner

    def _joined(self, work: list[tuple[_Piece | None, Stage]]) -> list[Stage]:
        """Lets pieces that read the same tensors share a loop nest, the largest leading."""
        stages = _with_shared_sorts([stage for _, stage in work if isinstance(stage, WholeStage)])
        groups: list[tuple[list[_Piece], Stage]] = []
        alone = [(piece, stage) for piece, stage in work if piece is not None]
        for piece, stage in sorted(alone, key=lambda each: -sum(extent != 1 for extent in each[0].node.dims)):
            for index, (pieces, leader) in enumerate(groups):
                if not set(leader.reads).isdisjoint(stage.reads):
                    try:
                        groups[index] = ([*pieces, piece], self._nest([*pieces, piece]))
                        break
                    except _CutError:
                        continue
            else:
                groups.append(([piece], stage))
        return stages + [stage for _, stage in groups]


def _with_shared_sorts(stages: Sequence[WholeStage]) -> list[Stage]:
    """One sort gives both the values and the indices."""
    kept: dict[object, WholeStage] = {}
    for stage in stages:
        node = stage.node
        key = (stage.operands[0], node.dims, node.attrs["ascends"]) if node.kind == "sort" else stage
        if key in kept and kept[key].targets.keys().isdisjoint(stage.targets):
            kept[key].targets |= stage.targets
        else:
            kept[stage if key in kept else key] = stage
    return [*kept.values()]


def _pieces_of(node: Tensor, target: Tensor) -> list[_Piece]:
    if node.kind != "assemble":
        return [_Piece(node, target, dense_strides(node.dims))]
    return [_Piece(each, target, *place) for each, place in zip(node.inputs, node.attrs["places"], strict=True)]


def _dimensions(extents: Iterable[Size], strides: Iterable[Size]) -> list[Dimension]:
    return list(zip(extents, strides, strict=True))


class _Nest:
    """One attempt at a loop nest. Raises _CutError, or SplitNeededError if another attempt may do."""

    def __init__(self, fuser: _Fuser, splits: dict[str, int]) -> None:
        self._fuser = fuser
        self._splits = splits
        self._kept: list[Axis] = []
        self._reduced: list[Axis] = []
        self._values: dict[_Wanted, Value] = {}
        self._equal: dict[object, Value] = {}

    def build(self, pieces: Sequence[_Piece]) -> VectorStage:
        dims = pieces[0].node.dims
        axes = [self._new_axes(f"i{index}", extent) for index, extent in enumerate(dims)]
        self._kept = list(itertools.chain(*axes))
        stores = [self._store(pieces[0], dense_address(self._kept))]
        stores += [self._store(piece, self._address_for(piece.node)) for piece in pieces[1:]]
        return _coalesced(VectorStage(self._kept, self._reduced, stores))

    def _new_axes(self, name: str, extent: Size) -> list[Axis]:
        if inner := self._splits.get(name):
            return self._new_axes(name + "a", extent // inner) + self._new_axes(name + "b", inner)
        return [Axis(name, extent)] if extent != 1 else []

    def _address_for(self, node: Tensor) -> Address:
        """An address at which this nest visits each element of another result exactly once."""
        for seen, address in sorted(self._values, key=lambda wanted: wanted[0] is not node):
            spans_nest = address.axes in ({*self._kept}, {*self._kept, *self._reduced})
            if spans_nest and seen.size == node.size and in_order_of(address, node.size) is not None:
                return address
        raise _CutError(node)

    def _store(self, piece: _Piece, address: Address) -> Store:
        node = piece.node
        place = self._through(node, address, _dimensions(node.dims, piece.strides), piece.offset)
        own = node if self._fuser.home(node) is piece.target else None
        stack = [((node, address), self._compute(node, address, own))]
        value: Value | None = None
        while stack:  # Each generator yields what it needs, so that a deep graph needs no deep stack
            try:
                wanted = stack[-1][1].send(value)  # type: ignore[arg-type]
                if (value := self._values.get(wanted)) is None:
                    stack.append((wanted, self._compute(*wanted, own)))
            except StopIteration as finished:
                value = self._values[stack.pop()[0]] = finished.value
        assert value is not None
        return Store(piece.target, place, value)

    def _compute(self, node: Tensor, address: Address, own: Tensor | None) -> Generator[_Wanted, Value, Value]:
        if node is not own and (home := self._fuser.home(node)):
            return self._value("load", node.dtype, (), home, address)
        if node.kind == "fill":
            return self._value("fill", node.dtype, (), node, **node.attrs)
        if node.kind == "iota":
            return self._index(node, address)
        if node.kind == "take":
            return self._taken(node, address)
        if node.kind == "view":
            dimensions = _dimensions(node.dims, node.attrs["strides"])
            return (yield node.inputs[0], self._through(node, address, dimensions, node.attrs["offset"]))
        if node.kind == "reduce":
            source = yield node.inputs[0], self._reduction_address(node, address)
            return self._value("reduce", node.dtype, (source,), node, how=node.attrs["how"])
        assert node.kind in ELEMENTWISE, node
        inputs = []
        for each in node.inputs:
            inputs.append((yield each, address))
        return self._value(node.kind, node.dtype, tuple(inputs), node, **node.attrs)

    def _value(
        self, kind: str, dtype: str, inputs: tuple[Value, ...], origin: Tensor, at: Address = _NOWHERE, **attrs: object
    ) -> Value:
        key = (kind, dtype, inputs, origin if kind == "load" else None, at, repr(attrs))
        if key not in self._equal:
            axes = at.axes.union(*(each.axes for each in inputs)).difference(self._reduced if kind == "reduce" else ())
            self._equal[key] = Value(kind, dtype, inputs, axes, origin, attrs, at)
        return self._equal[key]

    def _taken(self, node: Tensor, address: Address) -> Value:
        source, indices = self._fuser.operands(node)
        batch_stride, outer_stride, stride, _ = dense_strides(node.inputs[0].dims)
        start = self._through(node, address, _dimensions(node.dims, (batch_stride, outer_stride, 0, 1)))
        index = self._through(node, address, _dimensions(node.dims, (node.dims[2], 0, 1, 0)))
        lookup = Lookup(indices, index, stride, node.inputs[0].dims[2], node.attrs["wraps"])
        value = Value("load", node.dtype, (), start.axes | index.axes, source, {}, start, lookup)
        return self._equal.setdefault((source, start, lookup), value)

    def _index(self, node: Tensor, address: Address) -> Value:
        def combined(kind: str, first: Value, number: Size, neutral: int) -> Value:
            second = self._value("fill", "int32", (), node, value=number)
            return first if number == neutral else self._value(kind, "int32", (first, second), node)

        total = None
        for axis, stride in sorted(address.terms, key=lambda term: term[0].name):
            term = combined("mul", self._value("index", "int32", (), node, Address.of(0, [(axis, 1)])), stride, 1)
            total = term if total is None else self._value("add", "int32", (total, term), node)
        if total is None:
            return self._value("fill", "int32", (), node, value=address.offset)
        return combined("add", total, address.offset, 0)

    def _through(self, node: Tensor, address: Address, dimensions: list[Dimension], offset: Size = 0) -> Address:
        try:
            return through(address, dimensions, offset)
        except NotAffineError:
            raise _CutError(node) from None

    def _reduction_address(self, node: Tensor, address: Address) -> Address:
        """The address in the reduction's source. It may make the nest's reduced axes, or find that they do not suit."""
        dims = node.inputs[0].dims
        source = _dimensions(dims, dense_strides(dims))
        gone = [source[axis] for axis in node.attrs["axes"]]
        start = self._through(node, address, [each for at, each in enumerate(source) if at not in node.attrs["axes"]])
        if not self._reduced:
            # Axes along which the result is broadcast back are the ones to reduce over: that is a normalisation.
            self._reduced = [axis for axis in self._kept if axis not in address.axes]
            self._kept = [axis for axis in self._kept if axis in address.axes]
        if not self._reduced:
            self._reduced = [axis for at, (extent, _) in enumerate(gone) for axis in self._new_axes(f"r{at}", extent)]
        same_length = product(axis.extent for axis in self._reduced) == product(extent for extent, _ in gone)
        if not same_length or address.axes != {*self._kept}:
            raise _CutError(node)
        along = self._through(node, dense_address(self._reduced), gone)
        return Address.of(start.offset, [*start.terms, *along.terms])


def _coalesced(stage: VectorStage) -> VectorStage:
    """Drops each axis that only continues another in every address. The other takes over its extent."""
    addresses = stage.addresses
    for axes in (stage.kept, stage.reduced):
        for outer in reversed(list(axes)):
            for inner in (axis for axis in axes if axis is not outer):
                if all(each.stride(outer) == each.stride(inner) * inner.extent for each in addresses):
                    inner.extent *= outer.extent
                    axes.remove(outer)
                    break
    return stage
