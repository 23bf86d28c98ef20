#include "units/cube/conversion.h"

#include <cstring>

#include "units/vector/convert.h"
#include "units/vector/simd.h"

namespace glasscore {
namespace {

bool AnySet(const uint8_t* shadow, uint64_t bytes)
{
    return std::any_of(shadow, shadow + bytes, [](uint8_t bits) { return bits != 0; });
}

void WidenIntegers(const Scale* scales, uint64_t rows, uint64_t width, const int32_t* sums, float* values)
{
    for (uint64_t row = 0; row < rows; row++) {
        for (uint64_t column = 0; column < width; column++) {
            const int32_t sum = *sums++;
            const uint32_t shift = scales[column].shift;
            *values++ = static_cast<float>(shift == 0 ? sum : std::clamp(sum >> shift, INT16_MIN, INT16_MAX));
        }
    }
}

// The scaled value is rounded into 9 bits before the offset joins it.
void NarrowToBytes(const Scale* scales, uint64_t rows, uint64_t width, const float* values, uint8_t* dst)
{
    for (uint64_t row = 0; row < rows; row++) {
        for (uint64_t column = 0; column < width; column++) {
            const Scale& scale = scales[column];
            const float value = *values++;
            const float whole = value != value ? 0 : __builtin_rintf(std::clamp(value, -256.0F, 255.0F));
            const int32_t least = scale.isSigned ? INT8_MIN : 0;
            *dst++ = static_cast<uint8_t>(std::clamp(static_cast<int32_t>(whole) + scale.offset, least, least + 255));
        }
    }
}

}  // namespace

Scale Scale::Decode(uint64_t word)
{
    const bool shifts = (word >> 36 & 1) != 0;
    const auto offset = static_cast<int32_t>(word >> 37 & 0x1FF);
    return {Reinterpret<float>(static_cast<uint32_t>(word)), shifts ? static_cast<uint32_t>(word >> 32 & 0xF) + 1 : 0,
            (offset ^ 0x100) - 0x100, (word >> 46 & 1) != 0};
}

void Conversion::Run(const Scale* scales, uint64_t rows, uint64_t width, const uint8_t* src, uint8_t* dst) const
{
    if (from == to && (from == DType::Int32 || from == DType::UInt32)) {
        std::memcpy(dst, src, rows * width * sizeof(int32_t));
        auto* const sums = reinterpret_cast<int32_t*>(dst);
        for (uint64_t i = 0; relu && from == DType::Int32 && i < rows * width; i++) sums[i] = std::max(sums[i], 0);
        return;
    }
    constexpr uint64_t kChunkRows = kChunkLanes / kStripLanes;
    for (uint64_t first = 0; first < rows; first += kChunkRows) {
        const uint64_t count = std::min(kChunkRows, rows - first), lanes = count * width;
        float values[kChunkLanes];
        if (from == DType::Int32) {
            WidenIntegers(scales, count, width, reinterpret_cast<const int32_t*>(src), values);
        } else {
            ToFloats(from, src, values, lanes);
        }
        for (uint64_t i = 0; relu && i < lanes; i++) values[i] = values[i] <= 0 ? 0 : values[i];
        for (uint64_t row = 0; scaled && row < count; row++) {
            for (uint64_t column = 0; column < width; column++) values[row * width + column] *= scales[column].factor;
        }
        if (BitsOf(to) == 8) {
            NarrowToBytes(scales, count, width, values, dst);
        } else {
            FromFloats(to, RoundMode::CAST_RINT, {saturation.floats, true}, values, dst, lanes);
        }
        src += lanes * BitsOf(from) / 8;
        dst += lanes * BitsOf(to) / 8;
    }
}

void Conversion::Follow(uint32_t unwrittenScales, uint64_t rows, uint64_t width, const uint8_t* src, uint8_t* dst) const
{
    const uint64_t srcBytes = BitsOf(from) / 8, dstBytes = BitsOf(to) / 8;
    for (uint64_t row = 0; row < rows; row++) {
        for (uint64_t column = 0; column < width; column++, src += srcBytes, dst += dstBytes) {
            const bool unwritten = (unwrittenScales >> column & 1U) != 0 || AnySet(src, srcBytes);
            std::memset(dst, unwritten ? 0xFF : 0, dstBytes);
        }
    }
}

uint32_t UnwrittenScales(const uint8_t* shadow, uint64_t count, uint64_t bytes)
{
    uint32_t bits = 0;
    for (uint64_t i = 0; i < count; i++) bits |= AnySet(shadow + i * bytes, bytes) ? 1U << i : 0;
    return bits;
}

}  // namespace glasscore
