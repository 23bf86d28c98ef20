// A core's scalar accesses to memory. Accesses that one line makes at a steady stride become a single Op.
#pragma once

#include <array>
#include <atomic>

#include "machine/op.h"

namespace glasscore {

class Core;

enum class Route : uint8_t {
    Tensor,    // The runtime says where the element is
    Uncached,  // The same, past the data cache
    Pointer,   // The kernel is about to touch the address itself
    VolatilePointer
};

struct ScalarAccess {
    uint64_t address;
    uint32_t bytes;
    Access access;
    Route route;
    Site site;
};

class ScalarPort {
public:
    explicit ScalarPort(Core& core) : core_(core) {}
    void Reset()
    {
        open_ = runs_.data();
        alone_ = false;
    }

    // Each returns where to read or write the element.
    uint8_t* ToLocal(Local tensor, const ScalarAccess& element);
    uint8_t* ToGlobal(uint8_t* base, const ScalarAccess& element);

    // The usual case of ToLocal: the element is the next of an open run, and defined. Null if it is not.
    [[gnu::always_inline]] uint8_t* NextLocal(Local tensor, const ScalarAccess& element)
    {
        for (Run* run = runs_.data(); run != open_; run++) {
            if (run->next != element.address || !run->Admits(OwnerOf(tensor), element) ||
                element.address + element.bytes > run->definedEnd) {
                continue;
            }
            run->next += run->stride;
            run->count++;
            return run->host + element.address;
        }
        return nullptr;
    }

    bool Idle() const { return open_ == runs_.data(); }

    // Shows the accesses so far to the observers. It must precede every other event of the core.
    void Commit()
    {
        if (__builtin_expect(!Idle(), 0)) CommitRuns();
    }

    // The pointer that the last access through a tensor returned: touching it is no new access.
    const void* handed = nullptr;

private:
    static constexpr uint32_t kMaxRuns = 8;
    static constexpr uint32_t kMaxStoreBytes = 1024;
    static constexpr uint32_t kMaxElementBytes = 64;

    struct Run {
        ScalarAccess first{0, 0, Access::Read, Route::Tensor, Site::None()};
        uint64_t owner;  // The tensor's buffer and lease, or its base
        uint64_t next;   // One stride past its last element
        uint64_t stride;
        uint64_t limit;       // Elements that end by here need no further check of bounds, or of definedness in GM
        uint64_t definedEnd;  // The same with definedness in local memory; 0 for GM
        uint32_t count;
        uint32_t revisits;  // Further accesses to its elements
        uint8_t* host;      // Where address 0 would be
        const std::atomic<uint64_t>* flagVersion;
        uint64_t flagVersionSeen;
        bool polls;
        Operand operand;
        uint32_t call;
        std::array<uint8_t, kMaxStoreBytes> before;  // What its stores to GM replaced

        uint64_t Last() const { return next - stride; }

        [[gnu::always_inline]] bool Admits(uint64_t elementOwner, const ScalarAccess& element) const
        {
            return owner == elementOwner && first.site.line == element.site.line && first.access == element.access &&
                   first.site.file == element.site.file && first.bytes == element.bytes;
        }
    };

    static uint64_t OwnerOf(Local tensor) { return tensor.buffer | static_cast<uint64_t>(tensor.lease) << 16; }

    Run* Extend(uint64_t owner, const ScalarAccess& element);
    Run& Open(const Op& op, uint64_t owner, const ScalarAccess& element, bool alone);
    uint8_t* OpenLocal(Local tensor, const ScalarAccess& element);
    uint8_t* OpenGlobal(uint8_t* base, const ScalarAccess& element);
    uint8_t* OpenGlobalRead(const Op& op, uint64_t owner, const ScalarAccess& element);
    uint8_t* Stray(const Op& op, const ScalarAccess& element);
    uint64_t DefinedUntil(const Operand& operand) const;
    [[gnu::cold]] void CommitRuns();
    void CommitRun(const Run& run);

    Core& core_;
    bool alone_ = false;  // The one open run signals between cores, so the next access commits it
    alignas(16) std::array<uint8_t, kMaxElementBytes> cell_{};  // Stands in for an element
    std::array<Run, kMaxRuns> runs_;
    Run* open_ = runs_.data();  // Past the last open run
};

}  // namespace glasscore
