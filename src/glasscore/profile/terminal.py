"""The summary that a profile prints."""

import sys
from collections.abc import Iterator, Sequence

from glasscore.findings.render import harmless, paint, wants_colour
from glasscore.findings.source import source_line
from glasscore.profile.analysis import KernelProfile, Profile
from glasscore.profile.capture import Line
from glasscore.profile.comparison import Comparison
from glasscore.profile.wording import counted, duration, percent, place, size

_KERNELS_LISTED, _KERNELS_IN_DETAIL, _HOTTEST_LINES = 20, 3, 5
_BAR_WIDTH, _EXCERPT_WIDTH = 24, 60


def print_summary(profile: Profile, comparison: Comparison | None = None) -> None:
    parts = [list(_kernel_table(profile))] if len(profile.kernels) > 1 else []
    for kernel in profile.kernels[:_KERNELS_IN_DETAIL]:
        parts += [list(_kernel(kernel, profile.l2)), *(list(_advice(kernel, n)) for n in range(len(kernel.advice)))]
    if comparison:
        parts.append(list(_comparison(comparison)))
    print("".join("\n".join(lines) + "\n\n" for lines in parts), end="", file=sys.stderr)


def _styled(text: str, style: str = "headline") -> str:
    return paint(harmless(text), style, wants_colour(sys.stderr))


def _table(rows: Sequence[Sequence[str]], alignments: str) -> Iterator[str]:
    """`alignments` has < or > for each column."""
    cells = [[harmless(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (f"{cell:{side}{width}}" for cell, side, width in zip(row, alignments, widths, strict=True))
        yield ("  " + "  ".join(padded)).rstrip()


def _bar(share: float) -> str:
    full, empty = "█·" if (sys.stderr.encoding or "").lower().startswith("utf") else "#."
    return (full * round(min(share, 1) * _BAR_WIDTH)).ljust(_BAR_WIDTH, empty)


def _excerpt(at: Line) -> str:
    text = (source_line(at.file, at.line) or "").strip()
    return text if len(text) <= _EXCERPT_WIDTH else text[: _EXCERPT_WIDTH - 3] + "..."


def _kernel_table(profile: Profile) -> Iterator[str]:
    yield _styled(f"{counted(len(profile.kernels), 'kernel')}: estimated {duration(profile.total_us)} in all")
    rows = [("kernel", "launches", "total", "share", "slowest", "bottleneck", "advice")]
    for kernel in profile.kernels[:_KERNELS_LISTED]:
        times = duration(kernel.total_us), percent(kernel.total_us / profile.total_us), duration(kernel.most_us)
        codes = ", ".join(advice.code for advice in kernel.advice)
        rows.append((kernel.name, f"{kernel.launches:,}", *times, kernel.bottleneck.name, codes))
    yield from _table(rows, "<>>>><<")
    if len(profile.kernels) > _KERNELS_LISTED:
        yield f"  and {len(profile.kernels) - _KERNELS_LISTED} more"


def _kernel(kernel: KernelProfile, l2: str) -> Iterator[str]:
    time_us, roofline = kernel.estimated_us, kernel.roofline
    conditions = f"{kernel.capture.chip.name}, {kernel.standing} model, L2 {l2}"
    yield _styled(
        f"{kernel.name} on {counted(kernel.block_dim, 'block')}: estimated {duration(time_us)} ({conditions})"
    )
    if kernel.launches > 1:
        span = " to ".join(dict.fromkeys(map(duration, (kernel.least_us, kernel.most_us))))
        yield f"  the main one of {kernel.launches:,} launches, which take {span} each"
    shares = [(pipe, _bar(us / time_us), duration(us), percent(us / time_us)) for pipe, us in kernel.pipes_us.items()]
    yield from _table([(pipe.ljust(len("bottleneck")), *rest) for pipe, *rest in shares], "<<>>")
    facts = [("bottleneck", f"{kernel.bottleneck.name}: {kernel.bottleneck.reason}")]
    if roofline.least_us:
        reached = percent(roofline.least_us / time_us)
        facts.append(
            ("roofline", f"{reached} reached: {roofline.limit} alone would take {duration(roofline.least_us)}")
        )
    for memory in kernel.memories:
        facts.append(
            (memory.space, f"{size(memory.used)} of {size(memory.capacity)} ({percent(memory.used / memory.capacity)})")
        )
    yield from _table([*facts, *(("note", note) for note in kernel.notes)], "<<")
    if hottest := kernel.lines[:_HOTTEST_LINES]:
        yield "  hottest lines"
        rows = [
            (duration(cost.busy_us), percent(cost.busy_us / time_us), cost.pipe, place(cost.at), _excerpt(cost.at))
            for cost in hottest
        ]
        yield from ("  " + row for row in _table(rows, ">><<<"))


def _advice(kernel: KernelProfile, index: int) -> Iterator[str]:
    advice = kernel.advice[index]
    yield _styled(f"advice[{advice.code}]", "note") + _styled(f": {advice.message}")
    yield from _table([("-->", place(at), _excerpt(at)) for at in advice.lines], "<<<")
    yield f"  = estimated gain: {duration(advice.gain_us)} ({percent(advice.gain_us / kernel.estimated_us)})"
    yield f"  = help: {advice.help}"


def _comparison(comparison: Comparison) -> Iterator[str]:
    yield _styled(f"estimates beside those in {comparison.earlier}")
    rows = [("  " * (not row.is_heading) + row.label, row.before, row.now, row.change) for row in comparison.rows]
    yield from _table([("", "before", "now", ""), *rows], "<>>>")
