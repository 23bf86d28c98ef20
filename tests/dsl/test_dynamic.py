"""One kernel for every shape."""

import subprocess
from functools import cache

import numpy as np
import pytest
from dsl.dsl_bench import CHIPS, build_together, run, whole_numbers
from harness import glasscore_command
from tbe import dsl, tvm
from tbe.common.utils import shape_util

import glasscore
from glasscore.chips import find_chip
from glasscore.dsl import kernel_meta
from glasscore.dsl.compiler import compile_graph


def dynamic(name, mode, compute, *shapes, soc, ranges=None):
    (case,) = dsl.classify([{"shape": shape, "dtype": "float32", "range": ranges} for shape in shapes], mode)
    with dsl.compute():
        inputs = [tvm.placeholder(shape, name=f"x{at}") for at, shape in enumerate(shape_util.variable_shape(case))]
        return compile_graph([*inputs, compute(*inputs)], name, find_chip(soc))


def subtract(x, y):
    _, _, shape = shape_util.broadcast_shapes(x.shape, y.shape)
    return dsl.vsub(dsl.broadcast(x, shape), dsl.broadcast(y, shape))


def scale(x):
    return dsl.vmuls(x, dsl.var_attr("factor", dtype="float32"))


def centre(x):
    return dsl.vsub(x, dsl.broadcast(dsl.reduce_mean(x, -1, keepdims=True), x.shape))


def two_ways(x):
    peaks = dsl.broadcast(dsl.reduce_max(x, 0, keepdims=True), x.shape)
    return dsl.vmuls(dsl.reduce_sum(dsl.vsub(x, peaks), 1), dsl.var("factor", dtype="float32"))


@cache
def kernels(soc):
    programs = [
        dynamic("scale", "elewise", scale, [-2], soc=soc),
        dynamic("subtract", "broadcast", subtract, [-1, -1, -1], [-1, -1], soc=soc),
        dynamic("total", "reduce", lambda x: dsl.reduce_sum(x, 1), [-1, -1, -1], soc=soc),
        dynamic("centre", "norm", centre, [-1, -1], soc=soc, ranges=[(1, 5000), (1, None)]),
    ]
    return build_together(programs, soc=soc, auto_sync=False)


@pytest.mark.parametrize("soc", CHIPS)
@pytest.mark.parametrize("shape", [(1,), (3, 5, 7), (500, 1001)])
def test_element_wise(shape, soc):
    x = whole_numbers(shape)
    y = np.empty_like(x)
    kernels(soc)["scale"](x, y, factor=0.5)
    np.testing.assert_array_equal(y, x / 2)


@pytest.mark.parametrize("soc", CHIPS)
@pytest.mark.parametrize(
    "shapes",
    [((2, 3, 5), (3, 5)), ((2, 300, 1), (1, 70)), ((2, 1, 9000), (3, 1)), ((1, 1, 1), (4,)), ((7, 2), (7, 1))],
)
def test_any_dimension_may_broadcast(shapes, soc):
    x, y = map(whole_numbers, shapes)
    run(kernels(soc)["subtract"], [x, y], x - y)


@pytest.mark.parametrize("soc", CHIPS)
@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 700, 5), (2, 3, 9001)])
def test_reduction(shape, soc):
    x = whole_numbers(shape)
    run(kernels(soc)["total"], [x], x.sum(1))


@pytest.mark.parametrize("soc", CHIPS)
@pytest.mark.parametrize("shape", [(1, 1), (1000, 13), (3, 20_000)])
def test_normalisation(shape, soc):
    x = whole_numbers(shape)
    run(kernels(soc)["centre"], [x], x - x.mean(1, keepdims=True), 1e-6)


def test_shapes_outside_the_promise_are_refused():
    built, tall = kernels(CHIPS[0]), np.zeros((5001, 2), np.float32)
    with pytest.raises(ValueError, match="from 1 to 5000, not for 5001"):
        built["centre"](tall, tall.copy())
    with pytest.raises(ValueError, match=r"dim2_0 = 2, .* does not broadcast"):
        built["subtract"](*(np.zeros(shape, np.float32) for shape in ((1, 1, 2), (1, 3), (1, 1, 3))))
    with pytest.raises(TypeError, match="factor"):
        built["scale"](tall, tall.copy())


def test_an_exported_operator_tiles_at_run_time(tmp_path):
    kernel_meta.write(dynamic("two_ways", "norm", two_ways, [-1, -1], soc=CHIPS[0]), tmp_path)
    subprocess.run(glasscore_command("export", "two_ways.json"), cwd=tmp_path, check=True)
    operator = glasscore.load_operator(tmp_path / "TwoWaysCustom", strict=True)
    for x in map(whole_numbers, [(5, 3), (300, 700)]):
        np.testing.assert_array_equal(operator(x, factor=2.0), 2 * (x - x.max(0)).sum(1))
