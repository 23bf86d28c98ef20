"""C++ that a host compiler takes and the chip's does not."""

import pytest


@pytest.mark.usefixtures("each_compiler")
def test_host_only_code_is_refused_at_its_line(expect):
    expect("""
        #include <cmath>
        #include <iostream>
        #include <vector>
        int Helper(int a) { return a; }
        struct Op {
            Op() {}
            __aicore__ void Marked() {}
            void Unmarked() {}
        };
        __aicore__ inline int Count(int n) { return n ? Count(n - 1) : 0; }  // compile-error: recurse
        template <typename T> __aicore__ T Grow(T a) { return std::exp(a); }  // compile-error: maths library
        __aicore__ inline int Device() { return 1; }
        __global__ __aicore__ void k(float f, int n)
        {
            f = expf(1.0f);  // compile-error: expf
            n = Helper(n) + Count(n) + Grow(f);  // compile-error: Helper, which is a host function
            Op op;  // compile-error: declare Op with `__aicore__
            op.Marked();
            op.Unmarked();  // compile-error: Unmarked
            int* p = new int;  // compile-error: allocate memory
            std::cout << *p;  // compile-error: AscendC::printf
            double d = f;  // compile-error: use float
            f = d * d;
            if (n) throw 1;  // compile-error: exceptions
            [&] { return std::vector<int>(n).size(); }();  // compile-error: std::vector
        }
        int main() { return Device(); }  // compile-error: Device, which is a device function
    """)


@pytest.mark.usefixtures("each_compiler")
def test_what_the_chip_allows_is_not_refused(expect):
    expect("""
        #include <math.h>
        #include <algorithm>
        #include <limits>
        #include <new>
        #include "glasscore/language.h"
        using namespace std;
        constexpr int Fold(int n) { return n ? Fold(n - 1) + 1 : 0; }
        __host__ __aicore__ inline int Both(int n) { return n; }
        inline int Scale(const char*) { return exp(1.0); }
        __aicore__ inline int Scale(int n) { return n; }
        template <typename T> __aicore__ void Unused(T a) { exp(a); }
        template <int n> __aicore__ int Down() { if constexpr (n > 0) return Down<n - 1>(); return 0; }
        template <typename T> __aicore__ T Pick(T a)
        {
            if constexpr (is_same_v<T, double>) return exp(a);
            return a * 0.5;
        }
        struct Plain { int a = 1, b[64] = {}; Plain() = default; };
        struct Op { __aicore__ Op(); __aicore__ int Run(); Plain plain; };
        Op::Op() {}
        inline int Op::Run() { return plain.a; }
        __global__ __aicore__ void k(float f, int n)
        {
            constexpr double kHalf = 0.5;
            Plain plain, copy = plain;
            Op* op = new (&copy) Op;
            f = sqrt(f) + abs(f) + abs(n) + min(f, 1.0f) + std::max(n, 1) + numeric_limits<float>::max() + Pick(f);
            n = Fold(n) + Both(n) + Scale(n) + Down<3>() + op->Run() + sizeof(double) + float(kHalf) + std::move(n);
        }
        int main() { return Both(Scale("")) + Fold(2); }
    """)


def test_what_tokens_show(expect):
    expect("""
        #include "glasscore/language.h"
        struct Base { __aicore__ virtual void Run() {} };  // compile-error: virtual functions
        struct Derived : virtual Base { __aicore__ void Go() {} };  // compile-error: virtual inheritance
        struct OnHost { virtual void Run() {} };
        __aicore__ inline int Nothing() {}  // compile-warning: returns no value
        __global__ __aicore__ void k(GM_ADDR x)
        {
            auto a = (float*)x;  // compile-warning: cast to `__gm__ float*`
            auto b = reinterpret_cast<const Base*>(x + 4);  // compile-warning: drops __gm__ from 'x'
            auto c = (__gm__ float*)x;
        }
    """)


@pytest.mark.parametrize(
    "source",
    [
        "__global__ __aicore__ void k(const int& n) {}  // compile-error: 'n' is a reference",
        "__global__ __aicore__ int k() {}  // compile-error: must return void",
        "__global__ __mix__(2, 1) void k() {}  // compile-error: __mix__(1,2)",
        '__global__ __aicore__ void k() { asm("MOV X0, X1"); }  // unsupported: assembly',
        "__global__ void k() {}  // compile-warning: no __aicore__",
        "struct S { ~S(); }; __global__ __aicore__ void k(S) {}  // compile-error: plain structs",
        "void f() { k<<<1>>>; }  // compile-error: incomplete",
    ],
)
def test_a_faulty_kernel_or_launch(expect, source):
    expect(source)


def test_cpu_debug_mode_allows_host_code(expect):
    expect("#include <stdlib.h>\n__global__ __aicore__ void k() { free(malloc(1)); }", cpu_debug=True)


def test_a_parameter_that_hides_a_member_which_nothing_sets(expect):
    expect("""
        struct Op {
            __aicore__ Op(int first) : first(first) {}
            __aicore__ void Init(int copied, int passed, int preset) { this->copied = copied; }
            __aicore__ void Init(int tiles) { length = 8 / tiles; }  // compile-warning: this->tiles = tiles;
            __aicore__ void Set(int& value) { Set(passed); }
            __aicore__ int Process() { return first + copied + passed + preset + length * tiles; }
            int first, copied, passed, preset = 4, length, tiles = 0;
        };
    """)
