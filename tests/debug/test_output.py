"""A kernel's own output, and its own checks."""

from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from harness import assert_marked, compile_kernels, findings_of, run_program
from hypothesis import given
from hypothesis import strategies as st

import glasscore

SOURCE = Path(__file__).with_name("output.asc")
WITH_HOST = Path(__file__).with_name("with_host.asc")
DUMPED = {
    "int8_t": np.int8,
    "half": np.float16,
    "bfloat16_t": ml_dtypes.bfloat16,
    "float": np.float32,
    "uint64_t": np.uint64,
}


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(SOURCE)


def failed(action):
    with pytest.raises(glasscore.KernelError) as caught:
        action()
    return caught.value.launch


def test_output_comes_in_block_order(kernels):
    assert kernels.greet[40]().output == "".join(f"block {block} of 40\n" for block in range(40))


@given(integer=st.integers(-(2**63), 2**63 - 1), real=st.floats(-60000, 60000, width=32))
def test_conversions(kernels, integer, real):
    byte, word, unsigned = (int(np.int64(integer).astype(dtype)) for dtype in (np.int8, np.int32, np.uint16))
    half, bfloat = (float(np.float32(real).astype(dtype)) for dtype in (np.float16, ml_dtypes.bfloat16))
    assert kernels.print_values[1](integer, real).output == (
        f"{byte} {word} {integer} {unsigned} {word % 2**64:x}|"
        f"{real:f} {half:f} {bfloat:f} {real:8.2f}|{byte:<5}|   7|"
        "text c 1 3 1 0x0 100%\n"
    )


@pytest.mark.parametrize(("fault", "start"), list(enumerate(["1.500000", "2", "3", "4 %s", "%n 5%", "0x", ""])))
def test_a_wrong_format_is_reported_and_cannot_crash(kernels, fault, start):
    launch = failed(lambda: kernels.misprint[1](np.ones(4, np.uint8), fault))
    assert launch.output.startswith(start)
    assert [finding.code for finding in launch.findings] == ["bad-parameter"]
    assert_marked(launch.findings, SOURCE, "bad-parameter", f"misprint{fault}")


def texts(values):
    return [str(value) if values.dtype.kind in "iu" else f"{float(value):f}" for value in values]


@pytest.mark.parametrize("ctype", DUMPED)
def test_dump(kernels, ctype):
    x = np.random.default_rng(0).integers(-400, 400, 64).astype(DUMPED[ctype])
    lines = kernels[f"dump_{ctype}"][1](x, 10, 0, 0, 0, 0).output.splitlines()
    assert lines[0] == f"DumpTensor: desc=5, addr=0x40, data_type={x.dtype.name}, position=UB, dump_size=10"
    assert lines[2].endswith("position=GM, dump_size=5")
    assert lines[1::2] == [f"[{', '.join(texts(part))}]" for part in (x[:10], x[3:8], x[:10])]


@given(shape=st.lists(st.integers(1, 4), min_size=1, max_size=3), count=st.integers(1, 64))
def test_dump_with_a_shape(kernels, shape, count):
    x, size = np.arange(64, dtype=np.int8), np.prod(shape)
    lines = kernels.dump_int8_t[1](x, count, len(shape), *[*shape, 0, 0][:3]).output.splitlines()[1:]
    if size != count:
        remark = "data is not enough" if size > count else "dumpSize is greater than shapeSize"
        assert lines.pop(0) == f"shape is {shape}, dumpSize is {count}, {remark}."
    cells = np.array([*texts(x[:count]), *"-" * 64][:size]).reshape(shape)
    assert "".join(lines) == str(cells.tolist()).replace("'", "").replace(" ", "")
    assert len(lines) == size // shape[-1]


def test_dumping_unwritten_lanes_is_no_finding(kernels):
    launch = kernels.dump_unwritten[1]()
    assert (launch.findings, launch.output.count("\n")) == ([], 2)


def test_a_dump_past_the_chips_limit_prints_nothing(kernels):
    launch = failed(lambda: kernels.dump_float[1](np.zeros(8192, np.float32), 7681, 0, 0, 0, 0))
    assert "desc=5" not in launch.output
    assert_marked(launch.findings, SOURCE, "bad-parameter", "dump")


def test_checks_that_hold_are_silent(kernels):
    assert kernels.check[1](0).output == "went on"


@pytest.mark.parametrize(
    ("value", "words"), [(1, "`value != 1`"), (2, "value is 2"), (3, "half is 3.000000"), (4, "Trap"), (5, "Trap")]
)
def test_a_failed_check_stops_the_core(kernels, value, words):
    launch = failed(lambda: kernels.check[1](value))
    assert words in assert_marked(launch.findings, SOURCE, "crash", f"check{value}").message
    assert "went on" not in launch.output


@pytest.mark.parametrize("value", [6, 7, 8])
def test_debug_checks_stop_only_a_cpu_debug_build(kernels, value):
    on_chip = failed(lambda: kernels.check[1](value))
    debugged = failed(lambda: compile_kernels(SOURCE, defines={"ASCENDC_CPU_DEBUG": 1}).check[1](value))
    for launch in on_chip, debugged:
        assert_marked(launch.findings, SOURCE, "crash", f"check{value}")
    assert on_chip.output == "went on"
    assert "went on" not in debugged.output
    assert ("got 7" in debugged.output) == (value == 7)


def test_watched_memory(kernels):
    x = np.zeros(8, np.float32)
    assert_marked(findings_of(lambda: kernels.watch[1](x, 1, False, False)), SOURCE, "crash", "watched")
    for quiet in (2, False, False), (1, True, False), (1, False, True):
        assert kernels.watch[1](x, *quiet).findings == []


HOST_OUTPUT = "host\nhost ffffffff text 1.5\nhost 4\n"


def test_host_and_device_keep_their_own_printf_and_assert():
    run = run_program(WITH_HOST)
    assert run.stdout.startswith(HOST_OUTPUT + "device ffffffffffffffff\n[ASSERT] ")
    assert (run.exit_code, run.codes) == (1, ["crash"])


def test_ascendc_dump_0_silences_only_the_device():
    run = run_program(WITH_HOST, "-DASCENDC_DUMP=0")
    assert (run.exit_code, run.stdout) == (0, HOST_OUTPUT)
    aborted = run_program(WITH_HOST, "-DASCENDC_DUMP=0", "--", "extra")
    assert aborted.exit_code == 1
    assert "Assertion `argc == 1' failed" in aborted.stderr
