#include "units/cube/fractals.h"

#include <cstring>

namespace glasscore {
namespace {

using Halves = uint16_t __attribute__((vector_size(16)));
using Words = uint32_t __attribute__((vector_size(16)));

Halves ZipLow(Halves a, Halves b) { return Halves{a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3]}; }
Halves ZipHigh(Halves a, Halves b) { return Halves{a[4], b[4], a[5], b[5], a[6], b[6], a[7], b[7]}; }
Words ZipLow(Words a, Words b) { return Words{a[0], b[0], a[1], b[1]}; }
Words ZipHigh(Words a, Words b) { return Words{a[2], b[2], a[3], b[3]}; }

// A square whose rows are one vector each. As many perfect shuffles as its side has bits transpose it.
template <typename Row>
void TransposeTile(const uint8_t* from, uint64_t fromPitch, uint8_t* to, uint64_t toPitch)
{
    constexpr size_t kSide = sizeof(Row) / sizeof(Row{}[0]);
    Row rows[kSide];
#pragma GCC unroll 8
    for (size_t i = 0; i < kSide; i++) std::memcpy(&rows[i], from + i * fromPitch, sizeof(Row));
#pragma GCC unroll 3
    for (int round = 0; round < __builtin_ctz(kSide); round++) {
        Row shuffled[kSide];
#pragma GCC unroll 4
        for (size_t i = 0; i < kSide / 2; i++) {
            shuffled[2 * i] = ZipLow(rows[i], rows[i + kSide / 2]);
            shuffled[2 * i + 1] = ZipHigh(rows[i], rows[i + kSide / 2]);
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < kSide; i++) rows[i] = shuffled[i];
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < kSide; i++) std::memcpy(to + i * toPitch, &rows[i], sizeof(Row));
}

template <typename Row>
void TransposeByTiles(const void* from, uint64_t fromPitch, void* to, uint64_t toPitch, uint64_t rows, uint64_t columns)
{
    constexpr uint64_t kLane = sizeof(Row{}[0]), kSide = sizeof(Row) / kLane;
    for (uint64_t row = 0; row < rows; row += kSide) {
        for (uint64_t column = 0; column < columns; column += kSide) {
            TransposeTile<Row>(static_cast<const uint8_t*>(from) + (row * fromPitch + column) * kLane,
                               fromPitch * kLane, static_cast<uint8_t*>(to) + (column * toPitch + row) * kLane,
                               toPitch * kLane);
        }
    }
}

void TransposeBytes(const uint8_t* from, uint8_t* to)
{
    for (uint64_t row = 0; row < kBlockBytes; row++) {
        for (uint64_t column = 0; column < kBlockBytes; column++)
            to[row * kBlockBytes + column] = from[column * kBlockBytes + row];
    }
}

void TransposeNibbles(const uint8_t* from, uint8_t* to)
{
    const auto nibble = [from](uint64_t row, uint64_t column) {
        return from[row * kBlockBytes + column / 2] >> column % 2 * 4 & 0xF;
    };
    for (uint64_t row = 0; row < LanesPerBlock(DType::Int4); row++) {
        for (uint64_t byte = 0; byte < kBlockBytes; byte++)
            to[row * kBlockBytes + byte] = static_cast<uint8_t>(nibble(2 * byte, row) | nibble(2 * byte + 1, row) << 4);
    }
}

// Each half of each fractal moves to the other's place: the fractal and its half swap roles.
void TransposeWordFractals(const uint8_t* from, uint8_t* to)
{
    constexpr uint64_t kSide = LanesPerBlock(DType::Float), kHalfBytes = kFractalBytes / 2;
    for (uint64_t fractal = 0; fractal < 2; fractal++) {
        for (uint64_t half = 0; half < 2; half++) {
            TransposeWords(from + fractal * kFractalBytes + half * kHalfBytes, kSide,
                           to + half * kFractalBytes + fractal * kHalfBytes, kSide, kSide, kSide);
        }
    }
}

}  // namespace

void TransposeWords(const void* from, uint64_t fromPitch, void* to, uint64_t toPitch, uint64_t rows, uint64_t columns)
{
    TransposeByTiles<Words>(from, fromPitch, to, toPitch, rows, columns);
}

void TransposeSquare(DType type, const uint8_t* from, uint8_t* to)
{
    switch (BitsOf(type)) {
        case 4: return TransposeNibbles(from, to);
        case 8: return TransposeBytes(from, to);
        case 16: return TransposeByTiles<Halves>(from, kFractalRows, to, kFractalRows, kFractalRows, kFractalRows);
        default: return TransposeWordFractals(from, to);
    }
}

}  // namespace glasscore
