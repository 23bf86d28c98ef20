"""The manual's rounding and saturation rules, in extended precision."""

import ml_dtypes
import numpy as np

MODES = ["CAST_NONE", "CAST_RINT", "CAST_FLOOR", "CAST_CEIL", "CAST_ROUND", "CAST_TRUNC", "CAST_ODD"]


def exact(values):
    return (values if values.dtype.kind in "iuf" else values.astype(np.float32)).astype(np.longdouble)


def whole(values, mode):
    below, above = np.floor(values), np.ceil(values)
    rounded = {
        "CAST_FLOOR": below,
        "CAST_CEIL": above,
        "CAST_ROUND": np.floor(np.abs(values) + 0.5),
        "CAST_TRUNC": np.trunc(values),
        "CAST_ODD": np.where(below % 2 == 1, below, above),
    }
    return np.copysign(rounded.get(mode, np.rint(values)), values)


def to_floating(values, dtype, mode="CAST_RINT", saturates=False):
    info = ml_dtypes.finfo(dtype)
    spacing = np.ldexp(np.longdouble(1), np.maximum(np.frexp(values)[1] - 1, info.minexp) - info.nmant)
    rounded = whole(values / spacing, mode) * spacing
    inward = {"CAST_FLOOR": values > 0, "CAST_CEIL": values < 0, "CAST_TRUNC": True, "CAST_ODD": True}.get(mode, False)
    limit = np.where((inward & np.isfinite(values)) | saturates, float(info.max), np.inf)
    rounded = np.where(np.abs(rounded) > float(info.max), np.copysign(limit, values), rounded)
    return np.where(np.isnan(rounded) & saturates, 0, rounded).astype(np.float32).astype(dtype)


def to_integer(values, info, mode="CAST_RINT", saturates=True):
    """`info` is an iinfo. The result is in int64."""
    rounded = whole(values, mode)
    if saturates:
        return np.clip(
            np.where(np.isnan(rounded), 0, rounded), np.longdouble(info.min), np.longdouble(info.max)
        ).astype(np.int64)
    wrapped = [(int(value) - info.min) % 2**info.bits + info.min if np.isfinite(value) else 0 for value in rounded]
    return np.array(wrapped, np.int64)


def converted(values, dtype, saturates_floats=False):
    """To nearest, as the functions with no rounding mode do."""
    if dtype.kind in "iu":
        return to_integer(exact(values), np.iinfo(dtype)).astype(dtype)
    return to_floating(exact(values), dtype, saturates=saturates_floats and dtype.itemsize == 2)
