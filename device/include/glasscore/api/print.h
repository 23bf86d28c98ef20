// printf and the assertions. Host code in the same file sees them too, and gets C's behaviour.
#pragma once

#include "glasscore/abi/debug.h"
#include "glasscore/api/half.h"

namespace glasscore {

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
constexpr bool kDumps = false;
#else
constexpr bool kDumps = true;
#endif

// What C's default promotions would make of the vendor's type.
template <typename T>
constexpr auto Promote(T value)
{
    if constexpr (std::is_same_v<T, float> || kTypeOf<T> == DType::Half || kTypeOf<T> == DType::BFloat16) {
        return static_cast<double>(static_cast<float>(value));
    } else if constexpr (std::is_enum_v<T>) {
        return +static_cast<std::underlying_type_t<T>>(value);
    } else if constexpr (std::is_null_pointer_v<T>) {
        return static_cast<void*>(value);
    } else {
        return +value;
    }
}

template <typename T>
constexpr ArgumentKind KindOf()
{
    if (std::is_pointer_v<T>) {
        return BitsOf(kTypeOf<std::remove_pointer_t<T>>) == 8 && kTypeOf<std::remove_pointer_t<T>> != DType::Other
                   ? ArgumentKind::String
                   : ArgumentKind::Pointer;
    }
    if (std::is_floating_point_v<T>) return std::is_same_v<T, double> ? ArgumentKind::Double : ArgumentKind::LongDouble;
    if (sizeof(T) <= sizeof(int)) return std::is_signed_v<T> ? ArgumentKind::Int : ArgumentKind::Unsigned;
    return std::is_signed_v<T> ? ArgumentKind::Long : ArgumentKind::UnsignedLong;
}

template <typename... Args>
inline constexpr ArgumentKind kKindsOf[] = {KindOf<decltype(Promote(std::declval<Args>()))>()..., ArgumentKind::End};

// The rewriter turns each printf in device code into this: a call with no arguments would otherwise pick C's.
template <typename... Args>
int Printf(Format format, Args... args)
{
    if (!kDumps && rt::OnCore()) return 0;
    return rt::Print(format, kKindsOf<Args...>, Promote(args)...);
}

template <typename... Args>
[[noreturn]] void FailAssertion(Site site, const char* condition, const char* format = "", Args... args)
{
    rt::FailAssertion(condition, {format, site}, kKindsOf<Args...>, Promote(args)...);
}

}  // namespace glasscore

namespace AscendC {

// Its first parameter must match C's, or host code under `using namespace AscendC` would find the two ambiguous.
template <typename... Args>
int printf(const char* format, Args... args)
{
    return glasscore::Printf({format, glasscore::Site::None()}, args...);
}

template <typename... Args>
void PRINTF(glasscore::Format format, Args... args)
{
    glasscore::Printf(format, args...);
}

template <typename T = void>
[[noreturn]] void Trap(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Trap", T);
    glasscore::rt::Trap(site);
}

}  // namespace AscendC

template <typename T = void>
[[noreturn]] void trap(GLASSCORE_SITE)
{
    AscendC::Trap<T>(site);
}

#define GLASSCORE_ASSERT(text, condition, ...)                                           \
    (static_cast<bool>(condition) || (!::glasscore::kDumps && ::glasscore::rt::OnCore()) \
         ? void()                                                                        \
         : ::glasscore::FailAssertion(::glasscore::Site(__FILE__, __LINE__), text, ##__VA_ARGS__))

#define ascendc_assert(condition, ...) GLASSCORE_ASSERT(#condition, condition, ##__VA_ARGS__)

// Ours, which gives `assert` a message now that GLASSCORE_ASSERT is defined.
#include <assert.h>

// These three belong to the vendor's CPU debugging: a build for the chip goes on after a failed check.
#ifdef ASCENDC_CPU_DEBUG
#define KERNEL_LOG(level, format, ...) \
    ::glasscore::Printf("[" #level "] %s:%d: " format "\n", __FILE__, __LINE__, ##__VA_ARGS__)
#define GLASSCORE_DEBUG_CHECK(macro, condition, ...)                                   \
    do {                                                                               \
        if (condition) break;                                                          \
        static_cast<void>(__extension__({ __VA_ARGS__; }));                            \
        ::glasscore::FailAssertion(::glasscore::Site(__FILE__, __LINE__), #condition); \
    } while (false)
#elif defined(GLASSCORE_NO_DEBUG_CHECKS)
#define KERNEL_LOG(...)
#define GLASSCORE_DEBUG_CHECK(...)
#else
#define KERNEL_LOG(...)
#define GLASSCORE_DEBUG_CHECK(macro, condition, ...) \
    ((condition) ? void() : ::glasscore::rt::WarnOfAssertion(macro, #condition, ::glasscore::Site(__FILE__, __LINE__)))
#endif

#ifndef ASSERT
#define ASSERT(condition) GLASSCORE_DEBUG_CHECK("ASSERT", condition, )
#endif
// What follows the condition is a message, or a statement to run when it fails.
#define ASCENDC_ASSERT(condition, ...) GLASSCORE_DEBUG_CHECK("ASCENDC_ASSERT", condition, __VA_ARGS__)
