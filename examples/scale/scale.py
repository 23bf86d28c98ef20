"""Scale as a DSL operator."""

from tbe import dsl, tvm
from tbe.common.utils import para_check


def scale(x, y, factor, kernel_name="scale"):
    para_check.check_dtype(x["dtype"], ("float16", "float32"))
    data = tvm.placeholder(x["shape"], name="x", dtype=x["dtype"])
    result = dsl.vmuls(data, factor)
    dsl.build(dsl.auto_schedule(result), {"name": kernel_name, "tensor_list": [data, result]})
