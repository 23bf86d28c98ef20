// Cores that signal through GM by hand: one stores a flag, another reads it until it changes.
//
// A read is a poll only if the core would read again on finding the old value. So an unordered read of a flag is
// given the old value, as it might be on the chip. A loop then comes back, and is ordered after the store; a kernel
// that goes on has a race.
#pragma once

#include <unordered_map>
#include <vector>

#include "machine/flag_board.h"
#include "machine/op.h"

namespace glasscore {

class Core;

// One core's side.
class Polling {
public:
    // Enough for a 32-byte flag from every core.
    static constexpr uint32_t kMaxPollBytes = 4096;

    explicit Polling(Core& core) : core_(core) {}
    void Reset();

    // Whether an op with this GM operand is small enough to store a flag or to poll. Issue then runs and observes it.
    bool Concerns(const Operand& operand)
    {
        const uint64_t limit = operand.Writes() ? FlagBoard::kMaxFlagBytes : kMaxPollBytes;
        if (operand.end - operand.region.address <= limit && !operand.strays) return true;
        Forget();
        return false;
    }
    void Issue(Op& op, const Operand& operand);

    // Before a store, which must be its pipe's next op. Returns whether it may be a flag.
    bool WillStore(const Op& op, const Operand& operand);
    // Before a read. Returns whether it is a poll, and lets other cores run if the core is spinning.
    bool WillRead(const Op& op, const Operand& operand, bool certain);
    // After a poll has been observed.
    void Polled(ByteRange range, Site site);
    // Turns `values`, just read by something that is not a poll, into what they were before any unordered store.
    bool MakeStale(const Operand& operand, uint8_t* values);

    // The core has done something that no spin loop does.
    void Forget() { loop_ = {}; }
    void CacheFlushed() { loop_.flushed = true; }
    void ReadLocalScalar() { loop_.looked = true; }

private:
    // Finds a cycle in the core's small GM accesses, by Brent's method.
    struct Loop {
        uint64_t anchor = 0;
        uint32_t steps = 0;
        uint32_t patience = 0;
        uint64_t trail = 0;  // A hash of the accesses since the anchor
        uint64_t lastTrail = 0;
        uint32_t period = 0;
        uint32_t misses = 0;
        uint32_t rounds = 0;  // Equal ones
        bool flushed = false;
        bool looked = false;
        bool flushes = false;  // In each round
        bool polled = false;   // In one of the equal rounds
    };

    void Step(const Op& op, uint64_t address);
    bool Polls(const Op& op, bool certain);
    bool UndoUnordered(ByteRange range, uint8_t* values) const;
    bool Follows(const FlagBoard::Store& store) const;

    Core& core_;
    Loop loop_;
    bool throughCache_ = false;  // The poll in hand spins on the data cache without flushing it
    std::vector<uint32_t> polls_;
    std::unordered_map<uint32_t, std::vector<uint64_t>> flagsByCall_;
};

}  // namespace glasscore
