"""Products of matrices."""

from glasscore.dsl.api.products import matrix_product
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.graph import Tensor
from glasscore.models.library.catalog import operator, require
from glasscore.models.terms import Term, alike, broadcast_shape, unwidened


def cube_operands(first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
    """In 16 bits if both were that before, since the cube unit widens them itself."""
    narrow = unwidened(first), unwidened(second)
    return narrow if narrow[0].dtype == narrow[1].dtype else (first, second)


def product(a: Term, b: Term, bias: Term | None = None, *, transposed: tuple[bool, bool] = (False, False)) -> Term:
    """In float32 or int32."""
    require(min(a.ndim, b.ndim) >= 2, f"it multiplies matrices, not {a} and {b}")
    a, b = (_swapped(term) if swap else term for term, swap in zip(alike(a, b), transposed, strict=True))
    require(a.shape[-1] == b.shape[-2], f"{a} cannot be multiplied by {b}")
    shape = (*broadcast_shape(a.shape[:-2], b.shape[:-2]), a.shape[-2], b.shape[-1])
    if a.ndim > 2 and b.ndim == 2 and not transposed[0]:  # One tall product has fuller blocks than many short ones
        a = a.reshape([a.size // a.shape[-1], a.shape[-1]])
    is_row = bias is not None and bias.shape[-1:] == (bias.size,) == shape[-1:]
    row = bias.plain if bias and is_row else None
    result = Term.of(matrix_product(*cube_operands(a.plain, b.plain), row), shape)
    return result if bias is None or is_row else result + bias


def _swapped(matrix: Term) -> Term:
    return matrix.transpose([*range(matrix.ndim - 2), -1, -2])


def _as_operands(result: Term, operand: Term) -> Term:
    return result.astype(operand.dtype) if dtypes.is_float(operand.dtype) else result


@operator("MatMul MatMulV2", "product")
def matmul(x1: Term, x2: Term, bias: Term | None, *, transpose_x1: bool = False, transpose_x2: bool = False) -> Term:
    return _as_operands(product(x1, x2, bias, transposed=(transpose_x1, transpose_x2)), x1)


@operator("BatchMatMul BatchMatMulV2", "product")
def batch_matmul(x1: Term, x2: Term, bias: Term | None, *, adj_x1: bool = False, adj_x2: bool = False) -> Term:
    return matmul(x1, x2, bias, transpose_x1=adj_x1, transpose_x2=adj_x2)


@operator("GEMM Gemm", "product")
def gemm(
    a: Term, b: Term, c: Term, alpha: Term, beta: Term, *, transpose_a: bool = False, transpose_b: bool = False
) -> Term:
    result = product(a, b, transposed=(transpose_a, transpose_b))
    return (result * alpha.reshape([]) + c.astype(result.dtype) * beta.reshape([])).astype(c.dtype)
