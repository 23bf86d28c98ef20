"""A tile program: what a vector core does with one tile of a stage, in UB.

A tile spans at most two of the stage's axes, its rows and its columns. The columns of a row are next to each other.
"""

from dataclasses import dataclass, field
from enum import Flag
from typing import Any

from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.sizes import Size, Symbolic, ceil_div, product
from glasscore.dsl.ir.stages import Address, Axis, Lookup, VectorStage


class Form(Flag):
    """The tile axes along which a value varies. It takes up no room along the others."""

    SCALAR = 0
    PER_ROW = 1
    PER_COLUMN = 2
    FULL = 3


@dataclass(eq=False)
class Slot:
    """A piece of UB, which holds one local tensor at a time."""

    home: str  # in and out are queues; work, total and fixed are not. Only work is reused between sections.
    form: Form
    bits: int  # For each element of the form
    layout: str = "tile"  # Or columns (a transposed tile), or blocks (32 bytes for each row)


@dataclass(eq=False)
class Local:
    stem: str  # Of its name
    dtype: str
    form: Form
    slot: Slot | None = None
    alias_of: "Local | None" = None  # The same bytes as another dtype
    in_blocks: bool = False  # Each element fills a block, which an instruction can repeat along a row

    @property
    def root(self) -> "Local":
        return self.alias_of or self


@dataclass(frozen=True)
class Constant:
    value: float | Symbolic
    dtype: str


@dataclass(eq=False)
class Instruction:
    kind: str
    result: Local
    operands: tuple[Local | Constant, ...]
    attrs: dict[str, Any] = field(default_factory=dict)
    scratch: Local | None = None

    @property
    def sources(self) -> list[Local]:
        return [operand.root for operand in self.operands if isinstance(operand, Local)]


@dataclass(eq=False)
class Transfer:
    """A copy between GM and UB."""

    tensor: Tensor
    address: Address
    local: Local
    # dense: as the tile lies in UB. The others are for elements that are apart in GM, and a Gather follows:
    # span copies the gaps too, columns copies a transposed tile, and elements gives each element a block.
    way: str = "dense"
    offsets: Local | None = None  # The Gather's table
    lookup: Lookup | None = None  # Its way is then dense or elements


@dataclass(eq=False)
class Section:
    """One CopyIn, Compute and CopyOut."""

    repeated: bool  # For each tile along the reduced axes
    loads: list[Transfer] = field(default_factory=list)
    instructions: list[Instruction] = field(default_factory=list)
    stores: list[Transfer] = field(default_factory=list)


@dataclass(frozen=True)
class Geometry:
    """The size of a tile. Buffers are made for the `most_` figures, which differ only if shapes are dynamic."""

    rows: Size
    columns: Size
    pitch: Size  # Elements from one row to the next
    most_rows: int
    most_columns: int
    most_elements: int


@dataclass(eq=False)
class TileProgram:
    stage: VectorStage
    row_axis: Axis | None
    column_axis: Axis | None
    fixed_loads: list[Transfer]  # The same for every tile, so made once
    sections: list[Section]
    geometry: Geometry = Geometry(1, 1, 1, 1, 1, 1)
    buffers: int = 2  # Of each queue
    column_multiple: int = 1  # That an instruction asks of the tile's width
    given_axes: list[Axis] = field(default_factory=list)  # Of an epilogue: those along which the product moves it

    def tile_extent(self, axis: Axis) -> Size:
        return self.geometry.rows if axis is self.row_axis else self.geometry.columns if axis is self.column_axis else 1

    def tiles_along(self, axis: Axis) -> Size:
        count: Size = ceil_div(axis.extent, self.tile_extent(axis))
        return count

    @property
    def tasks(self) -> Size:
        """Pieces of work that need nothing of each other, and so can go to different cores."""
        return product(map(self.tiles_along, self.stage.kept))

    def __str__(self) -> str:
        names: dict[Local, str] = {}

        def name(operand: Local | Constant) -> str:
            if isinstance(operand, Constant):
                return str(operand.value)
            return names.setdefault(operand.root, f"%{len(names)}")

        def load(transfer: Transfer) -> str:
            return f"    {name(transfer.local)} = load {transfer.way} {transfer.tensor.name}"

        lines = [
            f"tile of {self.geometry.rows} rows ({self.row_axis}) by {self.geometry.columns} columns "
            f"({self.column_axis}), {self.tasks} tasks, {self.buffers} buffers",
            *map(load, self.fixed_loads),
        ]
        for section in self.sections:
            lines += ["  for each reduced tile" if section.repeated else "  once", *map(load, section.loads)]
            for each in section.instructions:
                call = f"{each.kind}({', '.join(map(name, each.operands))})"
                lines.append(f"    {name(each.result)}: {each.result.dtype} {each.result.form.name} = {call}")
            lines += [f"    store {each.tensor.name} = {name(each.local)}" for each in section.stores]
        return "\n".join(lines)
