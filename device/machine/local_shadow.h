// Which bits of one local memory hold no defined value.
#pragma once

#include <memory>
#include <vector>

#include "machine/op.h"

namespace glasscore {

// A bit for each 32-byte block answers the usual question. Only a block that has been partly defined, or that holds
// arbitrary values, has a mask of its own.
class LocalShadow {
public:
    void Reset(uint32_t capacity);

    // False only if the whole range is defined.
    [[gnu::always_inline]] bool Suspect(uint64_t begin, uint64_t end) const
    {
        const uint64_t first = begin / kBlockBytes, last = (end - 1) / kBlockBytes;
        const uint64_t head = ~0ULL << first % 64, tail = ~0ULL >> (63 - last % 64);
        if (first / 64 == last / 64) return (suspect_[first / 64] & head & tail) != 0;
        uint64_t any = (suspect_[first / 64] & head) | (suspect_[last / 64] & tail);
        for (uint64_t word = first / 64 + 1; word < last / 64; word++) any |= suspect_[word];
        return any != 0;
    }

    // All from `begin` up to the result, which is at most `limit`, is defined.
    uint64_t DefinedUntil(uint64_t begin, uint64_t limit) const;

    void Define(uint64_t begin, uint64_t end)
    {
        if (Suspect(begin, end)) DefineSuspect(begin, end);
    }

    // Fills `mask` with a 1 for each undefined bit. Returns whether there is any, and then sets `origin` to that of
    // the first: 0 if nothing has been written there.
    bool Read(uint64_t begin, uint64_t end, uint8_t* mask, uint32_t& origin) const;
    void Write(uint64_t begin, uint64_t end, const uint8_t* mask, uint32_t origin);
    void Spoil(uint64_t begin, uint64_t end, uint32_t origin);

private:
    static bool Bit(const std::vector<uint64_t>& bits, uint64_t block)
    {
        return (bits[block / 64] >> block % 64 & 1) != 0;
    }
    void DefineSuspect(uint64_t begin, uint64_t end);
    void WriteInBlock(uint64_t begin, uint64_t end, const uint8_t* mask, uint32_t origin);

    std::vector<uint64_t> suspect_;
    std::vector<uint64_t> masked_;  // A suspect block without this has never been written
    std::unique_ptr<uint8_t[]> masks_;
    std::unique_ptr<uint32_t[]> origins_;
};

}  // namespace glasscore
