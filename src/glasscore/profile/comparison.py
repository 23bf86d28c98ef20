"""A run beside an earlier one, as rows of text for the terminal and the report."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from glasscore.profile.analysis import Profile
from glasscore.profile.capture import PIPES_OF_KIND
from glasscore.profile.saved import SavedKernel, SavedProfile
from glasscore.profile.wording import duration, size


class Row(NamedTuple):
    label: str
    before: str
    now: str
    change: str = ""
    is_heading: bool = False


@dataclass(frozen=True)
class Comparison:
    earlier: str  # Where the earlier profile is
    rows: list[Row]


def compare(earlier: SavedProfile, profile: Profile) -> Comparison:
    before = {kernel.kernel: kernel for kernel in earlier.kernels}
    now = {kernel.name: SavedKernel.of(kernel) for kernel in profile.kernels}
    rows = [] if earlier.l2 == profile.l2 else [Row("L2", earlier.l2, profile.l2)]
    if len(before) == len(now) == 1:  # A variant often has another name
        rows += _kernel_rows(*before.values(), *now.values())
        return Comparison(str(earlier.path), rows)
    rows.append(_times("all kernels", sum(old.total_us for old in earlier.kernels), profile.total_us, is_heading=True))
    for name in now | before:
        if name in before and name in now:
            rows += _kernel_rows(before[name], now[name])
        else:
            times = (duration(run[name].total_us) if name in run else "-" for run in (before, now))
            rows.append(Row(name, next(times), next(times), "new" if name in now else "gone", is_heading=True))
    return Comparison(str(earlier.path), rows)


def _kernel_rows(old: SavedKernel, new: SavedKernel) -> Iterator[Row]:
    title = new.kernel if old.kernel == new.kernel else f"{old.kernel} > {new.kernel}"
    yield _times(title, old.total_us, new.total_us, is_heading=True)
    if old.soc != new.soc:
        yield Row("chip", old.soc, new.soc)
    if max(old.launches, new.launches) > 1:
        yield Row("launches", str(old.launches), str(new.launches))
        yield _times("main launch", old.estimated_us, new.estimated_us)
    yield Row("blocks", str(old.block_dim), str(new.block_dim))
    for pipe in PIPES_OF_KIND["coupled"]:
        if pipe in old.pipes_us or pipe in new.pipes_us:
            yield _times(pipe, old.pipes_us.get(pipe, 0), new.pipes_us.get(pipe, 0))
    yield Row("bottleneck", old.bottleneck, new.bottleneck)
    yield _times("roofline", old.roofline_us, new.roofline_us)
    yield Row("UB", size(old.ub_bytes), size(new.ub_bytes))


def _times(label: str, before_us: float, now_us: float, is_heading: bool = False) -> Row:
    change = round(100 * (now_us / before_us - 1)) if before_us else 0
    return Row(label, duration(before_us), duration(now_us), f"{change:+}%" if change else "", is_heading)
