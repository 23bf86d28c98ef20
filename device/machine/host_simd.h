// The widest instructions of the host, chosen at run time.
#pragma once

#include <cstddef>
#include <cstdint>

// Goes before a loop whose result array is apart from each source, or is exactly that source.
#if defined(__clang__)
#define GLASSCORE_INDEPENDENT_LANES _Pragma("clang loop vectorize(assume_safety)")
#else
#define GLASSCORE_INDEPENDENT_LANES _Pragma("GCC ivdep")
#endif

namespace glasscore {

#if defined(__x86_64__)
// The host has AVX2 and F16C, and GLASSCORE_PORTABLE, which tests set, is not in the environment.
extern const bool kHostHasAvx2;

template <typename Loop>
[[gnu::target("avx2,f16c"), gnu::flatten]] auto RunWithAvx2(const Loop& loop)
{
    return Loop(loop)();  // A copy, which no store in the loop can alias
}
#endif

// Runs `loop`, a lambda that captures by value, compiled for this host's instructions.
template <typename Loop>
auto Vectorized(Loop loop)
{
#if defined(__x86_64__)
    if (kHostHasAvx2) return RunWithAvx2(loop);
#endif
    return loop();
}

// memcpy for a stream of tiles to or from GM. glibc would use `rep movsb`, which is slow on some hosts when the two
// ends are aligned differently, and which cannot fetch the next tile early.
// `ahead` says how far on in the stream the bytes lie that will soon be needed.
constexpr size_t kLookAhead = 2048;
void CopyFromStream(uint8_t* to, const uint8_t* from, size_t bytes, size_t ahead = kLookAhead);
// `streamBytes` is the size of the whole target. The old bytes of one that outgrows the host's caches are not fetched.
void CopyToStream(uint8_t* to, const uint8_t* from, size_t bytes, size_t streamBytes);

}  // namespace glasscore
