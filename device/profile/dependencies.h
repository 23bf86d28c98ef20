// Which earlier ops of a core an op must follow for its data, whatever waits the kernel has.
#pragma once

#include <vector>

#include "machine/clock.h"
#include "machine/op.h"

namespace glasscore::profile {

struct Dependencies {
    Clock producers;  // They wrote what it reads
    Clock occupants;  // They read or wrote what it overwrites: another buffer would free it of these
};

// An operand counts as all the bytes from its first to its last, so the answer errs towards more dependencies.
class AccessHistory {
public:
    void Reset();
    Dependencies Add(const Op& op);

private:
    static constexpr size_t kMaxUses = 192;

    struct Use {
        ByteRange range;
        const Allocation* allocation;
        Space space;
        Pipe pipe;
        bool writes;
        uint32_t call;
        int32_t tick;
    };

    void Remember(const Use& use);

    std::vector<Use> uses_;  // The oldest first
    Clock forgotten_;
};

}  // namespace glasscore::profile
