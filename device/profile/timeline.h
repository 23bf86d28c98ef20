// What each pipe of each physical core did when, in a bounded number of bytes.
#pragma once

#include <string>
#include <vector>

#include "machine/clock.h"

namespace glasscore::profile {

// Times are cycles since the launch began.
struct Slice {
    enum class Kind : uint8_t { Op, Wait, Issue, StartUp };

    Kind kind;
    double begin;
    double end;
    uint32_t block;
    uint32_t call = 0;
    uint64_t detail = 0;  // The bytes of an op, or the pipe that a wait is for
};

// A long launch keeps only the first slices of each core, and a summary of the whole in bins of equal length.
class Timeline {
public:
    Timeline(uint32_t units, uint32_t unitsPerBlock, double cycles, uint64_t steps);

    // The slices of one pipe come in order of time.
    void Add(uint32_t unit, Pipe pipe, const Slice& slice);
    std::string Json() const;

private:
    struct Bin {
        float busy = 0;
        float waiting = 0;
        uint32_t call = 0;  // That takes most of it, if any does
        float lead = 0;
    };

    struct Lane {
        std::vector<Slice> slices;
        std::vector<Bin> bins;
        bool cut = false;  // Slices came that were not kept
    };

    void Summarise(Lane& lane, const Slice& slice) const;
    std::string JsonOf(const Lane& lane) const;

    std::vector<Lane> lanes_;     // By unit, then pipe
    std::vector<uint64_t> room_;  // Slices that each unit may still keep
    size_t bins_ = 0;
    double binCycles_ = 0;
};

}  // namespace glasscore::profile
