"""Chooses a product's blocks in L1 and L0. With dynamic shapes, it chooses for typical ones."""

import itertools
import math
from dataclasses import dataclass, replace

from glasscore.chips import Chip
from glasscore.dsl.errors import error
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.bounds import Requirement, greatest, least, never_negative, typical
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.products import FRACTAL_BYTES, Product, lanes_of
from glasscore.dsl.ir.sizes import Size, Symbolic, ceil_div, round_up
from glasscore.dsl.options import Overrides

SIDES = (16, 32, 48, 64, 96, 128, 192, 256, 512)

_L1_RESERVE = 4 << 10  # For the bias, and for loads that end inside a fractal
_MOST_STEP_K = 512
_TYPICAL_BATCHES, _TYPICAL_SIDE, _TYPICAL_IMAGE = 4, 1024, 56

# Rough cycles, enough to rank blockings.
_GM_BYTES_PER_CYCLE = 64
_L0_BYTES_PER_CYCLE = (256, 128)
_PER_MMAD = 250
_PER_TASK = 500


@dataclass(frozen=True)
class Blocking:
    base_m: int
    base_n: int
    base_k: int  # What one Mmad takes
    step_k: Size  # What one load into L1 brings. It is 0 if L1 is too small.
    band: Size  # Blocks of M do not cross its multiples. For a conv it is whole rows of the output.
    left_bytes: Size  # Of a buffer in L1
    buffers: int
    sum_buffers: int
    tasks: Size


def choose_blocking(node: Tensor, chip: Chip, cores: int, overrides: Overrides, widest: int | None) -> Blocking:
    """`widest` is the most columns that an epilogue has room for."""
    product = _typical(node.attrs["product"])

    def sides(asked: int | None, extent: Size) -> list[int]:
        return sorted({min(side, round_up(extent, 16)) for side in ([asked] if asked else SIDES)})

    widths = [each for each in sides(overrides.base_n, product.n) if each <= (widest or each)]
    choices = itertools.product(sides(overrides.base_m, product.m), widths)
    blockings = [each for sizes in choices if (each := _blocking(node, product, chip, overrides, *sizes))]
    blockings.sort(key=lambda each: _cost(each, product, dtypes.size_of(node.inputs[0].dtype), cores))
    for each in blockings:
        if actual := _blocking(node, node.attrs["product"], chip, overrides, each.base_m, each.base_n):
            return actual
    message = f"{node.name} cannot be scheduled: its blocks do not fit in the {chip.name}'s L1 and L0"
    raise error(message, "use smaller blocks, or a smaller filter or image", at=node.line)


def requirements_of(blocking: Blocking, node: Tensor) -> list[Requirement]:
    margin = blocking.step_k - 1
    if not isinstance(margin, Symbolic) or node.kind != "conv":
        return []
    return [Requirement(margin, "the image is too wide for L1 to hold the lines under the filter")]


def _typical(product: Product) -> Product:
    m, k, n = (typical(each, _TYPICAL_SIDE) for each in (product.m, product.k, product.n))
    product = replace(product, batches=typical(product.batches, _TYPICAL_BATCHES), m=m, k=k, n=n)
    if product.image is None:
        return product
    down, across = (
        replace(each, before=typical(each.before, 0), after=typical(each.after, 0)) for each in product.windows
    )
    height, width = (
        typical(extent, max(_TYPICAL_IMAGE, each.reach))
        for extent, each in zip(product.image, product.windows, strict=True)
    )
    m = max(int(down.places(height) * across.places(width)), 1)
    return replace(product, m=m, image=(height, width), windows=(down, across))


def _blocking(
    node: Tensor, product: Product, chip: Chip, overrides: Overrides, base_m: int, base_n: int
) -> Blocking | None:
    room, buffers, dtype = chip.capacity, overrides.buffers or 2, node.inputs[0].dtype
    size = dtypes.size_of(dtype)
    unit = max(16, lanes_of(dtype))
    depth = round_up(product.k, unit)
    most_k = min(room["L0A"] // base_m, room["L0B"] // base_n) // (size * buffers) // unit * unit
    base_k = min(overrides.base_k or min(most_k, _MOST_STEP_K), round_up(typical(product.k, _TYPICAL_SIDE), unit))
    sum_buffers = min(room["L0C"] // (4 * base_m * base_n), buffers, 2)
    if not 0 < base_k <= most_k or base_k % unit or not sum_buffers or buffers > 2:
        return None
    if len(node.inputs) > 2 and 4 * base_n > room["BiasTable"]:
        return None

    band, grain = product.m, base_k
    left_per_grain: Size = base_m * base_k * size
    if product.image:  # L1 then takes whole planes of C0 channels
        down, across = product.windows
        height, width = product.image
        places = greatest(across.places(width), 1)
        lines = greatest(base_m // places, 1)
        band, grain = lines * places, down.size * across.size * lanes_of(dtype)
        left_per_grain = least((lines - 1) * down.stride + down.reach, height) * width * dtypes.BLOCK_BYTES
    fitting = (room["L1"] - _L1_RESERVE) // (buffers * (left_per_grain + grain * base_n * size))
    if never_negative(-fitting):
        return None
    grains = least(fitting, max(_MOST_STEP_K // grain, 1))
    grains = least(grains, ceil_div(depth, grain)) if isinstance(depth, int) else grains
    bands = 1 if band == product.m else ceil_div(product.m, band)
    tasks = product.batches * bands * ceil_div(band, base_m) * ceil_div(product.n, base_n)
    left_bytes = grains * left_per_grain + FRACTAL_BYTES * bool(product.image)
    return Blocking(base_m, base_n, base_k, grains * grain, band, left_bytes, buffers, sum_buffers, tasks)


def _cost(blocking: Blocking, product: Product, size: int, cores: int) -> float:
    m, n, k = blocking.base_m, blocking.base_n, int(product.k)
    steps = k / int(blocking.step_k)
    cube = m * n * k * size / (16 * FRACTAL_BYTES)
    loads = (int(blocking.left_bytes) * steps + n * k * size) / _GM_BYTES_PER_CYCLE
    feeds = k * size * (m / _L0_BYTES_PER_CYCLE[0] + n / _L0_BYTES_PER_CYCLE[1])
    busiest = max(cube, loads, feeds, math.ceil(k / blocking.base_k) * _PER_MMAD)
    drain = 2 * m * n / _GM_BYTES_PER_CYCLE
    task = max(busiest, drain) if blocking.sum_buffers > 1 else busiest + drain
    return float(ceil_div(blocking.tasks, cores) * (task + _PER_TASK) + loads / max(steps, 1) + drain)
