import subprocess

import pytest
from harness import compile_kernels, findings_of
from rows.stage import HERE

from glasscore.toolchain.paths import INCLUDE_DIR


def test_the_host_functions_are_cxx11_with_the_old_string_abi():
    flags = ["-std=c++11", "-D_GLIBCXX_USE_CXX11_ABI=0", "-Wall", "-Wextra", "-Werror", "-fsyntax-only"]
    done = subprocess.run(["c++", *flags, "-I", INCLUDE_DIR, HERE / "host.cpp"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("soc", "call", "code"),
    [
        ("Ascend310B4", "Sum(x, x, SumParams{1, 8, 8})", "not-on-chip"),
        ("Ascend910B1", "SortConfig config", "unsupported"),
        ("Ascend910B1", "Sort<float>(x, x, 32)", "unsupported"),
    ],
)
def test_what_a_chip_or_the_model_lacks_is_refused(tmp_path, soc, call, code):
    source = tmp_path / "kernel.cpp"
    source.write_text(
        '#include "kernel_operator.h"\nusing namespace AscendC;\n'
        f"__global__ __aicore__ void kernel() {{ LocalTensor<float> x; {call}; }}\n"
    )
    assert [finding.code for finding in findings_of(lambda: compile_kernels(source, soc))] == [code]
