"""How the class of a vector stage spells its sizes, its positions and its tensors."""

from glasscore.dsl.emit.scope import Scope
from glasscore.dsl.emit.text import Names, literal
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.sizes import Size, Symbolic
from glasscore.dsl.ir.stages import Address, Axis
from glasscore.dsl.ir.tiles import Constant, Form, Local, TileProgram, Transfer


class TileNames:
    def __init__(self, program: TileProgram, scope: Scope) -> None:
        self.program = program
        self.scope = scope
        self.constants: dict[str, int] = {}  # Those that the code has used
        self._locals = Names()
        self._lookups = Names()

    def size(self, name: str, size: Size) -> str:
        if isinstance(size, Symbolic):
            return self.scope.number(size, name)
        self.constants[name] = size
        return name

    @property
    def pitch(self) -> str:
        return self.size("PITCH", self.program.geometry.pitch)

    def position(self, axis: Axis) -> str:
        """The member that holds the tile's first index along the axis."""
        program = self.program
        return "row" if axis is program.row_axis else "column" if axis is program.column_axis else axis.name

    def moves(self, axis: Axis) -> bool:
        return axis in self.program.given_axes or self.program.tiles_along(axis) != 1

    def length(self, axis: Axis | None) -> str:
        """Of the current tile along one of its axes."""
        if axis is None:
            return "1"
        plural = self.position(axis) + "s"
        return plural if self.moves(axis) else self.size(plural.upper(), axis.extent)

    @property
    def rows(self) -> str:
        return self.length(self.program.row_axis)

    @property
    def columns(self) -> str:
        return self.length(self.program.column_axis)

    def count(self, form: Form) -> str:
        """The elements from the first to the last of a local tensor."""
        if form == Form.FULL:
            return "count"
        return self.rows if form == Form.PER_ROW else self.columns if form == Form.PER_COLUMN else "1"

    def stride(self, address: Address, axis: Axis | None) -> str:
        return self.scope.number(address.stride(axis), "stride")

    def global_name(self, tensor: Tensor) -> str:
        return self.scope.name_of(tensor) + "Gm"

    def lookup(self, transfer: Transfer) -> str:
        assert transfer.lookup is not None
        owner = transfer.tensor, transfer.address, transfer.lookup
        return self._lookups.of(owner, self.scope.name_of(transfer.lookup.indices)) + "Lookup"

    def offset(self, address: Address) -> str:
        """Of the tile's first element."""
        terms = []
        for axis in self.program.stage.axes:
            if axis in address.axes and self.moves(axis):
                terms.append(f"{self.position(axis)} * {self.stride(address, axis)}".removesuffix(" * 1"))
        if address.offset != 0:
            terms.append(self.scope.number(address.offset, "offset"))
        return " + ".join(terms)

    def local(self, local: Local) -> str:
        root = local.root
        name = self._locals.of(root, root.stem) + "Local"
        same_type = dtypes.C_TYPES.get(root.dtype) == dtypes.C_TYPES.get(local.dtype)
        return name if same_type else f"{name}.ReinterpretCast<{c_type(local)}>()"

    def operand(self, operand: Local | Constant) -> str:
        if isinstance(operand, Local):
            return self.local(operand)
        if not isinstance(operand.value, Symbolic):
            return literal(operand.value, operand.dtype)
        number = self.scope.number(operand.value, "scalar")
        number = f"static_cast<float>({number})" if operand.dtype in ("float16", "bfloat16") else number
        return f"static_cast<{dtypes.C_TYPES[operand.dtype]}>({number})"


def c_type(local: Local) -> str:
    return "uint8_t" if local.dtype == dtypes.MASK else dtypes.C_TYPES[local.dtype]
