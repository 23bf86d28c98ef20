// What it means when two accesses of one core share bytes and no flag orders them.
#pragma once

#include "machine/core.h"

namespace glasscore {

struct EarlierAccess {
    Pipe pipe;
    bool writes;
    uint32_t tick;
    uint32_t call;
    bool comparable = false;  // A plain store to GM in this phase, so it is known whether another changes its values
};

// The work that an op is known to follow, its own instruction included.
class Precedence {
public:
    Precedence(Core& core, const Op& op)
        : core_(core),
          op_(op),
          before_(core.pipes.Before(op.pipe)),
          ownFrom_(op.pipe == Pipe::S || (op.pipe == Pipe::V && core.chip().ordersVectorOps) ? 0 : op.tick)
    {
    }

    bool Follows(Pipe pipe, uint32_t tick) const
    {
        return before_.Covers(pipe, tick) || (pipe == op_.pipe && tick >= ownFrom_);
    }

    // For an earlier access that the op does not follow: adds the edge that the compiler or the hardware would, or
    // reports a race.
    void Conflict(const Operand& operand, const EarlierAccess& earlier, ByteRange bytes) const;

    const Op& op() const { return op_; }

private:
    void Report(const Operand& operand, const EarlierAccess& earlier, ByteRange bytes) const;

    Core& core_;
    const Op& op_;
    const Clock& before_;
    uint32_t ownFrom_;
};

}  // namespace glasscore
