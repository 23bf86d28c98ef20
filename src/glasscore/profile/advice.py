"""What to change in a kernel. Each gain is the model's estimate for a replay with that one change."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from glasscore.findings.source import source_line
from glasscore.profile.capture import Capture, Line, Outcome, Tally
from glasscore.profile.roofline import roofline_of
from glasscore.profile.wording import counted, size

LEAST_GAIN = 0.05  # Of the launch's time
_MAX_LINES = 6
_BARRIER = re.compile(r"PipeBarrier|pipe_barrier|BARRIER", re.IGNORECASE)


@dataclass(frozen=True)
class Advice:
    code: str
    message: str
    help: str
    lines: list[Line]  # The first matters most
    gain_us: float


def advise(capture: Capture) -> list[Advice]:
    """The largest gain first. Gains do not add up."""
    if capture.outcomes is None:
        return []
    found = [rule(capture, capture.outcomes[name]) for name, rule in _RULES.items() if name in capture.outcomes]
    if "more_blocks" not in capture.outcomes:
        found.append(_idle_cooperating_cores(capture))
    worthwhile = [advice for advice in found if advice and _matters(capture, advice.gain_us)]
    return sorted(worthwhile, key=lambda advice: -advice.gain_us)


def _matters(capture: Capture, gain_us: float) -> bool:
    return gain_us >= LEAST_GAIN * capture.estimated_us


def _advice(code: str, capture: Capture, outcome: Outcome, message: str, fix: str, lines: Iterable[Line]) -> Advice:
    gain_us = capture.estimated_us - outcome.estimated_us
    return Advice(code, message, fix, list(dict.fromkeys(lines))[:_MAX_LINES], gain_us)


def _by_weight(tallies: Iterable[Tally], weight: Callable[[Tally], float] = lambda tally: tally.busy_us) -> list[Line]:
    totals: dict[Line, float] = defaultdict(float)
    for tally in tallies:
        if tally.call.at:
            totals[tally.call.at] += weight(tally)
    return sorted(totals, key=lambda line: -totals[line])


def _changed(capture: Capture, outcome: Outcome) -> list[Tally]:
    calls = set(outcome.calls)
    return [tally for tally in capture.tallies if tally.call in calls]


def _launch_lines(capture: Capture) -> list[Line]:
    return [capture.launched_at] if capture.launched_at else _by_weight(capture.tallies)[:1]


def _no_overlap(capture: Capture, outcome: Outcome) -> Advice | None:
    # The replay also drops the waits that the data does not need, and that gain is not the buffers'.
    if not _matters(capture, outcome.figures["cycles_without_twins"] / capture.chip.clock_mhz - outcome.estimated_us):
        return None
    message = "copies and computation take turns, because each tile waits for the only buffer to be free"
    fix = "use two buffers in turn, as `InitBuffer(queue, 2, bytes)` does, with no `PipeBarrier<PIPE_ALL>` in the loop"
    if not outcome.figures["fits"]:
        fix += "; halve the tile to make room"
    lines = [*outcome.lines, *_by_weight(_changed(capture, outcome))]
    return _advice("no-overlap", capture, outcome, message, fix, lines)


def _needless_barrier(capture: Capture, outcome: Outcome) -> Advice | None:
    # A library's own barriers carry the line of its call.
    lines = sorted(at for at in outcome.lines if _BARRIER.search(source_line(at.file, at.line) or ""))
    if not lines:
        return None
    subject = "this barrier" if len(set(lines)) == 1 else "these barriers"
    message = f"nothing in this run needs {subject}: the other waits already order every access"
    fix = f"remove {subject}, then run again with your other shapes: a `pipe-race` will show if one needs it"
    return _advice("needless-barrier", capture, outcome, message, fix, lines)


def _small_copies(capture: Capture, outcome: Outcome) -> Advice:
    moved, factor = outcome.figures["bytes"], outcome.figures["factor"]
    message = f"copies of {size(moved)} are too small to make up for their latency and their calls"
    fix = f"move {factor:.0f} times as much in each, {size(moved * factor)}, with a larger tile or several rows at once"
    return _advice("small-copies", capture, outcome, message, fix, _by_weight(_changed(capture, outcome)))


def _short_rows(capture: Capture, outcome: Outcome) -> Advice:
    message = f"strided copies move rows of only {size(outcome.figures['bytes'])}, and each row has a cost of its own"
    fix = "tile so that each row is at least 512 contiguous bytes, or copy whole rows and pick from them in UB"
    return _advice("short-rows", capture, outcome, message, fix, _by_weight(_changed(capture, outcome)))


def _misaligned_copies(capture: Capture, outcome: Outcome) -> Advice:
    message = "copies start at GM addresses that are not multiples of 128 bytes"
    fix = "round each core's share, each tile and each row stride to a multiple of 512 bytes"
    return _advice("misaligned-copies", capture, outcome, message, fix, _by_weight(_changed(capture, outcome)))


def _bank_conflicts(capture: Capture, outcome: Outcome) -> Advice:
    message = "vector operands meet in the same banks of UB, so repeats take extra cycles"
    fix = (
        "start two sources an odd multiple of 256 bytes apart, put the destination in another 64 KiB of UB,"
        " and avoid even block strides"
    )
    lines = _by_weight(_changed(capture, outcome), lambda tally: tally.conflict_us)
    return _advice("bank-conflicts", capture, outcome, message, fix, lines)


def _scalar_loop(capture: Capture, outcome: Outcome) -> Advice:
    message = "the scalar unit goes through the data one element at a time"
    fix = "work on whole tiles with `DataCopy` and vector calls; `Compare` and `Select` replace a branch"
    return _advice("scalar-loop", capture, outcome, message, fix, _by_weight(_changed(capture, outcome)))


def _repeated_loads(capture: Capture, outcome: Outcome) -> Advice:
    message = f"cores load {size(outcome.figures['bytes'])} in all that they have loaded before"
    fix = "load it once, before the loop, and keep it: there is room"
    return _advice("repeated-loads", capture, outcome, message, fix, _by_weight(_changed(capture, outcome)))


def _unbalanced_cores(capture: Capture, outcome: Outcome) -> Advice:
    blocks, seats = capture.launch["block_dim"], int(outcome.figures["blocks"])
    if blocks > seats:
        message = f"{blocks} blocks take turns on {seats} cores, and each block has to start up"
        fix = f"launch {seats} blocks with equal shares, and loop inside the kernel"
    else:
        slowest = max(capture.cores, key=lambda core: core.time_us)
        mean_us = sum(core.time_us for core in capture.cores) / len(capture.cores)
        message = f"block {slowest.seat} takes {slowest.time_us / mean_us:.1f} times as long as the average"
        fix = "give each block an equal share, and spread the remainder over several"
    return _advice("unbalanced-cores", capture, outcome, message, fix, _launch_lines(capture))


def _idle_cores(capture: Capture, outcome: Outcome) -> Advice | None:
    balanced = (capture.outcomes or {}).get("equal_shares")
    if balanced and not _matters(capture, balanced.estimated_us - outcome.estimated_us):
        return None
    launched = counted(capture.launch["block_dim"], "block")
    message = f"the launch has {launched}, and the chip can run {capture.resident_blocks} at once"
    fix = f"split the work over {outcome.figures['blocks']:.0f} blocks"
    return _advice("idle-cores", capture, outcome, message, fix, _launch_lines(capture))


def _idle_cooperating_cores(capture: Capture) -> Advice | None:
    """Cores that wait for each other cannot be replayed with another split, so their working time is scaled."""
    blocks, seats = capture.launch["block_dim"], capture.resident_blocks
    if blocks >= seats:
        return None
    costs = capture.chip.costs
    busy_us: dict[object, float] = defaultdict(float)
    for tally in capture.tallies:
        busy_us[tally.core, tally.pipe] += tally.busy_us
    # Only the busiest pipe's work is sure to shrink; start-up and waits are taken to stay.
    divisible_us = max(busy_us.values(), default=0)
    divided_us = max(divisible_us * blocks / seats, roofline_of(capture).least_us)
    starting_us = (seats - blocks) * float(costs["launch_per_core_ns"]) / 1000
    estimated_us = capture.estimated_us - divisible_us + divided_us + starting_us
    return _idle_cores(capture, Outcome(estimated_us, [], [], {"blocks": seats}))


# By the experiment's name in device/profile/experiments.cpp.
_RULES: dict[str, Callable[[Capture, Outcome], Advice | None]] = {
    "double_buffers": _no_overlap,
    "fewer_barriers": _needless_barrier,
    "larger_copies": _small_copies,
    "longer_rows": _short_rows,
    "aligned_copies": _misaligned_copies,
    "no_bank_conflicts": _bank_conflicts,
    "vector_for_scalar": _scalar_loop,
    "load_once": _repeated_loads,
    "equal_shares": _unbalanced_cores,
    "more_blocks": _idle_cores,
}
