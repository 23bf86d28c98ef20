"""From a run's launches to a summary of each kernel."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from glasscore.profile.advice import Advice, advise
from glasscore.profile.capture import PIPES_OF_KIND, SPACES, Capture, Captures, Core, Line, Tally
from glasscore.profile.roofline import Roofline, roofline_of
from glasscore.profile.wording import counted, percent
from glasscore.runtime.record import Json

_ALIKE = 0.05
_BUSY_ENOUGH = 0.7  # Below this, a pipe is not what sets the pace
_ROLES = {
    "scalar": "scalar work and issuing",
    "vector": "vector arithmetic",
    "cube": "matrix products",
    "mte1": "loads from L1 to L0",
    "mte2": "loads from GM",
    "mte3": "stores to GM",
    "fixpipe": "stores from L0C",
}


@dataclass(frozen=True)
class Bottleneck:
    name: str  # A pipe, "start-up" or "waiting"
    reason: str


@dataclass(frozen=True)
class LineCost:
    """Times are averages over the cores of the kind that runs the line."""

    at: Line
    calls: list[str]
    pipe: str  # That it keeps busiest
    ops: int  # On all cores
    busy_us: float
    waited_us: float


@dataclass(frozen=True)
class MemoryUse:
    space: str
    used: int
    capacity: int


@dataclass(frozen=True)
class KernelProfile:
    """All of a kernel's launches, and the main one in detail."""

    name: str
    launches: int
    total_us: float
    least_us: float
    most_us: float
    capture: Capture
    pipes_us: dict[str, float]  # Only the pipes that did something
    bottleneck: Bottleneck
    roofline: Roofline
    memories: list[MemoryUse]
    lines: list[LineCost]  # The hottest first
    advice: list[Advice]
    notes: list[str]

    @property
    def estimated_us(self) -> float:
        return self.capture.estimated_us

    @property
    def block_dim(self) -> int:
        return int(self.capture.launch["block_dim"])

    @property
    def standing(self) -> str:
        return str(self.capture.launch["standing"])


@dataclass(frozen=True)
class Profile:
    command: list[str]  # That made it
    l2: str
    launches: list[Json]  # In order; only those that ran to their end
    captures: Captures
    kernels: list[KernelProfile]  # The one with most time first

    @property
    def total_us(self) -> float:
        return sum(kernel.total_us for kernel in self.kernels)


def analyse(launches: Iterable[Json], captures: Captures, command: Sequence[str], l2: str) -> Profile:
    timed = [launch for launch in launches if launch.get("estimated_us")]
    groups: dict[tuple[str, str], list[Json]] = defaultdict(list)
    for launch in timed:
        groups[launch["kernel"], launch["soc"]].append(launch)
    several_chips = len({soc for _, soc in groups}) > 1
    kernels = [
        _kernel(f"{name} ({soc})" if several_chips else name, group, captures)
        for (name, soc), group in groups.items()
        if any(map(captures.has, group))
    ]
    return Profile(list(command), l2, timed, captures, sorted(kernels, key=lambda kernel: -kernel.total_us))


def _main_launch(launches: Sequence[Json], captures: Captures) -> Json:
    """The one that, with those of about its length, takes most time. In a warm loop that is not the slow first one."""

    def time_of_its_like(one: Json) -> float:
        alike = (other for other in launches if abs(other["estimated_us"] / one["estimated_us"] - 1) <= _ALIKE)
        return float(sum(other["estimated_us"] * other["count"] for other in alike))

    candidates = list(filter(captures.is_detailed, launches)) or list(filter(captures.has, launches))
    return max({launch["profile"]: launch for launch in reversed(candidates)}.values(), key=time_of_its_like)


def _kernel(name: str, launches: Sequence[Json], captures: Captures) -> KernelProfile:
    shown = _main_launch(launches, captures)
    capture = captures.read(shown)
    times = [launch["estimated_us"] for launch in launches]
    return KernelProfile(
        name=name,
        launches=sum(launch["count"] for launch in launches),
        total_us=sum(launch["estimated_us"] * launch["count"] for launch in launches),
        least_us=min(times),
        most_us=max(times),
        capture=capture,
        pipes_us={pipe: shown["pipes_us"][pipe] for pipe in PIPES_OF_KIND["coupled"] if shown["pipes_us"][pipe]},
        bottleneck=_bottleneck(capture),
        roofline=roofline_of(capture),
        memories=list(_memories(capture)),
        lines=_line_costs(capture),
        advice=advise(capture),
        notes=list(_notes(capture)),
    )


def _bottleneck(capture: Capture) -> Bottleneck:
    """Start-up counts as scalar time in a core's figures, so it is what the tallies leave of that."""
    work_us: dict[tuple[Core, str], float] = defaultdict(float)
    for tally in capture.tallies:
        work_us[tally.core, tally.pipe] += tally.busy_us
        work_us[tally.core, "scalar"] += tally.issue_us
    last = max(capture.cores, key=lambda core: core.end_us)
    starting_us = last.start_us + last.busy_us["scalar"] - work_us[last, "scalar"]
    working_us = last.end_us - starting_us
    if starting_us >= working_us:
        share = percent(starting_us / last.end_us)
        return Bottleneck("start-up", f"launching and starting the blocks take {share} of the time")
    (_, pipe), busiest_us = max(work_us.items(), key=lambda item: item[1])
    share = percent(min(busiest_us / working_us, 1))
    if busiest_us < _BUSY_ENOUGH * working_us:
        return Bottleneck(
            "waiting", f"pipes wait for each other: the busiest, {pipe}, works {share} of the time after start-up"
        )
    return Bottleneck(pipe, f"the busiest core spends {share} of the time after start-up on {_ROLES[pipe]}")


def _line_costs(capture: Capture) -> list[LineCost]:
    by_line: dict[Line, list[Tally]] = defaultdict(list)
    for tally in capture.tallies:
        if tally.call.at:
            by_line[tally.call.at].append(tally)
    cores_of_kind = Counter(core.kind for core in capture.cores)
    costs = []
    for at, tallies in by_line.items():
        busy_us: dict[str, float] = defaultdict(float)
        for tally in tallies:
            busy_us[tally.pipe] += tally.busy_us / cores_of_kind[tally.core.kind]
            busy_us["scalar"] += tally.issue_us / cores_of_kind[tally.core.kind]
        pipe = max(busy_us, key=busy_us.__getitem__)
        calls = list(dict.fromkeys(tally.call.name for tally in tallies))
        waited_us = sum(tally.waited_us / cores_of_kind[tally.core.kind] for tally in tallies)
        costs.append(LineCost(at, calls, pipe, round(sum(tally.ops for tally in tallies)), busy_us[pipe], waited_us))
    return sorted(costs, key=lambda cost: (-cost.busy_us, cost.at))


def _memories(capture: Capture) -> Iterator[MemoryUse]:
    """What block 0 set aside, or without buffers, up to the highest byte that was used."""
    for space in SPACES[1:]:
        used = covered = 0
        for buffer in sorted(buffer[1:3] for buffer in capture.buffers if buffer.space == space):
            begin, end = buffer
            used += max(0, end - max(begin, covered))
            covered = max(covered, end)
        used += max(0, capture.reach[space] - covered)
        if used:
            yield MemoryUse(space, used, capture.chip.capacity[space])


def _notes(capture: Capture) -> Iterator[str]:
    if capture.launch["extrapolated"]:
        yield "The launch outgrew its log: the timeline stops early, and the figures scale up its first part."
    if capture.outcomes is None:
        yield "There is no advice: the launch is too long to replay again, or an earlier one was taken in its place."
    if (blocks := capture.launch["block_dim"]) > capture.resident_blocks:
        yield f"{counted(blocks, 'block')} take turns on the cores: a core's figures are sums over its blocks."
