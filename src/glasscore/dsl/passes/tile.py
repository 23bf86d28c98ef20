"""Chooses a stage's tile: its axes and its size. That also settles how the work is split across cores."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator

from glasscore.chips import Chip
from glasscore.dsl.errors import error
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.bounds import greatest, least, typical
from glasscore.dsl.ir.sizes import Size, apply, ceil_div, is_fixed, round_up
from glasscore.dsl.ir.stages import Axis, VectorStage
from glasscore.dsl.ir.tiles import Form, Geometry, Instruction, TileProgram, Transfer
from glasscore.dsl.options import Overrides
from glasscore.dsl.passes.buffers import Memory, assign_slots, slot_bytes, slot_of
from glasscore.dsl.passes.lower import lower

_MOST_ROWS = 2040  # One Brcb covers them, and so does one copy
_MOST_GATHERED_BYTES = 1 << 16  # As far as Gather's offsets reach on every chip
_SELECT_SCRATCH = 8 << 10
_GM_LINE = 512  # Bytes. Copies that start on one are the fastest.
_DYNAMIC_ROWS = 256
_GUESSED_EXTENT = 1024  # Of a dynamic axis, for comparing tiles

# Rough cycles, enough to rank tiles.
_PER_TILE = 150
_PER_COPY = 40
_PER_BURST = 3
_PER_INSTRUCTION = 30
_PER_CORE = 15
_GM_BYTES_PER_CYCLE = 24
_UB_BYTES_PER_CYCLE = {"gather": 20, "div": 64, "blocks": 32, "spread_by_scalars": 0.25}
_USUAL_UB_BYTES_PER_CYCLE = 128


def choose_tile(stage: VectorStage, chip: Chip, cores: int, overrides: Overrides) -> TileProgram:
    for buffers in [overrides.buffers] if overrides.buffers else [2, 1]:
        best: tuple[float, TileProgram, Geometry] | None = None
        for program in _programs(stage, chip):
            program.buffers = buffers
            for cost, geometry in Sizer(program, chip, cores).choices(overrides.tile_length):
                if best is None or cost < best[0]:
                    best = cost, program, geometry
        if best is not None:
            _, program, program.geometry = best
            return program
    target = stage.stores[0].target
    cause = "with this tile length and buffer count" if overrides.tile_length or overrides.buffers else "at once"
    message = f"{target.name} cannot be scheduled: the values that it needs {cause} do not fit in the {chip.name}'s UB"
    raise error(message, "use smaller tiles, or split the operator in two", at=target.line)


def suits_columns(stage: VectorStage, axis: Axis) -> bool:
    reductions = [value for value in stage.values if value.kind == "reduce"]
    # The instructions that reduce along a row know only these.
    along_rows = all(dtypes.is_float(each.dtype) and each.attrs["how"] != "mul" for each in reductions)
    adjacent = all(store.address.stride(axis) in (0, 1) for store in stage.stores)
    return adjacent and (along_rows or axis not in stage.reduced)


def _programs(stage: VectorStage, chip: Chip) -> Iterator[TileProgram]:
    column_axes = [axis for axis in reversed(stage.axes) if suits_columns(stage, axis)]
    for columns in [*column_axes, None]:
        others = [axis for axis in stage.axes if axis is not columns]
        row_axes = [axis for axis in reversed(others) if not (axis in stage.reduced and columns in stage.reduced)]
        if columns is None and len(stage.axes) == 1 and column_axes:
            return
        for rows in row_axes or [None]:  # type: ignore[list-item]
            spans = all(axis in (rows, columns) and is_fixed(axis.extent) for axis in stage.reduced)
            for whole in [True] * spans + [False] * bool(stage.reduced):
                program = lower(stage, chip, rows, columns, whole=whole)
                assign_slots(program)
                yield program


def _guess(size: Size) -> int:
    return max(typical(size, _GUESSED_EXTENT), 1)


def _extent(axis: Axis | None) -> Size:
    return axis.extent if axis else 1


class Sizer:
    """Prices the sizes that one tile program could have."""

    def __init__(self, program: TileProgram, chip: Chip, cores: int) -> None:
        self._program = program
        self._cores = cores
        self._memory = Memory(program)
        self._room = chip.capacity["UB"] - _SELECT_SCRATCH * ("select-scratch" in chip.support["VectorUnit"])
        self._whole = not any(section.repeated for section in program.sections)
        self._gathered = [each for section in program.sections for each in section.loads if each.way != "dense"]
        self._work = [Counter(map(_work_of, section.instructions)) for section in program.sections]
        local_tensors = [each.result for section in program.sections for each in section.instructions]
        local_tensors += [each.local for section in program.sections for each in section.loads]
        narrowest = min((dtypes.size_of(each.dtype) for each in local_tensors if each.dtype != dtypes.MASK), default=4)
        self._alignment = dtypes.BLOCK_BYTES // min(narrowest, 4)  # In elements, so that every row starts on a block
        self._line = _GM_LINE // min(narrowest, 4)

    def choices(self, tile_length: int | None) -> Iterator[tuple[float, Geometry]]:
        program = self._program
        if not is_fixed(*(axis.extent for axis in (program.row_axis, program.column_axis) if axis)):
            capacities = [tile_length] if tile_length else [1 << power for power in range(13, 6, -1)]
            fitting = (each for each in map(self._dynamic, capacities) if each and self.fits(each))
            for geometry in itertools.islice(fitting, 1):
                columns = min(geometry.most_columns, _guess(_extent(program.column_axis)))
                rows = min(geometry.most_rows, max(geometry.most_elements // columns, 1))
                yield self._cost(min(rows, _guess(_extent(program.row_axis))), columns), geometry
            return
        for columns in self._lengths(program.column_axis, self._line, tile_length):
            most_rows = tile_length and min(max(tile_length // columns, 1), _MOST_ROWS)
            for rows in self._lengths(program.row_axis, 1, most_rows):
                geometry = self.geometry(rows, columns)
                if rows > _MOST_ROWS or not self.fits(geometry):
                    break
                yield self._cost(rows, columns), geometry

    def geometry(self, rows: int, columns: int) -> Geometry:
        pitch = round_up(columns, self._alignment)
        return Geometry(rows, columns, pitch, rows, pitch, rows * pitch)

    def _dynamic(self, capacity: int) -> Geometry | None:
        """The launch shapes the tile: as many whole rows as fit. None if it cannot span what it must."""
        program = self._program
        height, width = _extent(program.row_axis), _extent(program.column_axis)
        spanned = program.stage.reduced if self._whole else []
        multiple = max(self._alignment, program.column_multiple)
        capacity = round_up(capacity, multiple)
        if any(int(axis.extent) > capacity for axis in spanned):
            return None
        if program.row_axis in spanned or any(each.way == "columns" for each in self._gathered):  # Both sides are fixed
            rows = min(typical(height, capacity), capacity if program.row_axis in spanned else math.isqrt(capacity))
            columns = int(width) if program.column_axis in spanned else capacity // rows // multiple * multiple
            fits = columns > 0 and rows <= _MOST_ROWS
            return self.geometry(rows, min(columns, typical(width, capacity))) if fits else None
        length = greatest(least(width, capacity), 1)  # Padding may turn out to be empty
        pitch = round_up(length, self._alignment)
        most_rows = _DYNAMIC_ROWS if program.row_axis else 1
        count = apply("min", most_rows, capacity // pitch) if program.row_axis else 1
        return Geometry(count, length, pitch, most_rows, pitch if is_fixed(pitch) else capacity, capacity)

    def _lengths(self, axis: Axis | None, multiple: int, asked: int | None) -> list[int]:
        """Those worth trying along an axis, shortest first. They divide it evenly, also among the cores."""
        extent = int(axis.extent) if axis else 1
        if self._whole and axis in self._program.stage.reduced:
            return [extent] if extent <= (asked or extent) else []
        unit = self._program.column_multiple if axis is self._program.column_axis else 1
        if asked:
            return [min(extent, round_up(asked, unit))]
        counts = {ceil_div(extent, length << power) for length in (2, 3) for power in range(15)} | {extent}
        counts |= {round_up(count, self._cores) for count in counts}
        lengths = {round_up(ceil_div(extent, count), multiple) for count in counts} | {min(multiple, self._alignment)}
        return sorted({min(round_up(length, unit), extent) for length in lengths})

    def fits(self, geometry: Geometry) -> bool:
        gathered = (slot_bytes(slot_of(each.local), geometry) for each in self._gathered)
        return self._memory.bytes(geometry) <= self._room and max(gathered, default=0) <= _MOST_GATHERED_BYTES

    def _cost(self, rows: int, columns: int) -> float:
        program = self._program

        def tiles(axes: list[Axis]) -> int:
            lengths = {program.row_axis: rows, program.column_axis: columns}
            return math.prod(ceil_div(_guess(axis.extent), lengths.get(axis, 1)) for axis in axes)

        pitch = round_up(columns, self._alignment)
        elements = {Form.FULL: rows * pitch, Form.PER_ROW: rows, Form.PER_COLUMN: pitch, Form.SCALAR: 1}
        task = ramp = 0.0
        for section, work in zip(program.sections, self._work, strict=True):
            copies = sum(self._copy_cost(each, rows, columns) for each in section.loads + section.stores)
            compute = 0.0
            for (kind, form, size), count in work.items():
                rate = _UB_BYTES_PER_CYCLE.get(kind, _USUAL_UB_BYTES_PER_CYCLE)
                compute += count * (_PER_INSTRUCTION + elements[form] * size / rate)
            task += (_PER_TILE + max(copies, compute)) * (tiles(program.stage.reduced) if section.repeated else 1)
            ramp = max(ramp, copies, compute)
        tasks = tiles(program.stage.kept)
        return float(ceil_div(tasks, self._cores) * task + ramp + _PER_CORE * min(tasks, self._cores))

    def _copy_cost(self, transfer: Transfer, rows: int, columns: int) -> float:
        form, size = transfer.local.form, dtypes.size_of(transfer.local.dtype)
        bursts = rows if form == Form.FULL else 1
        length = columns if Form.PER_COLUMN in form else rows if form == Form.PER_ROW else 1
        stride = transfer.address.stride(self._program.row_axis)
        if transfer.lookup and transfer.way == "elements":
            return bursts * length * _PER_COPY
        if transfer.lookup:
            stride = 0  # A copy for each row
        elif transfer.way == "columns":
            bursts, length, stride = length, bursts, transfer.address.stride(self._program.column_axis)
        elif transfer.way == "elements":
            return bursts * (_PER_COPY + length * _PER_BURST)
        elif transfer.way == "span":
            length *= slot_of(transfer.local).bits // (8 * size)
        copies = bursts if isinstance(stride, int) and stride < length else 1  # One copy cannot step backwards
        return copies * _PER_COPY + bursts * (_PER_BURST + length * size / _GM_BYTES_PER_CYCLE)


def _work_of(instruction: Instruction) -> tuple[str, Form, int]:
    """Its kind, and the form and element size of its largest operand."""
    operands = [each for each in (instruction.result, *instruction.sources) if each.dtype != dtypes.MASK]
    form, size = max((each.form.value, dtypes.size_of(each.dtype)) for each in operands)
    return instruction.kind, Form(form), size
