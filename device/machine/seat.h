// A core with a fiber to run on. A worker thread reuses it from block to block.
#pragma once

#include "machine/core.h"
#include "machine/fiber.h"

namespace glasscore {

struct Seat {
    enum class State : uint8_t { Empty, Running, Waiting, WantsTurn, Polling };

    explicit Seat(Launch& launch) : core(launch) {}

    void Start(uint32_t index);
    // Runs the core until it suspends; false if it has ended instead.
    bool Resume();
    // Reports the fault that ended it, if one did, and ends the core.
    void End();

    Core core;
    Fiber fiber;
    bool returned = false;

    // The scheduler's lock guards `state`. The core sets the rest just before it suspends.
    State state = State::Empty;
    State wanted = State::Empty;
    Site waitsAt = Site::None();
    const std::function<bool()>* ready = nullptr;
    const std::function<void(Finding&)>* explain = nullptr;
    const std::function<bool()>* alternative = nullptr;  // May be empty
    bool gaveUp = false;  // The scheduler has ended its wait in favour of the alternative
    bool hasTurn = false;
    bool startsPolling = false;
    uint64_t polls = 0;  // In vain, since the scheduler's progress was `pollsSince`
    uint64_t pollsSince = 0;
    uint64_t resumedAt = 0;
};

// Of the calling thread.
Seat& CurrentSeat();

}  // namespace glasscore
