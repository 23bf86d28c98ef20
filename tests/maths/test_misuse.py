"""What the high-level maths functions say about bad calls."""

import numpy as np
import pytest
from harness import findings_of
from maths.stage import KERNELS, launch, unallocated

import glasscore


@pytest.mark.parametrize(
    ("form", "options", "code", "words"),
    [
        ("Tanh", {"n": [64], "tmp": 0}, "capacity-exceeded", "sharedTmpBuffer has 0"),
        ("WholeTanh", {"tmp": unallocated(0)}, "capacity-exceeded", "leave 0 bytes of UB free"),
        ("Gelu", {"n": [64], "tmp": 0}, "capacity-exceeded", "Gelu needs at least"),
        ("Tanh", {"n": [257]}, "local-out-of-bounds", "Tanh"),
        ("Tanh", {"n": [2**32 - 1]}, "local-out-of-bounds", "Tanh"),
        ("TanhMisaligned", {"n": [64]}, "misaligned", "srcTensor"),
        ("TanhShifted", {"n": [64]}, "bad-parameter", "dstTensor and srcTensor overlap"),
        ("TanhInSource", {"n": [64]}, "bad-parameter", "sharedTmpBuffer and srcTensor overlap"),
        ("SiluInPlace", {"n": [64]}, "bad-parameter", "dstTensor and srcTensor overlap"),
        ("Arange", {"n": [0]}, "bad-parameter", "count"),
        ("SumAlongRows", {"n": [2, 12]}, "bad-parameter", "inner is 12"),
        ("SumAlongRows", {"n": [2**20, 2**20]}, "bad-parameter", "inner"),
        ("SelectByBytes", {"n": [2, 64, 32]}, "bad-parameter", "maskLastAxis"),
        ("DropOut", {"n": [1, 32, 32], "scalars": [0]}, "bad-parameter", "keepProb"),
        ("QuantByScales", {"n": [96, 48]}, "bad-parameter", "scaleCount is 48"),
        ("QuantByScales", {"n": [96, 64]}, "bad-parameter", "calCount is 96"),
        ("Dequant", {"n": [2, 8, 9]}, "bad-parameter", "calCount"),
    ],
)
def test_a_bad_call_is_an_error_at_its_line(form, options, code, words):
    out, x = np.ones((2, 256), np.float32)
    finding = findings_of(lambda: launch(form, np.float32, out, x, x, **options))[0]
    assert (finding.code, finding.severity) == (code, "error")
    assert words in finding.message
    assert form in KERNELS.read_text().splitlines()[finding.locations[0].line - 1]


@pytest.mark.parametrize(("form", "n"), [("SourceAfterReuse", [64]), ("MaskAfterReuse", [2, 32, 64])])
def test_an_operand_that_the_function_may_overwrite_counts_as_unwritten(form, n):
    out, x = np.ones((2, 64), np.float32)
    [finding] = findings_of(lambda: launch(form, np.float32, out, x, x, n=n))
    assert finding.code == "uninitialized"


def test_working_in_place_against_the_manual_is_a_warning():
    out = np.ones(64, np.float32)
    [finding] = findings_of(lambda: launch("TanhInPlace", np.float32, out, n=[64]))
    assert finding.code == "bad-parameter"
    assert "the manual does not allow" in finding.message


def test_antiquantisation_needs_the_shape_of_its_scales():
    out, x = np.ones(64, np.float16), np.ones(64, np.int8)
    [finding] = findings_of(lambda: launch("AntiQuantByColumn", np.float16, out, x, out, out, n=[2]))
    assert "shape of scale" in finding.message


def test_a_chip_that_lacks_a_function_refuses_it(tmp_path):
    source = tmp_path / "tanh.cpp"
    source.write_text(
        '#include "kernel_operator.h"\n'
        "__global__ __aicore__ void run() { AscendC::LocalTensor<half> x, y; AscendC::Tanh(y, x); }\n"
    )
    [finding] = findings_of(lambda: glasscore.compile(source, soc="Ascend310B4"))
    assert finding.code == "not-on-chip"
