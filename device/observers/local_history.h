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

    void Read(const Precedence& order, const Operand& operand, uint32_t begin, uint32_t end)
    {
        for (uint32_t at = begin; at < end;) {
            Segment& segment = Carve(at, end);
            CheckWrite(order, operand, segment, at);
            const Op& op = order.op();
            segment.readers |= PipeBit(op.pipe);
            segment.reads[static_cast<size_t>(op.pipe)] = {op.tick, op.call};
            at = segment.end;
        }
    }

    void Write(const Precedence& order, const Operand& operand, uint32_t begin, uint32_t end)
    {
        Segment* first = &Carve(begin, end);
        CheckAll(order, operand, *first, begin);
        if (first->end != end) first = &Absorb(order, operand, begin, end);
        const Op& op = order.op();
        first->writer = op.pipe;
        first->write = {op.tick, op.call};
        first->readers = 0;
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
    };

    static void CheckWrite(const Precedence& order, const Operand& operand, const Segment& segment, uint32_t begin)
    {
        if (__builtin_expect(order.Follows(segment.writer, segment.write.tick), 1)) return;
        order.Conflict(operand, {segment.writer, true, segment.write.tick, segment.write.call}, {begin, segment.end});
    }

    static void CheckAll(const Precedence& order, const Operand& operand, const Segment& segment, uint32_t begin)
    {
        for (uint32_t left = segment.readers; left != 0; left &= left - 1) {
            const auto pipe = static_cast<Pipe>(__builtin_ctz(left));
            const Stamp read = segment.reads[static_cast<size_t>(pipe)];
            if (!order.Follows(pipe, read.tick))
                order.Conflict(operand, {pipe, false, read.tick, read.call}, {begin, segment.end});
        }
        CheckWrite(order, operand, segment, begin);
    }

    bool StartsAt(uint32_t address) const { return (starts_[address / 64] >> address % 64 & 1) != 0; }

    // The segment that starts at `begin` and ends by `end`, after cutting where needed.
    Segment& Carve(uint32_t begin, uint32_t end)
    {
        if (!StartsAt(begin)) Cut(StartBefore(begin), begin);
        if (segments_[index_[begin]].end > end) Cut(begin, end);
        return segments_[index_[begin]];
    }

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
