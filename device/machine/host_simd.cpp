#include "machine/host_simd.h"

#include <cstdlib>
#include <cstring>

#if defined(__x86_64__)
#include <cpuid.h>
#include <emmintrin.h>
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

using HalfLine = uint8_t __attribute__((vector_size(kLine / 2), aligned(1)));

[[gnu::always_inline]] inline void CopyLine(uint8_t* to, const uint8_t* from)
{
    reinterpret_cast<HalfLine*>(to)[0] = reinterpret_cast<const HalfLine*>(from)[0];
    reinterpret_cast<HalfLine*>(to)[1] = reinterpret_cast<const HalfLine*>(from)[1];
}

// `soon` is the start of as many bytes that will be needed next.
void CopyLines(uint8_t* to, const uint8_t* from, size_t bytes, const uint8_t* soon)
{
    if (bytes < kLine) return static_cast<void>(std::memcpy(to, from, bytes));
    Vectorized([=] {
        const auto copy = [=](size_t at) {
            __builtin_prefetch(soon + at);
            CopyLine(to + at, from + at);
        };
        for (size_t at = 0; at + kLine < bytes; at += kLine) copy(at);
        copy(bytes - kLine);
    });
}

}  // namespace

void CopyFromStream(uint8_t* to, const uint8_t* from, size_t bytes, size_t ahead)
{
    CopyLines(to, from, bytes, from + ahead);
}

void CopyToStream(uint8_t* to, const uint8_t* from, size_t bytes, [[maybe_unused]] size_t streamBytes)
{
#if defined(__x86_64__)
    constexpr size_t kWorthAFence = 4096, kHostCacheBytes = 16 << 20;
    if (bytes >= kWorthAFence && streamBytes > kHostCacheBytes) {
        const size_t head = -reinterpret_cast<uintptr_t>(to) % kLine;
        const size_t tail = (bytes - head) % kLine;
        std::memcpy(to, from, head);
        for (size_t at = head; at < bytes - tail; at += sizeof(__m128i)) {
            const __m128i data = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + at));
            _mm_stream_si128(reinterpret_cast<__m128i*>(to + at), data);
        }
        std::memcpy(to + bytes - tail, from + bytes - tail, tail);
        return _mm_sfence();  // A lock does not order these stores for other threads
    }
#endif
    CopyLines(to, from, bytes, to + kLookAhead);
}

}  // namespace glasscore
