// Happens-before between the host and its streams. Work runs at once here, so this is what remembers that on the chip
// it might still be running.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "glasscore/abi/types.h"
#include "machine/region.h"

namespace glasscore {

// For each stream, how many of its tasks are known to have finished.
class StreamClock {
public:
    uint64_t Of(uint32_t stream) const { return stream < ticks_.size() ? ticks_[stream] : 0; }
    uint64_t Advance(uint32_t stream);
    void Join(const StreamClock& other);

    double microseconds = 0;  // The estimated time on the chip by which they have

private:
    std::vector<uint64_t> ticks_;
};

// A launch or a copy on a stream, or something that the host does itself.
struct Task {
    static constexpr uint32_t kHost = UINT32_MAX;

    const char* name;  // Of the kernel or the ACL function; it must outlive the task
    Site site;
    uint32_t stream = kHost;
    uint64_t tick = 0;
};

// Atomic updates commute, so they conflict with everything but each other.
enum class Usage : uint8_t { Write, Atomic, Read };

// Part of what an earlier task used, where nothing orders a later one after it.
struct StreamConflict {
    Task earlier;
    Usage usage;  // By the earlier task
    ByteRange bytes;
};

// All host threads share one clock, since their own locks and joins cannot be seen.
class StreamOrder {
public:
    uint32_t OpenStream();
    void CloseStream(uint32_t stream);

    // Puts a task on the stream, after all that the host has waited for.
    Task Submit(uint32_t stream, const char* name, Site site);
    void Spend(uint32_t stream, double microseconds) { streams_[stream].clock.microseconds += microseconds; }

    // What has finished once the stream gets to its present end.
    const StreamClock& Mark(uint32_t stream);
    void StreamWaits(uint32_t stream, const StreamClock& mark) { streams_[stream].clock.Join(mark); }
    void HostWaits(const StreamClock& mark);
    uint64_t HostWaitCount() const { return hostWaitCount_; }
    StreamClock EveryStream() const;

    // Notes that the stream's latest task, or the host, uses these addresses.
    std::optional<StreamConflict> Use(const Task& task, ByteRange bytes, Usage usage);

    // The parts of `bytes` that tasks which the host has not waited for use in this way. Sorted and merged.
    std::vector<ByteRange> Busy(ByteRange bytes, Usage usage) const;

    // The addresses were freed, and may come back as other memory.
    void Forget(ByteRange bytes);

private:
    // The last task of one stream to use each byte: whatever follows that task follows the earlier ones too.
    class LastUses {
    public:
        void Set(ByteRange bytes, const Task& task);
        void Erase(ByteRange bytes);

        // Calls visit(bytes, task) for uses after `finished`, in address order, until it returns true.
        template <typename Visit>
        void ForEachUnfinished(ByteRange bytes, uint64_t finished, Visit visit) const;

    private:
        struct Entry {
            uint64_t begin;
            Task task;
        };
        std::map<uint64_t, Entry> uses_;  // By end address
    };

    struct Stream {
        bool open = false;
        StreamClock clock;
        std::map<Usage, LastUses> uses;
    };

    std::vector<Stream> streams_;
    StreamClock host_;
    uint64_t hostWaitCount_ = 0;
};

}  // namespace glasscore
