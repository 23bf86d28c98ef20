"""Whole products against NumPy, over ragged shapes, types, formats and tilings."""

import numpy as np
import pytest
from harness import findings_of
from matmul.stage import (
    BF16,
    INT4,
    Product,
    as_bytes,
    kernels,
    product,
    scale_words,
    small_integers,
    stored,
    tiling_of,
    to_nz,
    workspace,
)

F16, F32, I8, I32 = map(np.dtype, (np.float16, np.float32, np.int8, np.int32))
EVERYWHERE = [
    Product("half_float", F16, F32, F32),
    Product("half_float_mdl", F16, F32, F32),
    Product("half_half_nz", F16, F16, F32, nz_inputs=True, nz_result=True),
    Product("half_float_nz", F16, F32, F32, nz_inputs=True, nz_result=True),
    Product("int8_int32", I8, I32, I32),
    Product("int8_int32_nz", I8, I32, I32, nz_inputs=True),
    Product("int8_half", I8, F16, I32),
]
WITH_FIXPIPE = [
    Product("bfloat16_bfloat16", BF16, BF16, F32),
    Product("float_float", F32, F32, F32),
    Product("float_float_nz", F32, F32, F32, nz_inputs=True),
]
ONLY_A2 = [
    Product("half_half", F16, F16, F16),
    Product("int4_int32", INT4, I32, I32),
    Product("int8_int8", I8, I8, I32),
    Product("half_int8_nz", F16, I8, F32, nz_result=True),
]
A2, A310B, A310P = "Ascend910B1", "Ascend310B1", "Ascend310P3"
CASES = [
    *((A2, cube_only, each) for cube_only in (False, True) for each in EVERYWHERE + WITH_FIXPIPE + ONLY_A2),
    *((A310B, False, each) for each in EVERYWHERE + WITH_FIXPIPE),
    *((A310P, False, each) for each in EVERYWHERE),
]


def launch(kernel, tiling, a, b, c, bias=None, scales=None, cores_in_block=2, outputs=True, **options):
    names = ("transposeA", "transposeB", "byTiles", "atomic", "scalesByColumn")
    packed = np.array([options.get(name, 0) for name in names], np.int32).tobytes()
    blocks = -(-tiling["usedCoreNum"] // cores_in_block)
    return kernel[blocks](a, b, bias, scales, c, workspace(), as_bytes(tiling), packed, outputs=[c] if outputs else [])


def random_tiling(rng, case, soc):
    """Any that the manual allows."""
    unit = {INT4: 64, I8: 32}.get(case.inputs, 32 if case.result == I8 else 16)
    m, n, k = (int(size) for size in rng.integers(1, 5 * unit + 20, 3))
    if case.inputs == INT4:
        n, k = n + n % 2, k + k % 2
    if case.nz_result or soc == A310P:
        m, n = m + -m % (16 if case.nz_result else 1), n + -n % unit
    # In ND, narrow integers may come in tiles that are half a square broad.
    base_unit = 16 if case.inputs == I8 and not case.nz_inputs else unit
    base = [base_unit * int(count) for count in rng.integers(1, 3 if unit == 64 else 4, 3)]
    base[2] += -base[2] % unit
    single_m, single_n = (min(size, unit * int(rng.integers(2, 7))) for size in (m, n))
    tiling = tiling_of(m, n, k, base, singleCoreM=single_m, singleCoreN=single_n)
    tiling["usedCoreNum"] = -(-m // single_m) * -(-n // single_n)
    for flag in ("iterateOrder", "isBias"):
        tiling[flag] = int(rng.integers(2))
    for buffers in ("dbL0A", "dbL0B", "dbL0C"):
        tiling[buffers] = int(rng.integers(1, 3))
    whole_k, partial = -(-k // base[2]), int(rng.integers(1, 3))
    for depth, step, step_k in (("depthA1", "stepM", "stepKa"), ("depthB1", "stepN", "stepKb")):
        tiling[step], tiling[step_k] = (int(rng.integers(1, 3)), whole_k) if rng.integers(2) else (1, partial)
        tiling[depth] = tiling[step] * tiling[step_k] * int(rng.integers(1, 3))
    tiling["transLength"] = base[0] * 64 * int(rng.integers(1, 4)) + 256
    return tiling


def is_expected(finding, soc, case):
    """To need few kernels, all have ISTRANS and every chip runs every template, though the manual forbids some."""
    if "ISTRANS is true" in finding.message:
        return case.inputs not in (F16, BF16)
    return soc == A310B and "no MDL template" in finding.message


@pytest.mark.filterwarnings("ignore::glasscore.KernelWarning")
@pytest.mark.parametrize(("soc", "cube_only", "case"), CASES, ids=str)
def test_products_match_numpy(soc, cube_only, case):
    kernel = kernels("products.cpp", soc, cube_only, strict=False)[case.kernel]
    rng = np.random.default_rng([cube_only, *map(ord, soc + case.kernel)])
    for _ in range(12):
        tiling = random_tiling(rng, case, soc)
        m, n, k = tiling["M"], tiling["N"], tiling["Ka"]
        options = dict(
            zip(("transposeA", "transposeB", "byTiles", "scalesByColumn"), rng.integers(2, size=4), strict=True)
        )
        if case.inputs == INT4 or (case.inputs == I8 and soc == A310P):
            options["transposeA"] = 0
        a, b = small_integers(rng, (m, k), case.inputs), small_integers(rng, (k, n), case.inputs)
        bias = small_integers(rng, n, case.bias)
        expected, scales = product(a, b, bias if tiling["isBias"] else 0), None
        if case.result == I8 or (case.inputs == I8 and case.result == F16):
            factors = rng.choice([1, 2, 4], n if options["scalesByColumn"] else 1)
            expected, scales = expected * factors, scale_words(factors, case.result == I8)
        expected = (expected.clip(-128, 127) if case.result == I8 else expected).astype(case.result)
        if case.nz_result:
            expected = to_nz(expected, 32 if case.result == I8 else 16)

        c = np.empty_like(expected)
        inputs = stored(a, options["transposeA"], case.nz_inputs), stored(b, options["transposeB"], case.nz_inputs)
        done = launch(kernel, tiling, *inputs, c, bias, scales, 2 if soc == A2 and not cube_only else 1, **options)
        assert all(is_expected(each, soc, case) for each in done.findings), done.findings
        np.testing.assert_array_equal(c, expected, err_msg=f"{tiling} {options}")


def split_k(jobs, soc=A2, atomic=1):
    rng = np.random.default_rng(5)
    a, b = rng.standard_normal((70, 300)).astype(F16), rng.standard_normal((300, 48)).astype(F16)
    c = np.ones((70, 48), F32)
    tiling = tiling_of(70, 48, 300, singleCoreM=48, singleCoreK=64, usedCoreNum=10, transLength=4096)
    kernel = kernels("products.cpp", soc, jobs=jobs).half_float
    found = findings_of(
        lambda: launch(
            kernel, tiling, a, b, c, cores_in_block=2 if soc == A2 else 1, outputs=False, atomic=atomic, byTiles=1
        )
    )
    return a, b, c, [(each.code, each.severity, each.message) for each in found]


@pytest.mark.parametrize("soc", [A2, A310P])
def test_cores_add_their_parts_of_k_atomically(soc):
    a, b, c, found = split_k(2, soc)
    np.testing.assert_allclose(c, product(a, b, 1), atol=1e-4)
    assert all(severity == "note" for _, severity, _ in found)


def test_atomic_maximum():
    a, b, c, _ = split_k(2, atomic=2)
    parts = [product(a[:, at : at + 64], b[at : at + 64]) for at in range(0, 300, 64)]
    np.testing.assert_allclose(c, np.maximum(np.max(parts, axis=0), 1), atol=1e-4)


def test_bits_and_findings_do_not_depend_on_the_threads():
    _, _, c, found = split_k(1)
    for _ in range(3):
        _, _, threaded, found_threaded = split_k(8)
        assert c.tobytes() == threaded.tobytes()
        assert found == found_threaded


def test_parts_of_k_race_without_atomics_on_any_number_of_threads():
    found = split_k(1, atomic=0)[3]
    assert ("core-race", "error") in [each[:2] for each in found]
    assert found == split_k(8, atomic=0)[3]


def test_rows_longer_than_a_copy_can_step_need_intrinsics_check():
    rng = np.random.default_rng(6)
    a, b = small_integers(rng, (3, 70000), F16), small_integers(rng, (70000, 5), F16)
    c, tiling = np.empty((3, 5), F32), tiling_of(3, 5, 70000, (16, 16, 1024))
    module = kernels("products.cpp")
    launch(module.long_rows, tiling, a, b, c)
    np.testing.assert_array_equal(c, product(a, b))
    (finding,) = findings_of(lambda: launch(module.half_float, tiling, a, b, c))
    assert "70000" in finding.message
    assert "intrinsicsCheck" in finding.help


def test_a_tiling_that_keeps_its_inputs_in_l1_loads_less():
    a, b = np.ones((2, 256, 256), F16)
    c = np.empty((256, 256), F32)
    kernel = kernels("products.cpp", cube_only=True).half_float
    streaming = tiling_of(256, 256, 256, (64, 64, 64))
    resident = streaming | {"stepM": 4, "stepKa": 4, "stepKb": 4, "depthA1": 16, "depthB1": 4}
    loads = [launch(kernel, each, a, b, c, cores_in_block=1).pipes_us["mte2"] for each in (streaming, resident)]
    assert loads[1] < loads[0] / 2
