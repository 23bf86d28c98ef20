#include "units/cube/fixpipe_arithmetic.h"

#include <cstring>

#include "units/transfer/atomic_mode.h"

namespace glasscore {
namespace {

enum : uint8_t { kDst, kSrc, kScales };

// The fixpipe multiplies by a float with 10 bits after its point.
constexpr uint64_t kIgnoredFactorBits = 0x1FFF;

// Passes each strip of the source through convert(firstColumn, from, to), and lays the results out as dst wants them.
template <typename Convert>
void ForEachStrip(const Op& op, const uint8_t* src, uint8_t* dst, Convert convert)
{
    const auto& move = op.Parameters<FixpipeArithmetic>();
    const uint64_t srcLane = BitsOf(move.conversion.from) / 8, dstLane = BitsOf(move.conversion.to) / 8;
    const uint64_t pieceLanes = std::min(move.srcWidth, move.dstWidth);
    Scratch::Scope scratch(Core::Current(op.site).scratch);
    auto* const converted = scratch.Take<uint8_t>(move.rows * move.srcWidth * dstLane);
    for (uint64_t matrix = 0; matrix < move.matrices; matrix++, dst += move.rows * move.columns * dstLane) {
        for (uint64_t first = 0; first < move.columns; first += move.srcWidth) {
            const uint8_t* strip = src;
            src += move.rows * move.srcWidth * srcLane;
            if (!move.conversion.ChangesNothing()) {
                convert(first, strip, converted);
                strip = converted;
            }
            for (uint64_t lane = 0; lane < move.srcWidth; lane += pieceLanes) {
                const uint64_t column = first + lane, within = column % move.dstWidth;
                uint8_t* const to = dst + ((column - within) * move.rows + within) * dstLane;
                for (uint64_t row = 0; row < move.rows; row++) {
                    std::memcpy(to + row * move.dstWidth * dstLane, strip + (row * move.srcWidth + lane) * dstLane,
                                pieceLanes * dstLane);
                }
            }
        }
    }
}

void Move(const Op& op, const Packed& data)
{
    const auto& move = op.Parameters<FixpipeArithmetic>();
    const uint64_t bytes = op.operands[kDst].region.bytes;
    Scratch::Scope scratch(Core::Current(op.site).scratch);
    uint8_t* const result = op.atomic == Atomic::None ? data.operand[kDst] : scratch.Take<uint8_t>(bytes);
    ForEachStrip(op, data.operand[kSrc], result, [&](uint64_t first, const uint8_t* from, uint8_t* to) {
        Scale scales[kStripLanes];
        for (uint64_t i = 0; move.conversion.scaled && i < move.srcWidth; i++) {
            const uint64_t word = move.perColumn ? data.As<uint64_t>(kScales)[first + i] : move.scale;
            scales[i] = Scale::Decode(word & ~kIgnoredFactorBits);
        }
        move.conversion.Run(scales, move.rows, move.srcWidth, from, to);
    });
    if (op.atomic != Atomic::None) AtomicMode::Combine(op, data.operand[kDst], result, bytes);
}

void FollowUnwritten(const Op& op, const Packed& unwritten, const Packed& /*data*/)
{
    const auto& move = op.Parameters<FixpipeArithmetic>();
    const auto follow = [&](uint64_t first, const uint8_t* from, uint8_t* to) {
        constexpr uint64_t kWord = sizeof(uint64_t);
        const uint32_t scales =
            move.perColumn ? UnwrittenScales(unwritten.operand[kScales] + first * kWord, move.srcWidth, kWord) : 0;
        move.conversion.Follow(scales, move.rows, move.srcWidth, from, to);
    };
    ForEachStrip(op, unwritten.operand[kSrc], unwritten.operand[kDst], follow);
}

}  // namespace

void FixpipeArithmetic::ApplyTo(Op& op) const
{
    op.parameters = this;
    op.compute = Move;
    op.taint = FollowUnwritten;
}

}  // namespace glasscore
