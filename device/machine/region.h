// The bytes that an operand covers, in the order that the instruction takes them.
#pragma once

#include <algorithm>
#include <cstdint>

namespace glasscore {

struct Piece {
    uint32_t offset;
    uint32_t bytes;
};

struct Axis {
    uint64_t count;
    uint64_t stride;  // In bytes, from start to start
};

// One run of bytes, or a list of pieces, repeated along up to three axes. Its bytes laid end to end are its "packed"
// form, which is all that a compute function sees.
struct Region {
    static constexpr uint32_t kMaxAxes = 3;

    uint64_t address;
    uint64_t bytes;       // Packed
    uint64_t run;         // Packed bytes of one repetition
    const Piece* pieces;  // Null for one run. Local memory only; the array must outlive the op.
    uint32_t pieceCount;
    uint32_t rank;
    Axis axes[kMaxAxes];  // Innermost first

    static Region Run(uint64_t address, uint64_t bytes)
    {
        Region region;  // NOLINT(*-member-init): axes past the rank are never read, and this is the hottest path
        region.address = address;
        region.bytes = region.run = bytes;
        region.pieces = nullptr;
        region.pieceCount = region.rank = 0;
        return region;
    }

    static Region Pieces(uint64_t address, const Piece* pieces, uint32_t count);

    // Adds an outer axis, folding it into the run or the last axis where it can.
    Region& Repeat(uint64_t count, uint64_t stride);

    // Ends the region early, as the last repeat of a counted instruction does. Call it last.
    Region& Truncate(uint64_t packedBytes);

    // Leaves out the axes past the rank.
    void CopyFrom(const Region& other)
    {
        address = other.address;
        bytes = other.bytes;
        run = other.run;
        pieces = other.pieces;
        pieceCount = other.pieceCount;
        rank = other.rank;
        for (uint32_t axis = 0; axis < rank; axis++) axes[axis] = other.axes[axis];
    }

    bool Contiguous() const { return (rank | pieceCount) == 0; }

    // Just past the highest byte.
    uint64_t End() const { return Contiguous() ? address + bytes : ScatteredEnd(); }

    // Calls visit(address, bytes) for each run, in packed order.
    template <typename Visit>
    void ForEachRun(Visit&& visit) const
    {
        if (Contiguous()) {
            if (bytes != 0) visit(address, bytes);
            return;
        }
        uint64_t left = bytes;
        const auto emit = [&](uint64_t at, uint64_t length) {
            length = std::min(length, left);
            left -= length;
            if (length != 0) visit(at, length);
        };
        const Axis inner = AxisOrUnit(0), middle = AxisOrUnit(1), outer = AxisOrUnit(2);
        for (uint64_t k = 0; k < outer.count && left != 0; k++) {
            for (uint64_t j = 0; j < middle.count && left != 0; j++) {
                uint64_t at = address + k * outer.stride + j * middle.stride;
                for (uint64_t i = 0; i < inner.count && left != 0; i++, at += inner.stride) {
                    if (pieces == nullptr) emit(at, run);
                    for (uint32_t p = 0; p < pieceCount; p++) emit(at + pieces[p].offset, pieces[p].bytes);
                }
            }
        }
    }

    Axis AxisOrUnit(uint32_t index) const { return index < rank ? axes[index] : Axis{1, 0}; }

private:
    uint64_t ScatteredEnd() const;
};

struct ByteRange {
    uint64_t begin = 0;
    uint64_t end = 0;

    bool Empty() const { return begin >= end; }
    uint64_t Bytes() const { return end - begin; }
    ByteRange Within(const ByteRange& other) const { return {std::max(begin, other.begin), std::min(end, other.end)}; }
    bool Overlaps(const ByteRange& other) const { return begin < other.end && other.begin < end; }
    void Include(const ByteRange& other)
    {
        *this = Empty() ? other : ByteRange{std::min(begin, other.begin), std::max(end, other.end)};
    }
};

// Some bytes that both regions cover, or an empty range. Exact.
ByteRange SharedBytes(const Region& first, const Region& second);

}  // namespace glasscore
