"""The attributes of the nodes that run on the cube unit.

A matmul node takes a (batches, M, K), b (batches, K, N) and perhaps a bias (N), and gives (batches, M, N). An operand
with fewer batches is gone through again and again.
A conv node takes NC1HWC0, FRACTAL_Z and perhaps a bias, and gives (batches, N / 16, Ho * Wo, 16). Each group of each
image is a batch.
"""

from dataclasses import dataclass, replace

from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.bounds import at_least_zero
from glasscore.dsl.ir.sizes import Size, ceil_div

CUBE_KINDS = ("matmul", "conv")
FRACTAL_ROWS = 16
FRACTAL_BYTES = 512


@dataclass(frozen=True)
class Window:
    """A sliding window along one axis."""

    size: int
    stride: int = 1
    dilation: int = 1
    before: Size = 0  # Padding
    after: Size = 0

    @property
    def reach(self) -> int:
        return (self.size - 1) * self.dilation + 1

    def places(self, extent: Size) -> Size:
        return (self.before + extent + self.after - self.reach) // self.stride + 1

    def padded_same(self, extent: Size) -> "Window":
        """TensorFlow's rule: the result has the extent divided by the stride, and an odd pad goes at the end."""
        missing = at_least_zero((ceil_div(extent, self.stride) - 1) * self.stride + self.reach - extent)
        return replace(self, before=missing // 2, after=missing - missing // 2)


@dataclass(frozen=True)
class Product:
    batches: Size
    m: Size
    k: Size
    n: Size
    operand_batches: tuple[Size, Size]
    transposed: tuple[bool, bool] = (False, False)  # Whether a is stored as (K, M), and b as (N, K)
    in_fractals: tuple[bool, bool] = (False, False)  # Whether each is stored as NZ, not in rows
    in_strips: bool = False  # Whether the result is (batches, N / 16, M, 16), not in rows
    relu: bool = False
    image: tuple[Size, Size] | None = None  # Of a conv: the height and width of its input
    windows: tuple[Window, Window] = (Window(1), Window(1))


def sum_type(dtype: str) -> str:
    return "float32" if dtypes.is_float(dtype) else "int32"


def lanes_of(dtype: str) -> int:
    """C0: the elements in a row of a fractal."""
    return dtypes.BLOCK_BYTES // dtypes.size_of(dtype)
