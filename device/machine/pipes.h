// The order between one core's pipes: flags, barriers and the events of queues.
#pragma once

#include "machine/clock.h"
#include "machine/finding.h"
#include "machine/observer.h"

namespace glasscore {

class Core;

// A flag that a queue keeps for one of its buffers.
struct QueueEvent {
    Clock clock;
    Pipe from = Pipe::S;
    Pipe to = Pipe::S;
    int8_t id = -1;
    bool raised = false;
};

// A call that names a pipe which the core lacks does nothing.
class Pipes {
public:
    static constexpr int32_t kMaxIds = 8;

    // One bit for each id.
    struct alignas(4) Ids {
        uint8_t taken;
        uint8_t setByUser;
        uint8_t setByQueue;
    };

    // All that a queue's events between two pipes touch, looked up once.
    struct Channel {
        Clock setterMask;
        const Clock* setter = nullptr;
        Clock* waiter = nullptr;
        Ids* ids = nullptr;
        Pipe from = Pipe::S;
        Pipe to = Pipe::S;
    };

    explicit Pipes(Core& core) : core_(core) {}
    void Reset();

    // The user's own flags, with all their checks.
    void Set(Pipe from, Pipe to, int32_t id, Site site);
    void Wait(Pipe from, Pipe to, int32_t id, Site site);
    void Barrier(Pipe pipe, Site site);

    // A set and its wait that an API makes for itself, with no id to run out of or to clash.
    void Order(Pipe from, Pipe to, Site site);
    // The same for an edge that the vendor's compiler adds.
    void AutoSync(Pipe from, Pipe to, Site site);

    // The hardware makes `to` follow one instruction of `from`, as the unit flag does.
    void Interlock(Pipe from, uint32_t tick, Pipe to, Site site);

    // The inline ones are in queue_events.h.
    // Takes an id and sets it; reports `queue-misuse` if none is free. Does nothing if from == to.
    inline void Raise(QueueEvent& event, Pipe from, Pipe to, Site site);
    // Waits for the event, if it is raised, and gives its id back.
    inline void Await(QueueEvent& event, Site site);

    Channel ChannelOf(Pipe from, Pipe to);
    // Raise and Await for a Core::Quiet core and two different pipes that it has, neither of them the scalar one.
    // False, with nothing done, if there may be something to report.
    inline bool RaiseQuietly(QueueEvent& event, const Channel& channel);
    static inline bool AwaitQuietly(QueueEvent& event, const Channel& channel);

    // The pool of ids that queues and TPipe::AllocEventID share. The lowest free id, or -1.
    int32_t FreeId(Pipe from, Pipe to) const { return FreeId(ids_[Pair(from, to)]); }
    int32_t TakeId(Pipe from, Pipe to);
    // False if the id was not taken.
    bool ReleaseId(Pipe from, Pipe to, int32_t id);
    void ReleaseAllIds();

    // What has finished when the pipe's next instruction starts.
    const Clock& Before(Pipe pipe) const { return clocks_[static_cast<size_t>(pipe)]; }
    // What has finished when all that the pipe has been given has. Pipe::All: every pipe.
    Clock After(Pipe pipe) const;

    uint32_t Issued(Pipe pipe) const { return static_cast<uint32_t>(issued_[pipe]); }
    uint32_t NextTick(Pipe pipe) { return static_cast<uint32_t>(++issued_[pipe]); }

    // The pipe stands behind a wait whose set has not come, so what it is given has no known order.
    bool Stalled(Pipe pipe) const { return Before(pipe)[Pipe::All] != 0; }

    // Changes whenever Before(Pipe::S) may have.
    uint32_t ScalarWaits() const { return scalarWaits_; }

    // All later work waits for this.
    void FollowOnAllPipes(const Clock& finished);

    void KernelReturned();

private:
    static constexpr size_t kMaxEarlyWaits = 64;

    struct Flag {
        Clock clock;
        Site site = Site::None();
    };

    // A wait that was issued before its set. Clocks that stand behind it carry its serial number under Pipe::All.
    struct EarlyWait {
        Pipe from;
        Pipe to;
        int32_t id;
        int32_t serial;
        int32_t earlierSerial;
        uint32_t issued;
        Site site;
    };

    static size_t Pair(Pipe from, Pipe to) { return static_cast<size_t>(from) * kPipeCount + static_cast<size_t>(to); }
    static uint8_t IdBit(int32_t id) { return static_cast<uint8_t>(1U << id); }
    Clock& ClockOf(Pipe pipe) { return clocks_[static_cast<size_t>(pipe)]; }

    int32_t FreeId(const Ids& ids) const;
    bool Admit(const char* api, Pipe from, Pipe to, int32_t id, Site site);
    void Follow(Pipe pipe, const Clock& finished);
    inline void Raise(QueueEvent& event, const Channel& channel, int32_t id);
    static inline void Lower(QueueEvent& event, Ids& ids);
    bool ResolveEarlyWait(Pipe from, Pipe to, int32_t id, Site site);
    Finding& NeverEnds(const EarlyWait& wait);
    [[noreturn, gnu::cold]] void StopBehind(int32_t serial);
    [[gnu::cold]] void ReportClash(Pipe from, Pipe to, int32_t id, Site site);
    [[gnu::cold]] void ReportNoFreeId(Pipe from, Pipe to, Site site);

    Core& core_;
    std::array<Clock, kPipeCount> clocks_;
    Clock issued_;
    std::array<Ids, kPipeCount * kPipeCount> ids_{};
    std::array<std::array<Flag, kMaxIds>, kPipeCount * kPipeCount> flags_;
    std::vector<EarlyWait> earlyWaits_;
    uint32_t scalarWaits_ = 0;
    int32_t serial_ = 0;
    int32_t idCount_ = 0;
};

[[gnu::always_inline]] inline Clock Pipes::After(Pipe pipe) const
{
    if (pipe == Pipe::All) {
        Clock all = issued_;
        for (const Clock& clock : clocks_) all.Join(clock);
        return all;
    }
    Clock clock = Before(pipe);
    clock.Include(Clock::MaskOf(pipe), issued_);
    return clock;
}

[[gnu::always_inline]] inline void Pipes::Follow(Pipe pipe, const Clock& finished)
{
    // The scalar unit issues everything.
    if (pipe == Pipe::S) return FollowOnAllPipes(finished);
    ClockOf(pipe).Join(finished);
}

inline Pipes::Channel Pipes::ChannelOf(Pipe from, Pipe to)
{
    return {Clock::MaskOf(from), &ClockOf(from), &ClockOf(to), &ids_[Pair(from, to)], from, to};
}

inline int32_t Pipes::FreeId(const Ids& ids) const
{
    const int32_t id = __builtin_ctz(~static_cast<uint32_t>(ids.taken));
    return id < idCount_ ? id : -1;
}

inline int32_t Pipes::TakeId(Pipe from, Pipe to)
{
    const int32_t id = FreeId(from, to);
    if (id >= 0) ids_[Pair(from, to)].taken |= IdBit(id);
    return id;
}

// As in HardEvent: "MTE2_V".
std::string EventName(Pipe from, Pipe to);

}  // namespace glasscore
