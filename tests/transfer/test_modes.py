"""Atomic copies, fills, unwritten filler, and which pipe and core a copy takes."""

import ast
from functools import reduce
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from harness import assert_marked, compile_kernels, findings_of
from hypothesis import given
from hypothesis import strategies as st

SOURCE = Path(__file__).with_name("modes.asc")
OTHER_CHIPS = Path(__file__).with_name("other_chips.asc")
ATOMIC_TYPES = {
    "int8_t": np.int8,
    "int16_t": np.int16,
    "int32_t": np.int32,
    "half": np.float16,
    "bfloat16_t": ml_dtypes.bfloat16,
    "float": np.float32,
}


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(SOURCE)


@pytest.fixture
def x():
    return np.arange(1, 9, dtype=np.float32)


@pytest.mark.parametrize("ctype", ATOMIC_TYPES)
@given(blocks=st.integers(1, 4), count=st.integers(1, 70), operation=st.integers(0, 2), raw=st.booleans())
def test_atomics_fold_in_block_order(kernels, ctype, blocks, count, operation, raw):
    values = np.random.default_rng(count).uniform(-120, 120, (blocks + 1, count)).astype(ATOMIC_TYPES[ctype])
    y, plain = values[0].copy(), np.ones_like(values[1:])
    kernels[f"fold_{ctype}"][blocks](values[1:], y, plain, count, operation, raw)
    np.testing.assert_array_equal(y, reduce([np.add, np.maximum, np.minimum][operation], values))
    np.testing.assert_array_equal(plain, values[1:])


def test_atomic_mode_must_match_and_end(kernels, x):
    y = x.copy()
    kernels.add_once[1](x, y, True, True)
    np.testing.assert_array_equal(y, 2 * x)
    wrong_type = findings_of(lambda: kernels.add_once[1](x, y, False, True))
    assert "as half" in assert_marked(wrong_type, SOURCE, "bad-parameter", "add").message
    left_on = findings_of(lambda: kernels.add_once[1](x, y, True, False))
    assert "SetAtomicNone" in assert_marked(left_on, SOURCE, "bad-parameter", "left-on").help


def test_atomic_add_needs_a_written_target(kernels, x):
    y = np.zeros_like(x)
    assert_marked(
        findings_of(lambda: kernels.add_once[1](x, y, True, True, outputs=[y])), SOURCE, "uninitialized", "add"
    )


def test_store_atomic_config(kernels):
    y = np.ones(2, np.uint16)
    kernels.store_atomic_config[1](y)
    assert y.tolist() == [4, 0]


@given(count=st.integers(0, 70) | st.just(100_003), value=st.integers(-100, 100))
def test_fill(kernels, count, value):
    arrays = [np.ones(count + 5, dtype) for dtype in (np.float32, np.float16, np.int8)]
    kernels.fill[1](*arrays, count, value)
    for array in arrays:
        np.testing.assert_array_equal(array, np.pad(np.full(count, value), (0, 5), constant_values=1))


def test_fills_of_different_values_need_an_event(kernels):
    y = np.zeros(32, np.float32)
    assert_marked(findings_of(lambda: kernels.fill_twice[1](y, 2, False)), SOURCE, "pipe-race", "second-fill")
    for second, ordered in (1, False), (2, True):
        kernels.fill_twice[1](y, second, ordered, outputs=[y])
        np.testing.assert_array_equal(y, np.repeat([1, second], 16))


def test_a_load_after_a_fill_needs_an_event(kernels, x):
    y = np.zeros_like(x)
    assert_marked(findings_of(lambda: kernels.fill_then_add[1](x, y, False)), SOURCE, "pipe-race", "after-fill")
    kernels.fill_then_add[1](x, y, True, outputs=[y])
    np.testing.assert_array_equal(y, x + 2)


def test_filler_is_unwritten_without_a_pad_value(kernels, x):
    y = np.zeros(1, np.float32)
    for lane, want in enumerate(np.pad(x[:6].reshape(2, 3), ((0, 0), (2, 3)), constant_values=-1).ravel()):
        kernels.read_padded[1](x, y, True, lane)
        assert y[0] == want
        findings = findings_of(lambda lane=lane: kernels.read_padded[1](x, y, False, lane))
        if want == -1:
            assert_marked(findings, SOURCE, "uninitialized", "filler")
        else:
            assert (findings, y[0]) == ([], want)


def test_a_copy_within_ub_runs_on_the_vector_pipe(kernels, x):
    y = np.zeros_like(x)
    kernels.relay[1](x, y, True)
    np.testing.assert_array_equal(y, x)
    assert_marked(findings_of(lambda: kernels.relay[1](x, y, False)), SOURCE, "pipe-race", "relay")


def test_bias_table_and_fixpipe_buffer(kernels):
    bias, scales = np.arange(32, dtype=np.float16) / 4, np.arange(16, dtype=np.uint64) << np.uint64(40)
    dumped = kernels.load_tables[1](bias, scales, 0).output.splitlines()[1::2]
    assert [ast.literal_eval(line) for line in dumped] == [bias.tolist(), scales.tolist()]
    findings = findings_of(lambda: kernels.load_tables[1](bias, scales, 1))
    assert "LoadData" in assert_marked(findings, SOURCE, "bad-parameter", "path").help


def test_a_copy_for_the_other_kind_of_core_does_nothing(kernels, x):
    via_ub, via_l1 = np.zeros((2, 8), np.float32)
    kernels.both_kinds[1](x, via_ub, via_l1)
    np.testing.assert_array_equal([via_ub, via_l1], [x, x])


def test_paths_follow_the_chip(x):
    module, y = compile_kernels(OTHER_CHIPS, "Ascend310P3"), np.zeros_like(x)
    assert str(x[0]) in module.through_l1[1](x, y, False).output
    assert_marked(findings_of(lambda: module.through_l1[1](x, y, True)), OTHER_CHIPS, "not-on-chip", "l1-gm")
    padded = findings_of(lambda: compile_kernels(OTHER_CHIPS, "Ascend310P3", defines={"PADDED": 1}))
    assert_marked(padded, OTHER_CHIPS, "not-on-chip", "padded")


def test_atomic_sums_of_halves_saturate_where_the_vector_unit_does():
    x = np.linspace(-60000, 60000, 1024).astype(np.float16)
    y = x.copy()
    compile_kernels(OTHER_CHIPS, "Ascend310P3").add_halves[1](x, y)
    np.testing.assert_array_equal(y, np.clip(2 * x.astype(np.float32), -65504, 65504))
