// Sorting and merging by score, highest first.
#pragma once

#include "glasscore/abi/types.h"

namespace glasscore {

inline constexpr uint32_t kMergeLists = 4;

// What is sorted: eight bytes of score and index, or a region proposal of eight elements.
enum class SortRecord : uint8_t { Scored, Proposal };

struct MrgSort4Info {
    constexpr MrgSort4Info() = default;
    template <typename Length>
    constexpr MrgSort4Info(const Length* lengths, bool stopWhenExhausted, Narrow<uint16_t> validLists,
                           Narrow<uint16_t> repeats)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
          ifExhaustedSuspension(stopWhenExhausted),
          validBit(validLists),
          repeatTimes(repeats)
    {
    }

    Narrow<uint16_t> elementLengths[kMergeLists];
    bool ifExhaustedSuspension = false;
    Narrow<uint16_t> validBit = 0;
    Narrow<uint16_t> repeatTimes = 1;
};

struct MergeLists {
    Local list[kMergeLists];
};

// How many records a merge took from each list.
struct MergeCounts {
    uint16_t taken[kMergeLists];
};

namespace rt {

GLASSCORE_EXPORT void Sort32(Local dst, Local scores, Local indices, int64_t repeats, Site site);
GLASSCORE_EXPORT void SortProposals(Local dst, Local src, int64_t repeats, Site site);
GLASSCORE_EXPORT void Merge(SortRecord record, Local dst, const MergeLists& src, const MrgSort4Info& params, Site site);
GLASSCORE_EXPORT MergeCounts LastMerge(Site site);

// Between a row of elements and one field of as many proposals.
GLASSCORE_EXPORT void FillProposalField(Local dst, Local src, int64_t repeats, int64_t field, Site site);
GLASSCORE_EXPORT void TakeProposalField(Local dst, Local src, int64_t repeats, int64_t field, Site site);

}  // namespace rt
}  // namespace glasscore
