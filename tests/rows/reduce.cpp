// Sum, Mean, ReduceXorSum and the pattern reductions.
#include "stage.h"

template <typename T>
__aicore__ void SumRows(Stage& s)
{
    s.Run([&](auto... tmp) { Sum(s.At<T>(0), s.At<T>(1), tmp..., {s[0], s[1], s[2]}); });
}
HALF_AND_FLOAT(sum, SumRows)

template <typename T, typename Accumulator = T>
__aicore__ void MeanRows(Stage& s)
{
    s.Run([&](auto... tmp) { Mean<T, Accumulator>(s.At<T>(0), s.At<T>(1), tmp..., {s[0], s[1], s[2]}); });
}
HALF_AND_FLOAT(mean, MeanRows)
KERNEL(mean_mixed, MeanRows<half, float>)

template <bool kReuses>
__aicore__ void XorSum(Stage& s)
{
    s.Run([&](auto... tmp) {
        ReduceXorSum<int16_t, kReuses>(s.At<int16_t>(0), s.At<int16_t>(1), s.At<int16_t>(2), tmp..., s[0]);
    });
}
KERNEL(xor_sum, XorSum<false>)
KERNEL(xor_sum_reusing, XorSum<true>)

#if __CCE_AICORE__ == 220
// The arguments are the shape, the axis and isReuseSource.
#define PATTERN_KERNEL(Function, T, dtype)                                                    \
    __aicore__ void Call##Function##dtype(Stage& s)                                           \
    {                                                                                         \
        using namespace Pattern::Reduce;                                                      \
        const uint32_t shape[] = {s[0], s[1]};                                                \
        const LocalTensor<T> dst = s.At<T>(0), src = s.At<T>(1);                              \
        s.Run([&](auto... tmp) {                                                              \
            if (s[2] == 0 && s[3] == 0) Function<T, RA>(dst, src, tmp..., shape, true);       \
            if (s[2] == 0 && s[3] != 0) Function<T, RA, true>(dst, src, tmp..., shape, true); \
            if (s[2] != 0 && s[3] == 0) Function<T, AR>(dst, src, tmp..., shape, true);       \
            if (s[2] != 0 && s[3] != 0) Function<T, AR, true>(dst, src, tmp..., shape, true); \
        });                                                                                   \
    }                                                                                         \
    KERNEL(Function##_##dtype, Call##Function##dtype)

PATTERN_KERNEL(ReduceSum, float, float32)
PATTERN_KERNEL(ReduceMean, float, float32)
PATTERN_KERNEL(ReduceProd, float, float32)
PATTERN_KERNEL(ReduceMax, float, float32)
PATTERN_KERNEL(ReduceMax, half, float16)
PATTERN_KERNEL(ReduceMin, float, float32)
PATTERN_KERNEL(ReduceMin, half, float16)
PATTERN_KERNEL(ReduceAny, float, float32)
PATTERN_KERNEL(ReduceAny, uint8_t, uint8)
PATTERN_KERNEL(ReduceAll, float, float32)
PATTERN_KERNEL(ReduceAll, uint8_t, uint8)
#endif
