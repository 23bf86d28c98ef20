"""matmul, gemm and conv: the functions that run on the cube unit."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from glasscore.dsl.api import checks
from glasscore.dsl.api.elementwise import broadcast
from glasscore.dsl.api.formats import convert_format
from glasscore.dsl.errors import error, unsupported
from glasscore.dsl.ir import dtypes, ops
from glasscore.dsl.ir.bounds import greatest, never_negative
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.products import Product, Window, lanes_of, sum_type
from glasscore.dsl.ir.sizes import Size, product, round_up

_MATRIX_FORMATS = ("ND", "NCHW", "NHWC", "FRACTAL_NZ", "FRACTAL_Z", "fractal")


def _swapped(matrix: Tensor) -> Tensor:
    return ops.permute(matrix, [*range(matrix.ndim - 2), matrix.ndim - 1, matrix.ndim - 2])


def _plain(tensor: Tensor, layout: str, transposed: bool, *, left: bool) -> Tensor:
    """The operand as (..., M, K) or (..., K, N)."""
    checks.choice(layout, _MATRIX_FORMATS, "a matrix's format")
    blocked = layout.lower().startswith("fractal")
    if checks.tensor(tensor).ndim < (4 if blocked else 2):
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
    (*a_batch, m, k), (*b_batch, depth, n) = a.dims, b.dims
    complaint = f"{a.title} as {a.shape} cannot be multiplied by {b.title} as {b.shape}"
    rank = max(len(a_batch), len(b_batch))
    pairs = list(zip(*([1] * (rank - len(each)) + each for each in (a_batch, b_batch)), strict=True))
    batch = [_broadcast_extent(*pair) for pair in pairs]
    margins = checks.equal([k], [depth])
    margins += checks.one_or_equal((each, to) for pair, to in zip(pairs, batch, strict=True) for each in pair)

    def stacked(matrix: Tensor) -> Tensor:
        flipped = matrix.kind == "view" and matrix.attrs["strides"][-2:] == (1, matrix.dims[-2])
        stored = _swapped(matrix) if flipped else matrix
        # The stage starts again at an operand's end, which broadcasts its leading axes for nothing.
        inner = list(itertools.dropwhile(lambda extent: extent == 1, matrix.dims[:-2]))[1:]
        if inner != batch[rank - len(inner) :]:
            stored = ops.broadcast(stored, [*batch, *stored.dims[-2:]])
        stored = ops.reshape(stored, [product(stored.dims[:-2]), *stored.dims[-2:]])
        return _swapped(stored) if flipped else stored

    inputs = [stacked(checks.given(a, complaint, *margins)), stacked(b)]
    if bias is not None and _is_row(checks.tensor(bias), n):
        unsuited = f"the bias {bias} must have one element for each of the {n} columns"
        inputs.append(ops.reshape(checks.given(bias, unsuited, *checks.equal([bias.size], [n])), [bias.size]))
    attribute = Product(product(batch), m, k, n, (inputs[0].dims[0], inputs[1].dims[0]))
    result = Tensor("matmul", [attribute.batches, m, n], sum_type(a.dtype), inputs, product=attribute)
    result = ops.reshape(result, [*batch, m, n])
    return result if bias is None or len(inputs) > 2 else ops.binary("add", result, broadcast(bias, result.dims))


def _broadcast_extent(first: Size, second: Size) -> Size:
    known = [each for each in (first, second) if isinstance(each, int) and each != 1]
    return known[0] if known else second if first == 1 else first if second == 1 else greatest(first, second)


def _is_row(bias: Tensor, n: Size) -> bool:
    return bias.size == bias.dims[-1] and (bias.size != 1 or n == 1)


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
    before, after = (checks.size(each, "a pad") for each in (pad if isinstance(pad, Sequence) else (pad, pad)))
    size, stride, dilation = (
        checks.known(para_dict.get(f"{key}_{axis}", 1), f"{key}_{axis}") for key in ("filter", "stride", "dilate")
    )
    return Window(size, stride, dilation, before, after)


def _with_windows(data: Tensor, windows: Sequence[Window]) -> Tensor:
    """Checks each window against the ranges of LoadData, and against the image."""
    ranges = "a stride is from 1 to 63, a filter or dilation from 1 to 255, and a pad from 0 to 255"
    for axis, each, extent in zip("HW", windows, data.dims[2:4], strict=True):
        figures = (each.size, each.dilation, each.before, each.after)
        margins = [each.size - 1, each.dilation - 1, each.stride - 1, 63 - each.stride, each.before, each.after]
        complaint = f"the conv of {data.title} has a filter, stride, dilation or pad along {axis} out of range"
        data = checks.given(data, complaint, *margins, *(255 - figure for figure in figures), help=ranges)
        complaint = f"the filter is larger than {data.title} {data.shape} with its padding"
        data = checks.given(data, complaint, each.places(extent) - 1)
    return data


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
    if any(para_dict.get("quantize_config") or ()) or para_dict.get("offset_a") or para_dict.get("enlarge", 1) != 1:
        raise unsupported("conv with quantize_config, offset_a or enlarged groups is not modelled")
    if checks.tensor(data).dtype not in ("float16", "bfloat16", "float32", "int8"):
        raise unsupported(f"conv takes float16, bfloat16, float32 or int8, but {data.name} is {data.dtype}")
    lanes = lanes_of(data.dtype)
    if data.ndim != 5 or data.dims[4] != lanes:
        raise error(f"{data} must be NC1HWC0, with C0 = {lanes}")
    groups = checks.known(para_dict.get("group", 1), "group")
    if groups < 1:
        raise error(f"the conv of {data.name} has {groups} groups")
    uneven = f"the {groups} groups of {data} are not whole blocks of {lanes} channels, which is not modelled"
    data = checks.given(data, uneven, -(data.dims[1] % groups), limit=True)
    down, across = windows = _window(para_dict, "h", data), _window(para_dict, "w", data)
    data = _with_windows(data, windows)
    blocks = data.dims[1] * down.size * across.size
    complaint = f"{weight} must be FRACTAL_Z: [{blocks}, the output channels of a group / 16, 16, {lanes}]"
    margins = checks.equal(checks.tensor(weight).dims[:1] + weight.dims[2:], (blocks, 16, lanes))
    weight = checks.given(weight, complaint, *margins)
    if any(not never_negative(each.reach - 1 - pad) for each in windows for pad in (each.before, each.after)):
        # Some windows may hold no pixel.
        data = ops.pad(data, [(0, 0), (0, 0), *((each.before, each.after) for each in windows), (0, 0)])
        down, across = (replace(each, before=0, after=0) for each in windows)
    images, _, height, width, _ = data.dims
    pixels, channels = down.places(height) * across.places(width), 16 * weight.dims[1]
    inputs = [data, weight]
    if (bias := para_dict.get("bias_tensor")) is not None:
        missing = groups * channels - checks.tensor(bias).size
        complaint = f"{bias} must have one element for each of the {groups * channels} output channels"
        bias = checks.given(bias, complaint, missing, (15 if groups == 1 else 0) - missing)
        inputs.append(ops.pad(ops.reshape(bias, [bias.size]), [(0, missing)]))
    batches = images * groups
    attribute = Product(
        batches, pixels, blocks // groups * lanes, channels, (batches, groups), (False, True), (False, True)
    )
    attribute = replace(attribute, in_strips=True, image=(height, width), windows=(down, across))
    result = Tensor("conv", [batches, channels // 16, pixels, 16], sum_type(data.dtype), inputs, product=attribute)
    result = ops.reshape(result, [images, groups * channels // 16, pixels, 16])
    return ops.cast(result, dtypes.canonical(para_dict.get("res_dtype", "int32" if lanes == 32 else data.dtype)))
