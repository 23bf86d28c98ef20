// The units of a tensor that an instruction picks, in any order and any number of times.
#pragma once

#include "glasscore/abi/gather.h"
#include "machine/core.h"

namespace glasscore {

// Describes the picked units as one sorted region, so that a permutation costs the checks no more than a copy does.
class Picks {
public:
    static constexpr uint32_t kZero = ~0U;  // Picks no unit: Take gives zeros for it

    // `units` holds each pick's index in the tensor. It is kept, and changed.
    Picks(Scratch::Scope& scope, uint32_t* units, uint32_t count, uint32_t unitBytes);

    Region In(Local tensor) const;
    bool AllDiffer() const { return distinct_ == count_; }
    // Where a pick stands among the region's packed units.
    uint32_t Rank(uint32_t pick) const { return ranks_[pick]; }

    // Fills operand 0 with the picks from operand 1.
    void Take(const Packed& data) const;
    // Makes `op` do that, or put operand 1 into the picks in operand 0.
    void TakeIn(Op& op) const;
    void PutIn(Op& op) const;

private:
    template <bool put>
    void Move(const Packed& data) const;
    template <bool put, uint32_t unitBytes>
    void MoveUnits(uint8_t* dst, const uint8_t* src) const;

    const uint32_t* ranks_;
    uint32_t count_;
    uint32_t unitBytes_;
    uint32_t distinct_ = 0;
    Piece* pieces_;
    uint32_t pieceCount_ = 0;
};

// Turns a table's byte offsets into unit indices. One that names no unit of the tensor becomes 0.
class Offsets {
public:
    // `region` is the part of the table's offsets that the op reads.
    Offsets(Core& core, Scratch::Scope& scope, const OffsetTable& table, const Region& region, uint32_t unitBytes,
            Site site);

    uint32_t* Units() const { return units_; }
    uint32_t Count() const { return count_; }
    bool AllGood() const { return bad_ == count_; }

    // Call it after the op is issued, so that offsets that nothing wrote are reported as just that.
    void ReportBad(const Op& op, const char* offsetsName, const char* tensorName) const;

private:
    Core& core_;
    const OffsetTable& table_;
    uint32_t unitBytes_;
    uint32_t count_;
    uint32_t* units_;
    uint32_t room_;  // Bytes from the tensor's start to its buffer's end
    uint32_t bad_;   // The first bad pick, or count_
    uint32_t badOffset_ = 0;
    uint32_t highest_ = 0;
};

}  // namespace glasscore
