"""The built-in operators on constants, against NumPy. The graph engine folds these, so nothing is compiled."""

import re

import numpy as np
import pytest
from harness import ROOT
from models.graphs import normal

from glasscore.models.graph.builder import Builder
from glasscore.models.graph.nodes import Value
from glasscore.models.library.catalog import BUILT_INS
from glasscore.operators.registry import Registry
from glasscore.runtime.options import RunOptions

X, Y, IMAGE = normal(3, 4, 5), normal(4, 5), normal(1, 4, 6, 2)
SMALL = np.float32([-0.9, -0.1, -1e-6, 0, 1e-9, 0.12, 0.13, 4])
WHOLE, PICKS = np.int32([-7, -2, -1, 1, 2, 7]), np.int32([[2, 0], [1, 3]])
BYTES = np.int8([-128, -127, 100, 3])
WINDOW = {"ksize": [1, 2, 3, 1], "strides": [1, 2, 3, 1], "padding": "VALID"}
STATISTICS = normal(2), Y[0, :2], Y[1, :2], np.float32([0.5, 2])

CASES = {
    "AddN": ([[X, X, Y]], {}, 2 * X + Y),
    "Adds": ([X], {"value": 2}, X + 2),
    "Muls": ([X], {"value": 0.5}, X / 2),
    "BiasAdd": ([X, Y[:, 0]], {"data_format": "NCHW"}, X + Y[:, :1]),
    "FloorDiv": ([WHOLE, WHOLE[::-1] + 3], {}, WHOLE // (WHOLE[::-1] + 3)),
    "FloorMod": ([X, Y], {}, X % Y),
    "Mod": ([BYTES, BYTES[::-1]], {}, np.fmod(BYTES, BYTES[::-1])),
    "Div": ([BYTES, BYTES[::-1]], {}, (BYTES / BYTES[::-1]).astype(np.int8)),
    "SquaredDifference": ([X, Y], {}, (X - Y) ** 2),
    "Pow": ([WHOLE, np.int32([3, -1, -3, 99, 30, 0])], {}, np.int32([-343, 0, -1, 1, 2**30, 1])),
    "ClipByValue": ([X, -0.5, 0.25], {}, X.clip(-0.5, 0.25)),
    "Trunc": ([3 * X], {}, np.trunc(3 * X)),
    "LogicalOr": ([X > 0, Y > 0], {}, (X > 0) | (Y > 0)),
    "Select": ([np.array([True, False, True]), X, -X], {}, np.stack([X[0], -X[1], X[2]])),
    "Exp": ([X], {"base": 2, "scale": 3, "shift": 1}, 2 ** (3 * X + 1)),
    "Log": ([abs(X) + 2], {"base": 10}, np.log10(abs(X) + 2)),
    "Expm1": ([SMALL], {}, np.expm1(SMALL)),
    "Log1p": ([SMALL], {}, np.log1p(SMALL)),
    "Swish": ([X], {"scale": 2}, X / (1 + np.exp(-2 * X))),
    "PRelu": ([X, Y[:, 0]], {}, np.where(X < 0, X * Y[:, :1], X)),
    "ReduceProdD": ([X], {"axes": [0, -1], "keep_dims": True}, X.prod((0, 2), keepdims=True)),
    "ReduceAll": ([X > -1, [1]], {}, (X > -1).all(1)),
    "ReduceAny": ([X > 1, [2]], {}, (X > 1).any(2)),
    "ReduceSum": ([X, []], {}, X),
    "ArgMaxD": ([X], {"dimension": -2}, X.argmax(1).astype(np.int32)),
    "BatchNorm": (
        [IMAGE, *STATISTICS],
        {"epsilon": 0, "is_training": False},
        (IMAGE - Y[1, :2]) / np.sqrt(STATISTICS[3]) * STATISTICS[0] + Y[0, :2],
    ),
    "BatchMatMul": ([X, Y, Y[0, :4]], {"adj_x2": True}, X @ Y.T + Y[0, :4]),
    "AvgPool": ([IMAGE], WINDOW, IMAGE.reshape(1, 2, 2, 2, 3, 2).mean((2, 4))),
    "MaxPool": ([IMAGE], WINDOW, IMAGE.reshape(1, 2, 2, 2, 3, 2).max((2, 4))),
    "TransposeD": ([X], {"perm": [1, 2, 0]}, X.transpose(1, 2, 0)),
    "Concat": ([[1], [X, X[:, :0], X[:, :1]]], {}, np.concatenate([X, X[:, :1]], 1)),
    "Pack": ([[Y, -Y]], {"axis": -1}, np.stack([Y, -Y], -1)),
    "SliceD": ([X], {"offsets": [1, 0, 2], "size": [1, -1, 3]}, X[1:2, :, 2:]),
    "StridedSlice": (
        [X, [-1, 0, 0], [0, 0, 1], [1, 1, -2]],
        {"shrink_axis_mask": 1, "ellipsis_mask": 2, "begin_mask": 4},
        X[-1, ..., :1:-2],
    ),
    "Gather": ([Y, PICKS], {}, Y[PICKS]),
    "GatherV2": ([X[:2], PICKS, [2]], {"batch_dims": 1}, np.stack([X[0][:, PICKS[0]], X[1][:, PICKS[1]]])),
    "GatherNd": ([X, PICKS], {}, X[[2, 1], [0, 3]]),
    "Pad": ([Y, [1, 0, 0, 2]], {}, np.pad(Y, [(1, 0), (0, 2)])),
    "Reshape": ([X, [0, -1]], {}, X.reshape(3, 20)),
    "ExpandDims": ([Y, [-1]], {}, Y[..., None]),
}


def given(value):
    if isinstance(value, list):
        return [*map(given, value)]
    return Value.constant(value) if isinstance(value, np.ndarray) else value


@pytest.mark.parametrize("op_type", CASES)
def test_it_folds_to_what_numpy_gives(op_type):
    inputs, attributes, expected = CASES[op_type]
    result = Builder(Registry(RunOptions()), False).op(op_type, *given(inputs), **attributes).data
    assert (result.dtype, result.shape) == (expected.dtype, expected.shape)
    np.testing.assert_allclose(result, expected, rtol=2e-5 * (expected.dtype.kind == "f"))


def test_the_manual_lists_exactly_the_built_in_operators():
    table = (ROOT / "docs/models.md").read_text(encoding="utf-8").partition("| Kind | Types |")[2].partition("\n\n")[0]
    listed = {*re.findall(r"(?<=[^\n][|,] )[A-Z]\w+", table)}
    assert listed | {f"{name}D" for name in listed if re.fullmatch(r"Reduce\w+|ArgM..", name)} == set(BUILT_INS)
