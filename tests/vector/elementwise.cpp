// Each macro calls the functions of one shape. elementwise_cases.py defines CASES as a list of them.
#include "workbench.h"

#define CASE(Name, T, U, ...)                                                                         \
    case Hash(#Name " " #T " " #U):                                                                   \
        [&](LocalTensor<T> dst, [[maybe_unused]] LocalTensor<U> a, [[maybe_unused]] LocalTensor<U> b, \
            [[maybe_unused]] U scalar) __attribute__((noinline)) {                                    \
            __VA_ARGS__;                                                                              \
        }(bench.Tensor<T>(0), bench.Tensor<U>(1), bench.Tensor<U>(2), bench.Extra<U>(0));             \
        break;
#define FORMS(counted, repeated)                                   \
    bench.InForm([&]([[maybe_unused]] int32_t count) { counted; }, \
                 [&]([[maybe_unused]] auto set, auto mask) { repeated; })
#define UNARY_TAIL mask, bench.Repeats(), bench.Unary()
#define BINARY_TAIL mask, bench.Repeats(), bench.Binary()
#define FILL_TAIL mask, bench.Repeats(), bench.Block(0), bench.Stride(0)

#define UNARY(Name, T, U) CASE(Name, T, U, FORMS(Name(dst, a, count), (Name<T, set()>(dst, a, UNARY_TAIL))))
#define BINARY(Name, T, U) CASE(Name, T, U, FORMS(Name(dst, a, b, count), (Name<T, set()>(dst, a, b, BINARY_TAIL))))
#define SCALAR(Name, T, U) \
    CASE(Name, T, U, FORMS(Name(dst, a, scalar, count), (Name<T, set()>(dst, a, scalar, UNARY_TAIL))))
#define MIXED_BINARY(Name, T, U) \
    CASE(Name, T, U, FORMS(Name(dst, a, b, count), (Name<T, U, set()>(dst, a, b, BINARY_TAIL))))
#define MIXED_SCALAR(Name, T, U) \
    CASE(Name, T, U, FORMS(Name(dst, a, scalar, count), (Name<T, U, set()>(dst, a, scalar, UNARY_TAIL))))
#define ROUNDING_SHIFT(Name, T, U) CASE(Name, T, U, FORMS(, (ShiftRight<T, set()>(dst, a, scalar, UNARY_TAIL, true))))
#define DUPLICATE(Name, T, U) \
    CASE(Name, T, U, FORMS(Name(dst, scalar, count), (Name<T, set()>(dst, scalar, FILL_TAIL))))
#define INDEX(Name, T, U) CASE(Name, T, U, FORMS(Name(dst, scalar, count), Name(dst, scalar, FILL_TAIL)))
#define COPY(Name, T, U)                                        \
    CASE(Name, T, U,                                            \
         FORMS(, (Name<T, set()>(dst, a, mask, bench.Repeats(), \
                                 {bench.Block(0), bench.Block(1), bench.Stride(0), bench.Stride(1)}))))

#define CAST(Name, T, U)                                       \
    CASE(Name, T, U,                                           \
         FORMS(Name(dst, a, bench.Extra<RoundMode>(1), count), \
               (Name<T, U, set()>(dst, a, bench.Extra<RoundMode>(1), UNARY_TAIL))))
#define SCALED(Name, T, U)                              \
    CASE(Name, T, U, SetDeqScale(bench.Extra<half>(0)); \
         FORMS(Name(dst, a, count), (Name<T, U, set()>(dst, a, UNARY_TAIL))))
#define SCALED_SUM(Name, T, U)                          \
    CASE(Name, T, U, SetDeqScale(bench.Extra<half>(0)); \
         FORMS(Name(dst, a, b, count), (Name<set()>(dst, a, b, BINARY_TAIL))))
#define QUANTIZE(Name, T, U)                                                                           \
    CASE(Name, T, U, SetDeqScale(bench.Extra<float>(0), bench.Extra<int16_t>(1), std::is_signed_v<T>); \
         FORMS((Name<T, U, false, false>(dst, a, count)), (Name<T, U, set(), false, false>(dst, a, UNARY_TAIL))))
#define QUANTIZE_BY_TABLE(Name, T, U)                      \
    CASE(Name, T, U, SetTable(bench, std::is_signed_v<T>); \
         FORMS(Name(dst, a, count), (Name<T, U, set()>(dst, a, UNARY_TAIL))))

#define COMPARE(Name, T, U)                                     \
    CASE(Name, T, U,                                            \
         FORMS(Name(dst, a, b, bench.Extra<CMPMODE>(1), count), \
               (Name<U, T, set()>(dst, a, b, bench.Extra<CMPMODE>(1), BINARY_TAIL))))
#define COMPARE_SCALAR(Name, T, U)                                   \
    CASE(Name, T, U,                                                 \
         FORMS(Name(dst, a, scalar, bench.Extra<CMPMODE>(1), count), \
               (Name<U, T, set()>(dst, a, scalar, bench.Extra<CMPMODE>(1), UNARY_TAIL))))
#define SELECT_FROM(source, T)                                                            \
    FORMS(                                                                                \
        Select(dst, bench.Tensor<uint8_t>(3), a, source, bench.Extra<SELMODE>(1), count), \
        (Select<T, uint16_t, set()>(dst, bench.Tensor<uint16_t>(3), a, source, bench.Extra<SELMODE>(1), BINARY_TAIL)))
#define SELECT(Name, T, U) CASE(Name, T, U, SELECT_FROM(b, T))
#define SELECT_SCALAR(Name, T, U) CASE(Name, T, U, SELECT_FROM(scalar, T))

// Lane i of each block gets the scale times i + 1, and the offset plus i.
template <typename Bench>
__aicore__ void SetTable(Bench& bench, bool isSigned)
{
    float scales[16];
    int16_t offsets[16];
    bool signs[16];
    for (int i = 0; i < 16; i++) {
        scales[i] = bench.template Extra<float>(0) * (i + 1);
        offsets[i] = bench.template Extra<int16_t>(1) + i;
        signs[i] = isSigned;
    }
    SetDeqScale(bench.template Tensor<uint64_t>(3), VdeqInfo(scales, offsets, signs));
}

extern "C" __global__ __aicore__ void call(GM_ADDR image, GM_ADDR settings)
{
    Workbench bench(image, settings);
#if __NPU_ARCH__ == 2201
    SetDeqScale(bench.Extra<half>(2));
    SetSaturationFlag<SaturationMode::FLOAT>((bench.Extra<int>(3) & 1) != 0);
    SetSaturationFlag<SaturationMode::CAST>((bench.Extra<int>(3) & 2) == 0);
#endif
    switch (bench.Wanted()) {
        CASES
        default: return;
    }
#if __NPU_ARCH__ == 2201
    SetCtrlSpr<48, 48>(1);
    SetSaturationFlag<SaturationMode::CAST>(true);
#endif
    bench.Finish();
}
