"""Reads what the runtime saved of a profiled launch, as device/profile/capture.cpp writes it."""

import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from glasscore.chips import Chip, find_chip
from glasscore.runtime.record import Json

PIPES = ("scalar", "vector", "cube", "mte1", "mte2", "mte3", "fixpipe")  # In the runtime's order
SPACES = ("GM", "UB", "L1", "L0A", "L0B", "L0C", "BiasTable", "FixpipeBuffer")
# In the order that data flows.
PIPES_OF_KIND = {
    "vector": ("scalar", "mte2", "vector", "mte3"),
    "cube": ("scalar", "mte2", "mte1", "cube", "fixpipe", "mte3"),
    "coupled": ("scalar", "mte2", "mte1", "cube", "fixpipe", "vector", "mte3"),
}
_CAPTURE_FIELDS = ("profile", "detailed", "sites")


@dataclass(frozen=True, order=True)
class Line:
    file: str
    line: int


@dataclass(frozen=True)
class Call:
    name: str
    at: Line | None


@dataclass(frozen=True, eq=False)
class Core:
    """A physical core. The blocks that take turns on it count together."""

    kind: str  # A key of PIPES_OF_KIND
    seat: int  # The first block that ran on it
    sub_block: int
    blocks: int
    start_us: float
    end_us: float
    busy_us: Mapping[str, float]

    @property
    def name(self) -> str:
        return f"core{self.seat}.{'cube' if self.kind == 'cube' else 'vec'}core{self.sub_block}"

    @property
    def time_us(self) -> float:
        return self.end_us - self.start_us


class Tally(NamedTuple):
    """The sum of one call's ops of one sort on one core."""

    core: Core
    call: Call
    pipe: str
    dtype: str
    source: str
    target: str
    ops: float
    busy_us: float
    issue_us: float  # On the scalar unit, with the queue calls and flags before it
    waited_us: float
    conflict_us: float
    repeats: float
    bytes: float
    missed_bytes: float  # Of those, the ones that L2 did not have
    memory_bytes: float  # Fetched from memory, or written back to it

    @property
    def reaches_gm(self) -> bool:
        return "GM" in (self.source, self.target)


class Buffer(NamedTuple):
    space: str
    begin: int
    end: int
    at: Line | None


class Outcome(NamedTuple):
    """A replay with one thing changed."""

    estimated_us: float
    calls: list[Call]
    lines: list[Line]
    figures: dict[str, float]


class SliceKind(IntEnum):
    OP = 0
    WAIT = 1
    ISSUE = 2
    START_UP = 3


class Lane(NamedTuple):
    """One pipe of one core. Times are cycles since the launch, and a call is an index into Capture.calls."""

    core: Core
    pipe: str
    slices: list[list[int]]  # SliceKind, begin, end, block, call, and an op's bytes or the pipe that a wait is for
    bins: list[list[int]]  # If `slices` stops early, the whole launch: percent busy, percent waiting, the main call


@dataclass(frozen=True, eq=False)
class Capture:
    launch: Json
    chip: Chip
    launched_at: Line | None
    resident_blocks: int
    cores: list[Core]
    calls: list[Call]  # The first stands for no call
    tallies: list[Tally]
    buffers: list[Buffer]  # Of block 0
    reach: dict[str, int]  # Just past the highest byte that any op used in each memory
    lanes: list[Lane]  # Empty if an earlier launch of the kernel stands for this one
    bin_cycles: float
    outcomes: dict[str, Outcome] | None  # None if there were no experiments

    @property
    def estimated_us(self) -> float:
        return float(self.launch["estimated_us"])

    @property
    def is_summarised(self) -> bool:
        return any(lane.bins for lane in self.lanes)


class Captures:
    """Those of a run. Launches that were alike share one."""

    def __init__(self, launches: Iterable[Json]) -> None:
        self._first = {launch["profile"]: launch for launch in launches if "sites" in launch}

    def has(self, launch: Json) -> bool:
        return launch.get("profile") in self._first

    def is_detailed(self, launch: Json) -> bool:
        return self.has(launch) and bool(self._first[launch["profile"]]["detailed"])

    def read(self, launch: Json) -> Capture:
        path = Path(launch["profile"])
        try:
            data = json.loads(path.read_text(encoding="utf-8"))
        except (ValueError, FileNotFoundError):
            raise OSError(f"a launch's profile was not saved whole: is the disk of {path.parent} full?") from None
        sites = self._first[launch["profile"]]["sites"]
        return _decode(data, launch, [Line(os.path.normpath(at["file"]), at["line"]) if at else None for at in sites])


def without_capture(launch: Json) -> Json:
    """The launch as the record of a run shows it."""
    return {name: value for name, value in launch.items() if name not in _CAPTURE_FIELDS}


def _decode(data: Json, launch: Json, sites: Sequence[Line | None]) -> Capture:
    chip = find_chip(launch["soc"])

    def us(cycles: float) -> float:
        return cycles / chip.clock_mhz

    cores = [
        Core(kind, seat, sub_block, blocks, us(start), us(end), dict(zip(PIPES, map(us, busy), strict=True)))
        for kind, seat, sub_block, blocks, start, end, busy in data["units"]
    ]
    by_id = {0: Call("", None)} | {number: Call(name, sites[site]) for number, name, site in data["calls"]}
    # The runtime's ids depend on the timing of threads.
    calls = sorted(set(by_id.values()), key=lambda call: (call.at or Line("", 0), call.name))
    places = {call: index for index, call in enumerate(calls)}
    tallies = [
        Tally(cores[unit], by_id[call], PIPES[pipe], dtype, source, target, ops, *map(us, sums[:4]), *sums[4:])
        for unit, call, pipe, dtype, source, target, ops, *sums in data["tallies"]
    ]
    outcomes = {
        name: Outcome(us(cycles), [by_id[n] for n in ids], list(filter(None, (sites[n] for n in at))), dict(figures))
        for name, cycles, ids, at, figures in data["outcomes"] or ()
    }
    timeline = data["timeline"] or {"lanes": [], "bin_cycles": 0}
    return Capture(
        launch=launch,
        chip=chip,
        launched_at=sites[data["launch_site"]],
        resident_blocks=data["resident_blocks"],
        cores=cores,
        calls=calls,
        tallies=sorted(tallies, key=lambda tally: (places[tally.call], tally[2:6])),
        buffers=[Buffer(space, begin, end, sites[site]) for space, begin, end, site in data["buffers"]],
        reach=dict(zip(SPACES, data["reach"], strict=True)),
        lanes=_lanes(timeline["lanes"], cores, lambda number: places[by_id[number]]),
        bin_cycles=timeline["bin_cycles"],
        outcomes=None if data["outcomes"] is None else outcomes,
    )


def _lanes(data: Sequence[Json], cores: Sequence[Core], index_of_call: Callable[[int], int]) -> list[Lane]:
    lanes = []
    for number, core in enumerate(cores if data else ()):
        for pipe in PIPES_OF_KIND[core.kind]:
            lane = data[number * len(PIPES) + PIPES.index(pipe)]
            slices = [[*where, index_of_call(call), detail] for *where, call, detail in lane["slices"]]
            bins = [[busy, waiting, index_of_call(call)] for busy, waiting, call in lane["bins"]]
            if slices or bins:
                lanes.append(Lane(core, pipe, slices, bins))
    return lanes
