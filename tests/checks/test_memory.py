"""Bounds, parameters, and definedness by its consequences."""

import numpy as np
import pytest
from checks.twins import Fault, Twins
from harness import compile_kernels, findings_of

TWINS = Twins("memory.cpp")


@pytest.mark.parametrize(
    "fault",
    [
        Fault("write_past_buffer", "local-out-of-bounds", "bytes 0 to 67 of `sums`, which has 64 bytes"),
        Fault("lanes_from_past_buffer", "local-out-of-bounds", "`small`"),
        Fault("load_past_padding", "gm-out-of-bounds", "bytes 16352 to 16447 of `x`"),
        Fault("store_into_padding", "gm-out-of-bounds", "DataCopyPad", "warning"),
        Fault("load_before_start", "gm-out-of-bounds", "bytes -4 to 27"),
        Fault("offset_wraps", "gm-out-of-bounds", "32-bit"),
        Fault("empty_copy_far_away", "gm-out-of-bounds", "of `x`"),
        Fault("size_never_given", "bad-parameter", "SetGlobalBuffer", "warning"),
        Fault("unaligned_tile", "misaligned", "multiple of 8 elements"),
        Fault("short_copy", "copy-truncated", "DataCopyPad", "warning"),
        Fault("repeats_wrap", "bad-parameter", "256 wraps to 0"),
        Fault("operands_overlap", "bad-parameter", "overlap"),
        Fault("repeat_reads_earlier_result", "bad-parameter", "repeat"),
        Fault("counter_mode_left_on", "bad-parameter", "SetMaskNorm", "warning"),
        Fault("atomic_mode_left_on", "bad-parameter", "SetAtomicNone", "warning"),
        Fault("large_local_array", "capacity-exceeded", "stack", "warning"),
        Fault("input_as_scratch", "bad-parameter", "`x`, which is read-only"),
    ],
    ids=str,
)
def test_a_fault_of_bounds_or_parameters(fault):
    TWINS.check(fault)


@pytest.mark.parametrize(
    "fault",
    [
        Fault("junk_reaches_output", "uninitialized", "bytes 256 to 1023 of `y`"),
        Fault("junk_trails_a_result", "uninitialized", "bytes 4 to 31 of `y`", "warning"),
        Fault("junk_enters_sum", "uninitialized", "GetValue reads"),
        Fault("junk_is_selected", "uninitialized", "bytes 0 to 3 and 3 more ranges"),
        Fault("junk_as_address", "uninitialized", "address"),
        Fault("junk_in_atomic", "uninitialized", "atomic"),
        Fault("junk_from_padding", "uninitialized", "past the end of `x`"),
        Fault("junk_left_in_gm", "uninitialized", "bytes 0 to 255 of `y`"),
        Fault("arbitrary_padding", "uninitialized", "arbitrary"),
    ],
    ids=str,
)
def test_an_unwritten_lane_is_a_fault_only_where_it_matters(fault):
    TWINS.check(fault)


@pytest.mark.parametrize(
    "fault",
    [
        Fault("atomic_on_unwritten_output", "uninitialized", "does not clear its target"),
        Fault("last_tile_left_out", "unwritten-output", "16128 of 16384 bytes (98.4%)"),
    ],
    ids=str,
)
def test_an_output_starts_unwritten(fault):
    TWINS.check(fault, y_is_output=True)


def test_each_gap_in_stored_records_is_followed():
    tiles = 70  # Of 64 records; the 64th crosses a page of the runtime's books
    y = np.zeros(8 + tiles * 256, np.float32)
    kernel = compile_kernels(TWINS.source, **TWINS.options).partly_written_records[1]
    (finding,) = findings_of(lambda: kernel(None, y, tiles, 1))
    assert finding.code == "uninitialized"
    assert f"bytes 44 to 47 and {(tiles - 1) * 64 - 1} more ranges" in finding.message
