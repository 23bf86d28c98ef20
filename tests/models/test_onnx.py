"""ONNX's operators, through atc, against ONNX Runtime. Each graph joins many, so that few kernels are compiled."""

import numpy as np
import pytest
from models.graphs import EXACT, Graph, assert_agrees, normal
from onnx import TensorProto


def test_functions(tmp_path):
    g = Graph(opset=20, x=3 * normal(5, 37))
    x = g("Identity", "x")
    names = (
        "Exp Erf Sin Cos Sigmoid Tanh Softplus Softsign Elu Selu HardSigmoid HardSwish Mish Gelu LeakyRelu Sign Round"
    )
    g.give(*(g(name, x) for name in names.split()), g("Gelu", x, approximate="tanh"))
    positive = g("Abs", "x")
    g.give(*(g(name, positive) for name in ("Log", "Sqrt", "Reciprocal", "Floor", "Ceil", "Neg")))
    assert_agrees(g, tmp_path)


def test_arithmetic_broadcasts(tmp_path):
    g = Graph(x=normal(3, 4, 19), row=normal(19), column=normal(4, 1), one=normal())
    x = g("Div", g("Sub", g("Mul", "x", "row"), "column"), "one")
    chosen = g("Where", g("And", g("Less", x, "row"), g("Not", g("GreaterOrEqual", x, 0.5))), x, "column")
    g.give(chosen, g("Pow", x, g("Round", "row")), g("Pow", x, 2.0), g("Pow", g("Abs", x), 0.3))
    g.give(g("Mean", x, "row", "one"), g("Clip", x, -0.5, 1.0), g("PRelu", x, normal(19)), g("Mod", x, 0.7, fmod=1))
    g.give(g("Cast", x, to=TensorProto.INT32), g("Greater", x, "column"))
    assert_agrees(g, tmp_path, tolerance=1e-4)


def test_integers_are_exact(tmp_path):
    a, b = np.meshgrid(np.int32([-7, -1, 0, 1, 2, 5]), np.int32([1, 2, 3, 11]))
    g = Graph(a=a, b=b, wide=np.int64([-(2**40), -1, 0, 1, 2**32, 2**32 + 1]), narrow=np.int8([-128, -127, 100]))
    g.give(*(g("Mod", "narrow", np.int8([3, 100, -7]), fmod=flag) for flag in (0, 1)))
    g.give(g("And", g("Not", g("Equal", "wide", np.int64(0))), g("Greater", "wide", np.int64(-1))))
    x = g("Identity", "a")
    g.give(
        g("Pow", x, "b"), g("Div", x, "b"), g("Mod", x, "b"), g("Mod", x, "b", fmod=1), g("Mul", x, np.int32(2**27 + 1))
    )
    assert_agrees(g, tmp_path)


def test_reductions_and_searches(tmp_path):
    g = Graph(x=normal(3, 7, 21))
    x = g("Identity", "x")
    g.give(g("ReduceMean", x, [0, 2]), g("ReduceL2", "x", [-1], keepdims=0), g("ReduceMax", "x", keepdims=0))
    g.give(g("ArgMin", "x", axis=1), *g("TopK", "x", [3], outputs=2), g("LogSoftmax", "x", axis=1))
    g.give(g("LayerNormalization", "x", normal(7, 21), normal(21), axis=1))
    assert_agrees(g, tmp_path)


def test_movement(tmp_path):
    g = Graph(x=normal(4, 6, 10), picks=np.int64([[5, -1], [0, 2]]))
    turned = g("Transpose", "x", perm=[2, 0, 1])
    g.give(g("Slice", turned, [8, 1], [-100, 99], [0, 2], [-3, 2]), *g("Split", turned, [3, 7], outputs=2))
    g.give(g("Gather", turned, np.int64(-1), axis=1), g("Pad", turned, [0, 1, 2, 0, -1, 3], 2.5))
    g.give(g("Concat", "x", normal(4, 1, 10), "x", axis=-2), g("Gather", "x", "picks", axis=1))
    g.give(g("Tile", g("Expand", g("Unsqueeze", "x", [1]), [1, 2, 1, 1]), [1, 1, 2, 1]))
    g.give(g("Resize", turned, "", np.float32([1, 2, 3])))
    assert_agrees(g, tmp_path, tolerance=0)


def test_attention_with_its_shape_arithmetic_folded(tmp_path):
    g = Graph(x=normal(2, 9, 24))
    shape = g("Concat", g("Slice", g("Shape", "x"), [0], [2]), [3], g("Div", g("Shape", "x", start=2), [3]), axis=0)
    heads = g("Reshape", g("Add", g("MatMul", "x", normal(24, 24) / 5), normal(24)), shape)
    scores = g("MatMul", g("Transpose", heads, perm=[0, 2, 1, 3]), g("Transpose", heads, perm=[0, 2, 3, 1]))
    weights = g("Softmax", g("Mul", scores, g("Reciprocal", g("Sqrt", 8.0))))
    g.give(g("Gemm", g("Flatten", weights), normal(5, 243), normal(2, 1), alpha=0.5, beta=2.0, transB=1))
    assert len(assert_agrees(g, tmp_path, EXACT).last_launches) == 4


@pytest.mark.parametrize(("option", "tolerance"), [(EXACT, 1e-4), ("--precision_mode=force_fp16", 2e-2)])
def test_convolutions_and_pooling(tmp_path, option, tolerance):
    g = Graph(x=normal(2, 5, 11, 14))
    x = g("Conv", "x", normal(20, 5, 3, 2) / 5, normal(20), strides=[1, 2], dilations=[2, 1], pads=[1, 0, 2, 1])
    x = g("AveragePool", x, kernel_shape=[3, 2], strides=[2, 2], pads=[1, 0, 1, 0], ceil_mode=1)
    x = g("Conv", x, normal(40, 1, 3, 3) / 3, normal(40), group=20, auto_pad="SAME_LOWER", strides=[2, 1])
    g.give(x, g("Conv", x, normal(6, 20, 1, 1) / 4, group=2))
    assert_agrees(g, tmp_path, option, tolerance=tolerance)


def test_an_image_stays_in_blocks_through_a_gate_on_the_310b(tmp_path):
    g = Graph(x=normal(1, 16, 6, 6))
    x = g("Conv", "x", normal(32, 16, 1, 1) / 4)
    g.give(g("Concat", g("Mul", x, g("Sigmoid", g("GlobalMaxPool", x))), x, axis=1), g("Greater", x, 2.0))
    assert_agrees(g, tmp_path, tolerance=1e-2, soc="Ascend310B4")


def test_old_opsets_take_attributes(tmp_path):
    g = Graph(opset=9, x=normal(2, 3, 4))
    sliced = g("Slice", g("Clip", "x", min=0.0), starts=[1], ends=[3], axes=[2])
    g.give(g("Softmax", g("Unsqueeze", sliced, axes=[0]), axis=2))
    assert_agrees(g, tmp_path)


def test_an_output_may_be_a_scalar_an_input_or_a_constant(tmp_path):
    g = Graph(x=normal(7))
    g.give(g("MatMul", "x", "x"))
    g.give("x", g("Dropout", "x"), g("Shape", "x"), g("Add", normal(3), 1.0))
    assert_agrees(g, tmp_path, EXACT)
