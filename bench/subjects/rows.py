"""Row-wise library functions, with every check on."""

import glasscore
from bench import workloads
from bench.measure import KERNELS, Row, side_by_side

TILE = 8192


def against_numpy(rows: int, columns: int) -> tuple[float, float]:
    run = glasscore.compile(KERNELS / "rows.cpp", strict=True).softmax_tiles[workloads.BLOCKS]
    workload = workloads.softmax(rows, columns, lambda x, y: run(x, y, rows, columns, TILE // columns, outputs=[y]))
    times: tuple[float, float] = side_by_side(workload.launch, workload.numpy)
    workload.verify()
    return times


ROWS = [
    Row("SoftMax 4096 x 4096", "NumPy, in place", 2, lambda: against_numpy(4096, 4096)),
    Row("SoftMax 32768 x 512", "NumPy, in place", 4, lambda: against_numpy(32768, 512)),
]
