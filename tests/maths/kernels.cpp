// One kernel for each type. Each loads up to three tensors, makes one call and stores one.
#include "kernel_operator.h"

using namespace AscendC;

// As Call in stage.py.
struct Call {
    uint32_t form;
    uint32_t bytes[4];  // Of out, a, b and c
    int32_t tmpBytes;   // If negative, its complement is what UB has left unallocated
    uint32_t n[4];
    float scalar[2];
};

class Stage {
public:
    __aicore__ Stage(GM_ADDR settings, GM_ADDR out, GM_ADDR a, GM_ADDR b, GM_ADDR c)
    {
        GlobalTensor<uint32_t> words;
        words.SetGlobalBuffer(reinterpret_cast<__gm__ uint32_t*>(settings));
        for (uint32_t i = 0; i < sizeof(Call) / 4; i++) reinterpret_cast<uint32_t*>(&call)[i] = words.GetValue(i);
        GM_ADDR addresses[] = {out, a, b, c};
        uint32_t used = 0;
        for (uint32_t i = 0; i < 4; i++) {
            global_[i].SetGlobalBuffer(addresses[i]);
            local_[i] = LocalTensor<uint8_t>(TPosition::VECCALC, used, call.bytes[i]);
            DataCopy(local_[i], global_[i], call.bytes[i]);
            used += call.bytes[i];
        }
        if (call.tmpBytes < 0) {
            LocalTensor<uint8_t>(TPosition::VECCALC, used, GLASSCORE_UB_BYTES - used + call.tmpBytes + 1);
        } else {
            tmp = LocalTensor<uint8_t>(TPosition::VECCALC, used, call.tmpBytes + 32);
            tmp.SetSize(call.tmpBytes);
        }
        SetFlag<HardEvent::MTE2_V>(0);
        WaitFlag<HardEvent::MTE2_V>(0);
    }

    __aicore__ ~Stage()
    {
        SetFlag<HardEvent::V_MTE3>(0);
        WaitFlag<HardEvent::V_MTE3>(0);
        DataCopy(global_[0], local_[0], call.bytes[0]);
    }

    template <typename T>
    __aicore__ LocalTensor<T> Tensor(uint32_t index) const
    {
        return local_[index].ReinterpretCast<T>();
    }

    Call call;
    LocalTensor<uint8_t> tmp;

private:
    GlobalTensor<uint8_t> global_[4];
    LocalTensor<uint8_t> local_[4];
};

constexpr bool kA2 = __NPU_ARCH__ == 2201;

constexpr CumSumConfig kAlongRows{true, false, true};
constexpr CumSumConfig kDownColumns{false, false, true};

__aicore__ inline DropOutShapeInfo ShapeOf(const Call& call) { return {call.n[0], call.n[1], call.n[2]}; }

// A form is chosen by the hash of its name.
#define FORM(name, ...)                                                                     \
    if (call.form == std::integral_constant<uint32_t, glasscore::HashName(#name)>::value) { \
        __VA_ARGS__;                                                                        \
    }
#define UNARY(Name) FORM(Name, Name(out, a, tmp, count))

template <typename T>
__aicore__ void Floats(const Stage& stage)
{
    const Call& call = stage.call;
    const auto out = stage.Tensor<T>(0), a = stage.Tensor<T>(1), b = stage.Tensor<T>(2);
    const auto tmp = stage.tmp;
    const uint32_t count = call.n[0];
    const auto scalar = static_cast<T>(call.scalar[0]);
    UNARY(Sin)
    UNARY(Cos)
    UNARY(Tan)
    UNARY(Asin)
    UNARY(Acos)
    UNARY(Atan)
    UNARY(Sinh)
    UNARY(Cosh)
    UNARY(Tanh)
    UNARY(Asinh)
    UNARY(Acosh)
    UNARY(Atanh)
    UNARY(Erf)
    UNARY(Erfc)
    UNARY(Lgamma)
    UNARY(Digamma)
    UNARY(Log2)
    UNARY(Floor)
    UNARY(Ceil)
    UNARY(Round)
    UNARY(Trunc)
    UNARY(Frac)
    UNARY(Sign)
    UNARY(Sigmoid)
    UNARY(Gelu)
    UNARY(FasterGelu)
    UNARY(FasterGeluV2)
    FORM(Log, Log(out, a, count))
    FORM(Log10, Log10(out, a, count))
    FORM(Silu, Silu(out, a, count))
    FORM(Swish, Swish(out, a, count, scalar))
    FORM(PreciseGelu, Gelu<T, true>(out, a, tmp, count))
    FORM(Exp, if constexpr (kA2) Exp<T, 12>(out, a, tmp, count))
    FORM(ShortExp, if constexpr (kA2) Exp<T, 2>(out, a, count))
    FORM(ClampMax, ClampMax(out, a, tmp, scalar, count))
    FORM(ClampMin, ClampMin(out, a, scalar, count))
    FORM(Power, Power(out, a, b, tmp, count))
    FORM(PowerOfScalar, Power(out, scalar, a, tmp, count))
    FORM(PowerToScalar, Power(out, a, scalar, tmp, count))
    FORM(Fmod, Fmod(out, a, b, tmp, count))
    FORM(SwiGLU, SwiGLU(out, a, b, call.scalar[0], tmp, count))
    FORM(GeGLU, GeGLU(out, a, b, tmp, count))
    FORM(ReGlu, ReGlu(out, a, b, tmp, count))
    FORM(Axpy, Axpy(out, a, scalar, tmp, count))
    FORM(AxpyOfHalves, Axpy(out, stage.Tensor<half>(1), half(call.scalar[0]), tmp, count))
    FORM(WholeTanh, Tanh(out, a))
    FORM(WholeTanhWithTmp, Tanh(out, a, tmp))
    FORM(WholePower, Power(out, a, b))
    FORM(WholeSwiGLU, SwiGLU(out, a, b, call.scalar[0]))
    FORM(TanhTwice, Tanh(b, a, count); Tanh(out, b, count))
    FORM(SourceAfterReuse, Sin<T, true>(b, a, count); Add(out, a, b, count))
    FORM(MaskAfterReuse, Select(out, a, scalar, stage.Tensor<bool>(2), tmp, ShapeOf(call));
         Select(out, a, scalar, stage.Tensor<bool>(2), tmp, ShapeOf(call)))
    FORM(GeluInPlace, Gelu(out, out, count))
    FORM(TanhInPlace, Tanh(out, out, count))
    FORM(SiluInPlace, Silu(out, out, count))
    FORM(TanhShifted, Tanh(out, out[16], count))
    FORM(TanhInSource, Tanh(out, a, stage.Tensor<uint8_t>(1), count))
    FORM(TanhMisaligned, Tanh(out, a[1], count))
    FORM(Arange, Arange(out, scalar, static_cast<T>(call.scalar[1]), count))
    FORM(SumAlongRows, CumSum<T, kAlongRows>(out, out[count * call.n[1]], a, tmp, {count, call.n[1]}))
    FORM(SumDownColumns, CumSum<T, kDownColumns>(out, out[count * call.n[1]], a, tmp, {count, call.n[1]}))
    FORM(SelectByBytes, Select(out, a, scalar, stage.Tensor<bool>(2), tmp, ShapeOf(call)))
    FORM(SelectByShorts, SelectWithBytesMask(out, scalar, a, stage.Tensor<uint16_t>(2), tmp, ShapeOf(call)))
    FORM(SelectByWords, Select(out, a, scalar, stage.Tensor<int32_t>(2), tmp, ShapeOf(call)))
    FORM(DropOut, DropOut(out, a, stage.Tensor<uint8_t>(2), tmp, call.scalar[0], ShapeOf(call)))
    FORM(Quant, AscendQuant(stage.Tensor<int8_t>(0), a, tmp, call.scalar[0], call.scalar[1], count))
    FORM(QuantInPlace, AscendQuant(stage.Tensor<int8_t>(0), out, call.scalar[0], call.scalar[1]))
    FORM(QuantByChannel, AscendQuant(stage.Tensor<int8_t>(0), a, tmp, b, stage.Tensor<T>(3)))
    FORM(QuantByScales, AscendQuant(stage.Tensor<int8_t>(0), a, tmp, b, scalar, call.n[1], count))
}

template <typename T>
__aicore__ void AntiQuant(const Stage& stage)
{
    const Call& call = stage.call;
    const auto out = stage.Tensor<T>(0), offset = stage.Tensor<T>(2), scale = stage.Tensor<T>(3);
    const auto bytes = stage.Tensor<int8_t>(1);
    const auto tmp = stage.tmp;
    const uint32_t k = call.n[0];
    const AntiQuantShapeInfo shape{call.n[1], call.n[2], call.n[1], call.n[2]};
    FORM(AntiQuant, AscendAntiQuant<int8_t, T, false>(out, bytes, T(call.scalar[1]), T(call.scalar[0]), tmp, k))
    FORM(AntiQuantByColumn, AscendAntiQuant<int8_t, T, false>(out, bytes, offset, scale, tmp, k, shape))
    FORM(AntiQuantByRow, AscendAntiQuant<int8_t, T, true>(out, bytes, offset, scale, tmp, k, shape))
    FORM(AntiQuantNibbles,
         if constexpr (kA2) AscendAntiQuant<int4b_t, T, false>(out, stage.Tensor<int4b_t>(1), scale, tmp, k, shape))
}

// The forms whose types are fixed, or those of the result alone.
template <typename T>
__aicore__ void Others(const Stage& stage)
{
    const Call& call = stage.call;
    const auto out = stage.Tensor<T>(0), a = stage.Tensor<T>(1), b = stage.Tensor<T>(2);
    const auto words = stage.Tensor<int32_t>(1);
    const auto tmp = stage.tmp;
    const uint32_t count = call.n[0];
    const DequantParams params{call.n[0], call.n[1], call.n[2]};
    const auto scalar = static_cast<T>(call.scalar[0]);
    constexpr bool isInteger = std::is_integral_v<T>, isHalf = std::is_same_v<T, half>;
    FORM(Xor, if constexpr (isInteger && sizeof(T) == 2) Xor(out, a, b, tmp, count))
    FORM(IntegerPower, if constexpr (isInteger && sizeof(T) == 4) Power(out, a, b, tmp, count))
    FORM(IntegerPowerToScalar, if constexpr (isInteger && sizeof(T) == 4) Power(out, a, scalar, count))
    FORM(IntegerArange, if constexpr (isInteger) ArithProgression(out, scalar, static_cast<T>(call.scalar[1]), count))
    FORM(AnyReGlu, if constexpr (!isInteger) ReGlu(out, a, b, count))
    FORM(Dequant, if constexpr (!isInteger)
                      AscendDequant(out, words, stage.Tensor<std::conditional_t<isHalf, uint64_t, T>>(2), tmp, params))
    FORM(DequantByScalar, if constexpr (!isInteger && !isHalf) AscendDequant(out, words, call.scalar[0], tmp, params))
    FORM(DequantByCount, if constexpr (std::is_same_v<T, float>) AscendDequant(out, words, b, tmp, count))
    FORM(DequantWhole, if constexpr (std::is_same_v<T, float>) AscendDequant(out, words, b))
    if constexpr (!isInteger && sizeof(T) == 2) AntiQuant<T>(stage);
}

#define KERNEL(name, T)                                                                                    \
    extern "C" __global__ __aicore__ void name(GM_ADDR call, GM_ADDR out, GM_ADDR a, GM_ADDR b, GM_ADDR c) \
    {                                                                                                      \
        Run<T>(Stage(call, out, a, b, c));                                                                 \
    }

template <typename T>
__aicore__ void Run(const Stage& stage)
{
    if constexpr (std::is_same_v<T, half> || std::is_same_v<T, float>) Floats<T>(stage);
    Others<T>(stage);
}

KERNEL(of_float16, half)
KERNEL(of_float32, float)
KERNEL(of_int16, int16_t)
KERNEL(of_int32, int32_t)
#if __NPU_ARCH__ == 2201
KERNEL(of_bfloat16, bfloat16_t)
#endif
