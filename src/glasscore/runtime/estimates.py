"""A run's estimated time on the chip, in one line."""

from collections import defaultdict
from collections.abc import Sequence

from glasscore.runtime.record import Json

_WEAKEST_FIRST = ("uncalibrated", "indicative", "calibrated")


def estimate_line(launches: Sequence[Json]) -> str:
    """Empty if no launch has an estimate."""
    timed = [launch for launch in launches if launch.get("estimated_us")]
    if not timed:
        return ""
    kernels: dict[str, float] = defaultdict(float)
    pipes: dict[str, float] = defaultdict(float)
    for launch in timed:
        kernels[launch["kernel"]] += launch["estimated_us"] * launch["count"]
        for pipe, busy in launch["pipes_us"].items():
            pipes[pipe] += busy * launch["count"]
    total = sum(kernels.values())
    standing = min((launch["standing"] for launch in timed), key=_WEAKEST_FIRST.index)
    count = sum(launch["count"] for launch in timed)
    parts = [f"estimated {total:,.2f} us on the chip{f' for {count} launches' * (count > 1)} ({standing} model)"]
    if len(kernels) > 1:
        slowest = max(kernels, key=kernels.__getitem__)
        parts.append(f"{kernels[slowest] / total:.0%} of it in {slowest}")
    busiest = max(pipes, key=pipes.__getitem__)
    return ", ".join([*parts, f"busiest pipe {busiest} ({pipes[busiest] / total:.0%})"])
