"""Mistakes that compile, of the kinds that tutorials teach. tests/toolchain has those that do not."""

import re
import struct

import numpy as np
import pytest
from checks.twins import Fault, Twins
from harness import assert_marked, compile_kernels, findings_of

TWINS = Twins("beginners.cpp")


def add(*, total=16384, blocks=8, tile=128, turns=16, buffers=2, offset_unit=4, destination_last=False):
    x, y = np.random.default_rng(0).random((2, total), np.float32)
    z = np.zeros_like(x)
    plan = struct.pack("6I", total // blocks, tile, turns, buffers, offset_unit, destination_last)
    kernel = compile_kernels(TWINS.source, strict=False).add[blocks]
    return findings_of(lambda: kernel(x, y, z, plan, outputs=[z])), np.array_equal(z, x + y)


def only(findings, code):
    (finding,) = (each for each in findings if each.code == code)
    return finding


def test_the_kernel_itself_is_right():
    assert add() == ([], True)


def test_a_loop_that_never_runs():
    (finding,), _ = add(turns=0)
    assert "`z`: 0 of 65536 bytes" in finding.message
    assert "its loop runs" in finding.help


def test_too_few_tiles():
    (finding,), _ = add(total=8 * 65536, turns=8)
    assert (finding.code, "(1.5%) were written" in finding.message) == ("unwritten-output", True)


def test_twice_too_many_tiles_fail_although_the_result_is_right():
    findings, right = add(turns=32)
    assert right
    overrun = assert_marked(findings, TWINS.source, "gm-out-of-bounds", "store")
    assert (overrun.core, overrun.count) == ("block 7", 16)
    assert "with equal values" in assert_marked(findings, TWINS.source, "core-race", "store").message


def test_a_last_tile_that_is_not_shortened():
    findings, _ = add(total=8 * 2000, tile=192, turns=11)
    assert assert_marked(findings, TWINS.source, "gm-out-of-bounds", "load").core == "block 7"


def test_double_buffering_that_outgrows_ub():
    assert add(total=8 * 12288, tile=12288, turns=1, buffers=1) == ([], True)
    (finding,), _ = add(total=8 * 12288, tile=12288, turns=1, buffers=2)
    assert_marked([finding], TWINS.source, "capacity-exceeded", "sums")
    assert "`lefts`: 2 x 49152" in finding.help


def test_a_share_that_does_not_divide():
    findings, _ = add(blocks=48, tile=341, turns=1)
    assert "DataCopyPad" in assert_marked(findings, TWINS.source, "copy-truncated", "store").help
    assert "bytes 1344 to 1363 and 47 more ranges" in only(findings, "unwritten-output").message


def test_an_element_offset_on_a_byte_pointer():
    findings, _ = add(offset_unit=1)
    assert "in the pointer's own element type" in only(findings, "core-race").help


def test_the_destination_given_last():
    findings, _ = add(destination_last=True)
    finding = only(findings, "uninitialized")
    assert "nothing wrote to `sums`" in finding.message
    assert "destination first" in finding.help


@pytest.mark.parametrize(
    "fault",
    [
        Fault("tensor_without_storage", "queue-misuse", "AllocTensor"),
        Fault("a_pipe_for_each_tensor", "queue-misuse", "TPipe", "warning"),
    ],
    ids=str,
)
def test_resources_that_are_missing_or_doubled(fault):
    TWINS.check(fault)


def test_each_missing_flag_of_a_prefetch_is_named():
    advice = " ".join(finding.help for finding in TWINS.run("prefetch_without_flags", fixed=False))
    assert set(re.findall(r"HardEvent::(\w+)", advice)) == {"MTE2_V", "V_MTE2", "V_MTE3", "MTE3_V"}
