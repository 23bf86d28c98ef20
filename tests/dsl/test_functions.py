"""Each compute function against NumPy, on both chips, with auto-sync off."""

import ml_dtypes
import numpy as np
import pytest
import te.lang.cce as legacy
from dsl.dsl_bench import CHIPS, Bench, Case, whole_numbers
from tbe import dsl, tvm

from glasscore.dsl.api.reductions import arg_extreme

rng = np.random.default_rng(0)
a, b, c = (rng.uniform(-4, 4, (5, 40)).astype(np.float32) for _ in range(3))
positive = np.abs(a) + np.float32(0.1)
halves = np.arange(-10, 10, dtype=np.float32) / 2
near_whole = np.float32([2.9999, -2.9999, 0.4999, 127.9, 300, -300, 2.5001, 1e9])
big, other_big = rng.integers(-(2**31) + 1, 2**31, (2, 300)).astype(np.int32)
neighbours = big + rng.integers(-1, 2, 300).astype(np.int32)
divisors = (other_big >> rng.integers(0, 31, 300) | 1).astype(np.int32)
cube = whole_numbers((4, 6, 10))
wide = rng.integers(-(2**62), 2**62, (6, 10))
small = whole_numbers((6, 10), "int8", -100, 100)
picks = np.int32([[2, 0, 5], [5, 1, 1]])
ties = whole_numbers((3, 700), "float16", -50, 50)
long_rows = rng.normal(size=(2, 9000)).astype(np.float32)
descending = np.argsort(-ties, kind="stable").astype(np.int32)
long_order = np.argsort(long_rows, kind="stable").astype(np.int32)[:, :5]
nchw = whole_numbers((2, 19, 3, 5), "float16")
padded = np.pad(nchw, [(0, 14), (0, 13), (0, 0), (0, 0)])
five = padded[:2].reshape(2, 2, 16, 3, 5).transpose(0, 1, 3, 4, 2)
fractal_z = padded.reshape(1, 16, 2, 16, 3, 5).transpose(2, 4, 5, 0, 1, 3).reshape(30, 1, 16, 16)
bits = np.packbits(a < b, axis=-1, bitorder="little")


def dense_layer(x, w):
    k = tvm.reduce_axis((0, 40), "k")
    return tvm.compute((5, 5), lambda i, j: tvm.sum(x[i, k] * w[j, k], axis=k), name="dense")


def guarded(x):
    return tvm.compute((5, 42), lambda i, j: tvm.select(tvm.all(j >= 1, j < 41), x[i, j - 1], -1.0))


def dilated():
    result = np.full((4, 11, 28), 7, np.float32)
    result[:, ::2, ::3] = cube
    return result


def changed_rows(join):
    result = a.copy()
    for row, update in zip([3, 0, 3], b, strict=False):
        result[row] = join(result[row], update)
    return result


CASES = {
    "transcendental": Case(
        lambda x, p: [dsl.vexp(x), dsl.vlog(p), dsl.vsqrt(p), dsl.vrsqrt(p), dsl.vrec(p), dsl.vsigmoid(x)],
        [a, positive],
        [np.exp(a), np.log(positive), np.sqrt(positive), positive**-0.5, 1 / positive, 1 / (1 + np.exp(-a))],
        1e-6,
    ),
    "tanh": Case(dsl.vtanh, [a / 4], np.tanh(a / 4), 3e-7),
    "compound": Case(
        lambda x, y, z: [
            *(function(x, y, z) for function in (dsl.vmla, dsl.vmadd, dsl.vmaddrelu)),
            *(function(x, y) for function in (dsl.vaddrelu, dsl.vsubrelu, dsl.vdiv)),
            *(dsl.vaxpy(x, y, 3), dsl.vlrelu(x, 0.25), dsl.clip(x, 1, -2), dsl.vsignbit(x)),
        ],
        [a, b, c],
        [
            *(a * b + c, a * c + b, np.maximum(a * c + b, 0), np.maximum(a + b, 0), np.maximum(a - b, 0), a / b),
            *(a * 3 + b, np.where(a < 0, a / 4, a), np.clip(a, -2, 1), np.signbit(a).astype(np.float32)),
        ],
    ),
    "rounding": Case(
        lambda x: [function(x) for function in (dsl.floor, dsl.ceil, dsl.trunc, dsl.round, dsl.round_half_up)],
        [halves],
        list(np.int32([np.floor(halves), np.ceil(halves), halves, np.rint(halves), halves + np.sign(halves) / 2])),
    ),
    "narrowing": Case(
        lambda x: [dsl.cast_to(x, "int8"), dsl.cast_to(x, "uint8"), dsl.round(x, "int8"), dsl.cast_to(x, "int64")],
        [near_whole],
        [
            np.int8([2, -2, 0, 127, 127, -128, 2, 127]),
            np.uint8([2, 0, 0, 127, 255, 0, 2, 255]),
            np.int8([3, -3, 0, 127, 127, -128, 3, 127]),
            near_whole.astype(np.int64),
        ],
    ),
    "bfloat16": Case(
        lambda x: dsl.vmuls(dsl.cast_to(x, "bfloat16"), 3), [a], a.astype(ml_dtypes.bfloat16) * ml_dtypes.bfloat16(3)
    ),
    "promotion": Case(lambda x: dsl.vmul(dsl.floor(x), x), [a], np.floor(a) * a),
    "int32_division": Case(
        lambda x, y: [dsl.vdiv(x, y), dsl.vmod(x, y)], [big, divisors], [big // divisors, big % divisors]
    ),
    "int32_comparison": Case(
        lambda x, y: [dsl.vcmp(x, y, "lt"), dsl.vcmp(x, y, "ge"), dsl.vcmpsel(x, y, "ne", x, -1)],
        [big, neighbours],
        [big < neighbours, big >= neighbours, np.where(big != neighbours, big, np.int32(-1))],
    ),
    "gcd": Case(dsl.vgcd, [small, small[::-1]], np.gcd(small, small[::-1])),
    "float_modulo": Case(lambda x: dsl.vmod(x, dsl.broadcast(-1.5, x.shape, "float32")), [halves], halves % -1.5),
    "bitwise": Case(
        lambda x, y: [dsl.vand(x, y), dsl.vor(x, y), dsl.vnot(x)],
        [big, other_big],
        [big & other_big, big | other_big, ~big],
    ),
    "logic": Case(
        lambda x, y: [dsl.vlogic(x, y, "logic_or"), dsl.vlogic(x, None, "logic_not"), dsl.reduce_any(x, 0)],
        [a > 3, b > 0],
        [(a > 3) | (b > 0), a <= 3, (a > 3).any(0)],
    ),
    "packed_masks": Case(
        lambda x, y, mask: [
            dsl.vcmp(x, y, "lt", "bit"),
            dsl.vsel(mask, x, 0),
            dsl.vsel(dsl.vcmp(x, y, "gt", "bit"), x, y),
        ],
        [a, b, bits],
        [bits, np.where(a < b, a, np.float32(0)), np.maximum(a, b)],
    ),
    "constants": Case(
        lambda x: [dsl.broadcast(tvm.const(-3, "int8"), (3, 5)), dsl.vmins(x, float("inf"))],
        [a],
        [np.full((3, 5), -3, np.int8), a],
    ),
    "statistics": Case(
        lambda x: [dsl.reduce_mean(x, (0, 2)), dsl.reduce_prod(x, 1), *dsl.tuple_sum([x, dsl.vabs(x)], -1)],
        [cube],
        [cube.mean((0, 2)), cube.prod(1), cube.sum(-1), np.abs(cube).sum(-1)],
        1e-6,
    ),
    "everything": Case(lambda x: dsl.reduce_sum(x, [0, 1, 2]), [cube], cube.sum()),
    "arg_extreme": Case(
        lambda x: [arg_extreme("max", x, 1), arg_extreme("min", x, 0)],
        [ties],
        [ties.argmax(1).astype(np.int32), ties.argmin(0).astype(np.int32)],
    ),
    "wide_moves": Case(
        lambda x: [dsl.transpose(x, (1, 0)), dsl.broadcast(dsl.slice(x, (0, 3), (6, 4)), (2, 6, 5))],
        [wide],
        [wide.T, np.broadcast_to(wide[:, 3:4], (2, 6, 5))],
    ),
    "split": Case(lambda x: dsl.split(x, 2, [3, 1, 6])[1], [cube], np.split(cube, [3, 4], 2)),
    "dilation": Case(lambda x: dsl.dilation(x, (1, 2, 3), padding_value=7), [cube], dilated()),
    "to_blocked": Case(
        lambda x: [legacy.compute_four2five(x, nchw.shape), dsl.convert_format(x, "NCHW", "FRACTAL_Z")],
        [nchw],
        [five, fractal_z],
    ),
    "from_blocked": Case(
        lambda x, z: [
            dsl.convert_format(x, "NC1HWC0", "NHWC", (2, 3, 5, 19)),
            dsl.convert_format(z, "FRACTAL_Z", "NCHW", nchw.shape),
        ],
        [five, fractal_z],
        [nchw.transpose(0, 2, 3, 1), nchw],
    ),
    "gather": Case(
        lambda x, w, at: [dsl.gather(x, at, 1), dsl.gather(w, at, 1), dsl.gather_nd(x, dsl.slice(at, (0, 1), (2, 3)))],
        [cube, wide, picks],
        [cube[:, picks], wide[:, picks], cube[picks[:, 1], picks[:, 2]]],
    ),
    "gather_edges": Case(
        lambda x, at: dsl.gather(x, at, 0, negative_index_support=True),
        [small, np.int64([-1, 6, 2, -7])],
        small[[-1, 0, 2, 0]] * np.int8([[1], [0], [1], [0]]),
    ),
    "topk": Case(
        lambda x: dsl.topk(x, 300, direction="descend", return_type="both"),
        [ties],
        [np.take_along_axis(ties, descending, 1)[:, :300], descending[:, :300]],
    ),
    "topk_long": Case(
        lambda x: dsl.topk(x, 5, return_type="both"), [long_rows], [np.sort(long_rows)[:, :5], long_order]
    ),
    "sort": Case(lambda x: dsl.sort(x, 0), [a], np.sort(a, 0)),
    "in_place": Case(
        lambda x, y: [dsl.inplace_sub(x, [3, 0, 3], y), dsl.inplace_update(x, [3, 0, 3], y)],
        [a, b[:3]],
        [changed_rows(np.subtract), changed_rows(lambda _, update: update)],
    ),
    "segments": Case(
        lambda x: [legacy.unsorted_segment_sum(x, [2, 0, 2, 2], 3, 9), legacy.unsorted_segment_max(x, [1, 1, 0, 0], 2)],
        [cube],
        [
            np.stack([cube[1], np.full_like(cube[0], 9), cube[[0, 2, 3]].sum(0)]),
            np.stack([cube[2:].max(0), cube[:2].max(0)]),
        ],
    ),
    "compute_reduction": Case(dense_layer, [a, b], a @ b.T, 1e-5),
    "compute_guard": Case(guarded, [a], np.pad(a, [(0, 0), (1, 1)], constant_values=-1)),
    "compute_indices": Case(
        lambda x: [
            tvm.compute((5, 40), lambda *i: tvm.max(x(*i), 0) + i[1].astype("float32") * 2),
            tvm.compute((200,), lambda i: x[i % 5, i // 5]),
            dsl.set_value(x, lambda i, j: i == j, 0),
        ],
        [a],
        [
            np.maximum(a, 0) + np.arange(40, dtype=np.float32) * 2,
            a.T.ravel(),
            a * (1 - np.eye(5, 40, dtype=np.float32)),
        ],
    ),
}
BENCH = Bench(CASES)


@pytest.mark.parametrize("soc", CHIPS)
@pytest.mark.parametrize("name", CASES)
def test_function_matches_numpy(name, soc):
    BENCH.check(name, soc)
