// Refuses, while compiling, an API or a type that the chosen chip lacks.
#pragma once

#include "glasscore/abi/types.h"

namespace glasscore {

constexpr uint32_t HashName(const char* name)
{
    uint32_t hash = 2166136261U;
    for (; *name != 0; name++) hash = (hash ^ static_cast<uint8_t>(*name)) * 16777619U;
    return hash;
}

// Specialised for half, bfloat16_t and int4b_t where they are defined.
template <typename T>
inline constexpr DType kTypeOf = DType::Other;
template <typename T>
inline constexpr DType kTypeOf<const T> = kTypeOf<T>;
template <typename T>
inline constexpr DType kTypeOf<volatile T> = kTypeOf<T>;
template <typename T>
inline constexpr DType kTypeOf<const volatile T> = kTypeOf<T>;

#define GLASSCORE_TYPE_OF(Type, Name) \
    template <>                       \
    inline constexpr DType kTypeOf<Type> = DType::Name
GLASSCORE_TYPE_OF(bool, Bool);
GLASSCORE_TYPE_OF(char, Int8);
GLASSCORE_TYPE_OF(signed char, Int8);
GLASSCORE_TYPE_OF(unsigned char, UInt8);
GLASSCORE_TYPE_OF(short, Int16);
GLASSCORE_TYPE_OF(unsigned short, UInt16);
GLASSCORE_TYPE_OF(int, Int32);
GLASSCORE_TYPE_OF(unsigned, UInt32);
GLASSCORE_TYPE_OF(long, Int64);
GLASSCORE_TYPE_OF(unsigned long, UInt64);
GLASSCORE_TYPE_OF(long long, Int64);
GLASSCORE_TYPE_OF(unsigned long long, UInt64);
GLASSCORE_TYPE_OF(float, Float);
GLASSCORE_TYPE_OF(double, Double);

}  // namespace glasscore

// The toolchain writes this header from the chip's data. It defines glasscore::SupportedTypes, and the chip's sizes
// as macros. The runtime itself serves every chip, so it is built without one.
#if __has_include(<glasscore_chip.h>)
#include <glasscore_chip.h>
#else
namespace glasscore {
// One bit for each DType that the API with this HashName takes.
constexpr uint32_t SupportedTypes(uint32_t /*api*/) { return ~0U; }
}  // namespace glasscore
#endif

namespace glasscore {

template <uint32_t api, typename T>
inline constexpr bool kOnChip = (SupportedTypes(api) >> static_cast<uint32_t>(kTypeOf<T>) & 1U) != 0;

template <typename...>
inline constexpr bool kNever = false;

}  // namespace glasscore

// `api` is a key of the support tables, as a string. The toolchain turns these messages into findings.
#define GLASSCORE_ON_CHIP(api, T) \
    static_assert(::glasscore::kOnChip<::glasscore::HashName(api), T>, "glasscore not-on-chip: " api)

// For the body of a template that is valid Ascend C but is not modelled.
#define GLASSCORE_UNSUPPORTED(what, T) static_assert(::glasscore::kNever<T>, "glasscore unsupported: " what)
