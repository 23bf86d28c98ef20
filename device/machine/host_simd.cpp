#include "machine/host_simd.h"

#include <cstdlib>
#include <cstring>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace glasscore {

#if defined(__x86_64__)
const bool kHostHasAvx2 = [] {
    unsigned a = 0, b = 0, c = 0, d = 0;
    __builtin_cpu_init();
    const bool f16c = __get_cpuid(1, &a, &b, &c, &d) != 0 && (c & bit_F16C) != 0;
    return f16c && __builtin_cpu_supports("avx2") && std::getenv("GLASSCORE_PORTABLE") == nullptr;
}();
#endif

namespace {

constexpr size_t kLine = 64;

template <bool kIntoStream>
void CopyLines(uint8_t* to, const uint8_t* from, size_t bytes, size_t ahead)
{
    if (bytes < kLine) return static_cast<void>(std::memcpy(to, from, bytes));
    Vectorized([=] {
        using Half = uint8_t __attribute__((vector_size(kLine / 2), aligned(1)));
        const auto copy = [=](size_t at) {
            __builtin_prefetch((kIntoStream ? to : from) + at + ahead);
            const auto* source = reinterpret_cast<const Half*>(from + at);
            auto* target = reinterpret_cast<Half*>(to + at);
            target[0] = source[0];
            target[1] = source[1];
        };
        for (size_t at = 0; at + kLine < bytes; at += kLine) copy(at);
        copy(bytes - kLine);
    });
}

}  // namespace

void CopyFromStream(uint8_t* to, const uint8_t* from, size_t bytes, size_t ahead)
{
    CopyLines<false>(to, from, bytes, ahead);
}
void CopyToStream(uint8_t* to, const uint8_t* from, size_t bytes, size_t ahead)
{
    CopyLines<true>(to, from, bytes, ahead);
}

}  // namespace glasscore
