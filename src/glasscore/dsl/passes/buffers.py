"""Gives each local tensor a slot of UB, reusing slots by liveness, and lays the slots out."""

from collections import defaultdict
from dataclasses import dataclass

from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.graph import ELEMENTWISE
from glasscore.dsl.ir.sizes import round_up
from glasscore.dsl.ir.tiles import Form, Geometry, Instruction, Local, Section, Slot, TileProgram, Transfer

_WHOLE_REPEATS = 128  # Elements: Compare reads whole repeats
_EVENT_IDS = 6  # Each buffer of a queue takes one. The manual keeps two of the eight for the compiler.


def assign_slots(program: TileProgram) -> None:
    pool: list[Slot] = []
    for section in program.sections:
        _drop_needless_copies(section)
        _assign(section, pool)


def _last_uses(section: Section) -> dict[Local, Instruction | None]:
    uses: dict[Local, Instruction | None] = {source: each for each in section.instructions for source in each.sources}
    return uses | {store.local.root: None for store in section.stores}


def _is_disposable(local: Local) -> bool:
    return local.slot is None or local.slot.home in ("work", "in")


def _drop_needless_copies(section: Section) -> None:
    last_use = _last_uses(section)
    kept = []
    for each in section.instructions:
        source = each.sources[0] if each.kind == "copy" and each.result.slot is None else None
        if source is not None and last_use[source] is each and _is_disposable(source):
            each.result.alias_of = source
        else:
            kept.append(each)
    section.instructions = kept


def _kind(local: Local) -> tuple[Form, int, str]:
    """Of the slot that it needs."""
    if local.slot is not None:
        return local.slot.form, local.slot.bits, local.slot.layout
    if local.in_blocks:
        return local.form, 8 * dtypes.BLOCK_BYTES, "blocks"
    return local.form, 1 if local.dtype == dtypes.MASK else 8 * dtypes.size_of(local.dtype), "tile"


def _works_in_place(instruction: Instruction) -> bool:
    """A result of another size or form takes another kind of slot, so none overlaps a source in part."""
    return instruction.kind in ELEMENTWISE or instruction.kind == "combine_spread"


def _assign(section: Section, pool: list[Slot]) -> None:
    last_use = _last_uses(section)
    order = {each: at for at, each in enumerate(section.instructions)}
    outputs = {store.local.root for store in section.stores}
    # Until its result is written, an output's slot can hold what is dead by then.
    idle = {
        slot_of(each.result): at - (not _works_in_place(each)) for each, at in order.items() if each.result in outputs
    }
    free: defaultdict[tuple[Form, int, str], list[Slot]] = defaultdict(list)

    def release(slot: Slot) -> None:
        free[slot.form, slot.bits, slot.layout].append(slot)

    def acquire(local: Local, until: int) -> Slot:
        slots = free[_kind(local)]
        for slot in reversed(slots):
            if idle.get(slot, until) >= until:
                slots.remove(slot)
                return slot
        pool.append(Slot("work", *_kind(local)))
        return pool[-1]

    for slot in [*reversed(pool), *idle]:
        release(slot)
    for each, at in order.items():
        sources = [local for local in dict.fromkeys(each.sources) if last_use[local] is each]
        dying = [slot_of(local) for local in sources if _is_disposable(local) or slot_of(local) in idle]
        for slot in reversed(dying) if _works_in_place(each) else ():
            release(slot)
        if each.result.slot is None:
            each.result.slot = acquire(each.result, order[last_use[each.result] or each])
        if each.scratch is not None:
            each.scratch.slot = acquire(each.scratch, at)
            release(each.scratch.slot)
        for slot in () if _works_in_place(each) else dying:
            release(slot)


def slot_bytes(slot: Slot, geometry: Geometry) -> int:
    lengths = {Form.FULL: geometry.most_elements, Form.PER_ROW: geometry.most_rows}
    elements = lengths.get(slot.form, geometry.most_columns if slot.form == Form.PER_COLUMN else 1)
    if slot.layout == "blocks":
        return int(round_up(elements, 8) * dtypes.BLOCK_BYTES)
    if slot.layout == "columns":
        elements = geometry.most_columns * round_up(geometry.most_rows, 8 * dtypes.BLOCK_BYTES // slot.bits)
    return int(round_up(round_up(elements, _WHOLE_REPEATS) * slot.bits // 8, dtypes.BLOCK_BYTES))


@dataclass(eq=False)
class Queue:
    """In each section that uses it, one of its buffers carries these transfers side by side."""

    home: str
    transfers: dict[Section, list[Transfer]]

    def bytes(self, geometry: Geometry) -> int:
        return max(sum(slot_bytes(slot_of(each.local), geometry) for each in own) for own in self.transfers.values())


def slot_of(local: Local) -> Slot:
    assert local.root.slot is not None
    return local.root.slot


class Memory:
    """The queues of a tile program, and the slots outside them."""

    def __init__(self, program: TileProgram) -> None:
        self._program = program
        self.queues = self._queues("in") + self._queues("out")
        transfers = [each for section in program.sections for each in section.loads]
        instructions = [each for section in program.sections for each in section.instructions]
        local_tensors = [
            *(each.local for each in program.fixed_loads),
            *(each.offsets for each in transfers),
            *(local for each in instructions for local in (each.result, each.scratch)),
        ]
        slots = dict.fromkeys(slot_of(local) for local in local_tensors if local is not None)
        self.work = [slot for slot in slots if slot.home not in ("in", "out")]

    def _queues(self, home: str) -> list[Queue]:
        """One for each tensor, as far as the event IDs go."""
        separate: dict[object, Queue] = {}
        shared = Queue(home, {})
        for section in self._program.sections:
            for each in section.loads if home == "in" else section.stores:
                separate.setdefault((each.tensor, each.address, each.lookup), Queue(home, {})).transfers[section] = [
                    each
                ]
                shared.transfers.setdefault(section, []).append(each)
        return list(separate.values()) if len(separate) * self._program.buffers <= _EVENT_IDS else [shared]

    def bytes(self, geometry: Geometry) -> int:
        queued = sum(queue.bytes(geometry) for queue in self.queues)
        return queued * self._program.buffers + sum(slot_bytes(slot, geometry) for slot in self.work)
