// The flags with which Mmad and Fixpipe hand fractals of L0C to each other, with no event between their pipes.
#pragma once

#include <bitset>

#include "units/cube/cube_call.h"

namespace glasscore {

// A flagged Mmad waits for clear flags, and a flagged Fixpipe for set ones. `Flip` then hands the fractals over.
enum class UnitFlag : uint8_t { Off = 0, Keep = 2, Flip = 3 };

UnitFlag TakeUnitFlag(CubeCall& call, Narrow<uint8_t> value);

class UnitFlags : public CoreState {
public:
    // Each gives the call's op the interlock that the flags earn it, and reports a wait that would never end.
    void OnWrite(CubeCall& call, const Region& sums, UnitFlag flag);
    void OnRead(CubeCall& call, const Region& sums, UnitFlag flag);

    void Clear() { full_.reset(); }
    void OnKernelEnd(Core& core) override;

private:
    static constexpr size_t kMostFractals = 256;
    using Fractals = std::bitset<kMostFractals>;

    static Fractals FractalsOf(const Core& core, const Region& sums);

    Fractals full_;
    Fractals readUnflagged_;  // No flag says when these reads end
    Site filledAt_ = Site::None();
};

}  // namespace glasscore
