"""What a row of the benchmark is, and how two pieces of work are compared."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

KERNELS = Path(__file__).parent / "kernels"


@dataclass(frozen=True)
class Row:
    name: str
    baseline: str
    limit: float  # Of the ratio
    measure: Callable[[], tuple[float, float]]  # Ours, then the baseline
    unit: str = "ms"


def side_by_side(ours, baseline, rounds=9):
    """The best wall time of each, in ms. They take turns, so that a busy spell of the machine hits both."""
    times = [(_milliseconds(ours), _milliseconds(baseline)) for _ in range(rounds)]
    return min(first for first, _ in times), min(second for _, second in times)


def _milliseconds(work):
    start = time.perf_counter()
    work()
    return 1e3 * (time.perf_counter() - start)
