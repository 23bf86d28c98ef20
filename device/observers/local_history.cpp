#include "observers/local_history.h"

namespace glasscore {
namespace {

uint32_t HighestBit(uint64_t bits) { return 63 - __builtin_clzll(bits); }
uint64_t BitsBelow(uint32_t bit) { return (1ULL << bit) - 1; }

}  // namespace

void LocalHistory::Reset(uint32_t capacity)
{
    if (!index_) {
        index_.reset(new uint32_t[capacity + 1]);
        starts_.resize(capacity / 64 + 1);
        usedWords_.resize(starts_.size() / 64 + 1);
    }
    for (size_t group = 0; group < usedWords_.size(); group++) {
        for (uint64_t& left = usedWords_[group]; left != 0; left &= left - 1)
            starts_[group * 64 + __builtin_ctzll(left)] = 0;
    }
    starts_[0] = usedWords_[0] = 1;
    index_[0] = 0;
    segments_.assign(1, Segment{capacity, Pipe::S, 0, {}, {}});
    spare_.clear();
}

inline void LocalHistory::CheckWrite(const Precedence& order, const Operand& operand, const Segment& segment,
                                     uint32_t begin)
{
    if (__builtin_expect(FollowsWrite(order, segment), 1)) return;
    order.Conflict(operand, {segment.writer, true, segment.write.tick, segment.write.call}, {begin, segment.end});
}

inline void LocalHistory::CheckAll(const Precedence& order, const Operand& operand, const Segment& segment,
                                   uint32_t begin)
{
    for (uint32_t left = segment.readers; left != 0; left &= left - 1) {
        const auto pipe = static_cast<Pipe>(__builtin_ctz(left));
        const Stamp read = segment.reads[static_cast<size_t>(pipe)];
        if (!order.Follows(pipe, read.tick))
            order.Conflict(operand, {pipe, false, read.tick, read.call}, {begin, segment.end});
    }
    CheckWrite(order, operand, segment, begin);
}

inline LocalHistory::Segment& LocalHistory::Carve(uint32_t begin, uint32_t end)
{
    if (!StartsAt(begin)) Cut(StartBefore(begin), begin);
    if (segments_[index_[begin]].end > end) Cut(begin, end);
    return segments_[index_[begin]];
}

void LocalHistory::ReadAny(const Precedence& order, const Operand& operand, uint32_t begin, uint32_t end)
{
    for (uint32_t at = begin; at < end;) {
        Segment& segment = Carve(at, end);
        CheckWrite(order, operand, segment, at);
        segment.ReadBy(order.op());
        at = segment.end;
    }
}

void LocalHistory::WriteAny(const Precedence& order, const Operand& operand, uint32_t begin, uint32_t end)
{
    Segment* first = &Carve(begin, end);
    CheckAll(order, operand, *first, begin);
    if (first->end != end) first = &Absorb(order, operand, begin, end);
    first->WrittenBy(order.op());
}

uint32_t LocalHistory::StartBefore(uint32_t address) const
{
    uint32_t word = address / 64;
    if (const uint64_t lower = starts_[word] & BitsBelow(address % 64)) return word * 64 + HighestBit(lower);
    uint32_t group = word / 64;
    uint64_t words = usedWords_[group] & BitsBelow(word % 64);
    while (words == 0) words = usedWords_[--group];
    word = group * 64 + HighestBit(words);
    return word * 64 + HighestBit(starts_[word]);
}

void LocalHistory::Cut(uint32_t start, uint32_t at)
{
    if (spare_.empty()) {
        spare_.push_back(static_cast<uint32_t>(segments_.size()));
        segments_.emplace_back();
    }
    index_[at] = spare_.back();
    spare_.pop_back();
    segments_[index_[at]] = segments_[index_[start]];
    segments_[index_[start]].end = at;
    starts_[at / 64] |= 1ULL << at % 64;
    usedWords_[at / 4096] |= 1ULL << at / 64 % 64;
}

LocalHistory::Segment& LocalHistory::Absorb(const Precedence& order, const Operand& operand, uint32_t begin,
                                            uint32_t end)
{
    for (uint32_t at = segments_[index_[begin]].end; at < end;) {
        const Segment& segment = Carve(at, end);
        CheckAll(order, operand, segment, at);
        spare_.push_back(index_[at]);
        starts_[at / 64] &= ~(1ULL << at % 64);
        if (starts_[at / 64] == 0) usedWords_[at / 4096] &= ~(1ULL << at / 64 % 64);
        at = segment.end;
    }
    Segment& joined = segments_[index_[begin]];
    joined.end = end;
    return joined;
}

}  // namespace glasscore
