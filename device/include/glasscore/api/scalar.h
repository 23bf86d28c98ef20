// Functions of one scalar. Each has its CANN 9 name, then its CANN 8 name.
#pragma once

#include "glasscore/abi/scalar.h"
#include "glasscore/api/half.h"

namespace glasscore {

// A parameter that takes T and nothing that converts to it, since the chip has no such scalar conversion.
template <typename T>
struct Exactly {
    template <typename Given, typename = std::enable_if_t<std::is_same_v<std::remove_cv_t<Given>, T>>>
    constexpr Exactly(const Given& given) : value(given)
    {
    }

    T value;
};

template <int bit>
constexpr uint64_t BitsEqualTo(uint64_t value)
{
    static_assert(bit == 0 || bit == 1, "countValue must be 0 or 1");
    return bit == 1 ? value : ~value;
}

}  // namespace glasscore

namespace AscendC {

template <int countValue, typename T = void>
int64_t GetBitCount(uint64_t valueIn)
{
    GLASSCORE_ON_CHIP("GetBitCount", T);
    return __builtin_popcountll(glasscore::BitsEqualTo<countValue>(valueIn));
}

template <int countValue>
int64_t ScalarGetCountOfValue(uint64_t valueIn)
{
    return GetBitCount<countValue>(valueIn);
}

template <int countValue, typename T = void>
int64_t GetSFFValue(uint64_t valueIn)
{
    GLASSCORE_ON_CHIP("GetBitCount", T);
    return __builtin_ffsll(static_cast<int64_t>(glasscore::BitsEqualTo<countValue>(valueIn))) - 1;
}

template <int countValue>
int64_t ScalarGetSFFValue(uint64_t valueIn)
{
    return GetSFFValue<countValue>(valueIn);
}

template <typename T = void>
int64_t CountLeadingZero(uint64_t valueIn)
{
    GLASSCORE_ON_CHIP("GetBitCount", T);
    return valueIn == 0 ? 64 : __builtin_clzll(valueIn);
}

template <typename T = void>
int64_t ScalarCountLeadingZero(uint64_t valueIn)
{
    return CountLeadingZero<T>(valueIn);
}

template <typename T = void>
int64_t CountBitsCntSameAsSignBit(int64_t valueIn)
{
    GLASSCORE_ON_CHIP("GetBitCount", T);
    return valueIn == 0 || valueIn == -1 ? -1 : __builtin_clrsbll(valueIn);
}

template <typename T, typename U, glasscore::RoundMode roundMode>
U Cast(T valueIn)
{
    using glasscore::RoundMode;
    GLASSCORE_ON_CHIP("ScalarCast", U);
    static_assert(std::is_same_v<T, float>, "a scalar Cast takes only a float");
    static_assert(
        std::is_same_v<U, half> ? roundMode == RoundMode::CAST_ODD
                                : roundMode >= RoundMode::CAST_RINT && roundMode <= RoundMode::CAST_ROUND,
        "a scalar Cast to half takes CAST_ODD, and one to int32_t CAST_RINT, CAST_FLOOR, CAST_CEIL or CAST_ROUND");
    return glasscore::ValueOfBits<U>(glasscore::rt::CastScalar(valueIn, glasscore::kTypeOf<U>, roundMode));
}

template <typename T, typename U, glasscore::RoundMode roundMode>
U ScalarCast(T valueIn)
{
    return Cast<T, U, roundMode>(valueIn);
}

template <typename T = bfloat16_t>
float Cast(glasscore::Exactly<bfloat16_t> bVal)
{
    GLASSCORE_ON_CHIP("ToFloat", T);
    return bVal.value;
}

template <typename T = bfloat16_t>
float ToFloat(glasscore::Exactly<bfloat16_t> bVal)
{
    return Cast<T>(bVal);
}

template <typename T = bfloat16_t>
bfloat16_t Cast(glasscore::Exactly<float> fVal)
{
    GLASSCORE_ON_CHIP("ToFloat", T);
    return fVal.value;
}

template <typename T = bfloat16_t>
bfloat16_t ToBfloat16(const float& fVal)
{
    return Cast<T>(glasscore::Exactly<float>(fVal));
}

template <typename Any = int>
int64_t GetSystemCycle(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("GetSystemCycle", Any);
    return glasscore::rt::SystemCycle(site);
}

}  // namespace AscendC
