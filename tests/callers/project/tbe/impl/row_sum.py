from tbe import dsl, tvm


def row_sum(x, bias, y, scale, axes, kernel_name="row_sum"):
    if scale == 0:
        raise ValueError("the scale is zero")
    inputs = [tvm.placeholder(each["shape"], each["dtype"]) for each in (x, bias) if each]
    result = dsl.vmuls(dsl.reduce_sum(inputs[0], axes, keepdims=True), scale)
    if bias:
        result = dsl.vadd(result, inputs[1])
    dsl.build(dsl.auto_schedule(result), {"name": kernel_name, "tensor_list": [*inputs, result]})
