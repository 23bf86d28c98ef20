"""Products, windows, rearrangements, gathers, sorts and tvm.compute, each as one kernel for every shape."""

import subprocess
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import pytest
from dsl.dsl_bench import CHIPS, build_together, listed, run, whole_numbers
from dsl.layouts import conv_of, nc1hwc0, nz, windows_of
from harness import glasscore_command
from tbe import dsl, tvm
from tbe.common.utils import shape_util

import glasscore
from glasscore.chips import find_chip
from glasscore.dsl import kernel_meta
from glasscore.dsl.compiler import compile_graph


@dataclass
class Layer:
    """A dimension is a number or a variable's name. Each of `launches` gives the names values, in order."""

    graph: object
    reference: object
    shapes: list
    launches: list
    dtypes: list = field(default_factory=lambda: ["float16"] * 4)
    tolerance: float = 0
    keywords: str = ""  # The names of variables that no shape shows

    def program(self, name, soc):
        dims = [[dsl.var(each) if isinstance(each, str) else each for each in shape] for shape in self.shapes]
        inputs = [tvm.placeholder(shape, self.dtypes[at], f"x{at}") for at, shape in enumerate(dims)]
        results = self.graph(*inputs, *map(dsl.var_attr, self.keywords))
        return compile_graph([*inputs, *listed(results)], name, find_chip(soc))

    def arrays(self, launch):
        names = dict.fromkeys([each for shape in self.shapes for each in shape if isinstance(each, str)])
        values = dict(zip([*names, *self.keywords], launch, strict=True))
        shapes = [tuple(values.get(each, each) for each in shape) for shape in self.shapes]
        arrays = [whole_numbers(shape, self.dtypes[at], -3, 4, at) for at, shape in enumerate(shapes)]
        return arrays, {name: values[name] for name in self.keywords}


def product(a, b):
    return a.astype(np.float32) @ b.astype(np.float32)


def plain(images):
    n, blocks, h, w, lanes = images.shape
    return images.transpose(0, 1, 4, 2, 3).reshape(n, blocks * lanes, h, w)


def conv(x, w, bias):
    settings = {"filter_h": 3, "filter_w": 3, "pad_h": 1, "pad_w": 1, "stride_w": 2, "bias_tensor": bias}
    return dsl.vabs(dsl.conv(x, dsl.convert_format(w, "NCHW", "FRACTAL_Z"), settings))


def same_windows(images, size, stride, fill):
    missing = [max((-(-extent // stride) - 1) * stride + size - extent, 0) for extent in images.shape[2:4]]
    pads = [part for each in missing for part in (each // 2, each - each // 2)]
    return windows_of(plain(images), (size, size), (stride, stride), pads, fill)


def taken(table, indices):
    inside = (indices >= 0) & (indices < len(table))
    return np.where(inside[..., None], table[indices * inside], 0).astype(table.dtype)


def largest(x, k):
    order = np.argsort(-x.astype(np.float32), 1, kind="stable")[:, :k]
    return [np.take_along_axis(x, order, 1), order.astype(np.int32)]


def stencil(x):
    rows, columns = x.shape
    at = tvm.reduce_axis((0, columns))
    shifted = tvm.compute(x.shape, lambda i, j: tvm.select(j + 1 < columns, x[i, j + 1], 7) - x[rows - 1 - i, j])
    return [shifted, tvm.compute((rows,), lambda i: tvm.sum(x[i, at] * x[i, (at * 2) % columns], axis=at))]


def stencil_of(x):
    shifted = np.pad(x[:, 1:], [(0, 0), (0, 1)], constant_values=7) - x[::-1]
    return [shifted, (x * x[:, np.arange(x.shape[1]) * 2 % x.shape[1]]).sum(1)]


IMAGES = [(1, 1, 1), (2, 9, 20), (1, 37, 6)]
LAYERS = {
    "matmul": Layer(
        lambda a, b, c: dsl.vabs(dsl.matmul(a, b, dst_dtype="float32", tensor_bias=c)),
        lambda a, b, c: np.abs(product(a, b) + c),
        ["mk", "kn", "n"],
        [(1, 1, 1), (37, 53, 19), (32, 16, 48), (300, 700, 270)],
        ["float16", "float16", "float32"],
    ),
    "batched": Layer(
        lambda a, b: dsl.matmul(a, b, True, True, dst_dtype="int32"),
        lambda a, b: product(a.swapaxes(1, 2), b.swapaxes(1, 2)).astype(np.int32),
        ["akm", "bnk"],
        [(3, 70, 21, 3, 18), (1, 32, 5, 2, 33), (2, 3, 40, 1, 1)],
        ["int8", "int8"],
    ),
    "wide": Layer(
        lambda a, b: dsl.matmul(a, b, False, True, dst_dtype="float32"),
        lambda a, b: product(a, b.T),
        [(2, "k"), (3, "k")],
        [(20,), (65_537,)],
    ),
    "fractals": Layer(
        lambda a, b: dsl.matmul(a, b, True, True, "FRACTAL_NZ", "FRACTAL_NZ"),
        lambda *pair: nz(np.matmul(*(each.transpose(1, 2, 0, 3).reshape(16 * each.shape[1], -1) for each in pair))),
        [("k", "m", 16, 16), ("n", "k", 16, 16)],
        [(1, 1, 1), (3, 20, 2)],
    ),
    "conv": Layer(
        conv,
        lambda x, w, bias: np.abs(conv_of(plain(x), w, bias, (1, 2), (1, 1, 1, 1))).astype(np.float16),
        [("n", 2, "h", "w", 16), (32, 32, 3, 3), (32,)],
        [*IMAGES, (1, 2, 700)],
    ),
    "max_pool": Layer(
        lambda x: dsl.pooling2d(x, (3, 3), (2, 2), "MAX"),
        lambda x: nc1hwc0(same_windows(x, 3, 2, -99).max((4, 5))).astype(np.float16),
        [("n", 2, "h", "w", 16)],
        IMAGES,
    ),
    "mean_pool": Layer(
        lambda x: dsl.pooling2d(x, (2, 2), (2, 2), "AVG", data_mode=0),
        lambda x: nc1hwc0(np.nanmean(same_windows(x, 2, 2, np.nan), (4, 5))).astype(np.float16),
        [("n", 1, "h", "w", 16)],
        [(1, 2, 2), (2, 9, 20), (1, 6, 37)],
        tolerance=1e-3,
    ),
    "transpose": Layer(
        lambda x: dsl.transpose(x, (1, 2, 0)), lambda x: x.transpose(1, 2, 0), ["abc"], [(1, 1, 1), (150, 3, 70)]
    ),
    "slice": Layer(
        lambda x, b, e: dsl.slice(x, (1, b, -1), (-1, e, None), (2, 1, -1)),
        lambda x, b, e: x[1:-1:2, b:e, ::-1],
        ["xyz"],
        [(3, 1, 1, 0, 1), (8, 40, 21, 7, 30), (9, 5, 300, 2, 99)],
        keywords="be",
    ),
    "concat": Layer(
        lambda x, y: dsl.vabs(dsl.concat([x, y], 1)),
        lambda x, y: np.abs(np.hstack([x, y])),
        ["ra", "sb"],
        [(1, 1, 1, 1), (70, 33, 70, 9000)],
    ),
    "split": Layer(
        lambda x: dsl.split(x, 1, [x.shape[1] // 3, x.shape[1] - x.shape[1] // 3])[1],
        lambda x: np.split(x, [x.shape[1] // 3], 1),
        ["rc"],
        [(1, 3), (300, 100)],
    ),
    "blocked": Layer(
        lambda x: dsl.convert_format(x, "NCHW", "NC1HWC0"),
        lambda x: nc1hwc0(np.pad(x, [(0, 0), (0, -x.shape[1] % 16), (0, 0), (0, 0)])),
        ["nchw"],
        [(1, 16, 1, 1), (2, 19, 5, 7)],
    ),
    "gather": Layer(
        lambda table, ids: dsl.vmuls(dsl.gather(table, ids, 0), 2),
        lambda table, ids: 2 * taken(table, ids),
        ["vd", "bs"],
        [(1, 1, 1, 1), (3, 9000, 2, 3), (5, 21, 7, 50)],
        ["float16", "int64"],
    ),
    "topk": Layer(
        lambda x, k: dsl.topk(x, k, direction="descend", return_type="both"),
        largest,
        ["rc"],
        [(1, 1, 1), (50, 70, 70), (2, 4096, 4096), (2, 8200, 2048)],
        keywords="k",
    ),
    "stencil": Layer(stencil, stencil_of, ["rc"], [(1, 1), (13, 70)], ["float32"]),
    "long_rows": Layer(lambda x: dsl.reduce_sum(x, 1), lambda x: x.sum(1), [("r", 9000)], [(3,)], ["float32"]),
    "long_columns": Layer(
        lambda x: dsl.reduce_sum(x, 0), lambda x: x.sum(0), [(300, "c")], [(1,), (700,)], ["float32"]
    ),
}


WITH_AUTO_SYNC = ["matmul", "gather", "topk"]  # It only adds order


@cache
def programs(soc):
    return {name: layer.program(name, soc) for name, layer in LAYERS.items()}


@cache
def kernels(soc, auto_sync=False):
    chosen = [programs(soc)[name] for name in (WITH_AUTO_SYNC if auto_sync else LAYERS)]
    return build_together(chosen, soc=soc, auto_sync=auto_sync)


@pytest.mark.parametrize("soc", CHIPS)
@pytest.mark.parametrize(
    ("name", "auto_sync"), [(name, False) for name in LAYERS] + [(name, True) for name in WITH_AUTO_SYNC]
)
def test_layer_matches_numpy(name, soc, auto_sync):
    layer, kernel = LAYERS[name], kernels(soc, auto_sync)[name]
    for launch in layer.launches:
        arrays, keywords = layer.arrays(launch)
        expected = layer.reference(*arrays, **keywords)
        run(lambda *all_arrays: kernel(*all_arrays, **keywords), arrays, expected, layer.tolerance)  # noqa: B023


@pytest.mark.parametrize("name", ["wide", "fractals", "transpose", "slice", "concat", "split", "gather", "topk"])
def test_nothing_goes_through_gm(name):
    assert programs(CHIPS[0])[name].workspace_bytes == 0


@pytest.mark.parametrize(
    ("name", "launch", "complaint"),
    [
        ("batched", (2, 4, 4, 3, 4), "a = 2.*b = 3.* cannot be multiplied"),
        ("conv", (1, 3, 9000), "too wide for L1"),
        ("mean_pool", (1, 0, 4), "no elements"),
        ("slice", (2, 4, 4, 0, 1), "x = 2, .* takes nothing from axis 0"),
        ("slice", (3, 4, 4, -1, 4), "b = -1, .* negative"),
        ("concat", (2, 4, 3, 4), "cannot be joined"),
        ("split", (2, 2), "do not make up"),
        ("topk", (2, 5, 6), "has c elements"),
        ("topk", (1, 5000, 3000), "at most 2048"),
    ],
)
def test_a_launch_that_the_graph_does_not_suit_is_refused(name, launch, complaint):
    arrays, keywords = LAYERS[name].arrays(launch)
    outputs = [np.zeros(1, each.dtype) for each in programs(CHIPS[0])[name].arguments if each.is_output]
    with pytest.raises(ValueError, match=complaint):
        kernels(CHIPS[0])[name](*arrays, *outputs, **keywords)


def test_a_classified_product_is_stored_and_exported(tmp_path):
    (case,) = dsl.classify([{"shape": [-1, -1], "range": [(1, 99), (1, -1)]}] * 2, "matmul")
    a, b = (
        tvm.placeholder(shape, "float16", name)
        for shape, name in zip(shape_util.variable_shape(case), "ab", strict=True)
    )
    kernel_meta.write(compile_graph([a, b, dsl.matmul(a, b)], "dense", find_chip(CHIPS[0])), tmp_path)
    subprocess.run(glasscore_command("export", "dense.json"), cwd=tmp_path, check=True)
    operator = glasscore.load_operator(tmp_path / "DenseCustom", strict=True)
    x, y = whole_numbers((40, 21), "float16"), whole_numbers((21, 300), "float16")
    np.testing.assert_array_equal(operator(x, y), product(x, y).astype(np.float16))
    with pytest.raises(glasscore.GlasscoreError, match="iling"):
        operator(x, y[1:].copy())
