"""The names around the compute functions: the debug route, the platform, and the checks."""

import io

import numpy as np
import pytest
import tbe
import te.platform.cce_params
import te.tvm
import topi.cce.util
from tbe import dsl, tvm
from tbe.common import platform
from tbe.common.testing import testing
from tbe.common.utils import para_check, shape_util
from te.utils import op_utils

from glasscore.dsl.api import platform as chosen


def test_the_debug_route_defers_its_checks_to_run(capsys):
    values, file = np.arange(24, dtype=np.float32).reshape(2, 3, 4), io.StringIO()
    with testing.debug():
        given, result = (tvm.nd.array(each, testing.get_ctx()) for each in (values, 0 * values))
        x = tvm.placeholder(values.shape, name="x")
        doubled = dsl.vadd(x, x)
        testing.print_tensor(doubled, ofile=file)
        testing.assert_allclose(doubled, desired=2 * values)
        y = dsl.vadd(doubled, x)
        function = testing.build(tvm.create_schedule(y.op), [x, y], name="triple")
        assert not file.getvalue()
        testing.run(given, result)
        tvm.testing.assert_allclose(result.asnumpy(), 3 * values)
        assert 0 < function.time_evaluator(function.entry_name, tvm.cpu(0))(given, result).mean < 1e-4
        with pytest.raises(AssertionError, match=doubled.name):
            testing.run(tvm.nd.array(values + 1), result)
    assert "46." in file.getvalue()
    lines = capsys.readouterr().out.splitlines()
    assert (lines[0], lines[-1]) == (f"{'=' * 24} debug enter {'=' * 23}", f"{'=' * 24} debug exit {'=' * 24}")


def test_old_and_new_names_are_the_same_objects():
    assert te.tvm is tbe.tvm
    assert topi.cce.util is tbe.tvm.topi.cce.util
    assert te.lang.cce.cce_build_code is dsl.build
    assert op_utils.check_shape is tbe.common.utils.check_shape
    assert te.platform.cce_params.BLOCK_REDUCE == 16
    assert tbe.common.register.register_op_compute("Op")(len) is tbe.common.register.get_op_compute("Op")


@pytest.mark.parametrize(
    ("name", "dtype", "on_910b", "on_310b"),
    [
        ("tbe.dsl.vexp", "float32", True, True),
        ("te.lang.cce.vlog", "int32", False, False),
        ("tbe.dsl.vabs", "int16", False, True),
        ("tbe.dsl.vcmp", "int32", True, False),
        ("te.lang.cce.sum", "float32", True, True),
        ("tbe.dsl.cast_to", "f322s32", True, True),
        ("tbe.dsl.cast_to", "f162s4", True, False),
        ("tik.vbrcb", "", True, False),
        ("tbe.dsl.nothing", "float16", False, False),
    ],
)
def test_support_follows_the_chip(name, dtype, on_910b, on_310b, monkeypatch):
    monkeypatch.setattr(chosen, "_chosen", [])
    for soc, expected in (("Ascend910B3", on_910b), ("Ascend310B4", on_310b)):
        platform.set_current_compile_soc_info(soc)
        assert platform.api_check_support(name, dtype) is expected
        assert platform.get_soc_spec(platform.SHORT_SOC_VERSION) == soc[:-1]


@pytest.mark.parametrize(
    ("function", "arguments", "expected"),
    [
        (shape_util.broadcast_shapes, ((3, 1, 1), (4, 1)), ([3, 1, 1], [1, 4, 1], [3, 4, 1])),
        (shape_util.refine_shapes_for_broadcast, ((2, 3, 1, 4, 5), (1, 1, 1, 4, 5)), [[6, 20], [1, 20]]),
        (shape_util.axis_check, (4, [-1, 0, 3]), [0, 3]),
        (shape_util.shape_refine, ((1, 3, 1, 4),), [3, 4]),
        (shape_util.shape_refine, ((1, 3, 1, 4), [2, 3]), ([3, 4], [1])),
        (shape_util.refine_shape_axes, ((2, 3, 1, 4, 5), [-1, -2]), ([6, 20], [1])),
        (shape_util.scalar2tensor_one, ((),), [1]),
        (shape_util.axis_transform_5d, (-1, "NHWC"), 1),
    ],
)
def test_shape_arithmetic(function, arguments, expected):
    assert function(*arguments) == expected


@para_check.check_op_params(
    para_check.DYNAMIC_INPUT, para_check.OPTION_INPUT, para_check.REQUIRED_ATTR_LIST_INT, para_check.KERNEL_NAME
)
def operator(inputs, bias, axes, kernel_name="operator"):
    return kernel_name


TENSOR = {"shape": (2, -1), "dtype": "Float16"}


def test_checked_parameters_pass_through():
    assert operator([TENSOR], None, (0, 1), kernel_name="mine") == "mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((TENSOR, None, [0]), "inputs must be a list of dicts"),
        (([TENSOR], {"shape": (2,)}, [0]), "bias must be a dict with a shape and a dtype"),
        (([TENSOR | {"shape": (1,) * 9}], None, [0]), "rank of inputs is 9"),
        (([TENSOR], None, [0.5]), "axes must be a list of int"),
        (([TENSOR], None, [0], "a-b"), "kernel's name"),
    ],
)
def test_checked_parameters_refuse(arguments, message):
    with pytest.raises(RuntimeError, match=message):
        operator(*arguments)
