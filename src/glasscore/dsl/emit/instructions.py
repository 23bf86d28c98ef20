"""The call for each instruction of a tile program."""

from collections.abc import Callable

from glasscore.dsl.emit.tile_names import TileNames
from glasscore.dsl.emit.transfers import blank, steps_in_ub
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.sizes import round_up
from glasscore.dsl.ir.tiles import Constant, Form, Instruction, Local, Transfer
from glasscore.dsl.passes.legalize import INSTRUCTIONS


def call_for(instruction: Instruction, names: TileNames) -> str:
    writer = _WRITERS.get(instruction.kind, _arithmetic)
    callee, *arguments = writer(instruction, names, *map(names.operand, (instruction.result, *instruction.operands)))
    return f"{callee}({', '.join(arguments)});"


def offsets_for(transfer: Transfer, names: TileNames) -> str:
    """Fills the table with which Gather puts a loaded tile in order."""
    assert transfer.offsets is not None
    geometry, size, form = names.program.geometry, dtypes.size_of(transfer.local.dtype), transfer.local.form
    row_step, column_step = steps_in_ub(transfer, names.program)
    if form == Form.FULL:
        shape = geometry.rows, geometry.pitch, row_step * size
    else:
        shape = 1, round_up(geometry.rows, 8) if form == Form.PER_ROW else geometry.pitch, 0
    numbers = (names.scope.number(each, "step") for each in (*shape, column_step * size))
    return f"MakeOffsets({names.local(transfer.offsets)}, {', '.join(numbers)});"


def _count(each: Instruction, names: TileNames) -> str:
    return names.count(each.result.form)


def _how(each: Instruction) -> str:
    return f"<How::{each.attrs['how'].upper()}>"


def _has_scalar(each: Instruction) -> bool:
    return isinstance(each.operands[-1], Constant)


def _arithmetic(each: Instruction, names: TileNames, *tensors: str) -> list[str]:
    callee, count, size = INSTRUCTIONS[each.kind], _count(each, names), dtypes.size_of(each.result.dtype)
    if each.kind in ("and", "or", "not") and size != 2:
        lanes = f"Ceiling({count}, 2)" if size == 1 else f"{count} * {size // 2}"
        return [callee, *(f"{tensor}.ReinterpretCast<uint16_t>()" for tensor in tensors), lanes]
    return [callee + "s" * (_has_scalar(each) and each.kind != "lrelu"), *tensors, count]


def _cast(each: Instruction, names: TileNames, *tensors: str) -> list[str]:
    return ["Cast", *tensors, f"RoundMode::{each.attrs['mode']}", _count(each, names)]


def _compare(each: Instruction, names: TileNames, *tensors: str) -> list[str]:
    lanes = 256 // dtypes.size_of(each.operands[0].dtype)
    callee = "CompareScalar" if _has_scalar(each) else "Compare"
    whole_repeats = f"Ceiling({_count(each, names)}, {lanes}) * {lanes}"
    return [callee, *tensors, f"CMPMODE::{each.attrs['comparison'].upper()}", whole_repeats]


def _select(each: Instruction, names: TileNames, *tensors: str) -> list[str]:
    mode = "SCALAR" if _has_scalar(each) else "TENSOR"
    return ["Select", *tensors, f"SELMODE::VSEL_TENSOR_{mode}_MODE", _count(each, names)]


def _counted(each: Instruction, names: TileNames, *tensors: str) -> list[str]:
    return [{"fill": "Duplicate", "copy": "Move"}[each.kind], *tensors, _count(each, names)]


def _index(each: Instruction, names: TileNames, result: str) -> list[str]:
    axis = each.attrs["axis"]
    first = f"static_cast<int32_t>({names.position(axis)})" if names.moves(axis) else "0"
    return ["CreateVecIndex" if each.result.form else "Duplicate", result, first, _count(each, names)]


def _reduce_rows(each: Instruction, names: TileNames, *tensors: str) -> list[str]:
    callee, scratch = ("ReduceByBlocks", [names.local(each.scratch)]) if each.scratch else ("ReduceRows", [])
    return [callee + _how(each), *tensors, *scratch, _count(each, names), names.columns, names.pitch]


def _fold_rows(each: Instruction, names: TileNames, *tensors: str) -> list[str]:
    return ["FoldRows" + _how(each), *tensors, names.rows, _count(each, names), names.pitch]


def _accumulate(each: Instruction, names: TileNames, *tensors: str) -> list[str]:
    return ["Accumulate" + _how(each), *tensors, _count(each, names), "step == 0"]


def _tile_shape(each: Instruction, names: TileNames) -> list[str]:
    """The rows and the pitch of the result. With only scalars to repeat, the whole of it counts as one row."""
    narrow = [source.form for source in each.sources if source.form != each.result.form]
    return [names.rows, names.pitch] if any(narrow) else ["1", _count(each, names)]


def _walk(source: Local, names: TileNames) -> str:
    if source.in_blocks:
        return f"Walk{{{int(source.form == Form.PER_ROW)}, 0}}"
    per_block = dtypes.BLOCK_BYTES // dtypes.size_of(source.dtype)
    return f"Walk{{{names.pitch} / {per_block}, 1}}" if source.form == Form.FULL else "Walk{0, 1}"


def _blocks(each: Instruction, names: TileNames, *tensors: str) -> list[str]:
    repeats = f"static_cast<uint8_t>(Ceiling({names.rows}, 8))" if each.result.form else "1"
    return ["Brcb", *tensors, repeats, "BrcbRepeatParams(1, 8)"]


def _spread(each: Instruction, names: TileNames, *tensors: str) -> list[str]:
    return ["Spread", *tensors, _walk(each.sources[0], names), *_tile_shape(each, names)]


def _combine_spread(each: Instruction, names: TileNames, result: str, first: str, second: str) -> list[str]:
    walks = [_walk(source, names) for source in each.sources]
    return ["CombineSpread" + _how(each), result, first, walks[0], second, walks[1], *_tile_shape(each, names)]


def _fill_rows(each: Instruction, names: TileNames, *tensors: str) -> list[str]:
    return ["FillRows", *tensors, *_tile_shape(each, names)]


def _by_scalars(form: Form, names: TileNames, tensors: tuple[str, ...], row_step: str, column_step: str) -> list[str]:
    shape = [names.rows, names.columns, names.pitch] if form == Form.FULL else ["1", names.count(form), "0"]
    return ["PickByScalars", *tensors, *shape, row_step, column_step]


def _spread_by_scalars(each: Instruction, names: TileNames, *tensors: str) -> list[str]:
    steps = (str(int(form in each.sources[0].form)) for form in (Form.PER_ROW, Form.PER_COLUMN))
    return _by_scalars(each.result.form, names, tensors, *steps)


def _gather(each: Instruction, names: TileNames, *tensors: str) -> list[str]:
    transfer = each.attrs["transfer"]
    if transfer.offsets is None:
        steps = (names.scope.number(step, "step") for step in steps_in_ub(transfer, names.program))
        return _by_scalars(each.result.form, names, tensors, *steps)
    if each.result.dtype == "bfloat16":  # Not every chip's Gather knows it
        tensors = tuple(f"{tensor}.ReinterpretCast<uint16_t>()" for tensor in tensors)
    return ["Gather", *tensors, names.local(transfer.offsets), "0", _count(each, names)]


def _blank(each: Instruction, names: TileNames, *tensors: str) -> list[str]:
    return blank(each.attrs["transfer"], names)


def _sums(each: Instruction, names: TileNames, result: str) -> list[str]:
    relu = str(each.attrs["relu"]).lower()
    return ["TakeSums", result, "sums", names.rows, names.columns, "height", names.pitch, relu]


_WRITERS: dict[str, Callable[..., list[str]]] = {
    "cast": _cast,
    "compare": _compare,
    "select": _select,
    "fill": _counted,
    "copy": _counted,
    "index": _index,
    "reduce_rows": _reduce_rows,
    "reduce_by_blocks": _reduce_rows,
    "fold_rows": _fold_rows,
    "accumulate": _accumulate,
    "blocks": _blocks,
    "spread": _spread,
    "combine_spread": _combine_spread,
    "fill_rows": _fill_rows,
    "spread_by_scalars": _spread_by_scalars,
    "gather": _gather,
    "blank": _blank,
    "sums": _sums,
}
