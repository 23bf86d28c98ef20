"""Time and memory of the float32 add at ten times the size."""

import re
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from bench import workloads
from bench.measure import Row, side_by_side

COUNT = 256**3


def time_at_ten_times(tile):
    large, small = workloads.add(10 * COUNT, tile=tile), workloads.add(COUNT, tile=tile)
    return side_by_side(large.launch, lambda: [small.launch() for _ in range(10)], rounds=3)


def extra_memory(count, tile):
    """In a new process, whose peak is this launch's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_extra_memory_here, count, tile).result()


def _extra_memory_here(count, tile):
    workload = workloads.add(count, tile=tile)
    workload.launch()
    peak_kib = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    tensors = workload.tensor_bytes / 1e6
    return peak_kib * 1024 / 1e6 - tensors, 100 + tensors / 4


ROWS = [
    *(
        Row(f"scaling: 10x, tiles of {tile}", "ten launches at 1x", 1.25, partial(time_at_ten_times, tile))
        for tile in (4096, 128)
    ),
    *(
        Row(
            f"memory: {times}x, tiles of 128",
            "100 MB + a quarter of the tensors",
            1,
            partial(extra_memory, times * COUNT, 128),
            "MB",
        )
        for times in (1, 10)
    ),
]
