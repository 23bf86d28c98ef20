"""Each mistake raises at the user's own line, and names the tensor."""

import functools

import pytest
from tbe import dsl, tvm

from glasscore.chips import find_chip
from glasscore.dsl.compiler import compile_graph
from glasscore.dsl.options import Overrides

x = tvm.placeholder((4, 6), "float16", "first")
y = tvm.placeholder((4, 5), "float16", "second")
longs = tvm.placeholder((4,), "int64", "longs")
image = tvm.placeholder((1, 1, 4, 4, 16), "float16", "image")
later = tvm.var("later")
open_rows = tvm.placeholder((later, 8), "float16", "open_rows")
huge = tvm.placeholder((1 << 20,), "float32", "huge")


def compiled(*tensors, soc="Ascend910B1", **overrides):
    return compile_graph(tensors, "kernel", find_chip(soc), Overrides(**overrides))


def crowded(source):
    """Needs a thousand values at once."""
    parts = [dsl.vadds(source, number) for number in range(1000)]
    return dsl.vmul(functools.reduce(dsl.vadd, parts), functools.reduce(dsl.vmax, parts)).named("crowd")


MISTAKES = [
    (lambda: dsl.vadd(x, y), "compile-error", "first and second differ"),
    (lambda: dsl.broadcast(y, (4, 6)), "compile-error", r"second .* does not broadcast to \[4, 6\]"),
    (lambda: dsl.reduce_sum(x, 2), "compile-error", "first has 2 axes"),
    (lambda: dsl.reduce_max(x, 0.5), "compile-error", "first has 2 axes"),
    (lambda: dsl.transpose(x, (0, 0)), "compile-error", "axes of first"),
    (lambda: dsl.concat([x, y], 0), "compile-error", "first.* and second"),
    (lambda: dsl.slice(x, (2,), (2,)), "compile-error", "nothing from axis 0 of first"),
    (lambda: dsl.matmul(x, y), "compile-error", "first .* multiplied by second"),
    (lambda: dsl.conv(image, x, {"filter_h": 3, "filter_w": 3}), "compile-error", "first.* must be FRACTAL_Z"),
    (lambda: dsl.pooling2d(image, (5, 5), (1, 1), "MAX", "VALID"), "compile-error", "larger than image"),
    (lambda: dsl.vadds(x, y), "compile-error", "not the tensor second"),
    (lambda: dsl.vadd(x, 1), "compile-error", "tensor is needed"),
    (lambda: dsl.gather(x, y), "compile-error", "second is float16"),
    (lambda: dsl.topk(x, 7), "compile-error", "of first has 6"),
    (lambda: tvm.placeholder((-1, 3), name="open"), "compile-error", "shape of open"),
    (lambda: tvm.placeholder((3,), "float8"), "compile-error", "not a dtype"),
    (lambda: tvm.compute((4,), lambda i: x[i]), "compile-error", "first.* indexed with 1"),
    (lambda: compiled(longs, dsl.vadd(longs, longs)), "not-on-chip", r"add_\d+: .* no Add for int64"),
    (lambda: compiled(x, dsl.cast_to(x, "float64")), "not-on-chip", r"cast_\d+: .* float64"),
    (lambda: compiled(dsl.vabs(x)), "compile-error", "first is used, but is missing from tensor_list"),
    (
        lambda: dsl.build(dsl.auto_schedule(dsl.vabs(x)), {"tensor_list": [x]}),
        "compile-error",
        r"abs_\d+ was scheduled",
    ),
    (lambda: compiled(x, x), "compile-error", "first is in tensor_list twice"),
    (lambda: compiled(huge, dsl.vabs(huge), tile_length=1 << 20), "compile-error", r"abs_\d+ cannot be scheduled"),
    (lambda: compiled(x, dsl.vabs(x), blocks=49), "usage", "at most 48 blocks"),
    (lambda: compiled(x, dsl.vabs(x), soc="Ascend910A"), "unsupported", "Ascend910A"),
    (lambda: compiled(huge, dsl.broadcast(huge, (1024, 1 << 20))), "unsupported", "4 GiB"),
    (lambda: tvm.compute((4,), lambda i: tvm.sum(x[i, 0], axis=i)), "compile-error", "from tvm.reduce_axis"),
    (lambda: dsl.conv(image, x, {"group": 2}), "unsupported", "groups of image"),
    (lambda: dsl.inplace_add(open_rows, [0], x), "unsupported", "fixed shape, but was given open_rows"),
    (lambda: dsl.vcmp(open_rows, 0, mode="bit"), "unsupported", "fixed shape, but was given open_rows"),
    (lambda: dsl.reduce_sum(x, later), "unsupported", "axis of first"),
    (lambda: dsl.slice(x, (0,), (4,), (later,)), "unsupported", "stride must be a fixed number"),
    (lambda: dsl.pooling2d(image, (later, 2), (1, 1), "MAX"), "unsupported", "later is known only at launch"),
    (lambda: dsl.conv(image, x, {"filter_h": later}), "unsupported", "filter_h must be a fixed number"),
    (lambda: dsl.conv3d(x, y), "unsupported", "conv3d"),
]


@pytest.mark.parametrize(("mistake", "code", "message"), MISTAKES)
def test_mistake(mistake, code, message):
    with pytest.raises(RuntimeError, match=message) as raised:
        mistake()
    (finding,) = raised.value.findings
    where = finding.locations[0]
    assert (finding.code, where.file) == (code, __file__)
    assert where.line in (mistake.__code__.co_firstlineno, compiled.__code__.co_firstlineno + 1)


def test_a_graph_too_wide_for_ub():
    with pytest.raises(RuntimeError, match="crowd cannot be scheduled"):
        compiled(huge, crowded(huge))


def test_a_fraction_that_an_integer_tensor_drops_is_a_warning():
    with pytest.warns(UserWarning, match="loses its fraction"):
        dsl.vmuls(dsl.floor(x), 0.5)
