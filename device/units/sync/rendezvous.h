// Cores that signal in rounds: the nth signals of all the senders make up round n.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "machine/core.h"
#include "machine/launch.h"

namespace glasscore::sync {

// A point in one core's program.
struct Moment {
    uint32_t core = 0;
    uint32_t tick = 0;  // Of the scalar pipe
    Site site = Site::None();

    static Moment Now(Core& core, Site site);
    bool KnownTo(const LaunchClock& clock) const { return clock.Covers(core, Pipe::S, tick); }
};

struct Signal {
    Moment moment;
    uint64_t backlog = 0;  // How many of its own earlier signals the sender had yet to wait for
};

struct Round {
    LaunchClock clock;
    std::vector<Signal> signals;  // By sender
    uint32_t arrived = 0;
};

using RoundPtr = std::shared_ptr<const Round>;
using Inbox = std::deque<RoundPtr>;

class Rendezvous {
public:
    explicit Rendezvous(uint32_t senders) : sent_(senders) {}

    // The round that this signal completes, or null.
    RoundPtr Add(uint32_t sender, const Signal& signal, const LaunchClock& finished);

    uint32_t Senders() const { return static_cast<uint32_t>(sent_.size()); }
    // The oldest round that some sender has yet to join, or null.
    const Round* Open() const { return open_.empty() ? nullptr : &open_.front(); }
    std::vector<uint32_t> Missing() const;

private:
    std::vector<uint64_t> sent_;
    uint64_t completed_ = 0;
    std::deque<Round> open_;
};

// Stops the core unless every block can run at once.
void RequireResident(Core& core, const char* api, Site site);

// For a deadlock: says what has become of the cores whose signal is missing.
std::string ExplainAbsence(Finding& finding, const Launch& launch, const std::vector<uint32_t>& cores);

}  // namespace glasscore::sync
