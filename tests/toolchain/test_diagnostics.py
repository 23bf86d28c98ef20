"""Compile errors, as a student meets them."""

import pytest


@pytest.mark.usefixtures("each_compiler")
def test_mistakes_that_tutorials_teach(expect):
    expect("""
        #include "kernel_operator.h"
        using namespace AscendC;
        __global__ __aicore__ void k(GM_ADDR x, GM_ADDR tiling)
        {
            TPipe pipe;
            LocalTensor<float> a;
            GlobalTensor<float> g;
            int n = tiling.length;  // compile-error: GET_TILING_DATA
            pipe.InitBuffer(1, 256);  // compile-error: InitBuffer(queue, count, bytes)
            pipe.FreeTensor(a);  // compile-error: tensors come from a queue
            pipe.Add(a, a, a, 8);  // compile-error: call it as AscendC::Add
            DataCopy(a, x, 8);  // compile-error: SetGlobalBuffer
            DataCopy(a, g + 8, 8);  // compile-error: tensor[offset]
            bool negative = a < 0;  // compile-error: CompareScalar
            QueInc(&pipe, 1);  // compile-error: TQue
        }
    """)


@pytest.mark.usefixtures("each_compiler")
def test_names_that_do_not_exist_or_are_out_of_reach(expect):
    expect("""
        #include "kernel_operator.h"
        struct Member { GlobalTensor<float> g; };  // compile-error: AscendC::GlobalTensor
        __global__ __aicore__ void k(AscendC::TQue<AscendC::TPosition::VECIN, 1>* queue)
        {
            AscendC::LocalTensor<float> a;
            AscendC::Dup(a, 1.0f, 8);  // compile-error: did you mean Duplicate?
            AscendC::Maximum(a, a, a, 8);  // compile-error: did you mean Max?
            queue->Enqueue(a);  // compile-error: did you mean EnQue?
            KernelAdd op;  // compile-error: move the class KernelAdd (line 15)
            int n = BUFFER_NUM;  // compile-error: constexpr int32_t BUFFER_NUM
            n = GetCoreNumAiv();  // compile-error: member of PlatformAscendC
        }
        int main() { return aclInit(nullptr); }  // compile-error: #include "acl/acl.h"

        class KernelAdd {};
    """)


@pytest.mark.usefixtures("each_compiler")
def test_a_type_that_the_chip_lacks_is_reported_at_the_users_line(findings):
    (finding,) = findings("""
        #include "kernel_operator.h"
        template <typename T> __aicore__ void Compute(AscendC::LocalTensor<T> a)
        {
            AscendC::Add(a, a, a, 8);
        }
        __global__ __aicore__ void k() { Compute<uint16_t>({}); }
    """)
    assert (finding.code, finding.message) == ("not-on-chip", "Add does not take uint16_t on Ascend910B1")
    assert all(name in finding.help for name in ("half", "float", "int16_t", "int32_t"))
    assert [where.line for where in finding.locations] == [4, 6]


@pytest.mark.usefixtures("each_compiler")
def test_a_real_name_that_is_not_modelled_hides_the_errors_that_follow(expect):
    expect("""
        #include "kernel_operator.h"
        __global__ __aicore__ void k()
        {
            AscendC::Hccl hccl;  // unsupported: Hccl
            hccl.Finalize();
        }
    """)


@pytest.mark.parametrize(
    "source",
    [
        '#include "simt_api/asc_simt.h"  // unsupported: simt_api/asc_simt.h',
        '#include "op_frame/elemwise_frame.h"  // unsupported: op_frame/elemwise_frame.h',
        '#include "aclrtlaunch_add.h"  // unsupported: with ascendc_library',
        '#include "kernel_operater.h"  // compile-error: did you mean kernel_operator.h?',
        '#include "data_utils.h"  // compile-error: not part of CANN',
        '#include "basic_api/kernel_tpipe.h"\nvoid f() { AscendC::AscendCUtils::Other(); }  // unsupported: Other',
        '#include "lib/matmul_intf.h"\nusing AscendC::Impl::Detail::NBuffer33MatmulPolicy;  // unsupported: NBuffer33',
        "__simd_vf__ inline void f() {}  // unsupported: __simd_vf__",
        'void f() { AscendC::GetBlockIdx(); }  // compile-error: #include "kernel_operator.h"',
        "__global__ void k(GM tensor<int> x) {}  // compile-error: GM_ADDR",
        "1#include <stdio.h>  // compile-error: line numbers\n2\n3int a;\n4int b;\n5int c;",
        "cpp复制// compile-error: web page\nint a;",
        "__global__ __aicore__ void k() { f(; }  // compile-error: ",
        "#error stop here // compile-error: stop here",
    ],
)
def test_one_line_mistakes(expect, source):
    expect(source)


def test_a_call_that_fits_no_form_lists_the_forms_without_our_own_parameter(findings):
    (finding,) = findings("""
        #include "kernel_operator.h"
        __global__ __aicore__ void k() { AscendC::LocalTensor<float> a; AscendC::Select(a, a, a, 8); }
    """)
    assert "Select(LocalTensor<T> dst, LocalTensor<" in finding.help
    assert "Site" not in finding.help
    assert "glasscore" not in finding.message + finding.help


@pytest.mark.usefixtures("each_compiler")
def test_errors_that_only_follow_from_an_earlier_one_are_left_out(findings):
    found = findings("""
        #include "kernel_operator.h"
        __global__ __aicore__ void k(int tileLength)
        {
            Later op;
            op.Run(tileLength + 1);
            AscendC::TQue<AscendC::TPosition::VECIN, TILE_LENGTH> first;
            AscendC::TQue<AscendC::TPosition::VECIN, TILE_LENGTH> second;
        }
        class Later {};
    """)
    assert [finding.message.split("'")[1] for finding in found] == ["Later", "TILE_LENGTH"]
    assert "-DTILE_LENGTH" in found[1].help
