// One piece of GM.
#pragma once

#include <mutex>
#include <string>

#include "machine/contents.h"
#include "machine/finding.h"

namespace glasscore {

// aclrtMalloc rounds a size up to 32 bytes and adds 32 more.
constexpr uint64_t UsualPadding(uint64_t bytes) { return (32 - bytes % 32) % 32 + 32; }

class Allocation {
public:
    enum class Kind : uint8_t {
        Device,       // The host faults on its device address
        HostVisible,  // GmAlloc, or a chip that shares memory with its host: we do not see the host's accesses
        Borrowed,     // Somebody else's array
        Image         // The program's own variables and constants
    };

    struct Layout {
        Kind kind;
        uint64_t address;
        uint64_t bytes;
        uint64_t padding;  // After `bytes`: reads give undefined lanes, writes are dropped with a warning
        uint8_t* host;     // Where the runtime reaches the bytes
    };

    Allocation(const Layout& layout, bool defined, Site madeAt);

    ByteRange Range() const { return {address, address + bytes}; }

    // What findings call it: "`x`" once it has been a kernel's argument. The text lasts as long as the process.
    const char* Label() const { return label_.load(std::memory_order_relaxed); }
    void NameAfter(const std::string& parameter);

    // The host has stored these bytes through `host`. Ranges here are offsets.
    void HostWrote(ByteRange range) { contents.Mark(range, Contents::kDefined); }
    // The host has copied bytes from `source`, and so their definedness.
    void CopiedFrom(const Allocation& source, ByteRange from, uint64_t to);
    // Reports `uninitialized` for arbitrary values that kernels stored, and `unwritten-output` with the given
    // severity for bytes that nothing wrote.
    void HostReads(ByteRange range, Site readAt, Findings& findings, Severity unwritten = Severity::Error) const;
    // For HostVisible memory: takes the bytes that no longer hold poison as written by the host. Launches call it.
    void FindHostWrites();

    const Kind kind;
    const uint64_t address;
    const uint64_t bytes;
    const uint64_t padding;
    uint8_t* const host;
    const Site site;
    bool readOnly = false;
    uint8_t* lentFrom = nullptr;  // The host's own array, of which `host` may be a copy
    Contents contents;
    std::mutex atomicUpdate;  // Held while an atomic op reads, combines and stores

private:
    std::atomic<const char*> label_;
};

}  // namespace glasscore
