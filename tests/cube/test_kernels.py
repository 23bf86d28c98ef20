from pathlib import Path

import numpy as np
import pytest
from cube.steps import assert_same, small, zz
from harness import ROOT, assert_marked, compile_kernels, findings_of

SOURCE = Path(__file__).with_name("kernels.cpp")
MMAD_EXAMPLE = ROOT / "examples" / "mmad" / "mmad.asc"
NONE, SIGNALS_TOO_EARLY, REUSES_TOO_EARLY, NEVER_SIGNALS = range(4)


@pytest.fixture(scope="module", params=[1, 8], ids=["one thread", "eight threads"])
def module(request):
    return compile_kernels(SOURCE, jobs=request.param)


def matrices(count, seed):
    return small(np.random.default_rng(seed), (count, 32, 32), np.float16)


def zeros(count, dtype=np.float32):
    return np.zeros((count, 32, 32), dtype)


def wide(array):
    return array.astype(np.float64)


@pytest.mark.parametrize("kernel", ["relay_1_1", "relay_1_2", "relay_inferred"])
@pytest.mark.parametrize("blocks", [1, 24])
def test_cube_core_feeds_its_vector_cores(module, kernel, blocks):
    a, b, c = matrices(blocks, 0), matrices(20, 1), zeros(blocks)
    module[kernel][blocks](a, b, zeros(blocks), c, 20, NONE)
    assert_same(c, wide(a) @ wide(b).sum(axis=0))


@pytest.mark.parametrize(
    ("fault", "code", "mark"),
    [
        (SIGNALS_TOO_EARLY, "core-race", "product"),
        (REUSES_TOO_EARLY, "core-race", "product"),
        (NEVER_SIGNALS, "deadlock", "ready"),
    ],
)
def test_broken_handover_is_found_alike_on_any_threads(fault, code, mark):
    def findings(jobs):
        kernel = compile_kernels(SOURCE, jobs=jobs).relay_1_2[12]
        return findings_of(lambda: kernel(matrices(12, 0), matrices(3, 1), zeros(12), zeros(12), 3, fault))

    assert_marked(findings(1), SOURCE, code, mark)
    assert findings(1) == findings(8)


def test_sync_all_joins_both_kinds_of_core(module):
    a, b, c = matrices(24, 0), matrices(1, 1), zeros(24)
    module.rotate[24](a, b, zeros(24), c)
    assert_same(c, np.roll(wide(a) @ wide(b), -1, axis=0))


def test_cube_cores_meet(module):
    a, b, c = matrices(24, 0), matrices(1, 1), zeros(24)
    module.chain[24](a, b, zeros(24, np.float16), c, outputs=[c])
    assert_same(c, np.roll(wide(a) @ wide(b) @ wide(b), -1, axis=0))


def test_more_mixed_blocks_than_the_chip_has_cannot_meet(module):
    findings = findings_of(lambda: module.rotate[25](matrices(25, 0), matrices(1, 1), zeros(25), zeros(25)))
    assert any("24" in each.message and each.severity == "error" for each in findings)


def test_atomic_sums_take_block_order(module):
    a, b = np.random.default_rng(0).standard_normal((2, 100, 32, 32)).astype(np.float16)
    terms, total = zeros(100), zeros(1)
    for left, right, term in zip(a, b, terms, strict=True):
        module.split_k[1](left, right, term, False)
    module.split_k[100](a, b, total, True)
    np.testing.assert_allclose(terms, wide(a) @ wide(b), atol=1e-5)
    assert_same(total[0], np.add.accumulate(terms)[-1])
    assert "core-race" in [each.code for each in findings_of(lambda: module.split_k[2](a, b, total, False))]


def test_cube_calls_in_a_vector_kernel_are_found(module):
    findings = findings_of(lambda: module.on_vector_cores[1](matrices(1, 0), matrices(1, 1), zeros(1)))
    assert "KERNEL_TYPE_AIC_ONLY" in assert_marked(findings, SOURCE, "bad-parameter", "mmad").help


def test_vector_copies_in_a_cube_kernel_are_found(module):
    findings = findings_of(lambda: module.on_cube_cores[1](zeros(1), zeros(1)))
    assert "no vector core" in assert_marked(findings, SOURCE, "bad-parameter", "product").message


@pytest.mark.parametrize("to_nd", [False, True])
def test_older_fixpipe_parameters(module, to_nd):
    (a,), (b,), (c,) = matrices(1, 0), matrices(1, 1), zeros(1)
    module.old_fixpipe[1](a, b, c, to_nd, outputs=[c])
    assert_same(c if to_nd else np.hstack(c.reshape(2, 32, 16)), wide(a) @ wide(b))


def test_raw_instructions(module):
    (a,), (b,), c = matrices(1, 0), matrices(1, 1), np.zeros((16, 32), np.float32)
    module.raw_instructions[1](a, zz(b).copy(), c, outputs=[c])
    assert_same(c, wide(a[:16]) @ wide(b))


@pytest.mark.parametrize(("m", "n", "k"), [(1, 1, 1), (129, 257, 65), (300, 17, 500), (16, 600, 31)])
def test_mmad_example_on_ragged_shapes(m, n, k):
    rng = np.random.default_rng(0)
    a, b = (rng.standard_normal(shape).astype(np.float16) for shape in [(m, k), (k, n)])
    results = np.zeros((2, m, n), np.float32)
    for jobs, c in zip((1, 8), results, strict=True):
        compile_kernels(MMAD_EXAMPLE, jobs=jobs).mmad_custom[30](a, b, c, m, n, k, outputs=[c])
    np.testing.assert_allclose(results[0], wide(a) @ wide(b), atol=2e-4)
    assert results[0].tobytes() == results[1].tobytes()
