// What the checks, the timing model and the tracer can see. An observer never changes a result.
#pragma once

#include <memory>

#include "machine/clock.h"
#include "machine/op.h"

namespace glasscore {

class Core;
class Launch;
struct LaunchResult;

struct SyncEvent {
    enum class Kind : uint8_t {
        Set,       // `from` raises flag `id` for `to`
        Wait,      // `to` waits for it
        Barrier,   // `from` drains; Pipe::All for every pipe
        AutoSync,  // The vendor's compiler would make `to` wait here for all that `from` has been given
        Interlock  // `to` follows `from` closely through bytes that they share
    };

    Kind kind;
    Pipe from;
    Pipe to;
    uint8_t id;
    bool byQueue;  // Part of a queue call. Queues and users' flags keep separate ids.
    Site site;
};

// Watches one core, on that core's thread. It is reused from block to block.
class CoreObserver {
public:
    virtual ~CoreObserver() = default;

    virtual void OnStart(Core& /*core*/) {}
    // After the op's bytes have moved.
    virtual void OnOp(Core& core, const Op& op) = 0;
    // Only for observers that ask, since queue calls outnumber ops.
    virtual bool WantsSyncEvents() const { return false; }
    virtual void OnSync(Core& /*core*/, const SyncEvent& /*event*/) {}
    // The core tells other cores that the work which `finished` covers is done.
    virtual void OnRelease(Core& /*core*/, const Clock& /*finished*/) {}
    // The core has waited for that work of other cores.
    virtual void OnAcquire(Core& /*core*/, const LaunchClock& /*released*/) {}
    // A spinning loop has read GM. `again`: so did it before. `learns`: the core is about to acquire what it read.
    virtual void OnPoll(Core& /*core*/, bool /*again*/, bool /*learns*/) {}
    // The data cache writes back and forgets the lines that hold these GM addresses.
    virtual void OnCacheFlush(Core& /*core*/, ByteRange /*range*/, Site /*site*/) {}
    // Also after a fault has stopped the core.
    virtual void OnEnd(Core& /*core*/) {}
};

// Watches one launch.
class LaunchObserver {
public:
    virtual ~LaunchObserver() = default;

    // Called from any worker thread. The result may refer to this object.
    virtual std::unique_ptr<CoreObserver> WatchCore() = 0;
    // After every core has ended.
    virtual void OnEnd(LaunchResult& /*result*/) {}
};

// Those that the launch's settings ask for. Defined beside the observers.
std::vector<std::unique_ptr<LaunchObserver>> MakeObservers(Launch& launch);

}  // namespace glasscore
