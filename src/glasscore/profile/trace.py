"""trace.json, in the Chrome trace format that Perfetto opens."""

import json
from collections.abc import Iterable, Iterator

from glasscore.profile.analysis import Profile
from glasscore.profile.capture import PIPES, PIPES_OF_KIND, Call, Capture, Core, Lane, SliceKind
from glasscore.runtime.record import Json

MSPROF_PIPES = {pipe: pipe.upper() for pipe in PIPES} | {"fixpipe": "FIXP"}
_MAX_EVENTS = 500_000  # No further kernel's pipes are added after this many
_LAUNCHES = {"pid": 1, "tid": 1}
_THREADS_PER_CORE = 8


def trace_json(profile: Profile, only: Core | None = None) -> str:
    """The launches end to end, with each kernel's main one opened up into cores and pipes."""
    events = [*_names("process", _LAUNCHES, "launches (estimated)", 0), *_names("thread", _LAUNCHES, "stream", 0)]
    starts: dict[int, float] = {}
    now = 0.0
    for launch in profile.launches:
        starts[id(launch)] = now
        time_us = launch["estimated_us"] * launch["count"]
        details = {name: launch[name] for name in ("block_dim", "soc", "standing", "count")}
        events.append(_slice(_LAUNCHES, launch["kernel"], "launch", now, now + time_us, details))
        now += time_us
    threads = _Threads()
    left_out = []
    for kernel in profile.kernels:
        capture = kernel.capture
        if len(events) > _MAX_EVENTS:
            left_out.append(kernel.name)
            continue
        for lane in capture.lanes:
            if only in (None, lane.core):
                slices = _lane_events(capture, lane, threads.of(lane), starts[id(capture.launch)])
                # A wait of under a nanosecond would get a row of its own.
                events += (each for each in slices if each["dur"] or each["cat"] != "wait")
    about = {
        "times": "estimated by glasscore's model, not measured",
        "standing": sorted({kernel.standing for kernel in profile.kernels}),
        "summarised": [kernel.name for kernel in profile.kernels if kernel.capture.is_summarised],
        "without_pipes": left_out,
    }
    trace = {"displayTimeUnit": "ns", "profilingType": "op", "schemaVersion": 2, "otherData": about}
    return json.dumps(trace | {"traceEvents": [*threads.metadata, *events]}, separators=(",", ":"))


class _Threads:
    """A process for each core, and a thread for each of its pipes."""

    def __init__(self) -> None:
        self.metadata: list[Json] = []
        self._pids: dict[str, int] = {}
        self._tids: set[int] = set()

    def of(self, lane: Lane) -> Json:
        is_new = lane.core.name not in self._pids
        pid = self._pids.setdefault(lane.core.name, (len(self._pids) + 1) * _THREADS_PER_CORE)
        order = PIPES_OF_KIND["coupled"].index(lane.pipe) + 1
        ids = {"pid": pid, "tid": pid + order}
        if is_new:
            self.metadata += _names("process", ids, lane.core.name, pid)
        if ids["tid"] not in self._tids:
            self._tids.add(ids["tid"])
            self.metadata += _names("thread", ids, MSPROF_PIPES[lane.pipe], order)
        return ids


def _names(kind: str, ids: Json, name: str, order: int) -> Iterable[Json]:
    yield {"ph": "M", "name": f"{kind}_name", **ids, "args": {"name": name}}
    yield {"ph": "M", "name": f"{kind}_sort_index", **ids, "args": {"sort_index": order}}


def _slice(ids: Json, name: str, category: str, begin_us: float, end_us: float, details: Json) -> Json:
    # Whole nanoseconds, as Perfetto keeps them: slices that rounding made overlap would be dropped.
    begin, end = round(begin_us * 1000), round(end_us * 1000)
    times = {"ts": begin / 1000, "dur": (end - begin) / 1000}
    return {"ph": "X", "name": name, "cat": category, **ids, **times, "args": details}


def _code(call: Call) -> Json:
    return {"code": f"{call.at.file}:{call.at.line}"} if call.at else {}


def _lane_events(capture: Capture, lane: Lane, ids: Json, start_us: float) -> Iterator[Json]:
    def event(name: str, category: str, begin: float, end: float, details: Json) -> Json:
        clock = capture.chip.clock_mhz
        return _slice(ids, name, category, start_us + begin / clock, start_us + end / clock, details)

    pipe = MSPROF_PIPES[lane.pipe]
    for kind, begin, end, block, number, detail in lane.slices:
        call = capture.calls[number]
        if kind == SliceKind.OP:
            yield event(call.name, pipe, begin, end, {"block": block, "bytes": detail, **_code(call)})
        elif kind == SliceKind.WAIT:
            awaited = MSPROF_PIPES[PIPES[detail]] if detail < len(PIPES) else "another core"
            yield event(f"wait for {awaited}", "wait", begin, end, {"block": block, **_code(call)})
        else:
            yield event("issue" if kind == SliceKind.ISSUE else "start-up", pipe, begin, end, {"block": block})
    exact_until = lane.slices[-1][2] if lane.slices else 0
    for index, (busy, waiting, number) in enumerate(lane.bins):
        begin_cycle = index * capture.bin_cycles
        if busy and begin_cycle >= exact_until:
            call = capture.calls[number]
            details = {"busy_percent": busy, "waiting_percent": waiting, **_code(call)}
            end_cycle = begin_cycle + capture.bin_cycles * min(busy, 100) / 100
            yield event(f"summary: mostly {call.name or 'issue'}", "summary", begin_cycle, end_cycle, details)
