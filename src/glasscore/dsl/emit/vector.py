"""The class of a vector stage: CopyIn, Compute and CopyOut, in a loop over this core's tiles."""

import re
from collections.abc import Iterator, Sequence

from glasscore.dsl.emit import transfers
from glasscore.dsl.emit.instructions import call_for, offsets_for
from glasscore.dsl.emit.scope import Scope, StageCode
from glasscore.dsl.emit.text import Names, block, function, indented, paragraphs
from glasscore.dsl.emit.tile_names import TileNames, c_type
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.sizes import Size, product
from glasscore.dsl.ir.stages import Axis
from glasscore.dsl.ir.tiles import Local, Section, Slot, TileProgram
from glasscore.dsl.passes.buffers import Memory, Queue, slot_bytes, slot_of

METHOD = "__aicore__ inline void"


def vector_stage(program: TileProgram, scope: Scope, class_name: str) -> StageCode:
    return VectorClass(program, scope, class_name).code()


class VectorClass:
    def __init__(self, program: TileProgram, scope: Scope, class_name: str) -> None:
        self._program = program
        self._class = class_name
        self._names = TileNames(program, scope)
        self._tensors = program.stage.loaded + program.stage.writes
        self._memory = Memory(program)
        self._queue_names = Names()
        self._work_offsets: dict[Slot, int] = {}
        self._work_bytes = 0
        for slot in self._memory.work:
            self._work_offsets[slot] = self._work_bytes
            self._work_bytes += slot_bytes(slot, program.geometry)
        self._gathers = [each for section in program.sections for each in section.loads if each.offsets]
        self._lookups = {
            self._names.lookup(each): (each.lookup, each.tensor)
            for section in program.sections
            for each in section.loads
            if each.lookup
        }
        results = (each.result for section in program.sections for each in section.instructions)
        self._lasting = [  # Members, since they outlive a call
            *(each.local for each in program.fixed_loads),
            *(each.offsets for each in self._gathers if each.offsets),
            *(local for local in results if slot_of(local).home == "total"),
        ]

    def code(self) -> StageCode:
        program = self._program
        methods = paragraphs(*(method for section in program.sections for method in self._methods(section)))
        process = self._process()
        setup = self._setup()
        dynamic = any("tiling." in line for line in (*methods, *process, *setup))
        addresses = [*map(self._names.scope.address_of, program.stage.reads + program.stage.writes)]
        parameters = [f"GM_ADDR {each}" for each in addresses]
        signature = f"{self._class}({', '.join(['TPipe& pipe', *parameters, *['const Tiling& sizes'] * dynamic])})"
        constructor = function("__aicore__ inline " + signature + " : tiling(sizes)" * dynamic, setup)
        constants = [f"static constexpr int64_t {name} = {value};" for name, value in self._names.constants.items()]
        members = [*["const Tiling tiling;"] * dynamic, *self._members()]
        definition = [
            f"// {program.stage.pattern.capitalize()}: writes {self._written()}.",
            f"class {self._class} {{",
            "public:",
            *indented(paragraphs(constructor, process)),
            "",
            "private:",
            *indented(paragraphs(constants, methods, members)),
            "};",
        ]
        return StageCode(definition, self._class, addresses + ["tiling"] * dynamic, program.tasks)

    def _written(self) -> str:
        return ", ".join(map(self._names.scope.name_of, self._program.stage.writes))

    def _queue(self, queue: Queue) -> str:
        tensors = {each.tensor for own in queue.transfers.values() for each in own}
        stem = self._names.scope.name_of(tensors.pop()) if len(tensors) == 1 else queue.home
        return self._queue_names.of(queue, stem) + "Queue"

    def _setup(self) -> list[str]:
        program, names = self._program, self._names
        lines = []
        for tensor in self._tensors:
            pointer = f"(__gm__ {transfers.copied_type(tensor.dtype)[0]}*){names.scope.address_of(tensor)}"
            lines.append(f"{names.global_name(tensor)}.SetGlobalBuffer({pointer});")
        for name, (lookup, source) in self._lookups.items():
            stride = lookup.stride * transfers.copied_type(source.dtype)[1]
            sizes = names.scope.number(lookup.length, "length"), names.scope.number(stride, "stride")
            wraps = str(lookup.wraps).lower()
            lines.append(f"{name}.Init({', '.join([names.scope.address_of(lookup.indices), *sizes, wraps])});")
        for queue in self._memory.queues:
            buffers = names.size("BUFFERS", program.buffers)
            lines.append(f"pipe.InitBuffer({self._queue(queue)}, {buffers}, {queue.bytes(program.geometry)});")
        if self._work_bytes:
            lines.append(f"pipe.InitBuffer(work, {self._work_bytes});")
        lines += [f"{names.local(local)} = {self._in_work(local)};" for local in self._lasting]
        lines += [offsets_for(each, names) for each in self._gathers]
        lines += [line for each in program.fixed_loads for line in transfers.load(each, names)]
        return lines + ["Await<HardEvent::MTE2_V>();"] * bool(program.fixed_loads)

    def _in_work(self, local: Local) -> str:
        slot = slot_of(local)
        size = 1 if local.dtype == dtypes.MASK else dtypes.size_of(local.dtype)
        count = slot_bytes(slot, self._program.geometry) // size
        return f"work.GetWithOffset<{c_type(local)}>({count}, {self._work_offsets[slot]})"

    def _members(self) -> list[str]:
        program, names = self._program, self._names
        lines = [
            f"GlobalTensor<{transfers.copied_type(each.dtype)[0]}> {names.global_name(each)};" for each in self._tensors
        ]
        lines += [f"Lookup<{dtypes.C_TYPES[each.indices.dtype]}> {name};" for name, (each, _) in self._lookups.items()]
        lines += [f"TQue<TPosition::VEC{each.home.upper()}, 1> {self._queue(each)};" for each in self._memory.queues]
        lines += ["TBuf<TPosition::VECCALC> work;"] * bool(self._work_bytes)
        lines += [f"LocalTensor<{c_type(local)}> {names.local(local)};" for local in self._lasting]
        counters = ["step"] * any(section.repeated for section in program.sections)
        for axis in filter(names.moves, program.stage.axes):
            counters += [
                names.position(axis),
                *[names.length(axis)] * (axis in (program.row_axis, program.column_axis)),
            ]
        return lines + [f"int64_t {', '.join(f'{name} = 0' for name in counters)};"] * bool(counters)

    def _process(self) -> list[str]:
        program, names = self._program, self._names
        body = self._seek("task", program.stage.kept)
        for section in program.sections:
            calls = self._calls(section)
            if section.repeated:
                steps = names.size("STEPS", product(map(program.tiles_along, program.stage.reduced)))
                calls = block(
                    f"for (step = 0; step < {steps}; ++step)", self._seek("step", program.stage.reduced) + calls
                )
            body += calls
        loop = block(f"for (int64_t task = core; task < {names.size('TASKS', program.tasks)}; task += cores)", body)
        return function(f"{METHOD} Process(int64_t core, int64_t cores)", loop)

    def _calls(self, section: Section) -> list[str]:
        phases = ["CopyIn"] * bool(section.loads) + ["Compute"] + ["CopyOut"] * bool(section.stores)
        return [f"{phase}{self._suffix(section)}();" for phase in phases]

    def _seek(self, counter: str, axes: Sequence[Axis]) -> list[str]:
        """Finds the tile that a counter stands for."""
        program, names = self._program, self._names
        moving = [axis for axis in axes if names.moves(axis)]
        lines: list[str] = []
        faster: Size = 1
        for axis in reversed(moving):
            index = counter if faster == 1 else f"{counter} / {names.scope.number(faster, 'tiles')}"
            if axis is not moving[0]:
                index += f" % {names.scope.number(program.tiles_along(axis), 'tiles')}"
            faster *= program.tiles_along(axis)
            position = names.position(axis)
            if axis not in (program.row_axis, program.column_axis):
                lines.append(f"{position} = {index};")
                continue
            tile = names.size(f"TILE_{position.upper()}S", program.tile_extent(axis))
            extent = names.size(f"{position.upper()}S", axis.extent)
            lines += [f"{position} = {index} * {tile};", f"{position}s = Least({tile}, {extent} - {position});"]
        return lines

    def _suffix(self, section: Section) -> str:
        sections = self._program.sections
        return str(sections.index(section) + 1) if len(sections) > 1 else ""

    def _methods(self, section: Section) -> Iterator[list[str]]:
        names, suffix = self._names, self._suffix(section)
        if section.loads:
            taken, put_back = self._borrow(section, "in", "AllocTensor", "EnQue")
            copies = [line for each in section.loads for line in transfers.load(each, names)]
            yield function(f"{METHOD} CopyIn{suffix}()", taken + copies + put_back)
        inputs, free = self._borrow(section, "in", "DeQue", "FreeTensor")
        outputs, enqueue = self._borrow(section, "out", "AllocTensor", "EnQue")
        body = paragraphs(inputs + outputs, self._compute(section), enqueue + free)
        yield function(f"{METHOD} Compute{suffix}()", body)
        if section.stores:
            taken, put_back = self._borrow(section, "out", "DeQue", "FreeTensor")
            copies = [line for each in section.stores for line in transfers.store(each, names)]
            yield function(f"{METHOD} CopyOut{suffix}()", taken + copies + put_back)

    def _borrow(self, section: Section, home: str, take: str, give: str) -> tuple[list[str], list[str]]:
        """The lines that take a section's tensors from their queues, and those that hand them on."""
        before, after = [], []
        for queue in (each for each in self._memory.queues if each.home == home and section in each.transfers):
            name, carried = self._queue(queue), [each.local.root for each in queue.transfers[section]]
            alone = len(carried) == 1
            whole, whole_type = (
                (self._names.local(carried[0]), c_type(carried[0])) if alone else (home + "Tile", "uint8_t")
            )
            before.append(f"LocalTensor<{whole_type}> {whole} = {name}.{take}<{whole_type}>();")
            after.append(f"{name}.{give}({whole});")
            offset = 0
            for local in [] if alone else carried:
                before.append(self._declaration(local, f"{whole}[{offset}].ReinterpretCast<{c_type(local)}>()"))
                offset += slot_bytes(slot_of(local), self._program.geometry)
        return before, after

    def _declaration(self, local: Local, value: str) -> str:
        return f"const LocalTensor<{c_type(local)}> {self._names.local(local)} = {value};"

    def _compute(self, section: Section) -> list[str]:
        names = self._names
        hazards = _Hazards(self._memory.work, needed=not names.scope.chip.orders_vector_ops)
        holders = {slot_of(each.local): each.local.root for each in section.loads + section.stores}
        declarations, calls = [], []
        for each in section.instructions:
            written = [local for local in (each.result, each.scratch) if local is not None]
            for local in written:
                slot = slot_of(local)
                if slot.home == "work":
                    declarations.append(self._declaration(local, self._in_work(local)))
                elif holders.get(slot, local) is not local:
                    overwritten = Local("", local.dtype, local.form, alias_of=holders[slot])
                    declarations.append(self._declaration(local, names.local(overwritten)))
            if each.kind in ("reduce_rows", "fold_rows"):
                written += each.sources
            calls += hazards.barrier_before({*map(slot_of, each.sources)}, {*map(slot_of, written)})
            calls.append(call_for(each, names))
        if any(re.search(r"\bcount\b", call) for call in calls):
            declarations.append(f"const int32_t count = ({names.rows} - 1) * {names.pitch} + {names.columns};")
        return paragraphs(declarations, calls)


class _Hazards:
    """Places a barrier only between vector instructions that depend on each other."""

    def __init__(self, work: Sequence[Slot], *, needed: bool) -> None:
        self._needed = needed
        self._read: set[Slot] = set()
        self._written = {slot for slot in work if slot.home != "fixed"}  # By the tile before, for all we know

    def barrier_before(self, reads: set[Slot], writes: set[Slot]) -> list[str]:
        clash = bool((reads | writes) & self._written or writes & self._read)
        if clash:
            self._read, self._written = set(), set()
        self._read |= reads
        self._written |= writes
        return ["PipeBarrier<PIPE_V>();"] * (clash and self._needed)
