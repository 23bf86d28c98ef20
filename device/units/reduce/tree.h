// The binary tree by which the vector unit reduces neighbouring lanes, and what follows from its shape.
#pragma once

#include "glasscore/abi/reduce.h"
#include "units/vector/lanes.h"
#include "units/vector/number_modes.h"

namespace glasscore {

// Rounds each value as a half result is rounded in this mode, and leaves it a float.
void RoundAsHalf(float* values, size_t count, Saturation saturation);

// One instruction's reduction of each group of `groupLanes` lanes. Groups are counted through all the repeats, and
// `packed` is the source's selected lanes.
class Tree {
public:
    Tree(Core& core, const Lanes& lanes, ReduceType type, DType element, uint32_t groupLanes);

    uint32_t ElementBytes() const { return half_ ? 2 : 4; }
    uint32_t GroupsPerRepeat() const { return lanes_.Width() / groupLanes_; }
    uint32_t Groups() const { return lanes_.Repeats() * GroupsPerRepeat(); }
    bool Selects(uint32_t group) const { return !PackedBytes(group).Empty(); }
    ByteRange PackedBytes(uint32_t group) const;

    // One result for each group. A lane that is not selected counts as 0, or as the infinity that never wins.
    float* Reduce(const uint8_t* packed, Scratch::Scope& scope) const;

    // Adds the results as the accumulator does, each to the total so far.
    float AddInTurn(const float* results) const;
    // Adds the results as further rounds of the tree do. Spoils them.
    float AddInPairs(float* results) const;
    // The group with the highest result, or the lowest; the first of equals.
    uint32_t Winner(const float* results) const;
    // The first lane of a repeat that holds its result. Only where a group is a repeat.
    uint32_t LaneOf(float result, uint32_t repeat, const uint8_t* packed) const;

    uint32_t BitsOfResult(float result) const;
    // The same for every group's result. Spoils them.
    void Store(float* results, uint8_t* packed) const;
    bool HasUnwritten(uint32_t group, const uint8_t* unwritten) const;
    bool HasUnwritten(const uint8_t* unwritten) const;

private:
    void Unpack(const uint8_t* packed, uint32_t firstRepeat, uint32_t repeats, float* values) const;
    void Widen(const uint8_t* packed, float* values, uint32_t count) const;
    void Combine(const float* pairs, float* results, uint32_t count) const;
    void RoundSums(float* sums, uint32_t count) const;

    const Lanes& lanes_;
    ReduceType type_;
    bool half_;
    Saturation saturation_;
    uint32_t groupLanes_;
};

}  // namespace glasscore
