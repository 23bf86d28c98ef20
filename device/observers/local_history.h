// The last accesses to each byte of one local memory.
#pragma once

#include <memory>
#include <vector>

#include "observers/hazards.h"

namespace glasscore {

// The memory is cut into segments whose bytes share a history. A kernel that uses whole buffers has one for each.
class LocalHistory {
public:
    void Reset(uint32_t capacity);

    [[gnu::always_inline]] void Read(const Precedence& order, const Operand& operand, uint32_t begin, uint32_t end)
    {
        if (!ReadInOrder(order, begin, end)) ReadAny(order, operand, begin, end);
    }

    [[gnu::always_inline]] void Write(const Precedence& order, const Operand& operand, uint32_t begin, uint32_t end)
    {
        if (!WriteInOrder(order, begin, end)) WriteAny(order, operand, begin, end);
    }

    // The same for a range that is a segment, and an op that follows all it must. False, with nothing done, if not.
    [[gnu::always_inline]] bool ReadInOrder(const Precedence& order, uint32_t begin, uint32_t end)
    {
        Segment* const segment = Exactly(begin, end);
        if (segment == nullptr || !FollowsWrite(order, *segment)) return false;
        segment->ReadBy(order.op());
        return true;
    }

    [[gnu::always_inline]] bool WriteInOrder(const Precedence& order, uint32_t begin, uint32_t end)
    {
        Segment* const segment = Exactly(begin, end);
        if (segment == nullptr || !FollowsAll(order, *segment)) return false;
        segment->WrittenBy(order.op());
        return true;
    }

private:
    struct Stamp {
        uint32_t tick;
        uint32_t call;
    };

    struct Segment {
        uint32_t end;
        Pipe writer;
        uint8_t readers;  // Pipes that have read since the write
        Stamp write;      // Tick 0: none
        std::array<Stamp, kPipeCount> reads;

        void ReadBy(const Op& op)
        {
            readers |= PipeBit(op.pipe);
            reads[static_cast<size_t>(op.pipe)] = {op.tick, op.call};
        }

        void WrittenBy(const Op& op)
        {
            writer = op.pipe;
            write = {op.tick, op.call};
            readers = 0;
        }
    };

    [[gnu::always_inline]] static bool FollowsWrite(const Precedence& order, const Segment& segment)
    {
        return order.Follows(segment.writer, segment.write.tick);
    }

    [[gnu::always_inline]] static bool FollowsAll(const Precedence& order, const Segment& segment)
    {
        for (uint32_t left = segment.readers; left != 0; left &= left - 1) {
            const uint32_t pipe = __builtin_ctz(left);
            if (!order.Follows(static_cast<Pipe>(pipe), segment.reads[pipe].tick)) return false;
        }
        return FollowsWrite(order, segment);
    }

    static void CheckWrite(const Precedence& order, const Operand& operand, const Segment& segment, uint32_t begin);
    static void CheckAll(const Precedence& order, const Operand& operand, const Segment& segment, uint32_t begin);
    void ReadAny(const Precedence& order, const Operand& operand, uint32_t begin, uint32_t end);
    void WriteAny(const Precedence& order, const Operand& operand, uint32_t begin, uint32_t end);

    bool StartsAt(uint32_t address) const { return (starts_[address / 64] >> address % 64 & 1) != 0; }

    // The segment that is this range, or null.
    [[gnu::always_inline]] Segment* Exactly(uint32_t begin, uint32_t end)
    {
        if (begin >= end || !StartsAt(begin)) return nullptr;
        Segment& segment = segments_[index_[begin]];
        return segment.end == end ? &segment : nullptr;
    }

    // The segment that starts at `begin` and ends by `end`, after cutting where needed.
    Segment& Carve(uint32_t begin, uint32_t end);
    uint32_t StartBefore(uint32_t address) const;
    void Cut(uint32_t start, uint32_t at);
    // Checks the rest of a write's range, and joins it to the first segment.
    Segment& Absorb(const Precedence& order, const Operand& operand, uint32_t begin, uint32_t end);

    std::vector<uint64_t> starts_;       // A bit for each address
    std::vector<uint64_t> usedWords_;    // A bit for each word of `starts_` that is not zero
    std::unique_ptr<uint32_t[]> index_;  // Into `segments_`; valid where a segment starts
    std::vector<Segment> segments_;
    std::vector<uint32_t> spare_;
};

}  // namespace glasscore
