"""The ways to drive a Matmul, on split, cube-only and coupled cores."""

import numpy as np
import pytest
from harness import assert_marked, findings_of
from matmul.stage import HERE, as_bytes, kernels, product, small_integers, tiling_of, to_nz, workspace

SERVED, CUBE_ONLY = ("Ascend910B1", False), ("Ascend910B1", True)
A310B, A310P = ("Ascend310B1", False), ("Ascend310P3", False)
SYNC, ASYNC, FROM_WORKSPACE = range(3)


def operands(m, n, k, a_batches=(), b_batches=()):
    rng = np.random.default_rng([m, n, k])
    a, b = small_integers(rng, (*a_batches, m, k), np.float16), small_integers(rng, (*b_batches, k, n), np.float16)
    return a, b, small_integers(rng, n, np.float32)


def run(setting, name, tiling, a, b, bias, shape, *more, blocks=1, jobs=2):
    c = np.empty(shape, np.float32)
    kernel = kernels("flows.cpp", *setting, jobs=jobs)[name]
    packed = as_bytes({"transLength": 4096} | tiling)
    assert not kernel[blocks](a, b, bias, c, workspace(1 << 17), packed, *more, outputs=[c]).findings
    return c


def two_cores(setting):
    """The blocks that give two cores which call Matmul."""
    return 1 if setting == SERVED else 2


@pytest.mark.parametrize(
    ("setting", "fetch"), [(SERVED, SYNC), (SERVED, ASYNC), (SERVED, FROM_WORKSPACE), (A310P, SYNC)]
)
@pytest.mark.parametrize(
    ("fields", "order"),
    [
        ({}, "00 10 20 01 11 21 02 12 22"),
        ({"iterateOrder": 1}, "00 01 02 10 11 12 20 21 22"),
        ({"stepN": 2, "depthB1": 4}, "00 01 10 11 20 21 02 12 22"),
        ({"iterateOrder": 1, "stepM": 2, "depthA1": 4}, "00 10 01 11 02 12 20 21 22"),
    ],
)
def test_tiles_reach_ub_in_order(setting, fetch, fields, order):
    m, n, k = 70, 72 if setting == A310P else 75, 50
    a, b, bias = operands(m, n, k)
    whole = product(a, b, bias)
    tiles = [whole[32 * int(row) :, 32 * int(column) :][:32, :32].ravel() for row, column in order.split()]
    sizes = np.array([tile.size for tile in tiles], np.uint32)
    c = run(setting, "tiles_in_ub", tiling_of(m, n, k, isBias=1, **fields), a, b, bias, m * n, sizes, len(tiles), fetch)
    np.testing.assert_array_equal(c, np.concatenate(tiles))


@pytest.mark.parametrize(
    ("setting", "by_tiles"), [(SERVED, False), (SERVED, True), (A310B, False), (A310B, True), (A310P, True)]
)
def test_all_of_c_in_ub(setting, by_tiles):
    def check(name, m, n, arrange):
        a, b, _ = operands(m, n, 40)
        expected = arrange(product(a, b))
        c = run(setting, name, tiling_of(m, n, 40), a, b, None, expected.shape, expected.size, by_tiles)
        np.testing.assert_array_equal(c, expected)

    check("whole_in_ub", 50, 75 if setting == SERVED else 72, lambda c: c)
    check("whole_in_ub_nz", 48, 80, lambda c: to_nz(c, 16))
    check("whole_in_ub_aligned", 50, 75, lambda c: np.pad(c, ((0, 0), (0, 5))))


@pytest.mark.parametrize("setting", [SERVED, A310P])
def test_inputs_in_ub(setting):
    a, b, bias = operands(40, 48, 80, [2], [2])
    c = run(
        setting, "inputs_in_ub", tiling_of(40, 48, 80, isBias=1), a, b, bias, (2, 40, 48), blocks=two_cores(setting)
    )
    np.testing.assert_array_equal(c, product(2 * a, 2 * b, 2 * bias))


@pytest.mark.parametrize("setting", [SERVED, CUBE_ONLY])
def test_a_in_l1(setting):
    a, b, _ = operands(48, 40, 80, [2])
    c = run(setting, "a_in_l1", tiling_of(48, 40, 80), a, b, None, (2, 48, 40), blocks=two_cores(setting))
    np.testing.assert_array_equal(c, product(a, b))


@pytest.mark.parametrize("setting", [SERVED, CUBE_ONLY, A310P])
def test_partial_sums_stay_in_l0c(setting):
    a, b, _ = operands(30, 24, 120, [2])
    tiling = tiling_of(30, 24, 120, singleCoreK=40)
    c = run(setting, "partial_sums", tiling, a, b, None, (2, 30, 24), 3, blocks=two_cores(setting))
    np.testing.assert_array_equal(c, product(a, b))


@pytest.mark.parametrize("setting", [SERVED, CUBE_ONLY, A310P])
def test_one_object_reads_what_another_wrote(setting):
    a, b, _ = operands(48, 48, 48, [2])
    second = as_bytes(tiling_of(48, 48, 48, (16, 48, 16), stepKa=3, stepKb=3, depthA1=6, depthB1=3))
    c = run(setting, "two_objects", tiling_of(48, 48, 48), a, b, None, a.shape, second, blocks=two_cores(setting))
    np.testing.assert_array_equal(c, product(product(a, b), b))


@pytest.mark.parametrize("setting", [SERVED, CUBE_ONLY, A310P])
@pytest.mark.parametrize(("batch_a", "batch_b"), [(3, 3), (1, 4), (6, 2)])
def test_batches_broadcast(setting, batch_a, batch_b):
    count = max(batch_a, batch_b)
    a, b, _ = operands(35, 40, 50, [batch_a], [batch_b])
    bias = np.arange(count * 40, dtype=np.float32).reshape(count, 1, 40)
    c = run(setting, "batch_normal", tiling_of(35, 40, 50, isBias=1), a, b, bias, (count, 35, 40), batch_a, batch_b)
    np.testing.assert_array_equal(c, product(a.repeat(count // batch_a, 0), b.repeat(count // batch_b, 0), bias))


@pytest.mark.parametrize(
    ("setting", "name", "more", "word"),
    [
        (A310P, "whole_in_ub", [1024, False], "IterateAll into a LocalTensor"),
        (A310B, "tiles_in_ub", [np.array([1024], np.uint32), 1, SYNC], "enSequentialWrite"),
        (A310B, "partial_sums", [2], "enPartialSum"),
        (A310B, "two_objects", [as_bytes(tiling_of(32, 32, 32))], "MDL"),
    ],
)
def test_a_form_that_the_chip_lacks(setting, name, more, word):
    a, b, bias = operands(64, 32, 64)
    found = findings_of(lambda: run(setting, name, tiling_of(32, 32, 32, isBias=1), a, b, bias, 1024, *more))
    assert [each.code for each in found] == ["not-on-chip"]
    assert word in found[0].message


def layouts(**matrices):
    names = {"A": "B S N G D", "B": "B S N G D", "C": "B S1 N G S2"}
    return {
        f"{matrix}LayoutInfo{axis}": size
        for matrix, sizes in matrices.items()
        for axis, size in zip(names[matrix].split(), sizes, strict=True)
    }


@pytest.mark.parametrize(
    ("name", "formula", "groups"),
    [
        ("batch_bsngd", "bsngd,btngd->bngst", (3, 3, 3)),
        ("batch_bsngd", "bsngd,btngd->bngst", (3, 1, 3)),
        ("batch_bsngd", "bsngd,btngd->bnst", (3, 3, 1)),
        ("batch_sbngd", "sbngd,tbngd->sbngt", (3, 3, 3)),
    ],
)
def test_attention_layouts(name, formula, groups):
    rng = np.random.default_rng(1)
    sizes = {"b": 2, "s": 40, "t": 21, "n": 2, "d": 24}
    a, b = (
        small_integers(rng, [(sizes | {"g": g})[axis] for axis in axes], np.float16)
        for axes, g in zip(formula.split("->")[0].split(","), groups[:2], strict=True)
    )
    expected = np.einsum(formula, a.astype(np.float64), b.astype(np.float64))
    axes = layouts(A=(2, 40, 2, groups[0], 24), B=(2, 21, 2, groups[1], 24), C=(2, 40, 2, groups[2], 21))
    c = run(SERVED, name, tiling_of(40, 21, 24, **axes), a, b, None, expected.shape, 4, *groups[:2])
    np.testing.assert_array_equal(c, expected)


def test_a_scalar_a_sums_the_rows_of_b():
    _, b, _ = operands(1, 50, 70)
    c = run(SERVED, "scalar_a", tiling_of(1, 50, 70), None, b, None, 50)
    np.testing.assert_array_equal(c, 3 * b.sum(0, np.float64))


@pytest.mark.parametrize("setting", [SERVED, CUBE_ONLY])
def test_a_constant_tiling_needs_none_from_the_host(setting):
    a, b, bias = operands(48, 80, 112)
    np.testing.assert_array_equal(run(setting, "constant_tiling", {}, a, b, bias, (48, 80)), product(a, b, bias))


@pytest.mark.parametrize("setting", [SERVED, CUBE_ONLY])
def test_callbacks_replace_the_copies(setting):
    a, b, _ = operands(96, 40, 80)
    c = run(setting, "callbacks", tiling_of(48, 40, 80), a, b, None, (48, 40))
    np.testing.assert_array_equal(c, np.maximum(product(a[::2], b), 0))


def test_the_upper_policy_leaves_lower_tiles_alone():
    a, b, _ = operands(96, 96, 40)
    c = np.full((96, 96), 0.5, np.float32)
    kernels("flows.cpp", jobs=2).upper_tiles[1](a, b, None, c, workspace(), as_bytes(tiling_of(96, 96, 40)))
    upper = np.kron(np.triu(np.ones((3, 3))), np.ones((32, 32)))
    np.testing.assert_array_equal(c, np.where(upper, product(a, b), 0.5))


def test_sums_in_the_kernels_own_l0c():
    a, b, _ = operands(30, 20, 100)
    c = run(CUBE_ONLY, "own_accumulator", tiling_of(30, 20, 100), a, b, None, (30, 20))
    np.testing.assert_array_equal(c, product(a, b))


def test_an_asynchronous_product_must_be_waited_for():
    a, b, _ = operands(40, 48, 56)
    tiling = tiling_of(40, 48, 56)
    np.testing.assert_array_equal(run(SERVED, "all_async", tiling, a, b, None, (40, 48), True), product(a, b))
    found = findings_of(lambda: run(SERVED, "all_async", tiling, a, b, None, (40, 48), False))
    assert_marked(found, HERE / "flows.cpp", "core-race")


@pytest.mark.parametrize("jobs", [1, 8])
@pytest.mark.parametrize(("name", "products"), [("one_core_idles", 3), ("barrier_inside_a_tile", 6)])
def test_the_cube_core_does_not_wait_for_a_blocked_vector_core(name, products, jobs):
    a, b, _ = operands(40, 48, 56, [products])
    c = run(SERVED, name, tiling_of(40, 48, 56), a, b, None, (products, 40, 48), blocks=3, jobs=jobs)
    np.testing.assert_array_equal(c, product(a, b))


def test_two_cores_that_share_both_inputs_get_one_product():
    a, b, _ = operands(40, 48, 56)
    np.testing.assert_array_equal(
        run(SERVED, "shared_inputs", tiling_of(40, 48, 56), a, b, None, (40, 48)), product(a, b)
    )
