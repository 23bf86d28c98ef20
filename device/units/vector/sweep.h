// The bytes of one vector operand, repeat by repeat, and the rules for operands that share bytes.
#pragma once

#include "machine/core.h"

namespace glasscore {

// One repeat's bytes, moved along by `step` for each further repeat, and cut off after `bytes` packed bytes.
struct Sweep {
    uint64_t address;
    uint64_t step;
    uint64_t bytes;
    uint32_t run;  // Packed bytes of a whole repeat
    uint32_t pieceCount;
    const Piece* pieces;  // Null if a repeat is one run

    // `bytes` with no gaps, of which each repeat takes `run`.
    static Sweep Dense(uint64_t address, uint64_t bytes, uint32_t run)
    {
        return {address, run, bytes, run, 0, nullptr};
    }

    bool IsDense() const { return pieces == nullptr && (step == run || bytes <= run); }
    uint64_t Repeats() const { return bytes == 0 ? 0 : (bytes + run - 1) / run; }
    Region Whole() const { return IsDense() ? Region::Run(address, bytes) : Scattered(); }
    Region At(uint64_t repeat) const;

private:
    Region Scattered() const;
};

// Adds a piece to a list, or lengthens the last one if it ends where this begins.
inline void AppendPiece(Piece* pieces, uint32_t& count, Piece piece)
{
    if (count != 0 && pieces[count - 1].offset + pieces[count - 1].bytes == piece.offset) {
        pieces[count - 1].bytes += piece.bytes;
    } else {
        pieces[count++] = piece;
    }
}

// From harmless to harmful.
enum class Overlap : uint8_t {
    Safe,          // Each repeat's destination is apart from its source, or is exactly that source
    WithinRepeat,  // A repeat's destination and source share some bytes, but not lane for lane
    AcrossRepeats  // A repeat reads what an earlier one wrote
};

Overlap OverlapOfNearby(const Sweep& dst, const Sweep& src);

inline Overlap OverlapOf(const Sweep& dst, const Sweep& src)
{
    if (dst.IsDense() && src.IsDense()) {
        const bool apart = dst.address + dst.bytes <= src.address || src.address + src.bytes <= dst.address;
        if (apart || (dst.address == src.address && dst.run == src.run)) return Overlap::Safe;
    }
    return OverlapOfNearby(dst, src);
}

// Reports `bad-parameter` for an overlap between operand 0 of `op` and its operand `source`.
void ReportOverlap(Core& core, const Op& op, uint32_t source, Overlap overlap);

}  // namespace glasscore
