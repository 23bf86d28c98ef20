// The layout of what the sorting instructions work on.
#pragma once

#include <cstring>

#include "glasscore/abi/sort.h"

namespace glasscore {

constexpr uint32_t kScoredRecordBytes = 8;
constexpr uint32_t kProposalFields = 8;
constexpr uint32_t kScoreField = 4;

struct RecordLayout {
    uint32_t bytes;
    uint32_t scoreOffset;
    uint32_t scoreBytes;

    static RecordLayout Of(SortRecord record, DType type)
    {
        const uint32_t element = BitsOf(type) / 8;
        if (record == SortRecord::Scored) return {kScoredRecordBytes, 0, element};
        return {kProposalFields * element, kScoreField * element, element};
    }

    // A row of bare scores.
    static RecordLayout OfScores(DType type) { return {BitsOf(type) / 8, 0, BitsOf(type) / 8}; }

    // The score's bits, with its sign in the top bit.
    uint32_t ScoreBits(const uint8_t* record) const
    {
        uint16_t halves[2] = {0, 0};
        std::memcpy(&halves[1], record + scoreOffset + scoreBytes - 2, 2);
        if (scoreBytes == 4) std::memcpy(&halves[0], record + scoreOffset, 2);
        return uint32_t{halves[1]} << 16 | halves[0];
    }

    // An integer that grows with the score. Both zeros share one, and a NaN has the highest.
    int32_t Key(const uint8_t* record) const
    {
        const uint32_t bits = ScoreBits(record);
        const auto magnitude = static_cast<int32_t>(bits & INT32_MAX);
        if (magnitude > (scoreBytes == 2 ? 0x7C000000 : 0x7F800000)) return INT32_MAX;
        return bits >> 31 != 0 ? -magnitude : magnitude;
    }
};

}  // namespace glasscore
