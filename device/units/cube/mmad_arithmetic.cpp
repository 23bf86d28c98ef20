#include "units/cube/mmad_arithmetic.h"

#include <cfloat>
#include <cstring>
#include <limits>

#include "units/vector/convert.h"
#include "units/vector/simd.h"

namespace glasscore {
namespace {

using Start = MmadArithmetic::Start;
using Inputs = MmadArithmetic::Inputs;

enum : uint8_t { kDst, kLeft, kRight, kBias };

constexpr uint32_t kHf32DroppedBits = 12;
// So many products of bytes stay below 2^24, where a float holds every integer.
constexpr uint64_t kExactDepth = 256;

// Sets the sums to what they start from. It serves the shadows too.
void Begin(const Op& op, const Packed& data)
{
    const auto& mmad = op.Parameters<MmadArithmetic>();
    uint8_t* sums = data.operand[kDst];
    if (mmad.start == Start::Zero) std::memset(sums, 0, op.operands[kDst].region.bytes);
    if (mmad.start != Start::Bias) return;
    constexpr uint64_t kRowBytes = kStripLanes * sizeof(float);
    for (uint64_t strip = 0; strip < mmad.shape.strips; strip++) {
        for (uint64_t row = 0; row < mmad.shape.rows; row++, sums += kRowBytes)
            std::memcpy(sums, data.operand[kBias] + strip * kRowBytes, kRowBytes);
    }
}

void RoundToHf32(float* values, uint64_t count, bool tiesAway)
{
    Vectorized([=] {
        for (uint64_t i = 0; i < count; i++) {
            const auto bits = Reinterpret<uint32_t>(values[i]);
            const uint32_t tie = tiesAway ? 1 : bits >> kHf32DroppedBits & 1;
            const uint32_t rounded = (bits + (1U << (kHf32DroppedBits - 1)) - 1 + tie) & ~0U << kHf32DroppedBits;
            values[i] = values[i] != values[i] ? values[i] : Reinterpret<float>(rounded);
        }
    });
}

void SumFloats(const Op& op, const Packed& data, float* left, float* right, Scratch::Scope& scratch)
{
    const auto& mmad = op.Parameters<MmadArithmetic>();
    const ProductShape& shape = mmad.shape;
    const uint64_t lanes = shape.SumLanes();
    if (mmad.inputs != Inputs::AsGiven) {
        RoundToHf32(left, shape.rows * shape.pitch, mmad.inputs == Inputs::Hf32TiesAway);
        RoundToHf32(right, shape.strips * shape.pitch * kStripLanes, mmad.inputs == Inputs::Hf32TiesAway);
    }
    // Products of bfloat16 have few digits, but can leave the range of a float.
    const bool exact = op.operands[kLeft].type == DType::Half;
    if (op.operands[kDst].type == DType::Half) {
        auto* const sums = scratch.Take<float>(lanes);
        ToFloats(DType::Half, data.operand[kDst], sums, lanes);
        MultiplyAdd(shape, left, right, sums, exact);
        return FromFloats(DType::Half, RoundMode::CAST_RINT, {mmad.saturates, true}, sums, data.operand[kDst], lanes);
    }
    auto* const sums = data.As<float>(kDst);
    MultiplyAdd(shape, left, right, sums, exact);
    if (!mmad.saturates) return;
    Vectorized([=] {
        for (uint64_t i = 0; i < lanes; i++) sums[i] = sums[i] != sums[i] ? 0 : std::clamp(sums[i], -FLT_MAX, FLT_MAX);
    });
}

template <typename Sum>
void SumIntegers(const ProductShape& shape, const float* left, const float* right, Sum* sums, Scratch::Scope& scratch)
{
    const uint64_t lanes = shape.SumLanes();
    auto* const partial = scratch.Take<float>(lanes);
    for (uint64_t k = 0; k < shape.depth; k += kExactDepth) {
        ProductShape slice = shape;
        slice.depth = std::min(kExactDepth, shape.depth - k);
        std::fill_n(partial, lanes, 0.0F);
        MultiplyAdd(slice, left + k, right + k * kStripLanes, partial, true);
        Vectorized([=] {
            for (uint64_t i = 0; i < lanes; i++) {
                const int64_t sum = int64_t{sums[i]} + static_cast<int32_t>(partial[i]);
                sums[i] = static_cast<Sum>(
                    std::clamp<int64_t>(sum, std::numeric_limits<Sum>::min(), std::numeric_limits<Sum>::max()));
            }
        });
    }
}

void Multiply(const Op& op, const Packed& data)
{
    const ProductShape& shape = op.Parameters<MmadArithmetic>().shape;
    Scratch::Scope scratch(Core::Current(op.site).scratch);
    float* const left = UnpackLeft(shape, op.operands[kLeft].type, data.operand[kLeft], scratch);
    float* const right = UnpackRight(shape, op.operands[kRight].type, data.operand[kRight], scratch);
    Begin(op, data);
    switch (op.operands[kDst].type) {
        case DType::Int32: return SumIntegers(shape, left, right, data.As<int32_t>(kDst), scratch);
        case DType::UInt32: return SumIntegers(shape, left, right, data.As<uint32_t>(kDst), scratch);
        default: return SumFloats(op, data, left, right, scratch);
    }
}

// An input as two unpacked matrices of ones and zeros.
struct Exposure {
    float* unwritten;
    float* live;  // An unwritten lane of the other input matters here
    bool any;
};

// A written zero hides an integer that nobody wrote, but not a float, which may be infinite or NaN.
Exposure ExposureOf(const Op& op, uint32_t input, const Packed& unwritten, const Packed& data, Scratch::Scope& scratch)
{
    const ProductShape& shape = op.Parameters<MmadArithmetic>().shape;
    const DType type = op.operands[input].type;
    const auto unpack = input == kLeft ? UnpackLeft : UnpackRight;
    const uint64_t lanes = LanesOf(op.operands[input]);
    float* const marks = unpack(shape, BitsOf(type) == 16 ? DType::Int16 : type, unwritten.operand[input], scratch);
    const bool isInteger = BitsOf(type) <= 8;
    float* const live = isInteger ? unpack(shape, type, data.operand[input], scratch) : scratch.Take<float>(lanes);
    if (!isInteger) std::fill_n(live, lanes, 1.0F);
    const uint32_t any = Vectorized([=] {
        uint32_t seen = 0;
        for (uint64_t i = 0; i < lanes; i++) {
            const auto mark = Reinterpret<uint32_t>(marks[i]);
            seen |= mark;
            marks[i] = mark != 0 ? 1 : 0;
            live[i] = (mark != 0) | (live[i] != 0) ? 1 : 0;
        }
        return seen;
    });
    return {marks, live, any != 0};
}

template <typename Lane>
void MarkSums(Lane* marks, const float* counts, uint64_t lanes)
{
    Vectorized([=] {
        for (uint64_t i = 0; i < lanes; i++) marks[i] = (marks[i] != 0) | (counts[i] != 0) ? Lane(~Lane{0}) : 0;
    });
}

// The same product, of ones and zeros, counts the terms of each sum that nobody can know.
void FollowUnwritten(const Op& op, const Packed& unwritten, const Packed& data)
{
    const ProductShape& shape = op.Parameters<MmadArithmetic>().shape;
    Scratch::Scope scratch(Core::Current(op.site).scratch);
    const Exposure left = ExposureOf(op, kLeft, unwritten, data, scratch);
    const Exposure right = ExposureOf(op, kRight, unwritten, data, scratch);
    auto* const counts = scratch.Take<float>(shape.SumLanes());
    std::fill_n(counts, shape.SumLanes(), 0.0F);
    if (left.any) MultiplyAdd(shape, left.unwritten, right.live, counts, true);
    if (right.any) MultiplyAdd(shape, left.live, right.unwritten, counts, true);
    Begin(op, unwritten);
    if (op.operands[kDst].type == DType::Half) return MarkSums(unwritten.As<uint16_t>(kDst), counts, shape.SumLanes());
    MarkSums(unwritten.As<uint32_t>(kDst), counts, shape.SumLanes());
}

}  // namespace

void MmadArithmetic::ApplyTo(Op& op) const
{
    op.parameters = this;
    op.compute = Multiply;
    op.taint = FollowUnwritten;
}

}  // namespace glasscore
