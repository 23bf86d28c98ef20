"""Builds and runs what the rewriter makes."""

from pathlib import Path

import numpy as np
import pytest
from harness import assert_marked, compile_kernels, findings_of, run_program

import glasscore

HERE = Path(__file__).parent

LAUNCHER = """
#include <stdio.h>
#include "acl/acl.h"
#include "glasscore/language.h"
extern "C" __global__ __aicore__ void first(GM_ADDR out);
void second_do(uint8_t* out);
int main()
{
    aclInit(nullptr);
    aclrtSetDevice(0);
    uint8_t *out, values[128];
    aclrtMalloc((void**)&out, 128, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemset(out, 128, 0, 128);
    first<<<1>>>(out);
    second_do(out + 64);
    aclrtSynchronizeDevice();
    aclrtMemcpy(values, 128, out, 128, ACL_MEMCPY_DEVICE_TO_HOST);
    printf("%d %d", values[0], values[64]);
    aclrtFree(out);
}
"""
KERNEL = """
#include "glasscore/language.h"
struct Op {{ __attribute__((noinline)) __aicore__ void Run(GM_ADDR out) {{ *out = {value}; }} }};
extern "C" __global__ __aicore__ void {name}(GM_ADDR out) {{ Op().Run(out); }}
void {name}_do(uint8_t* out) {{ {name}<<<1>>>(out); }}
"""


@pytest.mark.usefixtures("each_compiler")
def test_the_dialect_runs():
    run = run_program(HERE / "language.asc")
    assert (run.exit_code, run.codes) == (0, []), run.stderr
    assert run.stdout.splitlines() == [
        "explicit 1237 1237",
        "deduced 109 109",
        "specialized 1112 37",
        "builtins 27 -2",
        "mixed 11 22",
    ]


@pytest.mark.usefixtures("each_compiler")
def test_the_host_and_each_core_see_their_own_macros():
    run = run_program(HERE / "passes.asc")
    assert (run.exit_code, run.codes) == (0, []), run.stderr
    assert run.stdout == "initialised\nhost 0, vector -22201, cube -112201\n"


def test_sources_may_each_have_a_class_of_the_same_name(write):
    kernels = [
        write(KERNEL.format(name=name, value=value), f"{name}.cpp") for name, value in (("first", 1), ("second", 2))
    ]
    run = run_program(write(LAUNCHER), *kernels)
    assert (run.exit_code, run.stdout) == (0, "1 2"), run.stderr


@pytest.mark.usefixtures("each_compiler")
def test_two_versions_of_a_template_kernel_load_together(write):
    source = write("""
        namespace space {
        template <typename T, int n> __global__ __aicore__ void fill(__gm__ T* out) { *out = n + EXTRA; }
        template __global__ __aicore__ void fill<int32_t, 1>(__gm__ int32_t*);
        template __global__ __aicore__ void fill<int32_t, 2>(__gm__ int32_t*);
        }
    """)
    modules = [glasscore.compile(source, defines={"EXTRA": extra}) for extra in (10, 20)]
    assert sorted(modules[0]) == ["space::fill<int32_t, 1>", "space::fill<int32_t, 2>"]
    outs = np.zeros((2, 1), np.int32)
    for module, out in zip(modules, outs, strict=True):
        module["fill<int32_t, 2>"][1](out)
    assert outs.tolist() == [[12], [22]]


def test_a_program_for_cpu_debug_mode_gets_its_macros(write):
    source = write("""
        #include <stdio.h>
        #include "tikicpulib.h"
        int main() { printf("%d", ASCENDC_CPU_DEBUG + __CCE_KT_TEST__); }
    """)
    assert run_program(source).stdout == "2"


def test_a_pointer_reads_global_memory():
    out = np.zeros(1, np.int32)
    compile_kernels(HERE / "pointers.cpp").sum_pair[1](np.arange(32, dtype=np.int32), out, 3)
    assert out[0] == 6 + 7


def test_a_pointer_is_checked_at_its_own_line():
    launch = compile_kernels(HERE / "pointers.cpp").sum_pair[1]
    findings = findings_of(lambda: launch(np.arange(32, dtype=np.int32), np.zeros(1, np.int32), 40))
    assert_marked(findings, HERE / "pointers.cpp", "gm-out-of-bounds")


def test_memcpy_is_checked():
    launch = compile_kernels(HERE / "pointers.cpp").copy_bytes[1]
    source, target = np.arange(200, dtype=np.uint8), np.zeros(200, np.uint8)
    launch(source, target, 200)
    assert (target == source).all()
    findings = findings_of(lambda: launch(source[:64], target, 200))
    assert_marked(findings, HERE / "pointers.cpp", "gm-out-of-bounds", "copied")


def test_an_integer_cast_to_a_ub_pointer_is_an_offset():
    out = np.zeros(3, np.int32)
    compile_kernels(HERE / "pointers.cpp").through_ub[1](out)
    assert out.tolist() == [5, 6, 7]
