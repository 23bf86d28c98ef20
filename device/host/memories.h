// The blocks of memory that a program has allocated through ACL or GmAlloc.
#pragma once

#include <deque>
#include <map>

#include "machine/global_memory.h"

namespace glasscore {

// A pair of functions that allocate and free.
enum class Allocator : uint8_t { Device, Pinned, CpuDebug };
const char* NameOf(Allocator allocator);
const char* FreeFunctionOf(Allocator allocator);

struct Block {
    Allocator allocator;
    ByteRange range;
    Site site;
    AllocationPtr global;  // Null for memory that only the host reaches

    // A kernel wrote it, and neither a kernel nor a copy has read it since. If the host can read it unseen, this is
    // the sign of an output.
    bool unread = false;
    Site writtenAt = Site::None();
};

class Memories {
public:
    struct Freed {
        ByteRange range;
        Site allocatedAt;
        Site freedAt;
    };

    // Null if the chip or this machine is out of memory.
    Block* AllocateGlobalBlock(Allocator allocator, Allocation::Kind kind, uint64_t bytes, uint64_t padding,
                               uint64_t limit, Site site);
    Block* AllocateHostBlock(uint64_t bytes, Site site);
    void Free(const Block& block, Site site);

    // The block that holds the address, or ends at it. Null if there is none.
    Block* Find(uint64_t address);
    // The freed block that held the address. Only the latest frees are remembered.
    const Freed* FindFreed(uint64_t address) const;

    // "bytes 0 to 63 of `z`"
    std::string Describe(ByteRange bytes);

    // Checks a block that seems to be an output as if the host had read all of it.
    static void ReportUnseenRead(const Block& block, Findings& findings);
    void ReportAtExit(Findings& findings) const;

private:
    std::map<uint64_t, Block> blocks_;
    std::deque<Freed> freed_;
};

inline uint64_t AddressOf(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }
inline void* PointerTo(uint64_t address) { return reinterpret_cast<void*>(address); }

}  // namespace glasscore
