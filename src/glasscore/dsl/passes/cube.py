"""Prepares products for the cube unit, and chooses their blocks.

A matmul node takes a (batch or 1, M, K), b (batch or 1, K, N) and perhaps a bias (N), and gives (batch, M, N).
A conv node takes NC1HWC0, FRACTAL_Z and perhaps a bias, and gives (N, C1, Ho * Wo, 16).
"""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from glasscore.chips import Chip
from glasscore.dsl.errors import error
from glasscore.dsl.ir import dtypes, ops
from glasscore.dsl.ir.graph import Tensor, rewrite, tensors_behind
from glasscore.dsl.ir.sizes import ceil_div, dense_strides, round_up
from glasscore.dsl.options import Overrides

CUBE_KINDS = ("matmul", "conv")
FRACTAL_ROWS = 16
FRACTAL_BYTES = 512

_L1_RESERVE = 4 << 10  # For the bias, and for loads that end inside a fractal
_SIDES = (16, 32, 48, 64, 96, 128, 192, 256, 512)
_MOST_STEP_K = 512

# Rough cycles, enough to rank blockings.
_GM_BYTES_PER_CYCLE = 64
_L0_BYTES_PER_CYCLE = (256, 128)
_PER_MMAD = 250
_PER_TASK = 500


@dataclass(frozen=True)
class Window:
    """A sliding window along one axis."""

    size: int
    stride: int = 1
    dilation: int = 1
    before: int = 0  # Padding
    after: int = 0

    @property
    def reach(self) -> int:
        return (self.size - 1) * self.dilation + 1

    def places(self, extent: int) -> int:
        return (self.before + extent + self.after - self.reach) // self.stride + 1


@dataclass(frozen=True)
class Product:
    """The attribute of a cube node."""

    batches: int
    m: int
    k: int
    n: int
    transposed: tuple[bool, bool] = (False, False)  # Whether a is stored as (K, M), and b as (N, K)
    in_fractals: tuple[bool, bool] = (False, False)  # Whether each is stored as NZ, not in rows
    relu: bool = False
    image: tuple[int, int] | None = None  # Of a conv: the height and width of its input
    windows: tuple[Window, Window] = (Window(1), Window(1))


def lanes_of(dtype: str) -> int:
    """C0: the elements in a row of a fractal."""
    return dtypes.BLOCK_BYTES // dtypes.size_of(dtype)


def has_path(chip: Chip, path: str) -> bool:
    return path in chip.support.get("DataCopy.paths", ())


def block_products(outputs: Sequence[Tensor], chip: Chip) -> list[Tensor]:
    """Stores each operand as the chip can load it, and folds what Fixpipe can do into the product."""
    nodes = tensors_behind(outputs)
    readers = Counter(each.name for node in nodes for each in node.inputs) + Counter(each.name for each in outputs)
    shared = {name for name, count in readers.items() if count > 1}  # By name, which rewriting keeps

    def rule(node: Tensor) -> Tensor:
        result = _prepared(node, chip) if node.kind in CUBE_KINDS else _folded(node, shared)
        if result is not node and node.name in shared:
            shared.add(result.name)
        return result

    return rewrite(outputs, rule)


def _changed(node: Tensor, inputs: Sequence[Tensor], dtype: str, **changes: object) -> Tensor:
    product = Product(**{**vars(node.attrs["product"]), **changes})
    result = Tensor(node.kind, node.dims, dtype, inputs, product=product)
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


def _prepared(node: Tensor, chip: Chip) -> Tensor:
    a, b, *bias = node.inputs
    if node.dtype not in [dtypes.canonical(each) for each in chip.support.get(_mmad_key(a, b), ())]:
        message = f"{node.name}: the {chip.name}'s cube does not multiply {a.dtype} by {b.dtype}"
        raise error(message, "use float16, bfloat16, float32 or int8 for both", at=node.line, code="not-on-chip")
    changes: dict[str, object] = {}
    if node.kind == "matmul":
        (a, a_flipped, a_blocked), (b, b_flipped, b_blocked) = _stored(a, 2, chip), _stored(b, 1, chip)
        changes = {"transposed": (a_flipped, b_flipped), "in_fractals": (a_blocked, b_blocked)}
    elif not has_path(chip, "gm-l1") and int(a.dims[3]) % FRACTAL_ROWS:
        a = ops.pad(ops.reshape(a, [a.size]), [(0, FRACTAL_ROWS * lanes_of(a.dtype))])  # LoadData reads whole fractals
    if bias and not has_path(chip, "l1-bias"):
        spread = ops.reshape(bias[0], [node.dims[1], 1, 16]) if node.kind == "conv" else bias[0]
        return ops.binary("add", _changed(node, [a, b], node.dtype, **changes), ops.broadcast(spread, node.dims))
    if bias and bias[0].dtype != "float16":  # The way into the bias table widens only float16
        bias = [ops.cast(bias[0], node.dtype)]
    return _changed(node, [a, b, *bias], node.dtype, **changes)


def _mmad_key(a: Tensor, b: Tensor) -> str:
    return f"Mmad.{dtypes.table_word(a.dtype)}.{dtypes.table_word(b.dtype)}"


def _stored(matrix: Tensor, k_axis: int, chip: Chip) -> tuple[Tensor, bool, bool]:
    """The operand as GM is to hold it, whether that is transposed, and whether it is in fractals."""
    _, rows, columns = matrix.dims
    flipped = matrix.kind == "view" and matrix.attrs["strides"] == (rows * columns, 1, rows)
    if dtypes.size_of(matrix.dtype) != 2:  # LoadData transposes only 16-bit types, so K must lie along the rows
        flipped = k_axis == 1
    if flipped:
        matrix = ops.permute(matrix, (0, 2, 1))
    if "DataCopy.nd2nz" in chip.support and int(matrix.dims[2]) < 1 << 16:  # Its stride has 16 bits
        return matrix, flipped, False
    return _as_fractals(matrix), flipped, True


def _as_fractals(matrix: Tensor) -> Tensor:
    """NZ. Mmad ignores the rest of the last fractals, so it stays unwritten, except along the K of integers."""
    lanes = lanes_of(matrix.dtype)
    if not dtypes.is_float(matrix.dtype):
        matrix = ops.pad(matrix, [(0, 0), (0, 0), (0, -int(matrix.dims[2]) % lanes)])
    batches, rows, columns = map(int, matrix.dims)
    dims = [batches, ceil_div(columns, lanes), round_up(rows, FRACTAL_ROWS), lanes]
    batch_stride, strip_stride, _, _ = dense_strides(dims)
    strips, rest = divmod(columns, lanes)
    pieces, places = [], []
    for first, count, width in ((0, strips, lanes), (strips, 1, rest)):
        if count * width:
            part = ops.narrow(matrix, 2, first * lanes, count * width)
            pieces.append(ops.reshape(part, [batches, rows, count, width]))
            places.append(((batch_stride, lanes, strip_stride, 1), first * strip_stride))
    return Tensor("assemble", dims, matrix.dtype, pieces, places=tuple(places))


@dataclass(frozen=True)
class Blocking:
    base_m: int
    base_n: int
    base_k: int  # What one Mmad takes
    step_k: int  # What one load into L1 brings
    band: int  # Blocks of M do not cross its multiples. For a conv it is whole rows of the output.
    left_bytes: int  # Of a buffer in L1
    buffers: int
    sum_buffers: int
    tasks: int


def choose_blocking(node: Tensor, chip: Chip, cores: int, overrides: Overrides) -> Blocking:
    product: Product = node.attrs["product"]

    def sides(asked: int | None, extent: int) -> list[int]:
        return sorted({min(side, round_up(extent, 16)) for side in ([asked] if asked else _SIDES)})

    choices = itertools.product(sides(overrides.base_m, product.m), sides(overrides.base_n, product.n))
    blockings = [each for sizes in choices if (each := _blocking(node, chip, overrides, *sizes))]
    if not blockings:
        message = f"{node.name} cannot be scheduled: its blocks do not fit in the {chip.name}'s L1 and L0"
        raise error(message, "use smaller blocks, or a smaller filter or image", at=node.line)
    return min(blockings, key=lambda each: _cost(each, product, dtypes.size_of(node.inputs[0].dtype), cores))


def _blocking(node: Tensor, chip: Chip, overrides: Overrides, base_m: int, base_n: int) -> Blocking | None:
    product: Product = node.attrs["product"]
    room, buffers = chip.capacity, overrides.buffers or 2
    size = dtypes.size_of(node.inputs[0].dtype)
    unit = max(16, dtypes.BLOCK_BYTES // size)
    depth = round_up(product.k, unit)
    most_k = min(room["L0A"] // base_m, room["L0B"] // base_n) // (size * buffers) // unit * unit
    base_k = min(overrides.base_k or min(most_k, _MOST_STEP_K), depth)
    sum_buffers = min(room["L0C"] // (4 * base_m * base_n), buffers, 2)
    if not 0 < base_k <= most_k or base_k % unit or not sum_buffers or buffers > 2:
        return None
    if len(node.inputs) > 2 and 4 * base_n > room["BiasTable"]:
        return None

    band, grain, left_per_grain = product.m, base_k, base_m * base_k * size
    if product.image:  # L1 then takes whole planes of C0 channels
        down, across = product.windows
        height, width = product.image
        lines = max(base_m // across.places(width), 1)
        band, grain = lines * across.places(width), down.size * across.size * unit
        left_per_grain = min((lines - 1) * down.stride + down.reach, height) * width * dtypes.BLOCK_BYTES
    fitting = (room["L1"] - _L1_RESERVE) // (buffers * (left_per_grain + grain * base_n * size))
    grains = min(fitting, max(_MOST_STEP_K // grain, 1), ceil_div(depth, grain))
    tasks = product.batches * ceil_div(product.m, band) * ceil_div(band, base_m) * ceil_div(product.n, base_n)
    left_bytes = grains * left_per_grain + FRACTAL_BYTES * bool(product.image)
    return (
        Blocking(base_m, base_n, base_k, grains * grain, band, left_bytes, buffers, sum_buffers, tasks)
        if grains
        else None
    )


def _cost(blocking: Blocking, product: Product, size: int, cores: int) -> float:
    m, n, k = blocking.base_m, blocking.base_n, product.k
    steps = k / blocking.step_k
    cube = m * n * k * size / (16 * FRACTAL_BYTES)
    loads = (blocking.left_bytes * steps + n * k * size) / _GM_BYTES_PER_CYCLE
    feeds = k * size * (m / _L0_BYTES_PER_CYCLE[0] + n / _L0_BYTES_PER_CYCLE[1])
    busiest = max(cube, loads, feeds, math.ceil(k / blocking.base_k) * _PER_MMAD)
    drain = 2 * m * n / _GM_BYTES_PER_CYCLE
    task = max(busiest, drain) if blocking.sum_buffers > 1 else busiest + drain
    return float(ceil_div(blocking.tasks, cores) * (task + _PER_TASK) + loads / max(steps, 1) + drain)
