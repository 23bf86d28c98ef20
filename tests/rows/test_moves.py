import numpy as np
import pytest
from harness import findings_of
from hypothesis import given
from hypothesis import strategies as st
from rows.stage import (
    A2,
    A310P,
    Call,
    Scratch,
    aligned,
    blank,
    chips,
    floats,
    generators,
    lanes,
    named,
    padded,
    scratches,
    shapes,
)

SOURCE = "moves.cpp"


def distinct(rng, shape, dtype):
    return rng.integers(-2000, 2000, shape).astype(dtype)


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.float16, np.float32])
@given(chips, shapes(8000, 600), st.sampled_from([0, 1, 1, 2]), scratches, generators)
def test_broadcast(dtype, soc, shape, axis, scratch, rng):
    rows, columns = shape
    rows = 1 if axis == 2 else aligned(rows, dtype) if soc == A310P else rows
    columns = aligned(columns, dtype) if axis == 0 else columns
    x = distinct(rng, (1, columns) if axis == 0 else (rows, 1), dtype)
    call = Call(SOURCE, soc, scratch).tile("Broadcast", dtype, *x.shape, rows, columns)
    y, _ = call.run(named("broadcast", dtype), [blank((rows, columns), dtype), x], *x.shape, rows, columns, axis)
    assert np.array_equal(y, np.broadcast_to(x, y.shape))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [((4, 2, 4, 8, 1), "cannot broadcast 4 x 2 to 4 x 8"), ((1, 5, 4, 5, 0), "srcShape[1] is 5")],
)
def test_broadcast_refuses_what_the_chip_cannot_do(arguments, expected):
    (finding,) = findings_of(lambda: Call(SOURCE).run("broadcast_float32", [blank(64, np.float32)] * 2, *arguments))
    assert finding.code == "bad-parameter"
    assert expected in finding.message


@given(chips, st.sampled_from([np.float16, np.float32, np.int32]), shapes(), scratches, st.booleans(), generators)
def test_pad(soc, dtype, shape, scratch, already_aligned, rng):
    x = distinct(rng, shape, dtype)
    spare = padded(x).shape[1] - shape[1]
    src, left = (padded(x), 0) if already_aligned else (x, rng.integers(spare + 1))
    call = Call(SOURCE, soc, scratch).tile("Pad", dtype, *src.shape, *shape)
    y, _ = call.run(named("pad", dtype), [blank(padded(x).shape, dtype), src], left, spare - left)
    assert np.array_equal(y, np.pad(x, [(0, 0), (left, spare - left)], constant_values=-321))


@given(chips, floats, shapes(), scratches, generators)
def test_unpad(soc, dtype, shape, scratch, rng):
    x = distinct(rng, shape, dtype)
    call = Call(SOURCE, soc, scratch).tile("UnPad", dtype, *padded(x).shape)
    y, _ = call.run(named("unpad", dtype), [blank(shape, dtype), padded(x)], -shape[1] % lanes(dtype))
    assert np.array_equal(y, x)


@given(chips, floats, st.integers(1, 6), st.integers(1, 6), generators)
def test_transpose_of_a_matrix(soc, dtype, down, across, rng):
    x = distinct(rng, (16 * down, 16 * across), dtype)
    y, _ = Call(SOURCE, soc).tile("Transpose", dtype, 7, *x.shape).run(named("transpose", dtype), [x.T * 0, x], 7)
    assert np.array_equal(y, x.T)


def nz(x):
    return np.moveaxis(x.reshape(*x.shape[:-1], -1, 16), -2, -3)


@pytest.mark.parametrize("scene", range(1, 7))
@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_transpose_of_heads(scene, dtype):
    shape = (1, 16, 32, 32) if scene == 2 else (2, 3, 32, 48)
    heads = distinct(np.random.default_rng(scene), shape, dtype)
    swapped = heads.swapaxes(1, 2)
    joined = swapped.reshape(shape[0], shape[2], -1)
    src, want = {
        1: (nz(heads), swapped),
        2: (nz(heads), nz(swapped)),
        3: (nz(joined), nz(heads)),
        4: (nz(joined), heads),
        5: (nz(heads), joined),
        6: (nz(heads), nz(joined)),
    }[scene]
    call = Call(SOURCE).tile("Transpose", dtype, scene, *shape)
    assert np.array_equal(call.run(named("transpose", dtype), [want * 0, src], scene)[0], want)


@given(chips, floats, st.integers(1, 40), st.sampled_from(["whole", "groups", "halves"]), generators)
def test_sort_is_stable(soc, dtype, groups, form, rng):
    size = 32 if soc == A2 else 16
    count = size * groups * (2 if form == "halves" else 1)
    x, labels = rng.integers(-99, 99, count).astype(dtype), rng.integers(2**32, size=count, dtype=np.uint32)
    concat_bytes = Call(SOURCE, soc).tile("Concat", dtype, count).scratch_bytes
    call = Call(SOURCE, soc).tile("Sort", dtype, count)
    arrays = [x, labels, blank(call.scratch_bytes, np.uint8), blank(concat_bytes, np.uint8)]
    choice = ["whole", "groups", "halves"].index(form)
    values, indices, *_ = call.run(named("sort", dtype), arrays, count, choice, unwritten=[2, 3])
    order = np.lexsort((-x, np.arange(count) // (size if form == "groups" else count)))
    assert np.array_equal(values, x[order])
    assert np.array_equal(indices, labels[order])


def top_k(call, x, k, largest, labels, finished, small):
    rows, n = x.shape
    src = padded(x, np.finfo(x.dtype).min if largest else np.finfo(x.dtype).max, aligned(n, np.uint8))
    results = [blank((rows, k if small else aligned(k, dtype)), dtype) for dtype in (x.dtype, np.int32)]
    given = blank(1, np.int32) if labels is None else padded(labels, width=src.shape[1])
    call.tile("TopK", x.dtype, *src.shape, k, small)
    arguments = *src.shape, n, k, largest, labels is not None, small
    values, indices, *_ = call.run(named("top_k", x.dtype), [*results, src, given, finished], *arguments)
    return values[:, :k], indices[:, :k]


@pytest.mark.parametrize("small", [False, True])
@given(chips, floats, shapes(3000, 2048), st.booleans(), st.booleans(), scratches, generators)
def test_top_k(small, soc, dtype, shape, largest, labelled, scratch, rng):
    rows, n = (min(shape[0], 60), shape[1] % 32 + 1) if small else shape
    x, k = rng.integers(-50, 50, (rows, n)).astype(dtype), rng.integers(1, n + 1)
    labels = rng.integers(2048, size=(rows if small else 1, n), dtype=np.int32) if labelled else None
    finished = rng.random(rows) < (0.3 if labelled and not small else 0)
    values, indices = top_k(Call(SOURCE, soc, scratch), x, k, largest, labels, finished, small)
    order = np.argsort(-x if largest else x, 1, kind="stable")[:, :k]
    want = np.take_along_axis(np.broadcast_to(labels, x.shape), order, 1) if labelled else order
    assert np.array_equal(values, np.take_along_axis(x, order, 1))
    assert np.array_equal(indices, np.where(finished[:, None], n, want))


@pytest.mark.parametrize("largest", [False, True])
def test_top_k_of_the_longest_row_puts_nan_first(largest):
    x = np.random.default_rng(4).normal(size=(1, 4096)).astype(np.float32)
    x[0, 3000] = np.nan
    _, indices = top_k(Call(SOURCE, scratch=Scratch(stack=True)), x, 5, largest, None, np.zeros(1, bool), False)
    assert list(indices[0]) == [3000, *np.argsort(-x[0] if largest else x[0])[:4]]
