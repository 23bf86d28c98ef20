#include "machine/host_simd.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#if defined(__x86_64__)
#include <cpuid.h>
#include <immintrin.h>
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
[[gnu::always_inline]] inline void CopyLines(uint8_t* to, const uint8_t* from, size_t bytes, const uint8_t* soon)
{
    const auto copy = [=](size_t at) {
        __builtin_prefetch(soon + at);
        CopyLine(to + at, from + at);
    };
    size_t at = 0;
    for (; at + 2 * kLine <= bytes; at += 2 * kLine) {
        copy(at);
        copy(at + kLine);
    }
    if (at + kLine < bytes) copy(at);
    if (at < bytes) copy(bytes - kLine);
}

#if defined(__x86_64__)
// Not through Vectorized, which passes its arguments in memory: a short tile would notice.
[[gnu::target("avx2"), gnu::flatten]] void CopyLinesWithAvx2(uint8_t* to, const uint8_t* from, size_t bytes,
                                                             const uint8_t* soon)
{
    CopyLines(to, from, bytes, soon);
}
#endif

inline void Copy(uint8_t* to, const uint8_t* from, size_t bytes, const uint8_t* soon)
{
    if (bytes < kLine) return static_cast<void>(std::memcpy(to, from, bytes));
#if defined(__x86_64__)
    if (kHostHasAvx2) return CopyLinesWithAvx2(to, from, bytes, soon);
#endif
    CopyLines(to, from, bytes, soon);
}

// A tile that is worth a fence, and that `kLookAhead` covers little of.
constexpr size_t kLongTile = 4096;

// This thread's latest long loads. One that goes on where another ended will probably be followed by a third.
struct LongLoads {
    std::array<const uint8_t*, 4> ends;
    size_t count;
    const uint8_t* expected;
    size_t expectedBytes;
};
__thread LongLoads longLoads;

[[gnu::noinline]] void LoadLongTile(uint8_t* to, const uint8_t* from, size_t bytes, size_t ahead)
{
    LongLoads& loads = longLoads;
    if (std::find(loads.ends.begin(), loads.ends.end(), from) != loads.ends.end()) {
        loads.expected = from + bytes + ahead;
        loads.expectedBytes = bytes;
    }
    loads.ends[loads.count++ % loads.ends.size()] = from + bytes;
    Copy(to, from, bytes, from + ahead);
}

#if defined(__x86_64__)
// The host can read memory while it writes, so this also fetches the tile that is expected next.
[[gnu::target("avx2")]] void StorePastCaches(uint8_t* to, const uint8_t* from, size_t bytes)
{
    const size_t head = -reinterpret_cast<uintptr_t>(to) % kLine, tail = (bytes - head) % kLine;
    LongLoads& loads = longLoads;
    const uint8_t* const expected = loads.expected;
    const size_t fetched = std::min(bytes, loads.expectedBytes);
    loads.expected += fetched;
    loads.expectedBytes -= fetched;

    std::memcpy(to, from, head);
    for (size_t at = head; at < bytes - tail; at += kLine) {
        if (at < fetched) __builtin_prefetch(expected + at);
        const auto* const line = reinterpret_cast<const __m256i*>(from + at);
        _mm256_stream_si256(reinterpret_cast<__m256i*>(to + at), _mm256_loadu_si256(line));
        _mm256_stream_si256(reinterpret_cast<__m256i*>(to + at) + 1, _mm256_loadu_si256(line + 1));
    }
    std::memcpy(to + bytes - tail, from + bytes - tail, tail);
    _mm_sfence();  // A lock does not order these stores for other threads
}
#endif

}  // namespace

void CopyFromStream(uint8_t* to, const uint8_t* from, size_t bytes, size_t ahead)
{
    bytes >= kLongTile ? LoadLongTile(to, from, bytes, ahead) : Copy(to, from, bytes, from + ahead);
}

void CopyToStream(uint8_t* to, const uint8_t* from, size_t bytes, [[maybe_unused]] size_t streamBytes)
{
#if defined(__x86_64__)
    constexpr size_t kHostCacheBytes = 16 << 20;
    if (bytes >= kLongTile && streamBytes > kHostCacheBytes && kHostHasAvx2) return StorePastCaches(to, from, bytes);
#endif
    Copy(to, from, bytes, to + kLookAhead);
}

}  // namespace glasscore
