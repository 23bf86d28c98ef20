"""A core reuses the ops of its loops. Each turn must still be checked, and computed, as if it were the first."""

import numpy as np
import pytest
from checks.twins import LENGTH, Fault, Twins
from harness import compile_kernels

LOOPS = Twins("recurring.cpp")
TURNS, TILE = 8, 64
LONG_TURNS = 1500
LONG_LOOPS = Twins("long_loops.cpp", blocks=2, y_length=2 * LONG_TURNS * TILE)


@pytest.mark.parametrize(
    "fault",
    [
        Fault("load_runs_off_the_end", "gm-out-of-bounds", "bytes 16384 to 17407"),
        Fault("rows_run_off_the_end", "gm-out-of-bounds", "bytes 4096 to 16415", "warning"),
        Fault("store_goes_below_the_start", "gm-out-of-bounds", "bytes -256 to -1"),
        Fault("last_address_is_odd", "misaligned", "byte 2049"),
        Fault("last_store_is_to_the_input", "bad-parameter", "read-only"),
        Fault("last_use_follows_the_free", "queue-misuse", "after `FreeTensor`", "warning"),
        Fault("last_wait_is_left_out", "pipe-race", "MTE2_V"),
        Fault("last_source_is_junk", "uninitialized", "bytes 2048 to 2303"),
        Fault("last_scalar_is_junk", "uninitialized", "nothing wrote"),
    ],
    ids=str,
)
def test_a_fault_in_the_last_turn_is_found(fault):
    LOOPS.check(fault)


def bytes_of_tile(index):
    return f"bytes {index * TILE * 4} to {(index + 1) * TILE * 4 - 1}"


@pytest.mark.parametrize(
    "fault",
    [
        Fault("stray_store", "core-race", bytes_of_tile(LONG_TURNS + 700)),
        Fault("stores_go_on_after_a_barrier", "core-race", bytes_of_tile(600)),
        Fault("store_comes_before_the_barrier", "core-race", bytes_of_tile(LONG_TURNS + 599)),
        Fault("load_catches_up_with_the_stores", "pipe-race", "MTE3_MTE2"),
        Fault("load_reaches_a_cached_store", "scalar-cache", "may still be in the data cache"),
    ],
    ids=str,
)
def test_a_fault_in_one_turn_of_a_long_loop_is_found(fault):
    LONG_LOOPS.check(fault)


def test_a_fault_in_every_turn_is_counted():
    (finding,) = LOOPS.run("every_copy_is_truncated", fixed=False)
    assert (finding.code, finding.count) == ("copy-truncated", TURNS)


def run(kernel):
    x, y = np.arange(LENGTH, dtype=np.float32), np.full(LENGTH, 0.5, np.float32)
    assert compile_kernels(LOOPS.source, **LOOPS.options)[kernel][1](x, y).findings == []
    return x, y


def test_scalars_and_modes_of_each_turn_apply():
    x, y = (array[: TURNS * TILE].reshape(TURNS, TILE) for array in run("modes_change_between_turns"))
    turn = np.arange(TURNS)[:, None]
    np.testing.assert_array_equal(y, x * turn + 0.5 * (turn % 2))


def test_more_ops_than_are_kept():
    x, y = run("many_different_ops")
    np.testing.assert_array_equal(y, x + 1)
