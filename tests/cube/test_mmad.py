import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from cube.steps import (
    A2_CHIP,
    A310B,
    A310P,
    A910,
    FEW,
    Program,
    assert_finds,
    assert_same,
    bfloat16,
    int4,
    nz,
    small,
    sum_type,
    up,
    zn,
    zz,
)
from hypothesis import given
from hypothesis import strategies as st

SIDES = st.integers(2, 70)
KINDS = [(A2_CHIP, dtype) for dtype in (int4, np.int8, np.float16, bfloat16, np.float32)]
KINDS += [(A310B, np.float16), (A310P, np.uint8), (A310P, int4), (A310P, np.float16), (A910, np.int8)]


def exact(a, b):
    return a.astype(np.float64) @ b.astype(np.float64)


def operands(m, n, k, dtype=np.float16):
    rng = np.random.default_rng([m, n, k])
    return small(rng, (m, k), dtype), small(rng, (k, n), dtype)


@pytest.mark.parametrize(("soc", "dtype"), KINDS)
@FEW
@given(m=SIDES, n=SIDES, k=st.integers(1, 150))
def test_ragged_product(soc, dtype, m, n, k):
    a, b = operands(m, n, k, dtype)
    program = Program(soc)
    assert_same(program.result(program.product(a, b), m, n), exact(a, b))


def test_bytes_sum_exactly_past_what_a_float_holds():
    a, b = np.random.default_rng(0).integers(-128, -119, (2, 16, 2000)).astype(np.int8)
    program = Program()
    assert_same(program.result(program.product(a, b.T), 16, 16), exact(a, b.T))


def test_integer_sums_saturate():
    a, b = operands(16, 16, 32, np.int8)
    bias = np.array([2**31 - 9, -(2**31) + 9] * 8, np.int32)
    program = Program()
    sums = program.product(a, b, fresh=False, bias=program.to_table(bias, np.int32))
    assert_same(program.result(sums, 16, 16), np.clip(exact(a, b) + bias, -(2**31), 2**31 - 1))


def rounded_step_by_step(a, b):
    """A float64 holds each product exactly, and rounds these few sums as a fused multiply-add would."""
    sums = np.zeros((a.shape[0], b.shape[1]), np.float32)
    for column, row in zip(a.T.astype(np.float64), b.astype(np.float64), strict=True):
        sums = (sums + np.outer(column, row)).astype(np.float32)
    return sums


@pytest.mark.parametrize("dtype", [np.float16, bfloat16, np.float32])
def test_sums_round_once_for_each_term(dtype):
    a, b = np.random.default_rng(1).standard_normal((2, 48, 75)).astype(dtype)
    program = Program()
    assert_same(program.result(program.product(a, b.T), 48, 48), rounded_step_by_step(a, b.T))


def test_a_nan_has_the_same_bits_in_every_strip():
    a, b = np.ones((16, 16), np.float32), np.ones((16, 48), np.float32)
    a.view(np.uint32)[:, 3] = 0xFFC12345
    program = Program()
    sums = program.result(program.product(a, b), 16, 48)
    assert np.isnan(sums).all()
    assert len(np.unique(sums.view(np.uint32))) == 1
    assert not np.signbit(sums).any()


def test_the_portable_path_gives_the_same_bits(monkeypatch):
    monkeypatch.setenv("GLASSCORE_PORTABLE", "1")
    tests = (test_sums_round_once_for_each_term, test_a_nan_has_the_same_bits_in_every_strip)
    chosen = [f"{Path(__file__)}::{test.__name__}" for test in tests]
    subprocess.run([sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *chosen], check=True)


@pytest.mark.parametrize("ties_away", [False, True])
def test_hf32_keeps_eleven_bits_after_the_point(ties_away):
    a = (1 + np.arange(256).reshape(16, 16) / 2**13).astype(np.float32)
    program = Program()
    program.set("Hf32", 1, ties_away)
    steps = np.floor(a * 2**11 + 0.5) if ties_away else np.rint(a * 2**11)
    assert_same(program.read_left(program.to_l0("A2", zz(a)), 16, 16), steps / 2**11)


@pytest.mark.parametrize(
    ("dtype", "bias_type"), [(np.float16, np.float16), (np.float32, np.float32), (np.int8, np.int32)]
)
@pytest.mark.parametrize("named", [True, False], ids=["bias argument", "cmatrixSource"])
def test_bias_then_accumulation(dtype, bias_type, named):
    a, b = operands(21, 50, 96, dtype)
    bias = np.arange(50).astype(bias_type)
    program = Program()
    table = program.to_table(bias, sum_type(dtype))
    sums = program.product(a[:, :64], b[:64], fresh=False, bias=table if named else None, table=not named)
    program.product(a[:, 64:], b[64:], sums=sums, fresh=False)
    assert_same(program.result(sums, 21, 50), exact(a, b) + bias)


@pytest.mark.parametrize("dtype", [np.int8, np.float16, np.float32])
def test_one_row_is_read_as_a_plain_vector(dtype):
    a, b = operands(1, 50, 100, dtype)
    program = Program()
    sums = program.mmad(program.to_l0("A2", a), program.to_l0("B2", zn(b)), 1, 50, 100)
    assert_same(program.result(sums, 1, 50), exact(a, b))


def test_half_sums_on_the_310p():
    a, b = operands(20, 20, 40)
    program = Program(A310P)
    sums = program.product(a, b, sums=program.tensor("CO1", 32 * 32 * 2, np.float16))
    program.product(a, b, sums=sums, fresh=False)
    assert_same(program.result(sums, 20, 20), 2 * exact(a, b))


def test_broadcast_bias_on_the_310p():
    a, b = operands(16, 32, 16)
    bias = np.arange(32, dtype=np.float32)
    program = Program(A310P)
    sums = program.tensor("CO1", 2048, np.float32)
    program.move("Broadcast", sums, program.put(bias, "VECCALC"), 2, 1, 0, 0)
    program.product(a, b, sums=sums, fresh=False)
    assert_same(program.result(sums, 16, 32), exact(a, b) + bias)


def with_unwritten_rows(program, matrix, position, transposed):
    """The matrix is one block wide. The rest of its square is never written."""
    side = matrix.shape[1]
    source = program.put(matrix, spare=(side - len(matrix)) * 32)
    target = program.tensor(position, side * 32, matrix.dtype)
    if transposed:
        program.move("LoadTransposed", target, source, 0, 1, 0, 0, 0, 0)
    else:
        program.load(target, source, side // 16)
    return target


@pytest.mark.parametrize(("m", "clean"), [(10, True), (11, False)])
def test_unwritten_rows_spoil_only_their_own_sums(m, clean):
    a, b = operands(10, 16, 16)
    program = Program()
    sums = program.mmad(with_unwritten_rows(program, a, "A2", False), program.to_l0("B2", zn(b)), 16, 16, 16)
    program.fixpipe(sums, m, 16)
    assert [each.code for each in program.findings()] == ([] if clean else ["uninitialized"])


@pytest.mark.parametrize(
    ("dtype", "k", "left_is_padded", "clean"),
    [
        (np.float16, 10, False, True),
        (np.float16, 16, True, False),  # Zero times an unknown half may be NaN
        (np.int8, 10, True, True),
        (np.int8, 10, False, False),  # Bytes are consumed 32 at a time
    ],
)
def test_unwritten_lanes_along_k(dtype, k, left_is_padded, clean):
    side = 32 // np.dtype(dtype).itemsize
    a, b = operands(side, side, 10, dtype)
    program = Program()
    left = program.to_l0("A2", zz(a)) if left_is_padded else with_unwritten_rows(program, a.T, "A2", True)
    sums = program.mmad(left, with_unwritten_rows(program, b, "B2", True), side, side, k)
    if clean:
        assert_same(program.result(sums, side, side), exact(a, b))
    else:
        program.fixpipe(sums, side, side)
        assert [each.code for each in program.findings()] == ["uninitialized"]


def test_accumulating_onto_nothing_is_found():
    program = Program()
    program.fixpipe(program.product(*operands(16, 16, 16), fresh=False), 16, 16)
    assert [each.code for each in program.findings()] == ["uninitialized"]


def unordered(m=32, n=32):
    """Both inputs are in L0, and nothing orders the calls to come."""
    a, b = operands(m, n, 16)
    program = Program()
    left, right = program.to_l0("A2", zz(a)), program.to_l0("B2", zn(b))
    sums = program.tensor("CO1", up(m) * up(n) * 4, np.float32)
    program.ordered = False
    return program, sums, lambda **options: program.mmad(left, right, m, n, 16, sums=sums, **options), exact(a, b)


@pytest.mark.parametrize(
    ("m", "n", "barrier", "races"), [(48, 48, False, True), (48, 48, True, False), (32, 80, False, False)]
)
def test_small_accumulations_need_a_barrier(m, n, barrier, races):
    program, _, mmad, _ = unordered(m, n)
    mmad()
    if barrier:
        program.step("BarrierM")
    mmad(fresh=False)
    assert [("PIPE_M" in each.help, each.code) for each in program.findings()] == [(True, "pipe-race")] * races


def test_unit_flags_order_mmad_and_fixpipe():
    program, sums, mmad, expected = unordered(64, 64)
    for turn in range(2):
        mmad(flag=2)
        mmad(flag=3, fresh=False)
        for half in range(2):
            program.fixpipe(sums.after(half * 64 * 128), 64, 32, into=turn * 64 * 256 + half * 128, stride=64, flag=3)
    assert_same(program.run((2, 64, 64), np.float32), np.stack([2 * expected] * 2))


@pytest.mark.parametrize(
    ("flags", "code", "words", "severity"),
    [
        ([0, 0], "pipe-race", "M_FIX", "error"),
        ([3, 0], "pipe-race", "M_FIX", "error"),
        ([2, 3], "deadlock", "no Mmad has set", "error"),
        ([3, 2, 3], "deadlock", "nothing has cleared", "error"),
        ([0, 0, 2], "pipe-race", "FIX_M", "error"),
        ([3, 2], "flag-misuse", "still set", "warning"),
        ([1], "bad-parameter", "0, 2 or 3", "error"),
    ],
)
def test_unit_flag_faults(flags, code, words, severity):
    program, sums, mmad, _ = unordered()
    for turn, flag in enumerate(flags):
        if turn % 2:
            program.fixpipe(sums, 32, 32, flag=flag)
        else:
            mmad(flag=flag)
    assert_finds(program, code, words, severity)


def test_set_fixpipe_config_clears_the_unit_flags():
    program, sums, mmad, expected = unordered()
    mmad(flag=3)
    program.fixpipe(sums, 32, 16, flag=3)
    program.move("Scales", sums, True)
    assert_same(program.run((32, 16), np.float32), expected[:, :16])


@pytest.mark.parametrize(
    ("change", "code", "words"),
    [
        (lambda call: {"left": call["right"]}, "bad-parameter", "`fm` in L0A (A2), but it is at position B2"),
        (lambda call: {"sums": call["sums"]._replace(position="A1")}, "bad-parameter", "`dst` in L0C (CO1)"),
        (lambda call: {"sums": call["sums"].after(512)}, "misaligned", "1024-byte"),
        (lambda call: {"sums": call["sums"]._replace(dtype=np.dtype("f2"))}, "not-on-chip", "half and half into half"),
        (lambda call: {"m": 4096}, "bad-parameter", "4095"),
        (lambda call: {"m": 64}, "local-out-of-bounds", "Mmad writes"),
        (lambda call: {"k": 4000}, "local-out-of-bounds", "Mmad reads"),
        (lambda call: {"bias": call["sums"]._replace(position="A1"), "fresh": False}, "bad-parameter", "(C2)"),
    ],
)
def test_bad_call(change, code, words):
    a, b = operands(16, 16, 16)
    program = Program()
    call = {"left": program.to_l0("A2", nz(a)), "right": program.to_l0("B2", zn(b)), "m": 16, "n": 16, "k": 16}
    call["sums"] = program.tensor("CO1", 2048, np.float32)
    program.mmad(**call | change(call))
    assert_finds(program, code, words)


def test_ignored_bias_is_a_warning():
    program = Program()
    program.product(*operands(16, 16, 16), bias=program.to_table(np.ones(16, np.float32), np.float32))
    assert_finds(program, "bad-parameter", "cmatrixInitVal", "warning")
