// Which of a core's instructions came from functions that are not inlined, where auto-sync does not reach.
#pragma once

#include <deque>

#include "machine/core.h"

namespace glasscore {

class UninlinedWork : public CoreState {
public:
    void Enter(const Pipes& pipes);
    void Leave(const Pipes& pipes);

    // Whether the core is in such a function now, or was when it issued that instruction.
    bool Concerns(Pipe pipe, uint32_t tick) const;

private:
    // What each pipe had been given when the outermost such function was called, and when it returned.
    struct Stay {
        Clock before;
        Clock after;
    };

    uint32_t depth_ = 0;
    std::deque<Stay> stays_;
};

}  // namespace glasscore
