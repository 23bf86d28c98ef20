// Calls that go through the mask and CMPMASK registers, operators and raw intrinsics. Each leaves its result in `dst`.
#include "workbench.h"

#define RAW(T, tensor) ((__ubuf__ T*)(tensor).GetPhyAddr())
#define TWO_SOURCES 2, 1, 1, 1, 8, 8, 8
#define ONE_SOURCE 2, 1, 1, 8, 8
#define BINARY(name) \
    case Hash(#name): name(RAW(float, dst), RAW(float, a), RAW(float, b), TWO_SOURCES); break
#define UNARY(name) \
    case Hash(#name): name(RAW(float, dst), RAW(float, a), ONE_SOURCE); break
#define SCALAR(name) \
    case Hash(#name): name(RAW(float, dst), RAW(float, a), 3, ONE_SOURCE); break
#define WORDS(name, ...) \
    case Hash(#name): name(RAW(uint16_t, dst), RAW(uint16_t, a), __VA_ARGS__); break
#define OPERATOR(symbol) \
    case Hash(#symbol): dst = a symbol b; break
#define COMPARISON(symbol, suffix)                                                                                    \
    case Hash(#symbol): bits = a symbol b; break;                                                                     \
    case Hash("vcmpv_" #suffix): vcmpv_##suffix(RAW(uint8_t, dst), RAW(float, a), RAW(float, b), TWO_SOURCES); break; \
    case Hash("vcmpvs_" #suffix): vcmpvs_##suffix(RAW(uint8_t, dst), RAW(float, a), 3, ONE_SOURCE); break;            \
    case Hash("vcmp_" #suffix):                                                                                       \
        vcmp_##suffix(RAW(float, a), RAW(float, b), 1, 1, 1, 1, 8, 8, 8);                                             \
        vsel(RAW(float, dst), RAW(float, a), RAW(float, b), TWO_SOURCES, 0);                                          \
        break

extern "C" __global__ __aicore__ void call(GM_ADDR image, GM_ADDR settings)
{
    Workbench bench(image, settings);
    LocalTensor<float> dst = bench.Tensor<float>(0), a = bench.Tensor<float>(1), b = bench.Tensor<float>(2);
    dst.SetSize(128);
    a.SetSize(128);
    LocalTensor<uint8_t> bits = dst.ReinterpretCast<uint8_t>(), selection = bench.Tensor<uint8_t>(3);
    LocalTensor<int32_t> ints = dst.ReinterpretCast<int32_t>(), spare = bench.Tensor<int32_t>(3)[128];
    const BinaryRepeatParams strides;
    switch (bench.Wanted()) {
        BINARY(vadd);
        BINARY(vsub);
        BINARY(vmul);
        BINARY(vdiv);
        BINARY(vmax);
        BINARY(vmin);
        BINARY(vaddrelu);
        BINARY(vsubrelu);
        BINARY(vmla);
        BINARY(vmadd);
        BINARY(vmaddrelu);
        UNARY(vabs);
        UNARY(vexp);
        UNARY(vln);
        UNARY(vrec);
        UNARY(vrsqrt);
        UNARY(vsqrt);
        UNARY(vrelu);
        UNARY(vcopy);
        SCALAR(vadds);
        SCALAR(vmuls);
        SCALAR(vmaxs);
        SCALAR(vmins);
        SCALAR(vlrelu);
        SCALAR(vaxpy);
        WORDS(vand, RAW(uint16_t, b), TWO_SOURCES);
        WORDS(vor, RAW(uint16_t, b), TWO_SOURCES);
        WORDS(vnot, ONE_SOURCE);
        WORDS(vshl, 3, ONE_SOURCE);
        WORDS(vshr, 3, ONE_SOURCE, false);
        OPERATOR(+);
        OPERATOR(-);
        OPERATOR(*);
        OPERATOR(/);
        COMPARISON(<, lt);
        COMPARISON(>, gt);
        COMPARISON(==, eq);
        COMPARISON(<=, le);
        COMPARISON(>=, ge);
        COMPARISON(!=, ne);
        case Hash("&"): ints = a.ReinterpretCast<int32_t>() & b.ReinterpretCast<int32_t>(); break;
        case Hash("|"): ints = a.ReinterpretCast<int32_t>() | b.ReinterpretCast<int32_t>(); break;
        case Hash("vconv_f322s32f"): vconv_f322s32f(RAW(int32_t, dst), RAW(float, a), ONE_SOURCE); break;
        case Hash("vconv_f322f16"): vconv_f322f16(RAW(half, dst), RAW(float, a), 2, 1, 1, 4, 8); break;
        case Hash("vector_dup"):
            set_mask_count();
            set_vector_mask(0, 100);
            vector_dup(RAW(float, dst), 3, 0, 1, 1, 8, 0);
            set_mask_norm();
            break;
        case Hash("a mask stays set"):
            Abs(dst, b, 10, 1, {});
            Adds<float, false>(dst, a, 3, MASK_PLACEHOLDER, 1, {});
            break;
        case Hash("a count resets the mask"):
            SetMaskCount();
            SetVectorMask<float, MaskMode::COUNTER>(5);
            Duplicate(dst, 0.0F, 8);
            Adds<float, false>(dst, a, 3, MASK_PLACEHOLDER, 2, {});
            break;
        case Hash("a count in the register"):
            SetMaskCount();
            SetVectorMask<float, MaskMode::COUNTER>(100);
            Adds<float, false>(dst, a, 3, 1);
            SetMaskNorm();
            break;
        case Hash("GetCmpMask"):
            SetCmpMask(selection);
            Compare(a, b, CMPMODE::LT, 16, strides);
            GetCmpMask(bits);
            break;
        case Hash("mode 0"):
            SetCmpMask(selection);
            Select<float, SELMODE::VSEL_CMPMASK_SPR>(dst, a, b, 2, strides);
            break;
        case Hash("mode 1"):
            SetCmpMask(b);
            Select(dst, selection, a, 2, strides);
            break;
        case Hash("mode 2"):
            Duplicate(spare, static_cast<int32_t>(reinterpret_cast<int64_t>(RAW(uint8_t, selection))), 8);
            SetCmpMask(spare);
            Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(dst, a, b, 2, strides);
            Duplicate(spare, 0, 8);
            break;
        case Hash("flags"):
            ints.SetValue(0, GetSaturationFlag<SaturationMode::FLOAT>());
            ints.SetValue(1, GetSaturationFlag<SaturationMode::CAST>());
            ints.SetValue(2, GetCtrlSpr<48, 48>());
            AscendCUtils::SetOverflow(0);
            ints.SetValue(3, GetCtrlSpr<48, 48>());
            AscendCUtils::SetOverflow(1);
            break;
        case Hash("counter mode left on"): SetMaskCount(); break;                                         // <- left-on
        case Hash("no scale"): Cast(dst.ReinterpretCast<half>(), spare, RoundMode::CAST_NONE, 8); break;  // <- no-scale
        case Hash("no CMPMASK"): Select(dst, selection, a, 2, strides); break;  // <- no-cmpmask
        case Hash("overlapping operator"): dst = dst[8] + b; break;             // <- overlap
        default: return;
    }
    bench.Finish();
}

extern "C" __global__ __aicore__ void select_in_full_ub(uint32_t bytes)
{
    TPipe pipe;
    TBuf<TPosition::VECCALC> everything;
    pipe.InitBuffer(everything, bytes);
    LocalTensor<float> values = everything.Get<float>();
    Duplicate(values, 0.0F, 128);
    LocalTensor<uint8_t> bits = values[64].ReinterpretCast<uint8_t>();
    Select(values, bits, values, 1.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);  // <- full
}
