"""Tilings, matrices and reference results for the Matmul tests."""

from dataclasses import dataclass
from pathlib import Path

import ml_dtypes
import numpy as np
from harness import compile_kernels

HERE = Path(__file__).parent
SYSTEM_WORKSPACE = 16 << 20

# The order of TCubeTiling's fields, as hosts that write its bytes by hand rely on it.
FIELDS = """usedCoreNum M N Ka Kb singleCoreM singleCoreN singleCoreK baseM baseN baseK depthA1 depthB1 stepM stepN
    isBias transLength iterateOrder shareMode shareL1Size shareL0CSize shareUbSize batchM batchN singleBatchM
    singleBatchN stepKa stepKb depthAL1CacheUB depthBL1CacheUB dbL0A dbL0B dbL0C
    ALayoutInfoB ALayoutInfoS ALayoutInfoN ALayoutInfoG ALayoutInfoD
    BLayoutInfoB BLayoutInfoS BLayoutInfoN BLayoutInfoG BLayoutInfoD
    CLayoutInfoB CLayoutInfoS1 CLayoutInfoN CLayoutInfoG CLayoutInfoS2 BatchNum mxTypePara""".split()  # noqa: SIM905

INT4 = np.dtype(ml_dtypes.int4)
BF16 = np.dtype(ml_dtypes.bfloat16)


def kernels(name, soc="Ascend910B1", cube_only=False, **options):
    """Built without auto-sync, so that the library has to order all its own steps."""
    defines = {"ASCENDC_CUBE_ONLY": 1} if cube_only else {}
    return compile_kernels(HERE / name, soc, defines=defines, auto_sync=False, **options)


def tiling_of(m, n, k, base=(32, 32, 32), **fields):
    """For one core, with double buffers of one tile."""
    sizes = {"M": m, "N": n, "Ka": k, "Kb": k, "singleCoreM": m, "singleCoreN": n, "singleCoreK": k}
    ones = dict.fromkeys(("usedCoreNum", "stepM", "stepN", "stepKa", "stepKb"), 1)
    twos = dict.fromkeys(("depthA1", "depthB1", "dbL0A", "dbL0B", "dbL0C"), 2)
    return sizes | ones | twos | dict(zip(("baseM", "baseN", "baseK"), base, strict=True)) | fields


def as_bytes(tiling):
    assert set(tiling) <= set(FIELDS)
    return np.array([tiling.get(name, 0) for name in FIELDS], np.int32).tobytes()


def workspace(user_bytes=0):
    return np.empty(SYSTEM_WORKSPACE + user_bytes, np.uint8)


def small_integers(rng, shape, dtype):
    """Their products and sums are exact in every type, so results can be compared bit for bit."""
    return rng.integers(-3, 4, shape).astype(dtype)


def product(a, b, bias=0):
    return a.astype(np.float64) @ b.astype(np.float64) + np.asarray(bias, np.float64)


def to_nz(matrix, strip):
    """Columns of fractals, padded with zeros."""
    rows, columns = matrix.shape
    padded = np.zeros((-(-rows // 16) * 16, -(-columns // strip) * strip), matrix.dtype)
    padded[:rows, :columns] = matrix
    return padded.reshape(len(padded), -1, strip).transpose(1, 0, 2).copy()


def stored(matrix, transposed=False, nz=False):
    """The matrix as a kernel finds it in GM."""
    matrix = matrix.T if transposed else matrix
    if nz:
        matrix = to_nz(matrix, 64 if matrix.dtype == INT4 else 32 // matrix.itemsize)
    if matrix.dtype != INT4:
        return np.ascontiguousarray(matrix)
    nibbles = matrix.astype(np.int8).reshape(-1).view(np.uint8) & 0xF
    return nibbles[::2] | nibbles[1::2] << 4


def scale_words(scales, signed_bytes=False):
    """Quantisation parameters: the bits of a float, and bit 46 for a result in int8."""
    return np.asarray(scales, np.float32).view(np.uint32).astype(np.uint64) | np.uint64(signed_bytes << 46)


@dataclass(frozen=True)
class Product:
    """One kernel of products.cpp."""

    kernel: str
    inputs: np.dtype
    result: np.dtype
    bias: np.dtype
    nz_inputs: bool = False
    nz_result: bool = False

    def __str__(self):
        return self.kernel
