"""The copies between GM and UB, and where they leave elements that are apart in GM."""

from glasscore.dsl.emit.text import block
from glasscore.dsl.emit.tile_names import TileNames
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.sizes import Size, round_up
from glasscore.dsl.ir.stages import Axis
from glasscore.dsl.ir.tiles import Form, TileProgram, Transfer


def copied_type(dtype: str) -> tuple[str, int]:
    """The C type that copies use, and how many of it make an element. Not every chip copies 64-bit types."""
    return ("int32_t", 2) if dtypes.size_of(dtype) == 8 else (dtypes.C_TYPES[dtype], 1)


def steps_in_ub(transfer: Transfer, program: TileProgram) -> tuple[Size, Size]:
    """The elements from one row to the next, and from one column to the next, of what a load brought in."""
    geometry, per_block = program.geometry, dtypes.BLOCK_BYTES // dtypes.size_of(transfer.local.dtype)
    if transfer.way == "columns":
        return 1, round_up(geometry.rows, per_block)
    along = program.row_axis if transfer.local.form == Form.PER_ROW else program.column_axis
    step = per_block if transfer.way == "elements" else transfer.address.stride(along)
    return geometry.pitch * (step if isinstance(step, int) else 1), step


def load(transfer: Transfer, names: TileNames) -> list[str]:
    program, address, form = names.program, transfer.address, transfer.local.form
    if transfer.lookup:
        local, remote = _ends(transfer, names)
        return [f"{names.lookup(transfer)}.Load({', '.join([local, remote, *_runs(transfer, names)])});"]
    if transfer.way == "dense":
        return [_call("LoadRows", transfer, names, *_dense_extent(transfer, names))]
    along = program.row_axis if form == Form.PER_ROW else program.column_axis
    length, stride = names.length(along), names.stride(address, along)
    row_step, column_step = (names.scope.number(step, "step") for step in steps_in_ub(transfer, program))
    if transfer.way == "columns":
        return [_call("LoadRows", transfer, names, names.rows, length, stride, column_step)]
    row_stride = names.stride(address, program.row_axis) if form == Form.FULL else ""
    if transfer.way == "span":
        rows = (names.rows, row_stride, row_step) if row_stride else ()
        return [_call("LoadRows", transfer, names, f"({length} - 1) * {stride} + 1", *rows)]
    shift = (f"at * {row_step}", f"at * {row_stride}") if row_stride else ("", "")
    call = _call("LoadRows", transfer, names, "1", length, stride, column_step, shift=shift)
    return block(f"for (int64_t at = 0; at < {names.rows}; ++at)", [call]) if row_stride else [call]


def store(transfer: Transfer, names: TileNames) -> list[str]:
    return [_call("StoreRows", transfer, names, *_dense_extent(transfer, names))]


def blank(transfer: Transfer, names: TileNames) -> list[str]:
    """The callee and the arguments that finish a gather's load."""
    return [f"{names.lookup(transfer)}.Blank", _ends(transfer, names)[0], *_runs(transfer, names)]


def _runs(transfer: Transfer, names: TileNames) -> list[str]:
    """Of a gather: the place of its first index, the length of a run, and its two loops."""
    assert transfer.lookup is not None
    program, form, indices = names.program, transfer.local.form, transfer.lookup.address
    words = copied_type(transfer.local.dtype)[1]

    def rounds(axis: Axis | None, in_ub: Size) -> str:
        steps = (in_ub * words, transfer.address.stride(axis) * words, indices.stride(axis))
        return f"Rounds{{{', '.join([names.length(axis), *(names.scope.number(each, 'step') for each in steps)])}}}"

    down, along = program.row_axis if form == Form.FULL else None, None
    if transfer.way == "dense":
        length, steps = names.columns if down else names.count(form), (program.geometry.pitch, 0)
    else:
        along = program.row_axis if form == Form.PER_ROW else program.column_axis
        length, steps = "1", steps_in_ub(transfer, program)  # type: ignore[assignment]
    return [
        names.offset(indices) or "0",
        _scaled(length, words),
        rounds(down, steps[0] if down else 0),
        rounds(along, steps[1]),
    ]


def _dense_extent(transfer: Transfer, names: TileNames) -> tuple[str, ...]:
    program, address = names.program, transfer.address
    if transfer.local.form != Form.FULL:
        return (names.count(transfer.local.form),)
    columns, pitch = program.column_axis, program.geometry.pitch
    whole_rows = columns in address.axes and not names.moves(columns) and columns.extent == pitch
    if whole_rows and address.stride(program.row_axis) == pitch:
        return (f"{names.rows} * {names.pitch}",)  # The rows follow each other on both sides
    length = names.columns if program.column_axis in address.axes else "1"
    return length, names.rows, names.stride(address, program.row_axis), names.pitch


def _call(helper: str, transfer: Transfer, names: TileNames, *extent: str, shift: tuple[str, str] = ("", "")) -> str:
    """`extent` is a row's length, and perhaps the rows, their stride in GM and their pitch in UB."""
    local, remote = _ends(transfer, names, shift)
    ends = (local, remote) if helper == "LoadRows" else (remote, local)
    words = copied_type(transfer.local.dtype)[1]
    sizes = [size if index == 1 else _scaled(size, words) for index, size in enumerate(extent)]
    return f"{helper}({', '.join([*ends, *sizes])});"


def _ends(transfer: Transfer, names: TileNames, shift: tuple[str, str] = ("", "")) -> tuple[str, str]:
    """In UB and in GM."""
    c_type, words = copied_type(transfer.local.dtype)

    def indexed(tensor: str, *terms: str) -> str:
        return f"{tensor}[{_scaled(' + '.join(filter(None, terms)), words)}]" if any(terms) else tensor

    local = indexed(names.local(transfer.local) + f".ReinterpretCast<{c_type}>()" * (words > 1), shift[0])
    return local, indexed(names.global_name(transfer.tensor), names.offset(transfer.address), shift[1])


def _scaled(elements: str, words: int) -> str:
    return elements if words == 1 else f"{words} * ({elements})"
