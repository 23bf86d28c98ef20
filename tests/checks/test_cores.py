"""Order between cores, the data cache, polling, and the same through raw pointers."""

import numpy as np
import pytest
from checks.twins import Fault, Twins
from harness import compile_kernels, findings_of

import glasscore
from glasscore.jobs.watched import run_watched
from glasscore.runtime.options import RunOptions

BLOCKS = 6
ONE_THREAD = Twins("cores.cpp", BLOCKS, jobs=1)
EIGHT_THREADS = Twins("cores.cpp", BLOCKS, jobs=8)
POINTERS = Twins("pointers.cpp", BLOCKS, auto_sync=False)

FAULTS = [
    Fault("same_output", "core-race", "block 0 and block 1 both write bytes 0 to 255 of `y`"),
    Fault("same_values", "core-race", "with equal values", "warning"),
    Fault("rounded_up_rows", "core-race", "bytes 52 to 63"),
    Fault("columns_touch", "core-race", "bytes 20 to 23"),
    Fault("read_without_barrier", "core-race", "SyncAll"),
    Fault("overwrite_while_read", "core-race", "SyncAll"),
    Fault("flag_of_another_pipe", "core-race", "both write"),
    Fault("own_stores_around_a_flag", "pipe-race", "PipeBarrier<PIPE_MTE3>"),
    Fault("zeroing_beside_atomics", "core-race", "SyncAll"),
    Fault("sum_read_too_early", "core-race", "SyncAll"),
    Fault("float_sum_in_any_order", "atomic-order", "bytes 0 to 255 of `y`", "note"),
    Fault("three_to_a_sum", "atomic-order", "last bits", "note"),
    Fault("stores_share_a_line", "scalar-cache", "flushing does not help"),
    Fault("store_beside_other_cores_copy", "scalar-cache", "64-byte line at byte 0"),
    Fault("store_beside_own_copy", "scalar-cache", "can undo the copy"),
    Fault("copy_of_cached_store", "scalar-cache", "may still be in the data cache"),
    Fault("stale_after_own_copy", "scalar-cache", "may read an old value"),
    Fault("barrier_does_not_flush", "scalar-cache", "DataCacheCleanAndInvalid"),
    Fault("stale_after_barrier", "scalar-cache", "cached the line before"),
    Fault("flag_overtakes_data", "core-race", "block 0 reads bytes 256 to 511"),
    Fault("poll_through_cache", "scalar-cache", "same cached line"),
    Fault("poll_for_nobody", "deadlock", "no core is left"),
    Fault("reread_is_no_poll", "core-race", "block 0 reads bytes 0 to 3"),
    Fault("reread_of_a_maximum", "core-race", "block 0 reads bytes 0 to 3"),
    Fault("barrier_misses_a_block", "core-race", "while block 5 may be writing"),
    Fault("block_skips_barrier", "deadlock", "block 2"),
    Fault("wait_before_set", "deadlock", "waits for cross-core flag 2"),
    Fault("flag_id_of_sync_all", "flag-misuse", "SyncAll", "warning"),
]


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_a_fault_between_cores(fault):
    ONE_THREAD.check(fault)


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_findings_do_not_depend_on_the_threads(fault):
    for fixed in (False, True):
        alone = ONE_THREAD.run(fault.kernel, fixed=fixed)
        assert all(EIGHT_THREADS.run(fault.kernel, fixed=fixed) == alone for _ in range(3))


def test_every_core_may_clear_the_workspace_of_the_software_barrier():
    assert [each for each in ONE_THREAD.run("all_clear_the_workspace", fixed=True) if each.severity == "error"] == []


@pytest.mark.parametrize(
    "fault",
    [
        Fault("pointers_share_a_line", "scalar-cache", "64-byte line"),
        Fault("pointers_share_an_element", "core-race", "bytes 0 to 3 of `y`"),
        Fault("pointer_reads_a_copy", "core-race", "bytes 20 to 23 of `y`"),
        Fault("pointer_past_the_end", "gm-out-of-bounds", "which has 16384 bytes"),
        Fault("local_pointer_before_load", "pipe-race", "MTE2_S"),
        Fault("local_pointer_reads_junk", "uninitialized", "nothing wrote"),
        Fault("volatile_flag_overtakes_data", "core-race", "bytes 256 to 511"),
    ],
    ids=str,
)
def test_a_fault_through_a_raw_pointer(fault):
    POINTERS.check(fault)


def store_through_pointer(x, y, index):
    kernel = compile_kernels(POINTERS.source, **POINTERS.options).store_through_pointer
    return [(each.code, each.severity) for each in findings_of(lambda: kernel[1](x, y, index))]


@pytest.mark.parametrize(
    ("index", "severity"), [(-8, "error"), (1024, "warning"), (1100, "error"), (3000, "error"), (60_000, "error")]
)
def test_a_raw_pointer_cannot_reach_the_memory_next_to_its_array(index, severity):
    memory = np.zeros(65536, np.float32)
    x, y = memory[1024:2048], memory[2048:3072]
    assert store_through_pointer(x, y, index) == [("gm-out-of-bounds", severity)]
    assert not memory.any()


def test_a_raw_store_reaches_the_array():
    x = np.zeros(64, np.float32)
    assert store_through_pointer(x, None, 5) == []
    assert np.flatnonzero(x).tolist() == [5]


def test_a_raw_pointer_into_an_array_too_large_to_guard_gets_a_note():
    x = np.zeros(9 << 20, np.float32)
    assert store_through_pointer(x, None, 5) == [("gm-out-of-bounds", "note")]
    assert x[5] == 1


def test_a_raw_store_is_traced_to_its_line_although_the_array_is_copied():
    x = np.zeros(64, np.float32)
    options = RunOptions(auto_sync=False, watched=str(x.ctypes.data + 20))
    result = run_watched(lambda: glasscore.compile(POINTERS.source).store_through_pointer[1](x, None, 5), options)
    assert [write["address"] for write in result.launches[0]["writers"]] == [x.ctypes.data + 20]
