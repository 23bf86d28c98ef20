"""The races of a program, found the slow and obvious way: sets of bytes, and paths in a graph of events.

Each step has a start and an end. Two accesses race if they share a byte, they do more than both read it or both add
to it, and no path leads from the end of one to the start of the other.
"""

from enum import IntEnum
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

Kind = IntEnum(
    "Kind", "LOAD STORE ADD_TO_GM FILL COMPUTE READ_UB WRITE_UB READ_GM WRITE_GM SET WAIT BARRIER SIGNAL AWAIT", start=0
)
S, V, MTE2, MTE3, ALL = 0, 1, 4, 5, 6  # As in pipe_t
PIPE_OF = {Kind.LOAD: MTE2, Kind.STORE: MTE3, Kind.ADD_TO_GM: MTE3, Kind.FILL: V, Kind.COMPUTE: V}


class Step(NamedTuple):
    kind: Kind
    core: int = 0
    line: int = 0
    ub: int = 0
    other: int = 0  # In GM; for COMPUTE, its source in UB
    count: int = 0
    length: int = 0
    ub_stride: int = 0
    other_stride: int = 0
    mask: int = 0
    pipe: int = S
    to_pipe: int = S

    @property
    def is_access(self):
        return self.kind < Kind.SET

    @property
    def runs_on(self):
        if self.kind == Kind.WAIT:
            return self.to_pipe
        return PIPE_OF.get(self.kind, S if self.pipe == ALL else self.pipe)


@lru_cache(maxsize=1024)
def uses_of(step):
    """What the step does to each byte."""

    def spread(memory, start, stride, offsets, use):
        return {(memory, start + i * stride + offset): use for i in range(step.count) for offset in offsets}

    def in_ub(offsets, use):
        return spread(step.core, step.ub, step.ub_stride, offsets, use)

    def in_other(offsets, use, memory="gm"):
        return spread(memory, step.other, step.other_stride, offsets, use)

    burst, element = range(step.length), range(2)
    lanes = [i // 16 * step.length + i % 16 * 2 + byte for i in range(64) if step.mask >> i & 1 for byte in element]
    match step.kind:
        case Kind.LOAD:
            return in_other(burst, "read") | in_ub(range(-(-step.length // 32) * 32), "write")
        case Kind.STORE | Kind.ADD_TO_GM:
            return in_ub(burst, "read") | in_other(burst, "write" if step.kind == Kind.STORE else "add")
        case Kind.FILL:
            return in_ub(lanes, "write")
        case Kind.COMPUTE:
            return in_other(lanes, "read", step.core) | in_ub(lanes, "write")
        case Kind.READ_UB | Kind.WRITE_UB:
            return in_ub(element, "read" if step.kind == Kind.READ_UB else "write")
        case Kind.READ_GM | Kind.WRITE_GM:
            return in_other(element, "read" if step.kind == Kind.READ_GM else "write")
    return {}


def conflict(first, second):
    return any(first[byte] == "write" or first[byte] != second[byte] for byte in first.keys() & second.keys())


def compiler_orders(first, second):
    pipes = {first.runs_on, second.runs_on}
    return pipes == {V} or (S in pipes and len(pipes) == 2)


def finished_before(program, uses, auto_sync):
    """For each step, the accesses that have ended when it starts. A wait comes after its sets in `program`."""
    at_start, at_end = [], []
    for index, step in enumerate(program):
        own = [i for i in range(index) if program[i].core == step.core]
        on_pipe = [i for i in own if program[i].runs_on == step.runs_on]
        on_scalar = [i for i in own if program[i].runs_on == S]
        # A pipe starts its steps in order, and nothing is issued while the scalar pipe waits.
        started = on_pipe + [i for i in on_scalar if program[i].kind not in (Kind.SET, Kind.SIGNAL)]
        ended = []
        if step.kind == Kind.BARRIER:
            ended = [i for i in (own if step.pipe == ALL else on_pipe) if program[i].is_access]
        elif step.kind == Kind.WAIT:
            ended = [max(i for i in own if program[i] == step._replace(kind=Kind.SET))]
        elif step.kind == Kind.AWAIT:
            ended = [i for i in range(index) if program[i].kind == Kind.SIGNAL]
        at_start.append(set().union(*(at_start[i] for i in started), *(at_end[i] for i in ended)))
        if auto_sync:
            # The compiler makes the step wait for all that has been given to each pipe that it depends on.
            unordered = [i for i in own if i not in at_start[index] and conflict(uses[i], uses[index])]
            pipes = {program[i].runs_on for i in unordered if compiler_orders(program[i], step)}
            at_start[index].update(*(at_end[i] for i in own if program[i].is_access and program[i].runs_on in pipes))
        # A set does not hold its pipe up, but fires only after the pipe's earlier work.
        awaited = {Kind.SET: on_pipe, Kind.SIGNAL: on_pipe + on_scalar}.get(step.kind, [])
        at_end.append(at_start[index] | {index} | {i for i in awaited if program[i].is_access})
    return at_start


def races_of(program, in_order_pipes, auto_sync=False):
    """Pairs of indices, the lower first."""
    uses = [uses_of(step) for step in program]
    before = finished_before(program, uses, auto_sync)

    def in_order(first, second):
        return first.core == second.core and first.runs_on == second.runs_on and first.runs_on in in_order_pipes

    pairs = combinations(range(len(program)), 2)
    return {
        (i, j)
        for i, j in pairs
        if i not in before[j] and not in_order(program[i], program[j]) and conflict(uses[i], uses[j])
    }
