"""How findings are counted, silenced and kept small."""

import subprocess
import sys

import numpy as np
import pytest
from checks.twins import LENGTH, Fault, Twins
from harness import compile_kernels, findings_of, run_program

TWINS = Twins("reports.cpp")
# The peak comes from /proc, since ru_maxrss starts at the parent's.
MEASURE = """
import re, sys
import numpy as np
import glasscore

kernel = glasscore.compile(sys.argv[1], jobs=1, check=sys.argv[2] == "True").many_faults[4]
x, y = np.arange(2 * 4096, dtype=np.float32).reshape(2, -1)
for turns in (100, 100_000):
    try:
        findings = kernel(x, y, turns, sys.argv[3] == "True").findings
    except glasscore.KernelError as error:
        findings = error.findings
    peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
    print(sum(finding.count for finding in findings), peak)
"""


def many_faults(blocks, turns, **options):
    kernel = compile_kernels(TWINS.source, strict=False, **options).many_faults[blocks]
    x, y = np.arange(2 * LENGTH, dtype=np.float32).reshape(2, -1)
    return findings_of(lambda: kernel(x, y, turns, True))


def test_a_fault_is_one_finding_with_a_count_and_the_run_goes_on():
    findings = many_faults(blocks=3, turns=10)
    counts = {finding.code: finding.count for finding in findings}
    assert len(counts) == len(findings)
    assert counts.keys() == {"pipe-race", "core-race", "copy-truncated", "scalar-cache", "uninitialized"}
    assert counts["pipe-race"] == counts["copy-truncated"] == counts["uninitialized"] == 30


def test_checks_can_be_off():
    assert many_faults(blocks=3, turns=10, check=False) == []


def measure(*, check=True, stores_scalars=False):
    """The counts of a short and a long launch, and the KiB that the long one adds to the peak."""
    compile_kernels(TWINS.source, strict=False, check=check)  # Or the child's peak would be that of compiling
    command = [sys.executable, "-c", MEASURE, TWINS.source, str(check), str(stores_scalars)]
    output = subprocess.check_output(command, text=True)
    few, small_peak, many, large_peak = map(int, output.split())
    return few, many, large_peak - small_peak


def test_a_million_findings_cost_no_more_memory_than_a_thousand():
    few, many, growth = measure()
    assert 1_000 <= few < 2_000
    assert many >= 1_000_000
    assert growth < 1024  # Less than a byte for each


def test_the_checks_keep_no_history_for_each_store_to_one_flag():
    *_, growth = measure(stores_scalars=True)
    *_, growth_of_timing_log = measure(stores_scalars=True, check=False)
    assert growth - growth_of_timing_log < 16 * 1024  # A footprint for each turn would take 200 MiB


def test_a_long_history_still_holds_its_last_access():
    Twins("reports.cpp", 2).check(Fault("race_after_many_flags", "core-race", "block 0 reads"))


@pytest.mark.parametrize(
    "fault",
    [Fault("commented", "copy-truncated", "DataCopyPad", "warning"), Fault("commented_hang", "deadlock", "never ends")],
    ids=str,
)
def test_a_comment_silences_only_its_codes_and_never_a_hang(fault):
    TWINS.assert_found(fault, TWINS.run(fault.kernel, fixed=False))


def test_each_unwritten_output_has_its_own_finding():
    first, second = np.zeros(8), np.zeros(8)
    kernel = compile_kernels(TWINS.source, strict=False).writes_nothing[1]
    messages = [finding.message for finding in findings_of(lambda: kernel(first, second, outputs=[first, second]))]
    assert sorted(message.split("`")[1] for message in messages) == ["first", "second"]


def test_blocks_that_share_one_core_are_only_warned():
    Twins("reports.cpp", 2, soc="Ascend310B4").check(Fault("all_blocks_store", "core-race", "take turns", "warning"))


@pytest.mark.parametrize("blocks", [0, 65536])
def test_a_launch_size_out_of_range_runs_nothing(blocks):
    (finding,) = many_faults(blocks, turns=1)
    assert (finding.code, finding.fatal) == ("bad-parameter", True)


def test_an_argument_that_the_host_lays_out_differently_is_refused(tmp_path):
    source = tmp_path / "layout.asc"
    source.write_text("""
        #include "acl/acl.h"
        #include "kernel_operator.h"
        struct Tiling {
        #if __CCE_AICORE__ == 220
            int rows;
        #endif
            int length;
        };
        __global__ __aicore__ void scale(Tiling tiling) {}
        int main()
        {
            aclInit(nullptr);
            aclrtSetDevice(0);
            scale<<<1, nullptr, nullptr>>>(Tiling{});
        }
    """)
    (finding,) = run_program(source).record["findings"]
    assert finding["message"] == "`tiling` of scale has 4 bytes in the host's compilation and 8 in the device's"
    assert "__CCE_AICORE__" in finding["help"]
