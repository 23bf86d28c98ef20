// The SoftMax family. The first four arguments of each kernel are its SoftMaxShapeInfo.
#include "stage.h"

constexpr SoftmaxConfig kDense = {false, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};
constexpr SoftmaxConfig kConstant = {false, 8, 60};

__aicore__ SoftMaxShapeInfo ShapeOf(Stage& s) { return {s[0], s[1], s[2], s[3]}; }

template <typename T, typename S = T, bool nz = false, bool basicBlock = false>
__aicore__ void Plain(Stage& s)
{
    s.Run([&](auto... tmp) {
        SoftMax<T, false, basicBlock, nz>(s.At<T>(0), s.At<S>(1), s.At<S>(2), s.At<T>(3), tmp...,
                                          s.Plan<SoftMaxTiling>(), ShapeOf(s));
    });
}
HALF_AND_FLOAT(plain, Plain)
KERNEL(plain_mixed, Plain<half, float>)
KERNEL(nz_float16, Plain<half, half, true>)
KERNEL(nz_float32, Plain<float, float, true>)
KERNEL(basic_block, Plain<float, float, false, true>)

template <typename T>
__aicore__ void InPlace(Stage& s)
{
    s.Run([&](auto... tmp) { SoftMax(s.At<T>(0), s.At<T>(0), tmp..., s.Plan<SoftMaxTiling>(), ShapeOf(s)); });
}
HALF_AND_FLOAT(in_place, InPlace)

// Only the first 60 columns of the source are ever written, and only those of the result are read.
__aicore__ void UnwrittenPadding(Stage& s)
{
    const LocalTensor<float> rows = s.At<float>(1);
    Adds(rows, s.At<float>(0), 0.0F, 60, 8, {1, 1, 8, 8});
    PipeBarrier<PIPE_V>();
    constexpr SoftMaxTiling tiling = SoftMaxFlashV2TilingFunc({8, 64, 8, 60}, 4, 4, 4096);
    SoftMax<float, false, false, kConstant>(rows, rows, tiling);
    Adds(s.At<float>(0), rows, 0.0F, s[0], 8, {1, 1, 8, 8});
}
KERNEL(unwritten_padding, UnwrittenPadding)

__aicore__ void ShapeOfTensor(Stage& s)
{
    const uint32_t extents[] = {2, s[0] / 2, s[1]}, valid[] = {2, s[2] / 2, s[3]};
    LocalTensor<float> rows = s.At<float>(0);
    rows.SetShapeInfo(ShapeInfo(3, extents, 3, valid, DataFormat::ND));
    SoftMax(rows, rows, SoftMaxTiling());
}
KERNEL(shape_of_tensor, ShapeOfTensor)

__aicore__ void ScratchOnSource(Stage& s)
{
    SoftMax(s.At<float>(0), s.At<float>(1), s.At<uint8_t>(1), SoftMaxTiling(), ShapeOf(s));
}
KERNEL(scratch_on_source, ScratchOnSource)

template <typename T>
__aicore__ void Simple(Stage& s)
{
    s.Run([&](auto... tmp) {
        SimpleSoftMax<T>(s.At<T>(0), s.At<T>(1), s.At<T>(2), s.At<T>(3), tmp..., s.Plan<SoftMaxTiling>(), ShapeOf(s));
    });
}
HALF_AND_FLOAT(simple, Simple)

template <typename T>
__aicore__ void Logarithm(Stage& s)
{
    LogSoftMax<T>(s.At<T>(0), s.At<T>(1), s.At<T>(2), s.At<T>(3), s.Scratch(), s.Plan<LogSoftMaxTiling>(), ShapeOf(s));
}
HALF_AND_FLOAT(log, Logarithm)

// The running sum and maximum are updated where they lie.
template <typename T>
__aicore__ void Flash(Stage& s)
{
    const LocalTensor<T> x = s.At<T>(0), sum = s.At<T>(1), max = s.At<T>(2);
    s.Run([&](auto... tmp) {
        SoftmaxFlash<T>(x, sum, max, x, s.At<T>(3), sum, max, tmp..., s.Plan<SoftMaxTiling>(), s[4] != 0, ShapeOf(s));
    });
}
HALF_AND_FLOAT(flash, Flash)

template <typename T, typename S = T, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
__aicore__ void FlashV2(Stage& s)
{
    const LocalTensor<T> x = s.At<T>(0), decay = s.At<T>(3);
    const LocalTensor<S> sum = s.At<S>(1), max = s.At<S>(2);
    const auto tiling = s.Plan<SoftMaxTiling>();
    s.Run([&](auto... tmp) {
        if (s[4] != 0) {
            SoftmaxFlashV2<T, true, false, false, false, config>(x, sum, max, x, decay, sum, max, tmp..., tiling,
                                                                 ShapeOf(s));
        } else {
            SoftmaxFlashV2<T, false, false, false, false, config>(x, sum, max, x, decay, sum, max, tmp..., tiling,
                                                                  ShapeOf(s));
        }
    });
}
HALF_AND_FLOAT(flash_v2, FlashV2)
KERNEL(flash_v2_mixed, FlashV2<half, float>)
KERNEL(dense_float16, FlashV2<half, half, kDense>)
KERNEL(dense_float32, FlashV2<float, float, kDense>)

#if __CCE_AICORE__ == 220
__aicore__ void FlashWithReduceMax(Stage& s)
{
    const LocalTensor<float> x = s.At<float>(0), sum = s.At<float>(1), max = s.At<float>(2);
    s.Run([&](auto... tmp) {
        SoftmaxFlashV2<float, true, false, false, false, kDense>(x, s.At<float>(4), sum, max, x, s.At<float>(3), sum,
                                                                 max, tmp..., SoftMaxTiling(), ShapeOf(s));
    });
}
KERNEL(reduce_max, FlashWithReduceMax)
#endif

template <typename T>
__aicore__ void Grad(Stage& s)
{
    const auto tiling = s.Plan<SoftMaxTiling>();
    s.Run([&](auto... tmp) {
        SoftmaxGradFront<T>(s.At<T>(2), s.At<T>(0), s.At<T>(1), tmp..., tiling, ShapeOf(s));
        SoftmaxGrad<T>(s.At<T>(1), s.At<T>(0), s.At<T>(1), tmp..., tiling, false, ShapeOf(s));
    });
}
HALF_AND_FLOAT(grad, Grad)

template <typename T>
__aicore__ void Adjust(Stage& s)
{
    const LocalTensor<T> rows = s.At<T>(0);
    const bool found = s[5] != 0 ? AdjustSoftMaxRes<T, float, true>(rows, s.At<float>(1), s[4], T(5), ShapeOf(s))
                                 : AdjustSoftMaxRes<T, float>(rows, s.At<float>(1), s[4], T(5), ShapeOf(s));
    Duplicate(s.At<int32_t>(2), found ? 1 : 0, 1);
}
HALF_AND_FLOAT(adjust, Adjust)
