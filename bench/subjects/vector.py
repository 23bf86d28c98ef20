"""Vector kernels, with every check on."""

import numpy as np

from bench import workloads
from bench.measure import Row, side_by_side

COUNT = 256**3


def against_numpy(workload):
    times = side_by_side(workload.launch, workload.numpy)
    workload.verify()
    return times


def cost_of_checks():
    return side_by_side(workloads.add(COUNT).launch, workloads.add(COUNT, check=False).launch)


ROWS = [
    Row("add float32, tiles of 4096", "np.add", 1.5, lambda: against_numpy(workloads.add(COUNT))),
    Row("add float16, tiles of 4096", "np.add", 0.25, lambda: against_numpy(workloads.add(COUNT, np.float16))),
    Row("add float32, tiles of 128", "np.add", 5, lambda: against_numpy(workloads.add(COUNT, tile=128))),
    Row("add by GetValue, 4M", "np.add", 30, lambda: against_numpy(workloads.add(COUNT // 4, kernel="add_scalar"))),
    Row("softmax 4096 x 4096", "NumPy, in place", 1, lambda: against_numpy(workloads.softmax(4096, 4096))),
    Row("checks on add float32", "check=False", 1.5, cost_of_checks),
]
