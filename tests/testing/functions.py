"""DSL operators, and their references."""

import numpy as np
from tbe import dsl, tvm
from tbe.common.utils import para_check


def log_sum(x, y, axis, kernel_name="log_sum"):
    para_check.check_dtype(x["dtype"], ("float32",))
    data = tvm.placeholder(x["shape"], name="data", dtype=x["dtype"])
    result = dsl.reduce_sum(dsl.vlog(data), axis=axis)
    dsl.build(dsl.auto_schedule(result), {"name": kernel_name, "tensor_list": [data, result]})


def log_sum_reference(x, axis):
    return np.log(x).sum(axis)


def log_max_reference(x, axis):
    return np.log(x).max(axis)


def own_divisor(x, y, kernel_name="own_divisor"):
    para_check.check_dtype(x["dtype"], ("float32", "int32"))  # Wrongly, since floats have no vgcd
    data = tvm.placeholder(x["shape"], name="data", dtype=x["dtype"])
    result = dsl.vgcd(data, data)
    dsl.build(dsl.auto_schedule(result), {"name": kernel_name, "tensor_list": [data, result]})


def magnitude(x):
    return np.abs(x)


def magnitude_and_sign(x):
    return np.abs(x), np.sign(x)
