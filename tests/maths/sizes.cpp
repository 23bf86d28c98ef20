// Prints what the host functions say, for 1000 elements: name, type size, most, least, factor and extra bytes.
#include <cstdio>

#include "tiling/tiling_api.h"

using namespace AscendC;

#define REPORT(Name, ...)                                                         \
    {                                                                             \
        uint32_t most = 1, least = 1, factor = 0, extra = 0;                      \
        __VA_ARGS__;                                                              \
        std::printf(#Name " %u %u %u %u %u\n", size, most, least, factor, extra); \
    }
#define USUAL(Name)                                                         \
    REPORT(Name, Get##Name##MaxMinTmpSize(shape, size, false, most, least); \
           Get##Name##TmpBufferFactorSize(size, factor, extra))

int main()
{
    const ge::Shape shape({10, 100}), scalar({1});
    for (const uint32_t size : {2U, 4U}) {
        const ge::DataType wide = size == 2 ? ge::DT_FLOAT16 : ge::DT_BF16;
        USUAL(Sin)
        USUAL(Cos)
        USUAL(Tan)
        USUAL(Asin)
        USUAL(Acos)
        USUAL(Atan)
        USUAL(Sinh)
        USUAL(Cosh)
        USUAL(Tanh)
        USUAL(Asinh)
        USUAL(Acosh)
        USUAL(Atanh)
        USUAL(Erf)
        USUAL(Erfc)
        USUAL(Lgamma)
        USUAL(Digamma)
        USUAL(Exp)
        USUAL(Log)
        USUAL(Log2)
        USUAL(Log10)
        USUAL(Floor)
        USUAL(Ceil)
        USUAL(Round)
        USUAL(Trunc)
        USUAL(Frac)
        USUAL(Fmod)
        USUAL(Sign)
        USUAL(Clamp)
        USUAL(Axpy)
        USUAL(Sigmoid)
        USUAL(GeGLU)
        USUAL(ReGlu)
        USUAL(Xor)
        REPORT(Silu, GetSiluTmpSize(shape, size, false, most, least))
        REPORT(Swish, GetSwishTmpSize(shape, size, false, most, least))
        REPORT(Gelu, GetGeluMaxMinTmpSize(shape, size, most, least))
        REPORT(SwiGLU, GetSwiGLUMaxMinTmpSize(shape, size, most, least, false))
        REPORT(Power, GetPowerMaxMinTmpSize(shape, shape, false, size, false, most, least))
        REPORT(ScalarPower, GetPowerMaxMinTmpSize(shape, scalar, false, size, false, most, least))
        REPORT(IntegerPower, GetPowerMaxMinTmpSize(shape, shape, true, 4, false, most, least))
        REPORT(SumAlongRows, GetCumSumMaxMinTmpSize(shape, size, true, false, most, least))
        REPORT(SumDownColumns, GetCumSumMaxMinTmpSize(shape, size, false, false, most, least))
        REPORT(Select, GetSelectWithBytesMaskMaxMinTmpSize(shape, scalar, size, shape, 4, true, most, least))
        REPORT(DropOut, GetDropOutMaxMinTmpSize(shape, size, false, most, least))
        REPORT(Quant, GetAscendQuantMaxMinTmpSize(shape, size, most, least))
        REPORT(Dequant, GetAscendDequantMaxMinTmpSize(shape, 4, most, least))
        REPORT(AntiQuant, GetAscendAntiQuantMaxMinTmpSize(shape, shape, false, ge::DT_INT8, wide, most, least))
        REPORT(TransposedAntiQuant, GetAscendAntiQuantMaxMinTmpSize(shape, shape, true, ge::DT_INT8, wide, most, least))
        REPORT(Arange, GetArangeMaxMinTmpSize(most, least))
    }
}
