"""What the toolchain concludes from tokens alone. These run no compiler but the preprocessor."""

import pytest

from glasscore.toolchain import BuildError
from glasscore.toolchain.analysis.pointers import dereferences_device_pointers
from glasscore.toolchain.analysis.restrictions import may_cross_to_host
from glasscore.toolchain.analysis.tasks import tasks_of
from glasscore.toolchain.compiler import find_compiler
from glasscore.toolchain.cpu_debug import needs_cpu_debug
from glasscore.toolchain.passes import plan_passes
from glasscore.toolchain.preprocess import Preprocessor
from glasscore.toolchain.syntax.outline import Outline
from glasscore.toolchain.syntax.tokens import Tokens
from glasscore.toolchain.workshop import Workshop


def outline_of(text):
    return Outline(Tokens('\n# 1 "source.asc"\n' + text.replace("GM_ADDR", "__gm__ uint8_t*")))


def kernel(body, before="", qualifiers="__aicore__"):
    return f"{before}\n__global__ {qualifiers} void k(GM_ADDR x, float* plain, Tiling tiling) {{ {body} }}\n"


@pytest.mark.parametrize(
    ("body", "before"),
    [
        ("x[0] = 1;", ""),
        ("int a = *x;", ""),
        ("int a = 2 * *(x + 1);", ""),
        ("if (tiling.on) *x = 0;", ""),
        ("int a = (int)*x++;", ""),
        ("plain[0] = 1;", ""),
        ("int a = ((__gm__ Tiling*)x)->n;", ""),
        ("int a = reinterpret_cast<__gm__ int*>(x)[1];", ""),
        ("auto t = *reinterpret_cast<__gm__ Tiling*>(x);", ""),
        ("auto p = (__gm__ int*)x; auto q = p + 1; q[0] = 1;", ""),
        ("__gm__ int *a = 0, *b = 0; b[0] = 1;", ""),
        ("Tiling* t = (Tiling*)x; int n = t->n;", ""),
        ("P p = (P)x; p[0] = 1;", "using P = __gm__ float*;"),
        ("P p; p = (P)x; *p = 1;", "typedef __gm__ float* P;"),
        ("GlobalTensor<int> g; g.GetPhyAddr()[0] = 1;", ""),
        ("auto w = GetUserWorkspace(0); w[0] = 1;", ""),
        ("tiling.data[0] = 1;", "struct Tiling { float* data; };"),
        ("Read(x);", "template <class T> __aicore__ int Read(T p) { return p[0]; }"),
        ("Read(plain);", "__aicore__ int Read(const float p[]) { return p[0]; }"),
        (
            "Op op(plain);",
            "struct Op { __aicore__ Op(float* p) : m(p) {} __aicore__ void F() { m[0] = 1; } float* m; };",
        ),
        ("Op().Set(x);", "struct Op { __aicore__ void Set(uint8_t* p) { this->m = p; *m = 1; } uint8_t* m; };"),
        ("Same(x)[0] = 1;", "template <class T> __aicore__ auto Same(T p) { return p; }"),
        ("auto f = [](auto p) { return p[0]; }; f(x);", ""),
        ("auto [p, n] = Split(x); p[0] = 1;", ""),
        ("int a; memcpy(&a, x, 4);", ""),
        ("Fill(x);", "extern __aicore__ void Fill(GM_ADDR x);"),
    ],
)
def test_a_dereference_is_seen(body, before):
    assert dereferences_device_pointers(outline_of(kernel(body, before)))


@pytest.mark.parametrize(
    ("body", "before"),
    [
        ("GlobalTensor<half> a, b; b.SetGlobalBuffer((__gm__ half*)x + n * 2); DataCopy(l, b[n * 2], 8);", ""),
        ("__gm__ uint8_t* y = x + tiling.n * sizeof(*x);", ""),
        ("int a[4]; a[0] = tiling.shape[1] * 2;", "struct Tiling { int shape[2]; };"),
        ("auto t = que.AllocTensor<float>(); Add(t[8], t, buf.Get<float>()[8], 8);", ""),
        ("GetTPipePtr()->FetchEventID(0);", ""),
        ("Op().F();", "struct Op { __aicore__ void F(); __aicore__ void Unused(); }; __aicore__ void Op::F() {}"),
        ("Op().F();", "struct Op { __aicore__ void F() { LocalTensor<int> x; Use(x[1], this->g[2], *this); } G g; };"),
        ("TPipe pipe; Init(x, &pipe);", "__aicore__ void Init(GM_ADDR x, TPipe* pipe) { pipe->Reset(); }"),
        ("Init(x, &tiling);", "template <class T> __aicore__ int Init(GM_ADDR x, const T* t) { return t->n; }"),
        ("", "int main() { GM_ADDR p; return p[0]; }"),
    ],
)
def test_tensors_and_private_pointers_need_no_instrumenting(body, before):
    assert not dereferences_device_pointers(outline_of(kernel(body, before)))


CUBE_CLASS = "class C { __aicore__ void Run(); }; __aicore__ void C::Run() { Mmad(c, a, b, p); }"
VECTOR_CLASS = "class V { __aicore__ void Run() { Add(c, a, b, 8); } TQue<TPosition::VECIN, 1> q; };"


@pytest.mark.parametrize(
    ("source", "task"),
    [
        (kernel("", qualifiers="__vector__"), "AivOnly"),
        (kernel("", qualifiers="__cube__"), "AicOnly"),
        (kernel("", qualifiers="__mix__(1, 2)"), "MixAic1To2"),
        (kernel("", "__global__ __mix__(0, 1) void k(GM_ADDR, float*, Tiling);"), "MixAiv1To0"),
        (kernel("::glasscore::DefaultTaskMark(KERNEL_TYPE_MIX_AIC_1_1);"), "MixAic1To1"),
        (kernel("V().Run();", CUBE_CLASS + VECTOR_CLASS), "Unstated"),
        (kernel("C().Run();", CUBE_CLASS + VECTOR_CLASS), "AicOnly"),
        (kernel("Alias().Run(); V().Run();", CUBE_CLASS + VECTOR_CLASS + "using Alias = C;"), "MixAic1To2"),
        (kernel("AscendC::Matmul<A, B, C> mm;"), "MixAic1To2"),
        (kernel("Matmul();", "__aicore__ void Matmul() { int A1; }"), "Unstated"),
        (CUBE_CLASS + "template <class Op> __global__ __aicore__ void k() {} void f() { k<C><<<1>>>(); }", "AicOnly"),
    ],
)
def test_the_kernel_type(options, source, task):
    assert [each.name for each in tasks_of([outline_of(source)], options(), cube_only=False).values()] == [task]


def test_a_kernel_type_for_each_tiling_key_needs_the_key(options):
    outline = outline_of(kernel("DefaultTaskMark(KERNEL_TYPE_AIV_ONLY); KeyedTaskMark(2, KERNEL_TYPE_AIC_ONLY);"))
    for key, task in (("1", "AivOnly"), ("2UL", "AicOnly")):
        (chosen,) = tasks_of([outline], options(defines={"TILING_KEY_VAR": key}), cube_only=False).values()
        assert chosen.name == task
    with pytest.raises(BuildError, match="several kernel types"):
        tasks_of([outline], options(), cube_only=False)


MAIN = "int main() { return 0; }\n"
ARCH_IN_BODY = "\n#if __CCE_AICORE__ == 220\nint a;\n#endif\n"
CUBE_IN_BODY = "\n#ifdef __DAV_C220_CUBE__\nint a;\n#endif\n"


@pytest.mark.parametrize(
    ("source", "kinds"),
    [
        (kernel("if (g_coreType == 1) {}", MAIN, "__mix__(1, 2)"), ["Only"]),
        (kernel(ARCH_IN_BODY, MAIN), ["Only"]),
        (kernel(CUBE_IN_BODY, MAIN, "__cube__"), ["Only"]),
        (kernel("", "#ifndef __NPU_ARCH__\n#error device only\n#endif"), ["Only"]),
        (kernel("x[0] = 1;", "void k_do() { k<<<1>>>(); }"), ["Only"]),
        (kernel("x[0] = 1;", MAIN), ["Host", "Only"]),
        (kernel("", f"#ifndef __CCE_AICORE__\n{MAIN}#endif"), ["Host", "Only"]),
        (kernel(CUBE_IN_BODY, "", "__mix__(1, 2)"), ["Host", "Vector", "Cube"]),
        (kernel("if constexpr (g_coreType == 1) {}", "", "__mix__(1, 2)"), ["Host", "Vector", "Cube"]),
    ],
)
def test_no_pass_is_made_that_adds_nothing(write, options, source, kinds):
    with Workshop() as workshop:
        path = write(source.replace("GM_ADDR", "__gm__ uint8_t*"))
        passes = plan_passes(Preprocessor(path, options(), find_compiler(), workshop), options())
    assert [each.kind for each in passes] == kinds


def test_ordinary_device_code_is_spared_the_call_graph():
    source = kernel("V op; op.Run(); int n(min(1, 2)); half h = half(std::is_same_v<int, T>);", VECTOR_CLASS)
    assert not may_cross_to_host(
        outline_of(source + "struct H { void Run() { exp(1.0); } }; int main() { H().Run(); }")
    )


@pytest.mark.parametrize(
    ("source", "needed"),
    [
        ('#include "tikicpulib.h"', True),
        ("#ifndef GUARD\nICPU_RUN_KF(k, 1);\n#endif", True),
        ("#ifdef ASCENDC_CPU_DEBUG\n#if A\n#endif\nICPU_RUN_KF(k, 1);\n#endif", False),
        ('#ifndef __CCE_KT_TEST__\n#else\n#include "tikicpulib.h"\n#endif', False),
        ("// ICPU_RUN_KF\n/* \ntikicpulib.h */", False),
    ],
)
def test_cpu_debug_mode_is_chosen_only_where_nothing_else_would_run(source, needed):
    assert needs_cpu_debug(source.encode()) == needed
