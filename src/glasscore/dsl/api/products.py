"""matmul, gemm and conv: the functions that run on the cube unit."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from glasscore.dsl.api import checks
from glasscore.dsl.api.elementwise import broadcast
from glasscore.dsl.api.formats import convert_format
from glasscore.dsl.errors import error, unsupported
from glasscore.dsl.ir import dtypes, ops
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.sizes import round_up
from glasscore.dsl.passes.cube import Product, Window, lanes_of

_MATRIX_FORMATS = ("ND", "NCHW", "NHWC", "FRACTAL_NZ", "FRACTAL_Z", "fractal")


def _sum_type(tensor: Tensor) -> str:
    return "float32" if dtypes.is_float(tensor.dtype) else "int32"


def _swapped(matrix: Tensor) -> Tensor:
    return ops.permute(matrix, [*range(matrix.ndim - 2), matrix.ndim - 1, matrix.ndim - 2])


def _plain(tensor: Tensor, layout: str, transposed: bool, *, left: bool) -> Tensor:
    """The operand as (..., M, K) or (..., K, N)."""
    checks.choice(layout, _MATRIX_FORMATS, "a matrix's format")
    blocked = layout.lower().startswith("fractal")
    if checks.fixed(tensor).ndim < (4 if blocked else 2):
        raise error(f"{tensor} has too few dimensions for a matrix in {layout}")
    if blocked:
        *batch, first, second, rows, columns = tensor.dims
        at = len(batch)
        if layout == "FRACTAL_NZ":
            # Callers pass the flag inverted for NZ, whose blocks already lie in transposed order.
            order, dims, transposed = (1, 2, 0, 3), (second * rows, first * columns), not transposed
        elif left:
            order, dims = (0, 2, 1, 3), (first * rows, second * columns)
        else:
            order, dims = (0, 3, 1, 2), (first * columns, second * rows)
        tensor = ops.reshape(ops.permute(tensor, [*range(at), *(at + axis for axis in order)]), [*batch, *dims])
    return _swapped(tensor) if transposed else tensor


def matrix_product(a: Tensor, b: Tensor, bias: Tensor | None = None) -> Tensor:
    """a @ b + bias, as NumPy broadcasts them, in float32 or int32."""
    (*a_batch, m, k), (*b_batch, depth, n) = (map(int, checks.fixed(each).dims) for each in (a, b))
    rank = max(len(a_batch), len(b_batch))
    pairs = list(zip(*([1] * (rank - len(each)) + each for each in (a_batch, b_batch)), strict=True))
    if k != depth or any(1 not in pair and pair[0] != pair[1] for pair in pairs):
        raise error(f"{_origin(a).name} as {a.shape} cannot be multiplied by {_origin(b).name} as {b.shape}")
    batch = [max(pair) for pair in pairs]

    def stacked(matrix: Tensor) -> Tensor:
        flipped = matrix.kind == "view" and matrix.attrs["strides"][-2:] == (1, matrix.dims[-2])
        stored = _swapped(matrix) if flipped else matrix
        if math.prod(map(int, matrix.dims[:-2])) != 1:
            stored = ops.broadcast(stored, [*batch, *stored.dims[-2:]])
        stored = ops.reshape(stored, [stored.size // (stored.dims[-2] * stored.dims[-1]), *stored.dims[-2:]])
        return _swapped(stored) if flipped else stored

    in_table = bias is not None and checks.fixed(bias).size == bias.dims[-1] == n
    inputs = [stacked(a), stacked(b), *([ops.reshape(bias, [n])] if bias and in_table else [])]
    product = Product(math.prod(batch), m, k, n)
    result = ops.reshape(
        Tensor("matmul", [product.batches, m, n], _sum_type(a), inputs, product=product), [*batch, m, n]
    )
    return result if bias is None or in_table else ops.binary("add", result, broadcast(bias, result.dims))


def _origin(tensor: Tensor) -> Tensor:
    while tensor.kind == "view":
        tensor = tensor.inputs[0]
    return tensor


def matmul(
    tensor_a: Tensor,
    tensor_b: Tensor,
    trans_a: bool = False,
    trans_b: bool = False,
    format_a: str = "ND",
    format_b: str = "ND",
    alpha_num: float = 1.0,
    beta_num: float = 1.0,
    dst_dtype: str = "float16",
    tensor_bias: Tensor | None = None,
    quantize_params: Any = None,
    format_out: str | None = None,
    compress_index: Any = None,
    attrs: Any = None,
    kernel_name: str = "MatMul",
) -> Tensor:
    """As documented for TBE, alpha_num and beta_num have no effect."""
    if quantize_params or compress_index is not None:
        raise unsupported("matmul with quantize_params or compress_index is not modelled")
    a, b = _plain(tensor_a, format_a, trans_a, left=True), _plain(tensor_b, format_b, trans_b, left=False)
    return _finished(matrix_product(a, b, tensor_bias), dst_dtype, format_out, format_a, format_b)


def _finished(result: Tensor, dtype: str, layout: str | None, *operand_layouts: str) -> Tensor:
    """Unless told otherwise, the result is in fractals if an operand is."""
    layouts = [layout] if layout else operand_layouts
    blocked = any(each.lower().startswith("fractal") for each in layouts)
    return convert_format(ops.cast(result, dtypes.canonical(dtype)), "ND", "FRACTAL_NZ" if blocked else "ND")


def gemm(tensor_a: Tensor, tensor_b: Tensor, para_dict: Mapping[str, Any]) -> Tensor:
    """alpha * a @ b + beta * tensor_c. alpha and beta are numbers, or tensors of one element."""
    get = para_dict.get
    if get("quantize_params") or get("compress_index") is not None:
        raise unsupported("gemm with quantize_params or compress_index is not modelled")
    formats = get("format_a", "ND"), get("format_b", "ND")
    a = _plain(tensor_a, formats[0], get("trans_a", False), left=True)
    b = _plain(tensor_b, formats[1], get("trans_b", False), left=False)
    alpha, beta, c = get("alpha"), get("beta"), get("tensor_c")
    if alpha is None and beta is None:
        result = matrix_product(a, b, c)
    else:
        result = _scaled(matrix_product(a, b), alpha)
        if c is not None:
            result = ops.binary("add", result, _scaled(broadcast(c, result.dims, result.dtype), beta))
    return _finished(result, get("dst_dtype", "float16"), get("format_out"), *formats)


def _scaled(tensor: Tensor, factor: Any) -> Tensor:
    if factor is None:
        return tensor
    return ops.binary(
        "mul", tensor, broadcast(factor, tensor.dims) if isinstance(factor, Tensor) else checks.scalar(factor)
    )


def _window(para_dict: Mapping[str, Any], axis: str, owner: Tensor) -> Window:
    if f"filter_{axis}" not in para_dict:
        raise error(f"the conv of {owner.name} needs filter_{axis} in para_dict")
    pad = para_dict.get(f"pad_{axis}", 0)
    before, after = (pad, pad) if isinstance(pad, int) else pad
    sizes = [para_dict.get(f"{key}_{axis}", 1) for key in ("filter", "stride", "dilate")]
    if min(sizes) < 1 or min(before, after) < 0 or max(sizes[0], sizes[2], before, after) > 255 or sizes[1] > 63:
        message = f"the conv of {owner.name} has a filter, stride, dilation or pad along {axis.upper()} out of range"
        raise error(message, "a stride is from 1 to 63, a filter or dilation from 1 to 255, and a pad from 0 to 255")
    return Window(*map(int, (*sizes, before, after)))


def check_conv_shape(shape_in: Sequence[int], shape_w: Sequence[int], *figures: Any, **named: Any) -> tuple[Any, Any]:
    """Two NCHW shapes with their channels rounded up to whole blocks. `conv` checks the other figures."""
    if len(shape_in) != 4 or len(shape_w) != 4 or shape_in[1] != shape_w[1]:
        raise error(f"the shapes {shape_in} and {shape_w} of a conv must be NCHW, with the same C")
    dtype = named.get("in_dtype") or next((each for each in figures if isinstance(each, str)), "float16")
    channels = round_up(shape_in[1], lanes_of(dtypes.canonical(dtype)))
    return [shape_in[0], channels, *shape_in[2:]], [round_up(shape_w[0], 16), channels, *shape_w[2:]]


def conv(
    data: Tensor, weight: Tensor, para_dict: Mapping[str, Any], optim_dict: Any = None, dsl_flag: bool = True
) -> Tensor:
    """NC1HWC0 by FRACTAL_Z gives (N, C1, Ho * Wo, 16)."""
    if any(para_dict.get("quantize_config") or ()) or para_dict.get("offset_a") or para_dict.get("group", 1) != 1:
        raise unsupported("conv with quantize_config, offset_a or groups is not modelled")
    if checks.fixed(data).dtype not in ("float16", "bfloat16", "int8"):
        raise unsupported(f"conv takes float16, bfloat16 or int8, but {data.name} is {data.dtype}")
    lanes = lanes_of(data.dtype)
    if data.ndim != 5 or data.dims[4] != lanes:
        raise error(f"{data} must be NC1HWC0, with C0 = {lanes}")
    down, across = windows = _window(para_dict, "h", data), _window(para_dict, "w", data)
    blocks = int(data.dims[1]) * down.size * across.size
    if checks.fixed(weight).ndim != 4 or (weight.dims[0], *weight.dims[2:]) != (blocks, 16, lanes):
        raise error(f"{weight} must be FRACTAL_Z: [{blocks}, the output channels / 16, 16, {lanes}]")
    if any(max(each.before, each.after) >= each.reach for each in windows):  # Some windows would hold no pixel
        data = ops.pad(data, [(0, 0), (0, 0), *((each.before, each.after) for each in windows), (0, 0)])
        down, across = (replace(each, before=0, after=0) for each in windows)
    batches, _, height, width, _ = map(int, data.dims)
    if min(down.places(height), across.places(width)) < 1:
        raise error(f"the filter is larger than {data} with its padding")
    pixels, channels = down.places(height) * across.places(width), 16 * int(weight.dims[1])
    inputs = [data, weight]
    if (bias := para_dict.get("bias_tensor")) is not None:
        count = int(checks.fixed(bias).size)
        if not channels - 16 < count <= channels:
            raise error(f"{bias} must have one element for each of the {channels} output channels")
        inputs.append(ops.pad(ops.reshape(bias, [count]), [(0, channels - count)]))
    product = Product(batches, pixels, blocks * lanes, channels, (False, True), (False, True))
    product = replace(product, image=(height, width), windows=(down, across))
    result = Tensor("conv", [batches, channels // 16, pixels, 16], _sum_type(data), inputs, product=product)
    return ops.cast(result, dtypes.canonical(para_dict.get("res_dtype", "int32" if lanes == 32 else data.dtype)))
