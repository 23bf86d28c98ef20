"""Prepares products for the cube unit: how GM holds their operands and results, and what Fixpipe does on the way."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from glasscore.chips import Chip
from glasscore.dsl.errors import error
from glasscore.dsl.ir import dtypes, ops
from glasscore.dsl.ir.bounds import never_negative
from glasscore.dsl.ir.graph import Tensor, rewrite, tensors_behind
from glasscore.dsl.ir.products import CUBE_KINDS, FRACTAL_ROWS, Product, lanes_of
from glasscore.dsl.ir.sizes import Size, ceil_div, dense_strides, exact_quotient, round_up
from glasscore.dsl.ir.stages import Address, Axis
from glasscore.dsl.passes.addresses import behind_views, dense_address

_WIDEST_ROWS = (1 << 16) - 1  # The stride of a copy from ND to NZ has 16 bits


def has_path(chip: Chip, path: str) -> bool:
    return path in chip.support.get("DataCopy.paths", ())


def block_products(outputs: Sequence[Tensor], chip: Chip) -> list[Tensor]:
    """Stores each operand as the chip can load it, and folds what Fixpipe can do into the product."""
    nodes = tensors_behind(outputs)
    readers = Counter(each.name for node in nodes for each in node.inputs) + Counter(each.name for each in outputs)
    shared = {name for name, count in readers.items() if count > 1}  # By name, which rewriting keeps

    def rule(node: Tensor) -> Tensor:
        if node.kind in CUBE_KINDS:
            result = _prepared(node, chip)
        else:
            result = _written_in_strips(node, shared) if node.kind == "view" else _folded(node, shared)
        if result is not node and node.name in shared:
            shared.add(result.name)
        return result

    return rewrite(outputs, rule)


def in_strips(batches: Size, rows: Size, columns: Size, lanes: int) -> tuple[list[Axis], Address] | None:
    """Axes that go through matrices a strip of columns at a time, and their address in row-major ones."""
    strips = exact_quotient(columns, lanes)
    if strips is None:
        return None
    axes = [Axis("batch", batches), Axis("strip", strips), Axis("row", rows), Axis("column", lanes)]
    terms = zip(axes, (rows * columns, lanes, columns, 1), strict=True)
    return [axis for axis in axes if axis.extent != 1], Address.of(0, (each for each in terms if each[0].extent != 1))


def _changed(node: Tensor, inputs: Sequence[Tensor], dtype: str, **changes: Any) -> Tensor:
    product: Product = replace(node.attrs["product"], **changes)
    dims = [product.batches, product.n // 16, product.m, 16] if product.in_strips else node.dims
    result = Tensor(node.kind, dims, dtype, inputs, product=product)
    result.line = node.line
    return result


def _folded(node: Tensor, shared: set[str]) -> Tensor:
    relu = node.kind == "relu" or (node.kind == "max" and node.inputs[1].attrs.get("value") == 0)
    if not relu and not (node.kind == "cast" and node.dtype in ("float16", "bfloat16") and not node.attrs["mode"]):
        return node
    source = node.inputs[0]
    while source.name not in shared and ops.is_reshape(source):
        source = source.inputs[0]
    if source.kind not in CUBE_KINDS or source.name in shared or not (relu or source.dtype == "float32"):
        return node
    return ops.reshape(
        _changed(source, source.inputs, node.dtype, relu=relu or source.attrs["product"].relu), node.dims
    )


def _written_in_strips(view: Tensor, shared: set[str]) -> Tensor:
    """Fixpipe can write FRACTAL_NZ itself."""
    source = view.inputs[0]
    while source.name not in shared and source.kind == "view":
        source = source.inputs[0]
    if source.kind != "matmul" or source.name in shared or source.size != view.size or ops.is_reshape(view):
        return view
    product: Product = source.attrs["product"]
    layout = None if product.in_strips else in_strips(product.batches, product.m, product.n, 16)
    if layout is None or behind_views(view, dense_address(layout[0])) != (source, layout[1]):
        return view
    return ops.reshape(_changed(source, source.inputs, source.dtype, in_strips=True), view.dims)


def _prepared(node: Tensor, chip: Chip) -> Tensor:
    a, b, *bias = node.inputs
    if node.dtype not in [dtypes.canonical(each) for each in chip.support.get(_mmad_key(a, b), ())]:
        message = f"{node.name}: the {chip.name}'s cube does not multiply {a.dtype} by {b.dtype}"
        raise error(message, "use float16, bfloat16, float32 or int8 for both", at=node.line, code="not-on-chip")
    changes: dict[str, object] = {}
    if node.kind == "matmul":
        (a, a_flipped, a_blocked), (b, b_flipped, b_blocked) = _stored(a, 2, chip), _stored(b, 1, chip)
        changes = {"transposed": (a_flipped, b_flipped), "in_fractals": (a_blocked, b_blocked)}
    elif not has_path(chip, "gm-l1") and not never_negative(a.dims[3] - FRACTAL_ROWS):
        a = ops.pad(ops.reshape(a, [a.size]), [(0, FRACTAL_ROWS * lanes_of(a.dtype))])  # LoadData reads whole fractals
    if bias and not has_path(chip, "l1-bias"):
        return _plus_bias(_changed(node, [a, b], node.dtype, **changes), bias[0])
    if bias and bias[0].dtype != "float16":  # The way into the bias table widens only float16
        bias = [ops.cast(bias[0], node.dtype)]
    return _changed(node, [a, b, *bias], node.dtype, **changes)


def _plus_bias(node: Tensor, bias: Tensor) -> Tensor:
    if node.kind == "matmul":
        return ops.binary("add", node, ops.view(bias, node.dims, (0, 0, 1)))
    product: Product = node.attrs["product"]
    groups = product.operand_batches[1]
    spread = ops.view(bias, [product.batches // groups, groups * node.dims[1], product.m, 16], (0, 16, 0, 1))
    return ops.binary("add", node, ops.reshape(spread, node.dims))


def _mmad_key(a: Tensor, b: Tensor) -> str:
    return f"Mmad.{dtypes.table_word(a.dtype)}.{dtypes.table_word(b.dtype)}"


def _stored(matrix: Tensor, k_axis: int, chip: Chip) -> tuple[Tensor, bool, bool]:
    """The operand as GM is to hold it, whether that is transposed, and whether it is in fractals."""
    _, rows, columns = matrix.dims
    flipped = matrix.kind == "view" and matrix.attrs["strides"] == (rows * columns, 1, rows)
    # LoadData transposes only 16-bit types, so for others K must lie along the rows.
    flips = [flipped, not flipped] if dtypes.size_of(matrix.dtype) == 2 else [k_axis == 1]
    forms = [ops.permute(matrix, (0, 2, 1)) if flip else matrix for flip in flips]
    for flip, form in zip(flips, forms, strict=True):
        if (fractals := _fractals_behind(form)) is not None:
            return fractals, flip, True
    if "DataCopy.nd2nz" in chip.support and not never_negative(forms[0].dims[2] - _WIDEST_ROWS - 1):
        return forms[0], flips[0], False
    return _as_fractals(forms[0]), flips[0], True


def _fractals_behind(matrix: Tensor) -> Tensor | None:
    """The tensor in NZ of which the matrix is a view, if it is one."""
    batches, rows, columns = matrix.dims
    layout = in_strips(batches, rows, columns, lanes_of(matrix.dtype))
    if layout is None or exact_quotient(rows, FRACTAL_ROWS) is None:
        return None
    source, address = behind_views(matrix, layout[1])
    return source if address == dense_address(layout[0]) and source.size == matrix.size else None


def _as_fractals(matrix: Tensor) -> Tensor:
    """NZ. Mmad ignores the rest of the last fractals, so it stays unwritten, except along the K of integers."""
    lanes = lanes_of(matrix.dtype)
    if not dtypes.is_float(matrix.dtype):
        matrix = ops.pad(matrix, [(0, 0), (0, 0), (0, round_up(matrix.dims[2], lanes) - matrix.dims[2])])
    batches, rows, columns = matrix.dims
    dims = [batches, ceil_div(columns, lanes), round_up(rows, FRACTAL_ROWS), lanes]
    batch_stride, strip_stride, _, _ = dense_strides(dims)
    strips = columns // lanes
    pieces, places = [], []
    for first, count, width in ((0, strips, lanes), (strips, 1, columns % lanes)):
        if count * width != 0:
            pieces.append(
                ops.view(matrix, [batches, rows, count, width], (rows * columns, columns, lanes, 1), first * lanes)
            )
            places.append(((batch_stride, lanes, strip_stride, 1), first * strip_stride))
    return Tensor("assemble", dims, matrix.dtype, pieces, places=tuple(places))
