#include "units/cube/product.h"

#include <cstring>

#include "units/vector/convert.h"
#include "units/vector/simd.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace glasscore {
namespace {

// Without the instruction, a fused multiply-add is a slow call, so exact products do without it.
template <bool kFused>
void MultiplyAddPortably(const ProductShape& shape, const float* left, const float* right, float* sums)
{
    for (uint64_t strip = 0; strip < shape.strips; strip++, right += shape.pitch * kStripLanes) {
        for (uint64_t row = 0; row < shape.rows; row++, sums += kStripLanes) {
            float totals[kStripLanes];
            std::memcpy(totals, sums, sizeof totals);
            for (uint64_t k = 0; k < shape.depth; k++) {
                const float factor = left[row * shape.pitch + k];
                for (uint64_t lane = 0; lane < kStripLanes; lane++) {
                    const float other = right[k * kStripLanes + lane];
                    totals[lane] = kFused ? __builtin_fmaf(factor, other, totals[lane]) : factor * other + totals[lane];
                }
            }
            for (uint64_t lane = 0; lane < kStripLanes; lane++) sums[lane] = Canonical(totals[lane]);
        }
    }
}

#if defined(__x86_64__)
// Six rows keep 12 of the 16 registers summing, which hides the latency of the multiply-add.
constexpr uint64_t kTileRows = 6;

template <uint64_t kRows>
[[gnu::target("avx2,fma")]] void MultiplyAddTile(const ProductShape& shape, const float* left, const float* right,
                                                 float* sums)
{
    const uint64_t pitch = shape.pitch;
    __m256 totals[2 * kRows];
#pragma GCC unroll 12
    for (uint64_t i = 0; i < 2 * kRows; i++) totals[i] = _mm256_loadu_ps(sums + 8 * i);
    for (const float* const end = left + shape.depth; left != end; left++, right += kStripLanes) {
        const __m256 low = _mm256_loadu_ps(right), high = _mm256_loadu_ps(right + 8);
#pragma GCC unroll 6
        for (uint64_t row = 0; row < kRows; row++) {
            const __m256 factor = _mm256_set1_ps(left[row * pitch]);
            totals[2 * row] = _mm256_fmadd_ps(factor, low, totals[2 * row]);
            totals[2 * row + 1] = _mm256_fmadd_ps(factor, high, totals[2 * row + 1]);
        }
    }
    const __m256 nan = _mm256_set1_ps(Canonical(__builtin_nanf("")));
#pragma GCC unroll 12
    for (uint64_t i = 0; i < 2 * kRows; i++) {
        const __m256 isNan = _mm256_cmp_ps(totals[i], totals[i], _CMP_UNORD_Q);
        _mm256_storeu_ps(sums + 8 * i, _mm256_blendv_ps(totals[i], nan, isNan));
    }
}

// With AVX-512 a register holds a row of a strip, and two strips share each factor.
constexpr uint64_t kPairRows = 8;

[[gnu::target("avx512f")]] void MultiplyAddPair(const ProductShape& shape, const float* left, const float* right,
                                                float* sums)
{
    const uint64_t pitch = shape.pitch;
    const auto sumsOf = [=, rows = shape.rows](uint64_t i) { return sums + (i % 2 * rows + i / 2) * kStripLanes; };
    __m512 totals[2 * kPairRows];
#pragma GCC unroll 16
    for (uint64_t i = 0; i < 2 * kPairRows; i++) totals[i] = _mm512_loadu_ps(sumsOf(i));
    for (const float* const end = left + shape.depth; left != end; left++, right += kStripLanes) {
        const __m512 first = _mm512_loadu_ps(right), second = _mm512_loadu_ps(right + pitch * kStripLanes);
#pragma GCC unroll 8
        for (uint64_t row = 0; row < kPairRows; row++) {
            const __m512 factor = _mm512_set1_ps(left[row * pitch]);
            totals[2 * row] = _mm512_fmadd_ps(factor, first, totals[2 * row]);
            totals[2 * row + 1] = _mm512_fmadd_ps(factor, second, totals[2 * row + 1]);
        }
    }
    const __m512 nan = _mm512_set1_ps(Canonical(__builtin_nanf("")));
#pragma GCC unroll 16
    for (uint64_t i = 0; i < 2 * kPairRows; i++) {
        const __mmask16 isNan = _mm512_cmp_ps_mask(totals[i], totals[i], _CMP_UNORD_Q);
        _mm512_storeu_ps(sumsOf(i), _mm512_mask_blend_ps(isNan, totals[i], nan));
    }
}

void MultiplyAddWithFma(const ProductShape& shape, const float* left, const float* right, float* sums)
{
    const uint64_t pairs = shape.rows != 1 && __builtin_cpu_supports("avx512f") ? shape.strips / 2 : 0;
    for (uint64_t pair = 0; pair < pairs; pair++) {
        for (uint64_t row = 0; row < shape.rows; row += kPairRows)
            MultiplyAddPair(shape, left + row * shape.pitch, right, sums + row * kStripLanes);
        right += 2 * shape.pitch * kStripLanes;
        sums += 2 * shape.rows * kStripLanes;
    }
    for (uint64_t strip = 2 * pairs; strip < shape.strips; strip++, right += shape.pitch * kStripLanes) {
        for (uint64_t row = 0; row < shape.rows;) {
            // A multiple of 16 rows splits into sixes and then at most two fours.
            const uint64_t rest = shape.rows - row;
            const uint64_t rows = rest == 1 ? 1 : rest == 4 || rest == 8 ? 4 : kTileRows;
            const auto tile = rows == 1   ? MultiplyAddTile<1>
                              : rows == 4 ? MultiplyAddTile<4>
                                          : MultiplyAddTile<kTileRows>;
            tile(shape, left + row * shape.pitch, right, sums);
            row += rows;
            sums += rows * kStripLanes;
        }
    }
}
#endif

}  // namespace

float* UnpackLeft(const ProductShape& shape, DType type, const uint8_t* fractals, Scratch::Scope& scratch)
{
    const uint64_t blocks = shape.pitch / LanesPerBlock(type);
    auto* const matrix = scratch.Take<float>(shape.rows * shape.pitch);
    if (shape.rows == 1) {
        ToFloats(type, fractals, matrix, shape.pitch);
        return matrix;
    }
    auto* const band = scratch.Take<uint8_t>(blocks * kFractalBytes);
    for (uint64_t first = 0; first < shape.rows; first += kFractalRows) {
        for (uint64_t block = 0; block < blocks; block++) {
            for (uint64_t row = 0; row < kFractalRows; row++, fractals += kBlockBytes)
                std::memcpy(band + (row * blocks + block) * kBlockBytes, fractals, kBlockBytes);
        }
        ToFloats(type, band, matrix + first * shape.pitch, kFractalRows * shape.pitch);
    }
    return matrix;
}

float* UnpackRight(const ProductShape& shape, DType type, const uint8_t* fractals, Scratch::Scope& scratch)
{
    const uint64_t lanes = LanesPerBlock(type);
    auto* const matrix = scratch.Take<float>(shape.strips * shape.pitch * kStripLanes);
    float columns[kStripLanes * LanesPerBlock(DType::Int4)];
    for (uint64_t k = 0; k < shape.pitch; k += lanes) {
        for (uint64_t strip = 0; strip < shape.strips; strip++, fractals += kFractalBytes) {
            ToFloats(type, fractals, columns, kStripLanes * lanes);
            TransposeWords(columns, lanes, matrix + (strip * shape.pitch + k) * kStripLanes, kStripLanes, kStripLanes,
                           lanes);
        }
    }
    return matrix;
}

void MultiplyAdd(const ProductShape& shape, const float* left, const float* right, float* sums, bool exact)
{
#if defined(__x86_64__)
    if (kHostHasAvx2 && __builtin_cpu_supports("fma")) return MultiplyAddWithFma(shape, left, right, sums);
#endif
    (exact ? MultiplyAddPortably<false> : MultiplyAddPortably<true>)(shape, left, right, sums);
}

}  // namespace glasscore
